import { partition } from 'es-toolkit';
import { db } from '@/lib/db/database';
import { packColumns, unpackColumns, type Columns } from '@/lib/db/indexes/columns';
import type { Changes } from '@/lib/db/indexes/cursor';
import { defineIndex } from '@/lib/db/indexes/stored-index';
import { updateIndex } from '@/lib/db/indexes/update-index';
import type { Article } from '@/lib/model/article';
import { getAnnouncedWarning } from '@/lib/model/notices';
import { DAY_MS } from '@/lib/model/time/days';

/** The fields of an article that decide whether it is ranked and listed. */
export interface ArticleMetadata extends Pick<Article, 'id' | 'arrivedAt' | 'kind' | 'feedIds'> {
  createdAt: number;
  /** True for a retraction notice or an expression of concern. */
  isNotice: boolean;
  isPreprint: boolean;
  versionIds: number[];
}

/** A bounded window of the library. Each array is in ascending order of ID. */
export interface RecentArticles {
  articles: readonly ArticleMetadata[];
  /** `articles` has every feed article from this ID on. */
  firstId: number;
  /** The feed articles that represent the distribution of the user's feeds. */
  streamIds: number[];
  /** The articles that no feed has delivered, such as imports. */
  libraryIds: number[];
}

interface WindowState {
  articles: Columns<ArticleMetadata>;
  firstId: number;
}

export const WINDOW_LIMITS = {
  /** The number of feed articles. Earlier ones are in Older, however few days have been active. */
  feedCount: 20_000,
  libraryCount: 1000,
  /** An article below `firstId` is kept while it is among this many latest arrivals or records. */
  latestCount: 5000,
  streamCount: 6000,
  /** The number of stream articles that are exempt from `MAX_STREAM_AGE_MS`. */
  minStreamCount: 1000,
};
/**
 * Maximum age of a stream article, relative to the newest. Pruning leaves a biased sample of marked
 * articles, but never affects this period.
 */
const MAX_STREAM_AGE_MS = 80 * DAY_MS;

const windowIndex = defineIndex({
  name: 'recent-articles',
  version: 1,
  table: db.articles,
  createState: (): WindowState => ({ articles: {}, firstId: 0 }),
});

export function toArticleMetadata(article: Article): ArticleMetadata {
  const { id, arrivedAt, kind, feedIds, versionIds = [] } = article;
  return {
    ...{ id, arrivedAt, kind, feedIds, versionIds },
    createdAt: Date.parse(article.createdOn ?? '') || arrivedAt,
    isNotice: !!getAnnouncedWarning(article),
    isPreprint: article.form === 'preprint',
  };
}

/** Returns false for an imported or looked-up article that no feed has delivered yet. */
export const isFromFeed = ({ feedIds }: ArticleMetadata): boolean => feedIds.length > 0;

export async function loadRecentArticles(): Promise<RecentArticles> {
  const { state } = await updateIndex(windowIndex, {
    applyChanges,
    isSufficient: ({ firstId }, { unreadBelowId }) => unreadBelowId <= firstId,
  });
  const articles = unpackColumns(state.articles);
  const [feedArticles, libraryArticles] = partition(articles, isFromFeed);
  const minArrivedAt = (feedArticles.at(-1)?.arrivedAt ?? 0) - MAX_STREAM_AGE_MS;
  const streamIds = feedArticles
    .slice(-WINDOW_LIMITS.streamCount)
    .filter(
      ({ arrivedAt }, index, { length }) =>
        arrivedAt >= minArrivedAt || length - index <= WINDOW_LIMITS.minStreamCount,
    )
    .map(({ id }) => id);
  const libraryIds = libraryArticles.map(({ id }) => id);
  return { articles, firstId: state.firstId, streamIds, libraryIds };
}

function applyChanges(state: WindowState, { articleIds, rows }: Changes<Article>): void {
  const changedIds = new Set(articleIds);
  const articles = unpackColumns(state.articles)
    .filter(({ id }) => !changedIds.has(id))
    .concat(rows.map(toArticleMetadata))
    .sort((a, b) => a.id - b.id);
  const [feedArticles, libraryArticles] = partition(articles, isFromFeed);
  state.firstId = Math.max(state.firstId, feedArticles.at(-WINDOW_LIMITS.feedCount)?.id ?? 0);
  const minLibraryId = libraryArticles.at(-WINDOW_LIMITS.libraryCount)?.id ?? 0;
  // A high ID does not imply recency: a backfill or a restore appends old articles, and an article
  // that was stored without a feed keeps its ID when a feed delivers it.
  const latestArticles = new Set(
    (['arrivedAt', 'createdAt'] as const).flatMap((field) =>
      feedArticles.toSorted((a, b) => a[field] - b[field]).slice(-WINDOW_LIMITS.latestCount),
    ),
  );
  state.articles = packColumns(
    articles.filter((article) =>
      isFromFeed(article)
        ? article.id >= state.firstId || latestArticles.has(article)
        : article.id >= Math.max(state.firstId, minLibraryId),
    ),
  );
}
