import type { Feed } from '@/lib/model/feed';

/** Returns a predicate for the articles that any of `feeds` has delivered. */
export function createFeedFilter(feeds: Feed[]): (article?: { feedIds: string[] }) => boolean {
  const feedIds = new Set(feeds.map(({ id }) => id));
  const hasFeed = (feedId: string): boolean => feedIds.has(feedId);
  return (article) => article?.feedIds.some(hasFeed) ?? false;
}
