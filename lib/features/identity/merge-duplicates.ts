import { fromRestoredArticle } from '@/lib/db/article-drafts';
import { loadDrafts } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { getLibraryEntries } from '@/lib/db/library';
import { defineLocal } from '@/lib/db/values';
import { getArticleMergeTables, writeDrafts } from '@/lib/db/write-drafts';
import { isTitleAlias } from '@/lib/model/aliases';
import type { Article } from '@/lib/model/article';

/** Number of articles migrated per transaction. */
const BATCH_SIZE = 200;

/** The ID of the last article migrated from release 1.0, or `'done'`. */
const migrationCursorStore = defineLocal<number | 'done'>('joinedDoublesThrough', 0);

export const hasMergedDuplicates = async (): Promise<boolean> =>
  (await migrationCursorStore.get()) === 'done';

/**
 * One-time migration of the articles stored by release 1.0: recomputes each article's aliases,
 * merges it with any earlier duplicate, and links it to its other versions.
 */
export async function mergeDuplicates(onArticles: () => void): Promise<void> {
  while (!(await hasMergedDuplicates())) {
    if (await db.transaction('rw', getArticleMergeTables(), migrateNextBatch)) onArticles();
  }
}

/** Migrates one batch. Returns whether any article changed in a field other than `aliases`. */
async function migrateNextBatch(): Promise<boolean> {
  const cursor = await migrationCursorStore.get();
  const batch = await db.articles.where(':id').above(cursor).limit(BATCH_SIZE).toArray();
  await migrationCursorStore.set(batch.at(-1)?.id ?? 'done');
  const legacyArticles = batch.filter(({ aliases }) => !aliases.some(isTitleAlias));
  if (legacyArticles.length === 0) return false;
  const entries = await getLibraryEntries(legacyArticles.map(({ id }) => id));
  const incoming = legacyArticles.map((article, index) => ({
    ...fromRestoredArticle(article, entries[index]),
    targetArticleId: article.id,
  }));
  await db.articles.bulkPut(
    legacyArticles.map((article, index): Article => ({
      ...article,
      aliases: incoming[index].article.aliases,
    })),
  );
  const drafts = await loadDrafts(incoming);
  for (const incomingArticle of incoming) {
    const matches = drafts.find(incomingArticle);
    if (matches.length > 1) drafts.upsert(incomingArticle);
    else if (drafts.findVersions(matches[0]).length > 0) drafts.changedDrafts.add(matches[0]);
  }
  const hasChanges = drafts.changedDrafts.size > 0;
  await writeDrafts(drafts);
  return hasChanges;
}
