import { addDays, toIsoDate } from '@/lib/model/time/days';
import { resolveJournal } from '@/lib/sources/pubmed/catalog';
import type { RecordFilter } from '@/lib/sources/pubmed/issues';
import { selectGroup, type IssueRequest } from './contents';
import {
  getFetchLog,
  isFetchDue,
  isLatestCheckDue,
  LATEST_ISSUE_CHECK,
  updateFetchLog,
} from './fetch-log';
import { toJournalWithFeeds, type JournalWithFeeds } from './followed-journals';
import type { IssueGroup } from './group-issues';
import { getPublicationDate, isSupplement, parseOrdinal, type NumberedIssue } from './issue';
import { IssueFetcher } from './issue-fetcher';
import { findJournal, loadIssueGroups, PREPRINT_SERVER_NAMES } from './load-journal';

/** The periods before a date, in days, in which an issue is sought before searching without a limit. */
const SEARCH_PERIODS_DAYS = [31, 366];

/** The age of the records that confirm that a journal has no issues: more than a quarter. */
const COMPARISON_AGE_DAYS = 120;

function withJournalLock<Result>(
  { id }: JournalWithFeeds,
  task: () => Promise<Result>,
): Promise<Result> {
  return navigator.locks.request(`journal:${id}`, task);
}

/**
 * Fetches what the requested issue lacks, unless it was fetched recently. Returns the journal's ID,
 * which is new if the journal was known only by its name or ISSN.
 */
export async function fetchIssue({ journalId, issueKey }: IssueRequest): Promise<string> {
  const storedJournal = await findJournal(journalId);
  const journal = storedJournal && (await withNlmId(storedJournal));
  if (!journal) return journalId;
  await completeIssue(new IssueFetcher(journal), issueKey);
  return journal === storedJournal ? journalId : journal.id;
}

/** Looks up a journal that only imported or Crossref records name in the NLM Catalog. */
async function withNlmId(journal: JournalWithFeeds): Promise<JournalWithFeeds> {
  const isPreprintServer = journal.arxivCategory ?? PREPRINT_SERVER_NAMES.includes(journal.id);
  if (journal.nlmId || journal.feeds.length > 0 || isPreprintServer) return journal;
  const match = await resolveJournal({ issns: journal.issns, name: journal.title });
  return match ? ((await findJournal(match.nlmId)) ?? toJournalWithFeeds(match, [])) : journal;
}

/** Fetches what the issue with `issueKey` lacks, by default the latest issue. */
export function completeIssue(fetcher: IssueFetcher, issueKey?: string): Promise<void> {
  const { journal } = fetcher;
  return withJournalLock(journal, async () => {
    if (journal.nlmId) await findLatestIssue(fetcher);
    const fetchIfDue = async (): Promise<IssueGroup | undefined> => {
      const group = selectGroup(await loadIssueGroups(journal), issueKey);
      if (!group || !isFetchDue(journal, group, await getFetchLog(journal.id))) return undefined;
      await fetcher.fetchIssue(group);
      return group;
    };
    // A week's records can reveal that the journal has issues, the latest of which is then shown.
    if ((await fetchIfDue())?.issue.type === 'week') await fetchIfDue();
  });
}

async function findLatestIssue(fetcher: IssueFetcher): Promise<void> {
  const { journal } = fetcher;
  const log = await getFetchLog(journal.id);
  if (!isLatestCheckDue(log)) return;
  for (const filter of listDateFilters()) if ((await fetcher.fetchSample(filter)).length > 0) break;
  // The first issue of a volume with article numbers looks like a journal without issues.
  const isFirstCheck = !log.checkedAt[LATEST_ISSUE_CHECK];
  if (isFirstCheck && selectGroup(await loadIssueGroups(journal))?.issue.type === 'week')
    await fetcher.fetchSample(
      listDateFilters(addDays(toIsoDate(Date.now()), -COMPARISON_AGE_DAYS))[1],
    );
  await updateFetchLog(journal.id, ({ checkedAt }) => (checkedAt[LATEST_ISSUE_CHECK] = Date.now()));
}

/** Returns filters for ever longer periods of publication that end on `day`, by default never. */
function listDateFilters(day?: string): RecordFilter[] {
  const endDate = day ?? toIsoDate(Date.now());
  return [
    ...SEARCH_PERIODS_DAYS.map((dayCount) => ({ from: addDays(endDate, -dayCount), to: day })),
    { to: day },
  ].map((published) => ({ published }));
}

