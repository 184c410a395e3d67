import { chunk, noop, uniq } from 'es-toolkit';
import { exportChanges, markChangesShared, type ChangeSet } from '@/lib/db/change-sets';
import { db } from '@/lib/db/database';
import { readArticleRows } from '@/lib/db/indexes/cursor';
import { BATCH_SIZE, type UserDataRow } from '@/lib/db/user-data-tables';
import type { Article } from '@/lib/model/article';
import { prefetch } from '@/lib/model/prefetch';
import type { ProgressCallback } from '@/lib/model/progress';
import { omitLocalFields } from '@/lib/model/row-version';
import { toPortableArticle } from '@/lib/model/merge-articles';
import { BACKUP_VERSION, type BackupLine, type PortableArticle, type PortableRow } from './format';
import { withStoredData, type BackupSource } from './stored-data';
import { writeBackupFile } from './write-file';

interface WriteOptions {
  onProgress?: ProgressCallback;
  /** Lets the caller omit fields of an article from the file. */
  trimArticle?: (article: PortableArticle, id: number) => PortableArticle;
}

/**
 * Creates a backup with `serializeDatabase`, and records its rows as shared if the database can be
 * written.
 */
export async function createBackup(onProgress?: ProgressCallback): Promise<Blob> {
  // The first call repairs row versions before they leave; the second covers concurrent changes.
  await markChangesShared().catch(noop);
  const file = await serializeDatabase(onProgress);
  await markChangesShared().catch(noop);
  return file;
}

/**
 * Serializes all user data, including tombstones, and the articles that it references, in the
 * format in which they are stored. Writes nothing.
 */
export function serializeDatabase(onProgress?: ProgressCallback): Promise<Blob> {
  return withStoredData(async (source) =>
    serializeChanges(source, await source.getChanges(-1), { onProgress }),
  );
}

/** Serializes `changes` and the articles that they reference in the backup format. */
export function writeChanges(changes: ChangeSet, options: WriteOptions = {}): Promise<Blob> {
  const source: BackupSource = {
    version: BACKUP_VERSION,
    getChanges: exportChanges,
    getArticles: (ids) => readArticleRows(db.table<Article>('articles'), ids),
  };
  return serializeChanges(source, changes, options);
}

function serializeChanges(
  source: BackupSource,
  changes: ChangeSet,
  options: WriteOptions,
): Promise<Blob> {
  return writeBackupFile(
    generateBackupLines(source, changes, new Map(), options),
    Date.now(),
    source.version,
  );
}

/** `fileIndexById` maps the id of each article already written to its index in the file. */
async function* generateBackupLines(
  source: BackupSource,
  { rows, throughSequence }: ChangeSet,
  fileIndexById: Map<number, number>,
  { onProgress, trimArticle = (article) => article }: WriteOptions,
): AsyncGenerator<BackupLine[]> {
  const referencedIds = rows.flatMap(([, tableRows]) =>
    tableRows.flatMap(({ articleId }) =>
      Number.isInteger(articleId) ? (articleId as number) : [],
    ),
  );
  // Articles are written in id order, because ids break ties in sorted lists.
  const ids = uniq(referencedIds.filter((id) => !fileIndexById.has(id))).sort((a, b) => a - b);
  const requestedIds = new Set(ids);
  const batches = chunk(ids, BATCH_SIZE);
  for (const [batch, loadingArticles] of prefetch(batches, source.getArticles)) {
    const articles = await loadingArticles;
    // Includes other versions, because no row references the journal version of a liked preprint.
    const versionIds = uniq(articles.flatMap(({ versionIds = [] }) => versionIds));
    const versions = await source.getArticles(
      versionIds
        .filter((id) => !requestedIds.has(id) && !fileIndexById.has(id))
        .sort((a, b) => a - b),
    );
    yield [...articles, ...versions].map((article) => {
      fileIndexById.set(article.id, fileIndexById.size);
      return { table: 'articles', row: trimArticle(toPortableArticle(article), article.id) };
    });
    onProgress?.(Math.min(1, ((batches.indexOf(batch) + 1) * BATCH_SIZE) / ids.length));
  }
  const toPortableRows = ({ articleId, ...row }: UserDataRow): PortableRow[] => {
    if (articleId === undefined) return [omitLocalFields(row)];
    return fileIndexById.has(articleId)
      ? [{ article: fileIndexById.get(articleId), ...omitLocalFields(row) }]
      : [];
  };
  for (const [table, tableRows] of rows) {
    for (const batch of chunk(tableRows, BATCH_SIZE)) {
      yield batch.flatMap(toPortableRows).map((row) => ({ table, row }));
    }
  }
  // An article deleted during the backup may have been merged into another, which now has its rows.
  if (ids.some((id) => !fileIndexById.has(id)))
    yield* generateBackupLines(source, await source.getChanges(throughSequence), fileIndexById, {});
}
