import type { IndexableType, Table, Transaction } from 'dexie';
import {
  compact,
  difference,
  differenceBy,
  mapValues,
  partition,
  pick,
  pickBy,
  uniqBy,
} from 'es-toolkit';
import { CLOCK_KEY, createClock, type DeviceClock } from '@/lib/model/row-version';
import type { StoredStopRule } from '@/lib/model/stop-rule';
import { findInvalidField, getStoredRowRules, isChangedAt } from '../row-rules';
import { USER_DATA_TABLES, type UserDataTableName } from '../table-names';
import { upgradeFlags } from './flags';
import type { LegacyRow, LegacyTables } from './steps';
import { OBSOLETE_LOCAL_KEYS } from './to-version-2';
import { upgradeTopic } from './topics';

// Release 1.0 can open a version 2 database, which happens when Chromium runs its cached worker
// beside release 2.0's pages. It then replaces the clock with NaN and writes version 1 rows with NaN
// timestamps, after which release 2.0 writes rows without a valid `sequence` or `changedBy`.

const TIMESTAMP_FIELDS = ['changedAt', 'claimedAt', 'preferredAt', 'decidedAt', 'importedAt'];
/** The key in `local` that retains the rows that could not be repaired, by table name. */
const INVALID_ROWS_KEY = 'invalidRows';
/** Deleting this key repeats the migration of the articles that release 1.0 stored. */
const ARTICLE_MIGRATION_KEY = 'joinedDoublesThrough';

/**
 * Returns a copy of `row` with `time` in place of each invalid timestamp and with a `changedBy`, or
 * `row` itself if it needs neither. A backup has null in place of NaN.
 */
export function repairRowVersion(row: LegacyRow, time: number): LegacyRow {
  const isInvalid = (value: unknown): boolean => value !== undefined && !isChangedAt(value);
  const changes: Record<string, unknown> = mapValues(
    pickBy(pick(row, TIMESTAMP_FIELDS), isInvalid),
    () => time,
  );
  if (typeof row.changedBy !== 'string') changes.changedBy = '';
  const stamps = (row.stamps ?? {}) as Record<string, unknown>;
  if (Object.values(stamps).some(isInvalid))
    changes.stamps = mapValues(stamps, (stamp) => (isInvalid(stamp) ? time : stamp));
  return Object.keys(changes).length > 0 ? { ...row, ...changes } : row;
}

/** Returns a sequence number above all issued so far, which start from version 1's timestamps. */
export async function getRepairSequence(transaction: Transaction): Promise<number> {
  const clock = await transaction.table<DeviceClock>('clock').get(CLOCK_KEY);
  const sequences = [Date.now(), Number(clock?.sequence) || 0];
  for (const name of USER_DATA_TABLES) {
    const numberedRows = transaction.table(name).where('sequence').below(Infinity);
    sequences.push(Number((await numberedRows.lastKey()) ?? 0));
  }
  return 1 + Math.max(...sequences);
}

/**
 * Replaces each damaged row of `oldTables` with one numbered `sequence`, and separates the rows that
 * remain invalid.
 */
export function repairRows(
  oldTables: LegacyTables,
  sequence: number,
): { validTables: LegacyTables; invalidTables: LegacyTables } {
  const tables = upgradeVersion1Rows(
    mapValues(oldTables, (rows) => rows.map((row) => repairStoredRow(row, sequence))),
  );
  const partitions = mapValues(tables, (rows, name) => {
    const rules = getStoredRowRules(name);
    return partition(rows, (row) => findInvalidField(rules, row) === undefined);
  });
  return {
    validTables: mapValues(partitions, ([rows]) => rows),
    invalidTables: mapValues(partitions, ([, rows]) => rows),
  };
}

/** Returns the stored flags outside `batch` that converting its version 1 flags would overwrite. */
export async function getCollidingFlags(
  table: Table<LegacyRow, IndexableType>,
  batch: LegacyRow[],
  topics: LegacyRow[],
): Promise<LegacyRow[]> {
  const addedFlags = difference(upgradeFlags({ flags: batch, topics }).flags, batch);
  const keys = differenceBy(addedFlags, batch, serializeFlagKey).map(getFlagKey);
  return compact(await table.bulkGet(keys));
}

/** Retains `rows` of the table `name` in `local`, so that an invalid row costs only itself. */
export async function saveInvalidRows(
  transaction: Transaction,
  name: UserDataTableName,
  rows: LegacyRow[],
): Promise<void> {
  if (rows.length === 0) return;
  const localTable = transaction.table<{ key: string; value: Partial<LegacyTables> }>('local');
  const { value: tables = {} } = (await localTable.get(INVALID_ROWS_KEY)) ?? {};
  const value = { ...tables, [name]: [...(tables[name] ?? []), ...rows] };
  await localTable.put({ key: INVALID_ROWS_KEY, value });
}

/** Repairs the clock and device-local state, if they or any row were damaged. */
export async function repairDeviceState(
  transaction: Transaction,
  sequence: number,
  hasRepairedRows: boolean,
): Promise<void> {
  const oldClock = await transaction.table<DeviceClock>('clock').get(CLOCK_KEY);
  const isClockValid = !findInvalidField(getStoredRowRules('clock'), oldClock);
  const inboxRows = await transaction.table<{ value?: { asOf: unknown } }>('inboxes').toArray();
  const isDamaged =
    (oldClock && !isClockValid) ||
    hasRepairedRows ||
    inboxRows.some(({ value }) => value?.asOf !== undefined && !Number.isFinite(value.asOf));
  if (!isDamaged) return;

  // A new clock treats all rows as shared, which is safe whether or not they were.
  const clock = isClockValid ? { ...oldClock, sequence } : createClock(sequence);
  await transaction.table('clock').put(clock);
  for (const name of ['inboxes', 'derived']) await transaction.table(name).clear();
  await transaction
    .table('local')
    .where('key')
    .startsWithAnyOf([...OBSOLETE_LOCAL_KEYS, ARTICLE_MIGRATION_KEY])
    .delete();
}

/** Gives a damaged row the sequence number `sequence`, so that sync and derived data detect it. */
function repairStoredRow(row: LegacyRow, sequence: number): LegacyRow {
  const repairedRow = repairRowVersion(row, Date.now());
  if (repairedRow === row && Number.isFinite(row.sequence) && !Number.isNaN(row.replaces))
    return row;
  const { replaces, synced, ...fields } = repairedRow;
  return { ...fields, sequence };
}

/** Converts the flags and topics that have version 1's content. */
function upgradeVersion1Rows(tables: LegacyTables): LegacyTables {
  const flags = upgradeFlags(tables).flags.toSorted((a, b) => b.changedAt - a.changedAt);
  return {
    ...tables,
    flags: uniqBy(flags, serializeFlagKey),
    topics: tables.topics.map((topic) =>
      (topic.stopRule as StoredStopRule | undefined)?.kind === 'share'
        ? upgradeTopic(topic)
        : topic,
    ),
  };
}

const getFlagKey = ({ name, articleId }: LegacyRow): IndexableType =>
  [name, articleId] as IndexableType;

const serializeFlagKey = (flag: LegacyRow): string => JSON.stringify(getFlagKey(flag));
