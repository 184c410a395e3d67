import { reportRejection } from '@/lib/ui/kit/toast';
import { sendRequest } from '@/lib/worker/messaging';
import type { TableOfContents } from '../contents';
import { canFetchIssues } from '../fetch-log';
import { hasOnlyPublisherFeeds, type JournalWithFeeds } from '../followed-journals';

/** Returns the error of a feed on which the displayed list depends. */
export function findFeedError({
  journal,
  issue,
  isFromFeeds,
}: TableOfContents): string | undefined {
  if (issue && !isFromFeeds && canFetchIssues(journal)) return undefined;
  return journal.feeds.at(0)?.state.problem?.message;
}

export const refreshFeeds = (): void => reportRejection(sendRequest('refresh'));

/** Returns true if a publisher's feed is the journal's only source. */
export function isLimitedToFeed(journal: JournalWithFeeds): boolean {
  return hasOnlyPublisherFeeds(journal) && !journal.canUseCrossref;
}

/** Returns the words that follow a count of articles if the list is not the journal's whole issue. */
export function describeScope(journal: JournalWithFeeds): string {
  if (journal.feeds.some(({ feed }) => feed.kind === 'preprints')) return ' in your subjects';
  if (isLimitedToFeed(journal)) return ' from its feed';
  return canFetchIssues(journal) ? '' : ' stored';
}
