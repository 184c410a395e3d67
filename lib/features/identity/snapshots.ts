// A merge reduces the rows of two articles to one set. Snapshots let its reversal restore both.

import type { IndexableType, Table } from 'dexie';
import { isEqual, pick } from 'es-toolkit';
import { loadArticleRedirects } from '@/lib/db/article-redirects';
import { logArticleChanges } from '@/lib/db/indexes/change-log';
import { db } from '@/lib/db/database';
import { getPrimaryKey, isLive, rewriteRows } from '@/lib/db/user-data-rows';
import { getUserDataTable, type UserDataRow } from '@/lib/db/user-data-tables';
import { getImports, type LibraryEntry } from '@/lib/model/library';
import { inheritPrecedence } from '@/lib/model/precedence';
import { mergeUndoneIds, omitFields, toUndoneField } from '@/lib/model/row-history';
import { getSignatures } from '@/lib/model/signatures';
import type { UserData } from '@/lib/model/user-data';
import type { FormerArticle } from './apply-decisions';
import { getStoredWorks, type StoredWork } from './stored-works';

/** The tables in which a merge can reduce two rows to one. */
const KEYED_TABLES = ['marks', 'tags', 'flags'] as const;

export interface Snapshot extends FormerArticle {
  rows: Record<string, UserDataRow[]>;
  entry?: UserData<LibraryEntry>;
}

/** The articles before a merge, and the merged article after it. */
export interface MergeRecord {
  snapshots: Snapshot[];
  merged: Snapshot;
}

export async function readSnapshot({ article, imports }: StoredWork): Promise<Snapshot> {
  const rows: Snapshot['rows'] = {};
  for (const name of KEYED_TABLES)
    rows[name] = await getUserDataTable(name).where({ articleId: article.id }).toArray();
  return {
    ...pick(article, ['id', 'arrivedAt']),
    signatures: getSignatures(article, imports),
    rows,
    entry: await db.libraryEntries.get(article.id),
  };
}

/** Runs `action` and returns the merges that it performed among the articles in `ids`. */
export async function recordMerges(
  ids: number[],
  action: () => Promise<void>,
): Promise<MergeRecord[]> {
  const snapshots: Snapshot[] = [];
  for (const work of await getStoredWorks(ids)) snapshots.push(await readSnapshot(work));
  await action();
  const resolveId = await loadArticleRedirects(ids);
  const records: MergeRecord[] = [];
  for (const [id, group] of Map.groupBy(snapshots, ({ id }) => resolveId(id))) {
    for (const work of group.length > 1 ? await getStoredWorks([id]) : [])
      records.push({ snapshots: group, merged: await readSnapshot(work) });
  }
  return records;
}

/** Call after splitting the merged article. `isShared` is true if other devices retain its rows. */
export async function restoreSnapshots(
  { snapshots, merged }: MergeRecord,
  isShared: boolean,
): Promise<void> {
  for (const snapshot of snapshots) {
    if (!(await db.articles.get(snapshot.id))) continue;
    await restoreEntry(snapshot);
    for (const name of KEYED_TABLES)
      await restoreRows(getUserDataTable(name), snapshot, merged.rows[name], isShared);
  }
}

/** Restores the row version of the library entry, unless its imports have changed. */
async function restoreEntry({ id, entry: formerEntry }: Snapshot): Promise<void> {
  const entry = await db.libraryEntries.get(id);
  if (entry && formerEntry && isEqual(getImports(entry), getImports(formerEntry)))
    await rewriteRows(db.libraryEntries, [formerEntry]);
}

/** Restores the rows of `snapshot`, except those that were edited after they became `mergedRows`. */
async function restoreRows(
  table: Table<UserDataRow, IndexableType>,
  { id, rows }: Snapshot,
  mergedRows: UserDataRow[],
  isShared: boolean,
): Promise<void> {
  for (const mergedRow of mergedRows) {
    const key = getPrimaryKey(table, { ...mergedRow, articleId: id });
    const formerRow = rows[table.name].find((row) => isEqual(getPrimaryKey(table, row), key));
    const row = await table.get(key);
    if (row && row.changedAt !== mergedRow.changedAt) continue;
    if (row && isShared && getState(row) !== getState(formerRow)) {
      // Supersedes other devices' copies of the merged row, but no later edit.
      const fields = omitFields(formerRow ?? { ...row, removed: true as const }, [
        'commandId',
        'superseded',
      ]);
      await rewriteRows(table, [
        inheritPrecedence(row, { ...fields, changedAt: row.changedAt + 1 }),
      ]);
    } else if (formerRow)
      await rewriteRows(table, [
        { ...formerRow, ...toUndoneField(mergeUndoneIds(formerRow, row)) },
      ]);
    else await Promise.all([table.delete(key), logArticleChanges([id])]);
  }
}

function getState(row: (UserDataRow & { verdict?: string }) | undefined): string {
  return isLive(row) ? (row.verdict ?? 'set') : 'absent';
}
