import Dexie, { type IndexableType, type Table, type Transaction } from 'dexie';
import { difference, isEqual, sum } from 'es-toolkit';
import { USER_DATA_TABLES } from '../table-names';
import { rebuildImportedArticles } from './imported-articles';
import {
  getPendingUpgrade,
  PENDING_UPGRADE_KEY,
  setPendingUpgrade,
  type UpgradeCursor,
} from './pending-upgrade';
import { reportUpgradeProgress } from './progress';
import {
  getCollidingFlags,
  getRepairSequence,
  repairDeviceState,
  repairRows,
  saveInvalidRows,
} from './repair';
import type { LegacyRow, LegacyTables } from './steps';
import { upgradeStoredRowsToVersion2 } from './to-version-2';
import { upgradeDeviceStateToVersion3, upgradeRowsToVersion3 } from './to-version-3';

/** The number of rows that one transaction converts. */
export const UPGRADE_BATCH_SIZE = 2000;

/** Topics come last, because every batch reads them in their old format. */
const TABLE_NAMES = [...USER_DATA_TABLES.filter((name) => name !== 'topics'), 'topics'] as const;

/**
 * Converts the rows of `database`, whose schema is already current. Each batch commits with its
 * cursor, so the worker and any page can call this at the same time, and any of them may be killed.
 */
export async function completeUpgrade(database: Dexie): Promise<void> {
  for (let fraction = 0; fraction < 1;) {
    fraction = await database.transaction('rw', database.tables, runNextBatch);
    reportUpgradeProgress(fraction);
  }
}

/** Returns the completed fraction of the upgrade, which is 1 only after the last batch. */
async function runNextBatch(transaction: Transaction): Promise<number> {
  const pendingUpgrade = await getPendingUpgrade(transaction);
  if (!pendingUpgrade) return 1;
  const { fromVersion } = pendingUpgrade;
  const cursor = pendingUpgrade.cursor
    ? await convertBatch(transaction, fromVersion, pendingUpgrade.cursor)
    : await createCursor(transaction);
  if (cursor.tableIndex < TABLE_NAMES.length) {
    await setPendingUpgrade(transaction, { fromVersion, cursor });
    // A step can add rows.
    return cursor.doneCount / (Math.max(cursor.doneCount, cursor.totalCount) + 1);
  }
  await repairDeviceState(transaction, cursor.repairSequence, cursor.hasRepairedRows);
  await upgradeDeviceStateToVersion3(transaction);
  await transaction.table('local').delete(PENDING_UPGRADE_KEY);
  return 1;
}

async function createCursor(transaction: Transaction): Promise<UpgradeCursor> {
  const rowCounts = await Promise.all(TABLE_NAMES.map((name) => transaction.table(name).count()));
  return {
    tableIndex: 0,
    doneCount: 0,
    totalCount: sum(rowCounts),
    repairSequence: await getRepairSequence(transaction),
    hasRepairedRows: false,
  };
}

/** Converts the rows after `cursor` in one table, and returns the next cursor. */
async function convertBatch(
  transaction: Transaction,
  fromVersion: number,
  { lastKey, ...cursor }: UpgradeCursor,
): Promise<UpgradeCursor> {
  const name = TABLE_NAMES[cursor.tableIndex];
  const table = transaction.table<LegacyRow, IndexableType>(name);
  const remainingRows = lastKey === undefined ? table : table.where(':id').above(lastKey);
  const batch = await remainingRows.limit(UPGRADE_BATCH_SIZE).toArray();
  const topics = await transaction.table<LegacyRow>('topics').toArray();
  const needsFlagMerge = name === 'flags' && fromVersion === 2;
  const oldRows = [
    ...batch,
    ...(needsFlagMerge ? await getCollidingFlags(table, batch, topics) : []),
  ];

  const emptyTables = Object.fromEntries(TABLE_NAMES.map((tableName) => [tableName, []]));
  let tables = { ...emptyTables, topics, [name]: oldRows } as LegacyTables;
  if (fromVersion < 2) tables = upgradeStoredRowsToVersion2(tables);
  const { validTables, invalidTables } = repairRows(tables, cursor.repairSequence);
  const newRows = upgradeRowsToVersion3(validTables)[name];
  await saveInvalidRows(transaction, name, invalidTables[name]);
  await writeChangedRows(table, oldRows, newRows);
  if (name === 'libraryEntries') await rebuildImportedArticles(transaction, newRows);

  return {
    ...cursor,
    doneCount: cursor.doneCount + batch.length,
    hasRepairedRows:
      cursor.hasRepairedRows || newRows.some(({ sequence }) => sequence === cursor.repairSequence),
    ...(batch.length < UPGRADE_BATCH_SIZE
      ? { tableIndex: cursor.tableIndex + 1 }
      : { lastKey: getRowKey(table, batch[batch.length - 1]) }),
  };
}

/** Writes only the rows that a step added, changed or dropped. */
async function writeChangedRows(
  table: Table<LegacyRow, IndexableType>,
  oldRows: LegacyRow[],
  newRows: LegacyRow[],
): Promise<void> {
  const serializeKey = (row: LegacyRow): string => JSON.stringify(getRowKey(table, row));
  const replacedRows = new Map(difference(oldRows, newRows).map((row) => [serializeKey(row), row]));
  const changedRows = difference(newRows, oldRows).filter((row) => {
    const oldRow = replacedRows.get(serializeKey(row));
    replacedRows.delete(serializeKey(row));
    return !isEqual(row, oldRow);
  });
  await table.bulkDelete([...replacedRows.values()].map((row) => getRowKey(table, row)));
  await table.bulkPut(changedRows);
}

const getRowKey = (table: Table<LegacyRow, IndexableType>, row: LegacyRow): IndexableType =>
  Dexie.getByKeyPath(row, table.schema.primKey.keyPath ?? '') as IndexableType;
