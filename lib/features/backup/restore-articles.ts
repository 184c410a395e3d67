import { difference } from 'es-toolkit';
import type { AliasFilter } from '@/lib/db/alias-filter';
import {
  getDraftId,
  fromRestoredArticle,
  resolveMergedDraft,
  type IncomingArticle,
} from '@/lib/db/article-drafts';
import { loadDrafts } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { getLogPosition } from '@/lib/db/indexes/change-log';
import { writeDrafts } from '@/lib/db/write-drafts';
import {
  isFromAnyFeed,
  getExistingFeedIds,
  recordRestoredArticles,
} from '@/lib/features/fetching/reusable-articles';
import { flattenEntry } from '@/lib/model/imported-record';
import { getImports, type LibraryEntry } from '@/lib/model/library';
import type { ProgressCallback } from '@/lib/model/progress';
import type { Backup } from './format';

/**
 * Returns the id of the stored article that matches each article of `backup`, or undefined. Does not
 * write.
 */
export async function matchArticles(
  backup: Backup,
  aliasFilter?: AliasFilter,
): Promise<(number | undefined)[]> {
  if ((await db.articles.limit(1).primaryKeys()).length === 0)
    return backup.articles.map(() => undefined);
  const incoming = toIncomingArticles(backup);
  const drafts = await loadDrafts(incoming, { aliasFilter });
  return incoming
    .map((incomingArticle) => drafts.upsert(incomingArticle))
    .map((draft) => resolveMergedDraft(draft).id);
}

/**
 * Inserts new articles, updates existing ones and merges any duplicates that they reveal. Returns
 * each article's id. Requires a transaction over `getArticleMergeTables()`, the feeds and the local
 * values.
 */
export async function restoreArticles(
  backup: Pick<Backup, 'articles' | 'rows'>,
  { onProgress, aliasFilter }: { onProgress?: ProgressCallback; aliasFilter?: AliasFilter } = {},
): Promise<{ ids: number[]; addedIds: Set<number> }> {
  const incoming = toIncomingArticles(backup);
  const drafts = await loadDrafts(incoming, { aliasFilter });
  const feedIds = await getExistingFeedIds();
  const fetchedDrafts = drafts
    .listStored()
    .filter(({ article }) => isFromAnyFeed(feedIds, article));
  const upsertedDrafts = incoming.map((incomingArticle) => drafts.upsert(incomingArticle));
  const addedIds = await writeDrafts(drafts, onProgress);
  aliasFilter?.addArticles(
    drafts.listStored().map(({ article }) => article),
    await getLogPosition(),
  );
  const ids = upsertedDrafts.map(getDraftId);
  await recordRestoredArticles(difference(ids, fetchedDrafts.map(getDraftId)));
  return { ids, addedIds };
}

/** Pairs each article with its library entry, which may distinguish it from a similar work. */
function toIncomingArticles({
  articles,
  rows,
}: Pick<Backup, 'articles' | 'rows'>): IncomingArticle[] {
  const entriesByIndex = new Map(
    rows.libraryEntries
      .filter(({ removed }) => !removed)
      .map((row) => [row.article, row as unknown as LibraryEntry]),
  );
  return articles.map((article, index) => {
    const entry = entriesByIndex.get(index);
    return {
      ...fromRestoredArticle(article, entry && flattenEntry(entry)),
      imports: entry && getImports(entry),
    };
  });
}
