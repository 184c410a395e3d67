import { chunk, uniq } from 'es-toolkit';
import { getArticles } from '@/lib/db/articles';
import { logArticleChanges } from '@/lib/db/indexes/change-log';
import { db, type KeyValueRow, type UserDataTableName } from '@/lib/db/database';
import { deleteArticles } from '@/lib/db/delete-articles';
import type { RowChange } from '@/lib/db/merge-rows';
import {
  isLive,
  putUserDataRows,
  readClock,
  rewriteRows,
  withUserDataTransaction,
} from '@/lib/db/user-data-rows';
import { getArticleMergeTables } from '@/lib/db/write-drafts';
import { getImports, type LibraryEntry } from '@/lib/model/library';
import type { Mark } from '@/lib/model/mark';
import type { UserData } from '@/lib/model/user-data';
import { applyLibraryEntries } from './apply-entries';
import { loadAttachedRows } from './attached-rows';
import { planImportRevert, type RevertPlan } from './revert-plan';

// An import undo is synced as a single row, and each device computes locally which rows to delete.
// Tombstones would retain every paper in every backup, and would delete rows that another device
// imported or uses.

const UNDONE_IMPORT_PREFIX = 'undoneImport:';
/** The number of articles processed per batch. */
const BATCH_SIZE = 1000;

export function isUndoRecord(row: object): boolean {
  return 'value' in row && (row as KeyValueRow).key.startsWith(UNDONE_IMPORT_PREFIX);
}

/**
 * Undoes import `importId` for the articles in `ids`, on all devices. Returns the number retained
 * because they are in use.
 */
export async function revertImport(
  importId: string,
  ids: number[],
  onProgress?: (completedCount: number, totalCount: number) => void,
): Promise<number> {
  await putUserDataRows(db.settings, [{ key: UNDONE_IMPORT_PREFIX + importId, value: true }]);
  let retainedCount = 0;
  for (const [index, batch] of chunk(ids, BATCH_SIZE).entries()) {
    onProgress?.(index * BATCH_SIZE, ids.length);
    const entries = await db.transaction('rw', getArticleMergeTables(), () =>
      revertUndoneImports(batch),
    );
    retainedCount += entries.filter((entry) => hasImportFrom(new Set([importId]), entry)).length;
  }
  return retainedCount;
}

/** Deletes the undo record of `importId` if nothing after `startSequence` has left this device. */
export function deleteUnsharedUndoRecord(importId: string, startSequence = -1): Promise<void> {
  return withUserDataTransaction([db.settings], async () => {
    if ((await readClock()).shared.sequence <= startSequence)
      await db.settings.delete(UNDONE_IMPORT_PREFIX + importId);
  });
}

/**
 * Completes a merge: applies the import undos that it delivered and rebuilds the affected articles
 * from their entries.
 */
export async function reconcileLibrary(
  changes: Record<UserDataTableName, RowChange[]>,
  addedIds: Set<number>,
): Promise<void> {
  const getChangedRows = (table: UserDataTableName): unknown[] =>
    changes[table].map(({ row }) => row);
  const mergedRows = {
    libraryEntries: getChangedRows('libraryEntries') as UserData<LibraryEntry>[],
    marks: getChangedRows('marks') as UserData<Mark>[],
    settings: getChangedRows('settings') as KeyValueRow[],
  };
  const undoneImportIds = await getUndoneImportIds();
  const newlyUndoneIds = mergedRows.settings
    .filter(isUndoRecord)
    .map(({ key }) => key.slice(UNDONE_IMPORT_PREFIX.length));
  if (undoneImportIds.size > 0) {
    const candidateRows = [
      ...(newlyUndoneIds.length > 0 ? await getEntriesByImportIds(newlyUndoneIds) : []),
      ...mergedRows.libraryEntries.filter((entry) => hasImportFrom(undoneImportIds, entry)),
      ...mergedRows.marks.filter(
        ({ how, articleId }) => how === 'import' && !addedIds.has(articleId),
      ),
    ];
    await revertUndoneImports(uniq(candidateRows.map(({ articleId }) => articleId)));
  }
  const ids = mergedRows.libraryEntries.map(({ articleId }) => articleId);
  await applyLibraryEntries(ids.filter((id) => !addedIds.has(id)));
}

