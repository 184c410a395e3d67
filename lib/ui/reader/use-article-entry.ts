import { getArticles } from '@/lib/db/get-articles';
import { SharedQuery } from '@/lib/db/shared-query';
import {
  getAnnotations,
  getOtherVersions,
  getStatuses,
  type AnnotationSummary,
  type ArticleStatus,
  type OtherVersion,
} from '@/lib/db/statuses';
import type { Article } from '@/lib/model/article';
import { useSharedQueryItem } from '../kit/use-shared-query';
import { useTopic } from '../topic-context';

/** Each field is undefined until it has loaded. */
export interface ArticleEntry {
  article?: Article;
  status?: ArticleStatus;
  versions?: OtherVersion[];
  annotations?: AnnotationSummary;
}

/** Entries loaded together. Each field is a separate query, so saving a mark reloads no article. */
interface EntryBatch {
  articles: SharedQuery<Map<number, Article>>;
  statuses: SharedQuery<Map<number, ArticleStatus>>;
  versions: SharedQuery<Map<number, OtherVersion[]>>;
  annotations: SharedQuery<Map<number, AnnotationSummary>>;
}

/** Rows per batch; covers the popup's initially visible rows plus the overscan below them. */
const BATCH_SIZE = 10;
/**
 * Prefetch distance in rows. More distant rows change with every ranking, so loading them is
 * wasted.
 */
const PREFETCH_ROW_COUNT = 5;
const batchCache = new Map<string, EntryBatch>();

/** Subscribes to the article at `articleIds[index]` and to its status, versions and annotations. */
export function useArticleEntry(articleIds: number[], index = 0): ArticleEntry {
  const topicId = useTopic().id;
  const id = articleIds[index];
  const batch = index in articleIds ? getOrCreateBatch(topicId, articleIds, index) : undefined;
  const article = useSharedQueryItem(batch?.articles, id);
  const status = useSharedQueryItem(batch?.statuses, id);
  const versions = useSharedQueryItem(article && batch?.versions, id);
  return {
    article,
    status,
    versions,
    annotations: useSharedQueryItem(article && batch?.annotations, id),
  };
}

/**
 * Like `useArticleEntry`, but also prefetches the entries around `index` regardless of scroll
 * position.
 */
export function useCurrentArticleEntry(articleIds: number[], index: number): ArticleEntry {
  useArticleEntry(articleIds, index + PREFETCH_ROW_COUNT);
  useArticleEntry(articleIds, index - PREFETCH_ROW_COUNT);
  return useArticleEntry(articleIds, index);
}

/**
 * Loads the articles and statuses of the batch containing `index` before any component requests
 * them.
 */
export async function preloadArticleEntries(
  topicId: string,
  articleIds: number[],
  index: number,
): Promise<void> {
  const startIndex = index - (index % BATCH_SIZE);
  // Some of these rows may already belong to another batch.
  const batches = articleIds
    .slice(startIndex, startIndex + BATCH_SIZE)
    .map((_, offset) => getOrCreateBatch(topicId, articleIds, startIndex + offset));
  await Promise.all(
    [...new Set(batches)].flatMap(({ articles, statuses }) => [
      articles.prefetch(),
      statuses.prefetch(),
    ]),
  );
}

/**
 * Returns the batch containing `articleIds[index]`. Batching adjacent rows reduces database reads
 * during navigation.
 */
function getOrCreateBatch(topicId: string, articleIds: number[], index: number): EntryBatch {
  const getCacheKey = (id: number): string => `${topicId} ${id}`;
  const cachedBatch = batchCache.get(getCacheKey(articleIds[index]));
  if (cachedBatch) return cachedBatch;
  const startIndex = index - (index % BATCH_SIZE);
  const ids = articleIds
    .slice(startIndex, startIndex + BATCH_SIZE)
    .filter((id) => !batchCache.has(getCacheKey(id)));
  const evictBatch = (): void => {
    for (const key of ids.map(getCacheKey))
      if (batchCache.get(key) === batch) batchCache.delete(key);
  };
  const batch: EntryBatch = {
    articles: new SharedQuery(
      async () => new Map((await getArticles(ids)).map((article) => [article.id, article])),
      evictBatch,
    ),
    statuses: new SharedQuery(() => getStatuses(topicId, ids)),
    versions: new SharedQuery(() => getOtherVersions(topicId, ids)),
    annotations: new SharedQuery(() => getAnnotations(ids)),
  };
  for (const id of ids) batchCache.set(getCacheKey(id), batch);
  return batch;
}
