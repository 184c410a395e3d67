import { pick } from 'es-toolkit';
import { listFeedsWithStates } from '@/lib/db/list-feeds';
import { defineLocal } from '@/lib/db/values';
import { JobDeferredError } from '@/lib/features/fetching/bulk-jobs';
import { DAY_MS } from '@/lib/model/time/days';
import { getCurrentContents } from './current-contents';
import { completeIssue } from './fetch-issues';
import { listFollowedJournals, type JournalWithFeeds } from './followed-journals';
import { IssueFetcher } from './issue-fetcher';
import { journalIndex } from './journal-index';

/** The feeds reveal most new issues, so a journal without one is checked only this often. */
const CHECK_INTERVAL_MS = 7 * DAY_MS;

/** After this many failures, the cause is taken to be the service and not a journal. */
const MAX_FAILED_JOURNALS = 3;

interface LatestIssueCheck {
  checkedAt: number;
  issueKey?: string;
}

/** By journal ID. Unlike the fetch log, it is retained when articles are merged or deleted. */
const checksStore = defineLocal<Partial<Record<string, LatestIssueCheck>>>('latestIssueChecks', {});

/**
 * Finds and completes the latest issue of each followed PubMed journal. A feed lists records by
 * creation date, so it misses the articles that were ahead of print before its first fetch.
 *
 * Stops without an error at the request limit of NCBI's peak period. The next call continues, and a
 * table of contents completes its own issue. Calls must not overlap.
 */
export async function fetchLatestIssues(): Promise<void> {
  const journals = listFollowedJournals(await listFeedsWithStates());
  const journalIds = journals.map(({ id }) => id);
  const checks = pick(await checksStore.get(), journalIds);
  const errors: unknown[] = [];
  for (const journal of journals) {
    if (!(await isCheckDue(journal, checks[journal.id]))) continue;
    try {
      await completeIssue(new IssueFetcher(journal, { isBackground: true }));
      checks[journal.id] = { checkedAt: Date.now(), issueKey: await getLatestIssueKey(journal) };
      await checksStore.set(checks);
    } catch (error) {
      if (error instanceof JobDeferredError || errors.push(error) >= MAX_FAILED_JOURNALS) break;
    }
  }
  if (errors.length > 0) throw errors[0];
}

async function isCheckDue(journal: JournalWithFeeds, check?: LatestIssueCheck): Promise<boolean> {
  // A feed reports its own error.
  const [{ state }] = journal.feeds;
  const isFetched = state.lastSuccessAt && !state.problem;
  if (!journal.nlmId || !isFetched) return false;
  if (!check || Math.abs(Date.now() - check.checkedAt) > CHECK_INTERVAL_MS) return true;
  return check.issueKey !== (await getLatestIssueKey(journal));
}

async function getLatestIssueKey(journal: JournalWithFeeds): Promise<string | undefined> {
  return (await getCurrentContents(await journalIndex.load(), journal)).latestIssue?.key;
}
