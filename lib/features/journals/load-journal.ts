import { browser } from 'wxt/browser';
import { db } from '@/lib/db/database';
import { listFeedsWithStates } from '@/lib/db/list-feeds';
import type { Journal } from '@/lib/model/article';
import { toJournalFeed } from '@/lib/model/journal';
import { PREPRINT_SERVERS } from '@/lib/sources/biorxiv/subjects';
import { getSourcePermission } from '@/lib/sources/origins';
import {
  getFeedJournal,
  hasOnlyPublisherFeeds,
  listFollowedJournals,
  toArxivJournal,
  toJournalWithFeeds,
  type JournalWithFeeds,
} from './followed-journals';
import type { IssueGroup } from './group-issues';
import { findIssueGroups, getListKeys, isSameJournal, withInferredIssns } from './journal-entries';
import { findJournalBlocks, getLookupKeys, journalIndex } from './journal-index';

export const PREPRINT_SERVER_NAMES: string[] = [...Object.values(PREPRINT_SERVERS), 'arXiv'];

/** Returns the journal with the ID, ISSN or name `id`, among feeds and stored articles. */
export async function findJournal(id: string): Promise<JournalWithFeeds | undefined> {
  const followedJournals = listFollowedJournals(await listFeedsWithStates());
  const categoryCode = /^arxiv:category:([a-z.-]+)$/.exec(id)?.[1];
  const category = categoryCode ? toArxivJournal(categoryCode) : undefined;
  const journal =
    followedJournals.find((followed) => followed.id === (category?.id ?? id)) ??
    category ??
    (await findStoredJournal(id, followedJournals));
  if (!journal || !hasOnlyPublisherFeeds(journal)) return journal;
  const { issns } = withInferredIssns(await journalIndex.load(), journal);
  const canUseCrossref =
    issns.length > 0 && (await browser.permissions.contains(getSourcePermission('crossref')));
  return { ...journal, issns, canUseCrossref };
}

async function findStoredJournal(
  id: string,
  followedJournals: JournalWithFeeds[],
): Promise<JournalWithFeeds | undefined> {
  const query = { title: id, issns: [] };
  const segments = await journalIndex.load();
  const blocks = findJournalBlocks(segments, getLookupKeys(query));
  // Includes unfollowed feeds, whose page stays open.
  const feedJournals = (await db.feeds.toArray()).flatMap((feed) => getFeedJournal(feed) ?? []);
  const candidates = [...blocks.flatMap(({ journal }) => journal ?? []), ...feedJournals].filter(
    (journal) => isSameJournal(journal, query),
  );
  const match =
    candidates.find(({ nlmId }) => nlmId) ??
    candidates.at(0) ??
    feedJournals.find((journal) => journal.id === id);
  if (!match) return undefined;
  // PubMed has only some of a server's preprints, so its NLM ID is not used.
  const journal =
    PREPRINT_SERVER_NAMES.map((title): Journal => ({ title, issns: [] })).find((server) =>
      isSameJournal(server, match),
    ) ?? match;
  const { title } = toJournalFeed({ nlmId: '', ...journal });
  const listKeys = new Set(blocks.flatMap((block) => block.listKeys));
  const isListedBy = (followed: JournalWithFeeds): boolean =>
    !followed.arxivCategory && getListKeys(followed).some((key) => listKeys.has(key));
  return (
    followedJournals.find((followed) =>
      isSameJournal(withInferredIssns(segments, followed), journal),
    ) ??
    // Without an ISSN, the feed that listed the articles is all that can be shown of their journal.
    (journal.issns.length === 0 ? followedJournals.find(isListedBy) : undefined) ??
    toJournalWithFeeds({ ...journal, title }, [])
  );
}

export async function loadIssueGroups(journal: JournalWithFeeds): Promise<IssueGroup[]> {
  return findIssueGroups(await journalIndex.load(), journal);
}
