import { getArticles } from '@/lib/db/articles';
import { findMatchingFeed } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { computeFeedYields, findZeroYieldFeeds } from '@/lib/features/insights/feed-yield';
import type { Feed, FeedRequest } from '@/lib/model/feed';
import type { Mark } from '@/lib/model/mark';
import { DAY_MS } from '@/lib/model/time/days';
import { findAuthorCandidates, findJournalCandidates } from './candidates';
import {
  listLikedMarks,
  getOwnAuthorKeys,
  listRecentArrivals,
  collectSignals,
  type FeedDelivery,
} from './evidence';
import { findSearchCandidates } from './search-candidates';
import { listDeclinedIds, type UnfollowSuggestion, type FeedSuggestions } from './suggestion';

/** Maximum number of journal, author, search or unfollow suggestions. */
const MAX_SUGGESTIONS_PER_KIND = 3;
/** Maximum number of recent articles in the background sample for phrase lift. */
const MAX_BACKGROUND_COUNT = 1500;
/**
 * Minimum feed age for an unfollow suggestion, in milliseconds. The first weeks are a mostly unread
 * backlog.
 */
const GRACE_PERIOD_MS = 28 * DAY_MS;

/** Computes follow and unfollow suggestions locally from the marks of all topics and `listOutsideIds`. */
export async function suggestFeeds(outsideIds: number[]): Promise<FeedSuggestions> {
  const [feeds, likedMarks, arrivals] = await Promise.all([
    listFeeds(),
    listLikedMarks(),
    listRecentArrivals(),
  ]);
  const signals = await collectSignals(likedMarks, outsideIds);
  const signalIds = new Set(signals.map(({ article }) => article.id));
  const backgroundIds = arrivals
    .flatMap(({ id }) => (signalIds.has(id) ? [] : id))
    .slice(-MAX_BACKGROUND_COUNT);
  const suggestionsPerKind = [
    findJournalCandidates(signals).filter(({ request }) => !hasPublisherFeed(feeds, request)),
    findAuthorCandidates(signals, await getOwnAuthorKeys()),
    signals.length > 0 ? findSearchCandidates(signals, await getArticles(backgroundIds)) : [],
  ].map((candidates) =>
    filterUndeclined(candidates.filter(({ request }) => !findMatchingFeed(feeds, request))),
  );
  return {
    followSuggestions: (await Promise.all(suggestionsPerKind)).flat(),
    unfollowSuggestions: await filterUndeclined(
      findUnfollowCandidates(feeds, arrivals, likedMarks),
    ),
  };
}

function hasPublisherFeed(feeds: Feed[], request: FeedRequest): boolean {
  const issns = 'issns' in request ? request.issns : [];
  return feeds.some(
    (feed) => feed.kind === 'publisher' && feed.issns.some((issn) => issns.includes(issn)),
  );
}

/** Returns unfollow suggestions in descending order of article count. */
function findUnfollowCandidates(
  feeds: Feed[],
  arrivals: FeedDelivery[],
  likedMarks: Mark[],
): UnfollowSuggestion[] {
  return findZeroYieldFeeds(computeFeedYields(feeds, arrivals, likedMarks))
    .reverse()
    .flatMap(({ id, articleCount }) => {
      const feed = feeds.find((candidateFeed) => candidateFeed.id === id);
      const firstArrivalTime =
        arrivals.find(({ feedIds }) => feedIds.includes(id))?.arrivedAt ?? Infinity;
      const isEligible =
        feed?.mode === 'ranked' && Date.now() - firstArrivalTime >= GRACE_PERIOD_MS;
      return isEligible ? { id: `drop:${id}`, feed, articleCount, firstArrivalTime } : [];
    });
}

async function filterUndeclined<Item extends { id: string }>(items: Item[]): Promise<Item[]> {
  const declinedIds = await listDeclinedIds();
  return items.filter(({ id }) => !declinedIds.includes(id)).slice(0, MAX_SUGGESTIONS_PER_KIND);
}
