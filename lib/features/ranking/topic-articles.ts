import { memoize } from 'es-toolkit';
import { packColumns, unpackColumns } from '@/lib/db/indexes/columns';
import { SUPERSEDED_ID } from '@/lib/db/indexes/segment';
import { definePartialIndex } from '@/lib/db/indexes/partial-index';
import { prunedBeforeStore } from '@/lib/db/pruned-articles';
import { defineLocal, type LocalValue } from '@/lib/db/values';
import type { Recommendation } from '@/lib/model/inbox';
import { collectRecommendations } from '@/lib/worker/contributions';
import {
  isFromFeed,
  toArticleMetadata,
  type ArticleMetadata,
  type RecentArticles,
} from './recent-articles';

/** Which articles have moved to Older in one topic. The inbox advances it once per active day. */
export interface ExpiryState {
  /** The last active day on which expiry ran. */
  day?: number;
  /** The feed articles up to `lastId` and `lastArrivedAt` have expired, except `exemptIds`. */
  cutoff?: { lastId: number; lastArrivedAt: number; exemptIds: number[] };
  /** Earlier feed articles have expired too, so that no restore returns a pruned one to an inbox. */
  prunedBefore?: number;
  /** The other expired articles. Release 2.0 listed all of them. */
  ids: Int32Array;
  /** The number of previous active days that each article has spent in a group. */
  groupAges?: [id: number, dayCount: number][];
}

/** The articles that a topic's inbox considers. */
export interface TopicArticles {
  /** The recent articles and those of `recommendations`, in ascending order of ID. */
  articles: readonly ArticleMetadata[];
  recommendations: Recommendation[];
  expiry: ExpiryState;
}

export const getExpiryStore = (topicId: string): LocalValue<ExpiryState> =>
  defineLocal<ExpiryState>(`aged:${topicId}`, { ids: new Int32Array() });

/** Holds the recommended articles that are not recent. */
const getRecommendedIndex = memoize((topicId: string) =>
  definePartialIndex(`recommended:${topicId}`, {
    version: 1,
    build: (articles) => ({
      ids: Int32Array.from(articles, ({ id }) => id),
      metadata: packColumns(articles.map(toArticleMetadata)),
    }),
  }),
);

export async function loadTopicArticles(
  topicId: string,
  { articles }: RecentArticles,
): Promise<TopicArticles> {
  const [recommendations, storedExpiry, prunedBefore] = await Promise.all([
    collectRecommendations(topicId),
    getExpiryStore(topicId).get(),
    prunedBeforeStore.get(),
  ]);
  const expiry = { ...storedExpiry, prunedBefore };
  const missingIds = new Set(recommendations.map(({ id }) => id));
  for (const { id } of articles) missingIds.delete(id);
  if (missingIds.size === 0) return { articles, recommendations, expiry };
  const otherArticles = (await getRecommendedIndex(topicId).load(missingIds)).flatMap(
    ({ ids, metadata }) => unpackColumns(metadata).filter((_, row) => ids[row] !== SUPERSEDED_ID),
  );
  const allArticles = otherArticles.concat(articles).sort((a, b) => a.id - b.id);
  return { articles: allArticles, recommendations, expiry };
}

export function createExpiryPredicate({
  ids,
  cutoff,
  prunedBefore = 0,
}: ExpiryState): (article: ArticleMetadata) => boolean {
  const { lastId = 0, lastArrivedAt = 0 } = cutoff ?? {};
  const [expiredIds, exemptIds] = [new Set(ids), new Set(cutoff?.exemptIds)];
  return (article) =>
    expiredIds.has(article.id) ||
    (Math.max(article.arrivedAt, article.createdAt) < prunedBefore && isFromFeed(article)) ||
    (article.id <= lastId &&
      article.arrivedAt <= lastArrivedAt &&
      isFromFeed(article) &&
      !exemptIds.has(article.id));
}
