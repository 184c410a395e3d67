import { partition } from 'es-toolkit';
import { updateFeedStates } from '@/lib/db/feeds';
import type { FeedWithState } from '@/lib/db/list-feeds';
import { isAuthorFeed } from '@/lib/model/feed';
import { formatMissingConsent, hasDataConsent } from '@/lib/worker/data-consent';

/**
 * Returns the `feeds` that may be fetched. Without consent to send names, excludes the author feeds
 * and records the reason in their state.
 */
export async function withholdAuthorFeeds(feeds: FeedWithState[]): Promise<FeedWithState[]> {
  if (await hasDataConsent('names')) return feeds;
  const [authorFeeds, otherFeeds] = partition(feeds, ({ feed }) => isAuthorFeed(feed));
  const problem = { message: formatMissingConsent('names'), cause: 'permission' as const };
  await updateFeedStates(
    authorFeeds.map(({ feed }) => feed.id),
    (state) => ({ ...state, problem }),
  );
  return otherFeeds;
}