/** Returns the key of the issue that precedes `issueKey`, or null if there is none. */
export async function findPreviousIssue(request: Required<IssueRequest>): Promise<string | null> {
  const { journalId, issueKey } = request;
  const journal = await findJournal(journalId);
  if (!journal) return null;
  const loadOlderGroups = async (): Promise<IssueGroup[]> => {
    const groups = await loadIssueGroups(journal);
    return groups.slice(groups.findIndex(({ issue }) => issue.key === issueKey) + 1);
  };
  return withJournalLock(journal, async () => {
    const issue = selectGroup(await loadIssueGroups(journal), issueKey)?.issue;
    const storedIssue = (await loadOlderGroups()).at(0)?.issue;
    const { previousKeys } = await getFetchLog(journal.id);
    const isKnown =
      storedIssue?.type === 'numbered' &&
      issue?.type === 'numbered' &&
      (previousKeys[issueKey] === storedIssue.key || areAdjacent(storedIssue, issue));
    if (isKnown || !journal.nlmId || issue?.type !== 'numbered') return storedIssue?.key ?? null;

    const fetcher = new IssueFetcher(journal);
    for (const filter of listPredecessorFilters(issue)) {
      const pmids = await fetcher.fetchSample(filter);
      const olderGroups = await loadOlderGroups();
      if (!olderGroups.some((group) => containsAnyPmid(group, pmids))) continue;
      const { key } = olderGroups[0].issue;
      await updateFetchLog(journal.id, (log) => (log.previousKeys[issueKey] = key));
      return key;
    }
    return storedIssue?.key ?? null;
  });
}

/** Returns the key of an issue from around `day` (YYYY-MM-DD), or null if the journal began later. */
export async function findIssueByDate(request: {
  journalId: string;
  day: string;
}): Promise<string | null> {
  const { journalId, day } = request;
  const journal = await findJournal(journalId);
  if (!journal?.nlmId) return null;
  return withJournalLock(journal, async () => {
    const fetcher = new IssueFetcher(journal);
    for (const filter of listDateFilters(day)) {
      const pmids = await fetcher.fetchSample(filter);
      const issues = (await loadIssueGroups(journal))
        .filter((group) => group.issue.type !== 'ahead' && containsAnyPmid(group, pmids))
        .map(({ issue }) => issue);
      // The date also matches articles that were online by then, and appeared in a later issue.
      const match =
        issues.find(
          (issue) => issue.type !== 'numbered' || (getPublicationDate(issue) ?? '') <= day,
        ) ?? issues.at(-1);
      if (match) return match.key;
    }
    return null;
  });
}

function containsAnyPmid({ entries }: IssueGroup, pmids: string[]): boolean {
  return entries.some(({ pmid = '' }) => pmids.includes(pmid));
}

function areAdjacent(older: NumberedIssue, newer: NumberedIssue): boolean {
  // The last number of a double issue such as "3-4".
  const lastNumber = parseOrdinal(older.number?.split('-').at(-1));
  return older.volume === newer.volume && lastNumber + 1 === parseOrdinal(newer.number);
}

/** Returns the filters that may match the predecessor of `issue`, nearest first. */
function listPredecessorFilters(issue: NumberedIssue): RecordFilter[] {
  const [volumeNumber, number] = [parseOrdinal(issue.volume), parseOrdinal(issue.number)];
  const publishedOn = getPublicationDate(issue);
  const dateFilters = publishedOn ? listDateFilters(addDays(publishedOn, -1)) : [];
  if (isSupplement(issue)) return dateFilters;
  const labels = [
    number > 1 && `${number - 1}`,
    number > 2 && `${number - 2}-${number - 1}`,
    number > 2 && `${number - 2}`,
  ].filter((label) => label !== false);
  const isPlain = /^\d*$/.test(issue.number ?? '') && /^\d+$/.test(issue.volume ?? '');
  return [
    ...labels.map((label) => ({ volume: issue.volume, issue: label })),
    ...(volumeNumber > 1 && (isPlain || number === 1) ? [{ volume: `${volumeNumber - 1}` }] : []),
    ...dateFilters,
  ];
}
