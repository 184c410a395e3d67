import { defineChecksummed } from '@/lib/db/checksummed-value';
import type { StoredValue } from '@/lib/db/values';
import { MAX_REUSE_AGE_MS } from '@/lib/features/fetching/reusable-articles';
import { getOpenGaps } from '@/lib/model/feed-state';
import { DAY_MS, HOUR_MS } from '@/lib/model/time/days';
import { hasOnlyPublisherFeeds, isPublisherFeed, type JournalWithFeeds } from './followed-journals';
import type { IssueGroup } from './group-issues';
import { getPublicationDate } from './issue';

/** The interval at which a list that can still grow is requested again. */
const RECHECK_INTERVAL_MS = 12 * HOUR_MS;
/** The time from an issue's date after which its source adds no more records. */
const ISSUE_SETTLING_MS = 120 * DAY_MS;

/** The key in `FetchLog.checkedAt` of the search for the latest issue. */
export const LATEST_ISSUE_CHECK = 'latest';

/** What has been fetched for a journal's tables of contents. */
export interface FetchLog {
  /** The timestamp of the last complete fetch, by issue key. */
  checkedAt: Partial<Record<string, number>>;
  /** The number of stored articles after that fetch, by issue key. Pruning lowers it. */
  articleCounts: Partial<Record<string, number>>;
  /** The key of the preceding issue, by issue key, where a search has found it. */
  previousKeys: Partial<Record<string, string>>;
  downloadedPmids: string[];
}

const getLogStore = (journalId: string): StoredValue<FetchLog | undefined> =>
  defineChecksummed(`journalFetches:${journalId}`);

export async function getFetchLog(journalId: string): Promise<FetchLog> {
  const log = await getLogStore(journalId).get();
  return log ?? { checkedAt: {}, articleCounts: {}, previousKeys: {}, downloadedPmids: [] };
}

/** The caller must hold the journal's lock. */
export async function updateFetchLog(
  journalId: string,
  mutateLog: (log: FetchLog) => unknown,
): Promise<void> {
  const log = await getFetchLog(journalId);
  mutateLog(log);
  await getLogStore(journalId).set(log);
}

export function canFetchIssues({
  nlmId,
  feeds,
  canUseCrossref = false,
}: JournalWithFeeds): boolean {
  return nlmId !== undefined || canUseCrossref || !feeds.every(isPublisherFeed);
}

function isExpired(checkedAt = 0): boolean {
  return Math.abs(Date.now() - checkedAt) > RECHECK_INTERVAL_MS;
}

export function isLatestCheckDue(log: FetchLog): boolean {
  return isExpired(log.checkedAt[LATEST_ISSUE_CHECK]);
}

/** Returns whether the feeds have fetched the records created since `day`, too recently for pruning. */
export function isCoveredByFeeds(journal: JournalWithFeeds, day: string): boolean {
  // A service's feed is complete without the publisher's.
  const feeds = journal.feeds.filter(
    (feed) => hasOnlyPublisherFeeds(journal) || !isPublisherFeed(feed),
  );
  return (
    Date.now() - Date.parse(day) < MAX_REUSE_AGE_MS &&
    feeds.length > 0 &&
    feeds.every(
      ({ state }) =>
        state.coverage &&
        state.coverage.from <= day &&
        getOpenGaps(state).every(({ to }) => to < day),
    )
  );
}

/** Returns the timestamp of the issue's last complete fetch, unless it has lost articles since. */
export function getFetchTime({ issue, entries }: IssueGroup, log: FetchLog): number | undefined {
  // Articles leave Ahead of print for their issues.
  const isIntact = issue.type === 'ahead' || entries.length >= (log.articleCounts[issue.key] ?? 0);
  return isIntact ? log.checkedAt[issue.key] : undefined;
}

/** Returns whether the source may have articles of `group`'s issue that are not stored. */
export function isFetchDue(journal: JournalWithFeeds, group: IssueGroup, log: FetchLog): boolean {
  const { issue } = group;
  if (!canFetchIssues(journal)) return false;
  if (issue.type === 'ahead' && !journal.nlmId) return false;
  if (issue.type === 'week' && isCoveredByFeeds(journal, issue.startsOn)) return false;
  const checkedAt = getFetchTime(group, log);
  if (checkedAt === undefined) return true;
  // Other sources can list only date ranges, and the feeds deliver all later records.
  if (!journal.nlmId) return false;
  const issueDate =
    issue.type === 'numbered'
      ? getPublicationDate({ year: issue.year, month: issue.month ?? 12 })
      : issue.type === 'week' && issue.startsOn;
  const isSettled = issueDate && checkedAt > Date.parse(issueDate) + ISSUE_SETTLING_MS;
  return !isSettled && isExpired(checkedAt);
}