/**
 * Returns the entries that contain any of `importIds`. Scans the whole library, which only an undo
 * requires.
 */
export async function getEntriesByImportIds(
  importIds: string[],
): Promise<UserData<LibraryEntry>[]> {
  const requestedIds = new Set(importIds);
  const matchingEntries: UserData<LibraryEntry>[] = [];
  for (const ids of chunk(await db.libraryEntries.toCollection().primaryKeys(), BATCH_SIZE)) {
    const range = db.libraryEntries.where(':id').between(ids[0], ids.at(-1), true, true);
    matchingEntries.push(
      ...(await range.toArray()).filter((entry) => hasImportFrom(requestedIds, entry)),
    );
  }
  return matchingEntries;
}

/** Reverts the undone imports of the articles in `ids` and returns the retained entries. */
async function revertUndoneImports(ids: number[]): Promise<UserData<LibraryEntry>[]> {
  const undoneImportIds = await getUndoneImportIds();
  const rows = (await db.libraryEntries.bulkGet(ids))
    .filter(isLive)
    .filter((row) => hasImportFrom(undoneImportIds, row));
  if (rows.length === 0) return [];
  const articleIds = rows.map(({ articleId }) => articleId);
  const getAttachedRows = await loadAttachedRows(articleIds);
  const plans = new Map(
    rows.map((row) => [
      row.articleId,
      planImportRevert(row, getAttachedRows(row.articleId), ({ importId = '' }) =>
        undoneImportIds.has(importId),
      ),
    ]),
  );
  const unneededArticles = await getArticles(
    articleIds.filter((id) => !plans.get(id)?.isReferenced),
  );
  const deletedIds = unneededArticles
    .filter(({ feedIds }) => feedIds.length === 0)
    .map(({ id }) => id);
  for (const id of deletedIds) plans.delete(id);
  if (deletedIds.length > 0) await deleteArticles(deletedIds);
  await applyRevertPlans(plans);
  return [...plans.values()].flatMap(({ entry }) => entry ?? []);
}

/** Retained rows get a new sequence number, so that they sync to devices that have deleted them. */
async function applyRevertPlans(plansByArticle: Map<number, RevertPlan>): Promise<void> {
  const plans = [...plansByArticle.values()];
  const deletedMarks = plans.flatMap(({ marks }) => marks.deleted);
  await db.libraryEntries.bulkDelete(
    [...plansByArticle].flatMap(([id, { entry }]) => (entry ? [] : id)),
  );
  await rewriteRows(
    db.libraryEntries,
    plans.flatMap(({ entry }) => entry ?? []),
  );
  await db.marks.bulkDelete(deletedMarks.map(({ topicId, articleId }) => [topicId, articleId]));
  await rewriteRows(
    db.marks,
    plans.flatMap(({ marks }) => marks.retained),
  );
  await db.citationKeys.bulkDelete(
    plans.flatMap(({ claims }) => claims.deleted.map(({ id }) => id)),
  );
  await rewriteRows(
    db.citationKeys,
    plans.flatMap(({ claims }) => claims.retained),
  );
  await logArticleChanges([...plansByArticle.keys()]);
  const revertedImports = new Map(
    [...plansByArticle].map(([id, plan]) => [id, plan.revertedImports]),
  );
  await applyLibraryEntries([...plansByArticle.keys()], revertedImports);
}

async function getUndoneImportIds(): Promise<Set<string>> {
  const keys = await db.settings.where('key').startsWith(UNDONE_IMPORT_PREFIX).primaryKeys();
  return new Set(keys.map((key) => key.slice(UNDONE_IMPORT_PREFIX.length)));
}

function hasImportFrom(importIds: Set<string>, entry: UserData<LibraryEntry>): boolean {
  return getImports(entry).some(({ importId = '' }) => importIds.has(importId));
}
