import { chunk } from 'es-toolkit';
import { getArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { isLive } from '@/lib/db/user-data-rows';
import { applyLibraryEntry } from '@/lib/model/imported-record';
import { type ImportedEntry } from '@/lib/model/library';
import { transformArticle } from '@/lib/model/merge-articles';

/** The number of articles read and written per request. */
const BATCH_SIZE = 1000;

/** Updates the articles in `ids` to match their current library entries. */
export async function applyLibraryEntries(
  ids: number[],
  revertedImports = new Map<number, ImportedEntry[]>(),
): Promise<void> {
  for (const batch of chunk(ids, BATCH_SIZE)) {
    const articles = await getArticles(batch);
    const entries = await db.libraryEntries.bulkGet(articles.map(({ id }) => id));
    const changedArticles = articles.flatMap((article, index) => {
      const entry = isLive(entries[index]) ? entries[index] : undefined;
      const reverted = revertedImports.get(article.id);
      return (
        transformArticle(article, (fields) => applyLibraryEntry(fields, entry, reverted)) ?? []
      );
    });
    if (changedArticles.length > 0) await db.articles.bulkPut(changedArticles);
  }
}
