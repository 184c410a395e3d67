import { sumBy } from 'es-toolkit';
import { findCompanionFeed } from '@/lib/model/companion-feeds';
import type { Feed } from '@/lib/model/feed';
import { isLiked, type Mark } from '@/lib/model/mark';
import type { Arrival } from './article-metadata';

type Rating = Pick<Mark, 'articleId' | 'verdict'>;

export interface FeedYield extends Pick<Feed, 'id' | 'kind' | 'title'> {
  articleCount: number;
  likedCount: number;
}

/** Minimum expected number of likes, at the mean like rate, for a feed with none to be reported. */
const MIN_EXPECTED_LIKES = 5;

/**
 * Returns the article and like counts of each feed, most likes first. `marks` must include all
 * topics, because a like in any topic counts. A publisher's feed counts with the journal that it is tied to.
 */
export function computeFeedYields(
  feeds: Feed[],
  arrivals: Pick<Arrival, 'id' | 'feedIds'>[],
  marks: Rating[],
): FeedYield[] {
  const likedIds = getLikedIds(marks);
  const companionIds = new Map(
    feeds.map((feed) => [
      feed.id,
      feed.kind === 'publisher' ? findCompanionFeed(feeds, feed)?.id : undefined,
    ]),
  );
  const yieldsByFeedId = new Map(
    feeds
      .filter(({ id }) => !companionIds.get(id))
      .map(({ id, kind, title }) => [id, { id, kind, title, articleCount: 0, likedCount: 0 }]),
  );
  for (const { id, feedIds } of arrivals) {
    for (const feedId of new Set(feedIds.map((feedId) => companionIds.get(feedId) ?? feedId))) {
      const feed = yieldsByFeedId.get(feedId);
      if (!feed) continue;
      feed.articleCount++;
      if (likedIds.has(id)) feed.likedCount++;
    }
  }
  return [...yieldsByFeedId.values()].sort(
    (a, b) => b.likedCount - a.likedCount || a.articleCount - b.articleCount,
  );
}

/** Returns the feeds that have no likes although at least `MIN_EXPECTED_LIKES` were expected. */
export function findZeroYieldFeeds(feeds: FeedYield[]): FeedYield[] {
  const likeRate =
    sumBy(feeds, (feed) => feed.likedCount) / sumBy(feeds, (feed) => feed.articleCount);
  return feeds.filter(
    (feed) => feed.likedCount === 0 && feed.articleCount * likeRate >= MIN_EXPECTED_LIKES,
  );
}

/** Counts the liked `arrivals`. An article delivered by several feeds counts once. */
export function countLikedArrivals(arrivals: Pick<Arrival, 'id'>[], marks: Rating[]): number {
  const likedIds = getLikedIds(marks);
  return arrivals.filter(({ id }) => likedIds.has(id)).length;
}

function getLikedIds(marks: Rating[]): Set<number> {
  return new Set(marks.filter(({ verdict }) => isLiked(verdict)).map(({ articleId }) => articleId));
}
