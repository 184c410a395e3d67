import type { Transaction } from 'dexie';
import type { Article } from '@/lib/model/article';
import { findEprint } from '@/lib/model/eprint';
import { applyLibraryEntry } from '@/lib/model/imported-record';
import type { LibraryEntry } from '@/lib/model/library';
import { transformArticle } from '@/lib/model/merge-articles';
import { toFullRecord } from '@/lib/model/merge-imports';
import type { UserData } from '@/lib/model/user-data';
import type { LegacyRow } from './steps';

/**
 * Rebuilds the article of each of `entryRows` that has several imports. Release 2.0 took its fields
 * from the latest import, even if an earlier one had a higher rank. Also rebuilds those that name an
 * arXiv paper, which earlier releases did not recognize.
 */
export async function rebuildImportedArticles(
  transaction: Transaction,
  entryRows: LegacyRow[],
): Promise<void> {
  const articleTable = transaction.table<Article, number>('articles');
  const entries = (entryRows as unknown as UserData<LibraryEntry>[]).filter(
    (entry) =>
      !entry.removed && (entry.earlier ?? findEprint(toFullRecord(entry.asImported), entry)),
  );
  const articles = await articleTable.bulkGet(entries.map(({ articleId }) => articleId));
  const changedArticles = articles.flatMap(
    (article, index) =>
      (article &&
        transformArticle(article, (fields) => applyLibraryEntry(fields, entries[index]))) ??
      [],
  );
  await articleTable.bulkPut(changedArticles);
}
