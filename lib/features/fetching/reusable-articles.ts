import { difference, union } from 'es-toolkit';
import { getArticlesByAlias } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { defineLocal } from '@/lib/db/values';
import type { Article } from '@/lib/model/article';
import { DAY_MS } from '@/lib/model/time/days';

/** The maximum age of a reusable article. It is less than the minimum age for pruning. */
export const MAX_REUSE_AGE_MS = 84 * DAY_MS;

/** The IDs of articles restored from a backup that no feed has yet fetched on this device. */
export const restoredIdsStore = defineLocal<number[]>('restoredArticles', []);

/**
 * Returns the articles with `aliases` that need no second download. Excludes restored and imported
 * articles and those old enough to have survived pruning: the user selected those, so omitting them
 * from a request would disclose them to the service.
 */
export async function getReusableArticles(aliases: string[]): Promise<Article[]> {
  const restoredIds = new Set(await restoredIdsStore.get());
  const existingFeedIds = await getExistingFeedIds();
  return (await getArticlesByAlias(aliases)).filter(
    (article) =>
      isFromAnyFeed(existingFeedIds, article) &&
      !restoredIds.has(article.id) &&
      Math.abs(Date.now() - article.arrivedAt) < MAX_REUSE_AGE_MS,
  );
}

export async function getExistingFeedIds(): Promise<Set<string>> {
  return new Set(await db.feeds.toCollection().primaryKeys());
}

/**
 * Returns whether the article belongs to one of `existingFeedIds`. A non-empty `feedIds` is not
 * sufficient, because an article can also be added for a work that it cites.
 */
export function isFromAnyFeed(
  existingFeedIds: Set<string>,
  { feedIds }: Pick<Article, 'feedIds'>,
): boolean {
  return feedIds.some((feedId) => existingFeedIds.has(feedId));
}

export async function recordRestoredArticles(articleIds: number[]): Promise<void> {
  if (articleIds.length > 0)
    await restoredIdsStore.set(union(await restoredIdsStore.get(), articleIds));
}

export function recordFetchedArticles(articleIds: number[]): Promise<void> {
  return db.transaction('rw', db.local, async () => {
    const previousIds = await restoredIdsStore.get();
    const remainingIds = difference(previousIds, articleIds);
    if (remainingIds.length < previousIds.length) await restoredIdsStore.set(remainingIds);
  });
}
