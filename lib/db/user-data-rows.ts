import Dexie, { type Table } from 'dexie';
import { inheritPrecedence } from '@/lib/model/precedence';
import { combineVersions, listVersions, omitFields, toUndoneField } from '@/lib/model/row-history';
import {
  isLocalOnly,
  isUnshared,
  createClock,
  omitLocalFields,
  computeNextChangedAt,
  advanceClock,
  type DeviceClock,
  type RowVersion,
} from '@/lib/model/row-version';
import type { RowImage } from '@/lib/model/undo-step';
import { getCommandContext, toRowImageKey } from './command-context';
import { CLOCK_KEY, db } from './database';

/** The tables whose rows merge by union, so that a command cannot retract a version. */
const UNRECORDED_TABLES = ['libraryEntries', 'citationKeys'];

export type Unversioned<Row> = Row extends unknown ? Omit<Row, keyof RowVersion> : never;

export function isLive<Row extends { removed?: true }>(row: Row | undefined): row is Row {
  return row !== undefined && !row.removed;
}

export const toTombstoneFields = (isPresent: boolean): { removed?: true } =>
  isPresent ? {} : { removed: true };

export async function readClock(): Promise<DeviceClock> {
  return (await db.clock.get(CLOCK_KEY)) ?? createClock();
}

/** Returns the sequence number of the latest user data change, whether local or merged. */
export async function getLatestSequence(): Promise<number> {
  return (await readClock()).sequence;
}

export async function getDeviceId(): Promise<string> {
  return ((await db.clock.get(CLOCK_KEY)) ?? (await incrementClock())).computer;
}

/**
 * Assigns a new device id, so that a copied browser profile is distinguishable from the original.
 */
export function regenerateDeviceId(): Promise<void> {
  return db.transaction('rw', db.clock, async () => {
    await db.clock.put({ ...(await readClock()), computer: createClock().computer }, CLOCK_KEY);
  });
}

/** Issues the next sequence number and returns the updated clock. */
export function incrementClock(): Promise<DeviceClock> {
  return db.transaction('rw', db.clock, async () => {
    const clock = advanceClock(await readClock(), Date.now());
    await db.clock.put(clock, CLOCK_KEY);
    return clock;
  });
}

/** Runs `callback` in one read-write transaction over `tables` and the clock. */
export function withUserDataTransaction<Result>(
  tables: Table[],
  callback: () => Promise<Result>,
): Promise<Result> {
  return db.transaction('rw', [...tables, db.clock], callback);
}

/**
 * Writes `rows` as changes by this device. Each gets a row version that supersedes the replaced row
 * on all devices. Within a command, the replaced rows are recorded for its undo. With
 * `retainsChangedAt`, a row supersedes only the version that it replaces, and no later edit.
 * `clock` is the result of `incrementClock`, if the caller needed the change's time.
 */
export async function putUserDataRows<Row extends RowVersion, Key>(
  table: Table<Row, Key>,
  rows: NoInfer<Unversioned<Row>>[],
  options: { retainsChangedAt?: boolean; clock?: DeviceClock } = {},
): Promise<void> {
  if (rows.length === 0) return;
  await withUserDataTransaction([table as Table], async () => {
    const keys = rows.map((row) => getPrimaryKey(table, row));
    const [replacedRows, clock] = await Promise.all([
      table.bulkGet(keys),
      options.clock ?? incrementClock(),
    ]);
    await writeVersions(table, rows, replacedRows, clock, options.retainsChangedAt);
  });
}

/**
 * Like `putUserDataRows`, for rows that are known not to exist yet. Skips one read request per row.
 */
export async function addUserDataRows<Row extends RowVersion, Key>(
  table: Table<Row, Key>,
  rows: NoInfer<Unversioned<Row>>[],
): Promise<void> {
  if (rows.length === 0) return;
  await withUserDataTransaction([table as Table], async () => {
    await writeVersions(table, rows, [], await incrementClock());
  });
}

/** Writes tombstones for `rows`, so that the deletion propagates to other devices. */
export function removeUserDataRows<Row extends RowVersion, Key>(
  table: Table<Row, Key>,
  rows: NoInfer<Unversioned<Row>>[],
): Promise<void> {
  return putUserDataRows(
    table,
    rows.map((row) => ({ ...row, removed: true })),
  );
}

/**
 * Writes `rows` with their existing row versions and a new sequence number, so that derived data
 * and sync detect them. `isSynced` marks them as received by sync, so that they are not uploaded.
 */
export async function rewriteRows<Row extends RowVersion, Key>(
  table: Table<Row, Key>,
  rows: Row[],
  { isSynced = false } = {},
): Promise<void> {
  if (rows.length === 0) return;
  await withUserDataTransaction([table as Table], async () => {
    const clock = await incrementClock();
    await table.bulkPut(
      rows.map((row) => ({
        ...omitLocalFields(row),
        sequence: clock.sequence,
        ...getBaseVersion(row, clock),
        ...(isSynced && { synced: true }),
      })) as Row[],
    );
  });
}

export function getPrimaryKey<Row, Key>(table: Table<Row, Key>, row: object): Key {
  return Dexie.getByKeyPath(row, table.schema.primKey.keyPath ?? '') as Key;
}

function writeVersions<Row extends RowVersion, Key>(
  table: Table<Row, Key>,
  rows: object[],
  replacedRows: (Row | undefined)[],
  clock: DeviceClock,
  retainsChangedAt = false,
): Promise<unknown> {
  const command = UNRECORDED_TABLES.includes(table.name) ? undefined : getCommandContext();
  // A topic has a history for each field instead.
  const commandId = table.name === 'topics' ? undefined : command?.id;
  const versionedRows = rows.map((row, index) => {
    const before = replacedRows[index];
    if (command) {
      const image = { table: table.name, key: getPrimaryKey(table, row), before } as RowImage;
      if (!command.rows.has(toRowImageKey(image))) command.rows.set(toRowImageKey(image), image);
    }
    const version = inheritPrecedence(before, {
      ...omitFields(omitLocalFields(row), ['commandId', 'superseded', 'undone']),
      changedAt: computeNextChangedAt(before?.changedAt, clock.time),
      changedBy: clock.computer,
      ...(retainsChangedAt && before && { changedAt: before.changedAt }),
      ...(commandId && { commandId }),
    });
    const undoneIds = before?.undone ?? [];
    return {
      ...(commandId && before
        ? combineVersions(
            [version, ...listVersions(omitLocalFields<RowVersion>(before))],
            undoneIds,
          )
        : { ...version, ...toUndoneField(undoneIds) }),
      sequence: clock.sequence,
      ...(before && getBaseVersion(before, clock)),
    };
  });
  return table.bulkPut(versionedRows as Row[]);
}

/**
 * Returns, as `replaces`, the latest version of `row` that other devices may have. `row` is about
 * to be overwritten.
 */
function getBaseVersion(row: RowVersion, clock: DeviceClock): Pick<RowVersion, 'replaces'> {
  const replaces = isUnshared(row, clock) || isLocalOnly(row, clock) ? row.replaces : row.changedAt;
  return replaces === undefined ? {} : { replaces };
}
