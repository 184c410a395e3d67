import { db } from './database';
import { getRowsByIndex } from './get-rows-by-index';
import { unloggedTransactions } from './indexes/log-middleware';
import { getPrimaryKey } from './user-data-rows';
import { getArticleLinkedTables } from './user-data-tables';

/**
 * Deletes the articles and all rows that reference them, on this device only. With `isDiskFull` it
 * stores nothing, so that it can commit: instead of a log entry, it clears the log and all derived
 * data, and the caller's transaction must include `derived`.
 */
export async function deleteArticles(ids: number[], { isDiskFull = false } = {}): Promise<void> {
  if (ids.length === 0) return;
  await db.transaction('rw', [...getArticleLinkedTables(), db.articles], async ({ idbtrans }) => {
    for (const table of getArticleLinkedTables()) {
      const rows = await getRowsByIndex(table, 'articleId', ids);
      await table.bulkDelete(rows.map((row) => getPrimaryKey(table, row)));
    }
    if (isDiskFull) {
      unloggedTransactions.add(idbtrans);
      await Promise.all([db.changeLog.clear(), db.derived.clear()]);
    }
    await db.articles.bulkDelete(ids);
  });
}
