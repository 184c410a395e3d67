import { union } from 'es-toolkit';
import { getImports, withImports } from '@/lib/model/library';
import type { PortableArticle } from '@/lib/model/merge-articles';
import { detachEntry, getSignatures } from '@/lib/model/signatures';
import { db } from './database';
import { getRowsByIndex } from './get-rows-by-index';
import { getPrimaryKey, isLive } from './user-data-rows';
import { getArticleLinkedTables } from './user-data-tables';

/**
 * Prepares the articles in `ids` for a merge that can be split later: records in each user data row
 * which work it belongs to. Changes no row version.
 */
export async function recordRowOrigins(ids: number[]): Promise<void> {
  const originsById = new Map<number | undefined, string[]>();
  for (const article of await db.articles.bulkGet(ids))
    if (article) originsById.set(article.id, await detachEntries(article.id, article));
  for (const table of getArticleLinkedTables()) {
    if (table.name === 'libraryEntries') continue;
    const rows = (await getRowsByIndex(table, 'articleId', ids)).filter(isLive);
    // Rows that the merge reduces to one, such as equal tags, belong to all their works.
    const collidingRows = Map.groupBy(rows, (row) =>
      JSON.stringify(getPrimaryKey(table, { ...row, articleId: 0 })),
    );
    await table.bulkPut(
      [...collidingRows.values()].flatMap((group) => {
        const origins = group
          .map((row) => row.origins ?? originsById.get(row.articleId) ?? [])
          .reduce((a, b) => union(a, b));
        return group.map((row) => ({ ...row, origins }));
      }),
    );
  }
}

/** Returns the signatures of the article. */
async function detachEntries(id: number, article: PortableArticle): Promise<string[]> {
  const entry = await db.libraryEntries.get(id);
  const imports = entry ? getImports(entry).map((layer) => detachEntry(layer, article)) : [];
  if (isLive(entry)) await db.libraryEntries.put(withImports(entry, imports));
  return getSignatures(article, imports);
}
