import { repairRowVersions } from '@/lib/model/repair-row-versions';
import { isUnshared } from '@/lib/model/row-version';
import { mergeRanges, subtractRanges, type SequenceRange } from '@/lib/model/sequence-ranges';
import { CLOCK_KEY, db, USER_DATA_TABLES, type UserDataTableName } from './database';
import { getRowsByIndex } from './get-rows-by-index';
import { withUserDataTransaction, readClock } from './user-data-rows';
import {
  getArticleLinkedTables,
  getUserDataTable,
  getUserDataTables,
  type UserDataRow,
} from './user-data-tables';

export interface ChangeSet {
  rows: [UserDataTableName, UserDataRow[]][];
  /** The highest sequence number that the change set covers. */
  throughSequence: number;
}

/**
 * Returns the rows written or merged after `afterSequence`, for a backup or sync file, and records
 * them as shared. Omits the rows in `skippedRanges`.
 */
export function exportChanges(
  afterSequence: number,
  skippedRanges: SequenceRange[] = [],
): Promise<ChangeSet> {
  return withUserDataTransaction(getUserDataTables(), async () => {
    await repairUnsharedRowVersions();
    const [{ received, ...clock }, rows] = await Promise.all([
      readClock(),
      getRowsAfterSequence(afterSequence, skippedRanges),
    ]);
    if (clock.shared.sequence < clock.sequence) {
      const sharedState = { sequence: clock.sequence, time: Date.now() };
      await db.clock.put({ ...clock, shared: sharedState }, CLOCK_KEY);
    }
    return { rows, throughSequence: clock.sequence };
  });
}

/**
 * Records that the latest sequence number has only `rowCount` rows that sync received. Call in the
 * transaction that wrote them.
 */
export async function recordReceivedRows(rowCount: number): Promise<void> {
  const { received = { ranges: [], rowCount: 0 }, ...clock } = await readClock();
  const range = { after: clock.sequence - 1, through: clock.sequence };
  const ranges = mergeRanges([...received.ranges, range]);
  await db.clock.put(
    { ...clock, received: { ranges, rowCount: received.rowCount + rowCount } },
    CLOCK_KEY,
  );
}

/** Records that every change so far may have left this device, for example in a backup. */
export async function markChangesShared(): Promise<void> {
  await exportChanges(Infinity);
}

/**
 * Returns the changes in `range`, plus all other rows of their articles. The result of undoing an
 * import depends on all rows of an article, so a row sent alone could survive the undo on another
 * device. Skips the rows that sync received after the sequence number `copiesThrough`.
 */
export function exportArticleChanges(
  { after, through }: SequenceRange,
  copiesThrough: number,
): Promise<ChangeSet & { skippedCount: number }> {
  const isSelected = ({ sequence, synced }: UserDataRow): boolean =>
    sequence <= through && (!synced || sequence <= copiesThrough);
  return withUserDataTransaction(getUserDataTables(), async () => {
    const { received } = await readClock();
    const { rows, throughSequence } = await exportChanges(
      after,
      received?.ranges.flatMap((range) =>
        subtractRanges(range, [{ after: -1, through: copiesThrough }]),
      ),
    );
    const allRows = rows.flatMap(([, tableRows]) => tableRows);
    const selectedRows = allRows.filter(isSelected);
    const articleIds = selectedRows.flatMap(({ articleId }) => articleId ?? []);
    const expandedTables = rows.map(
      async ([name, tableRows]): Promise<[UserDataTableName, UserDataRow[]]> => {
        const table = getArticleLinkedTables().find((articleTable) => articleTable.name === name);
        return [
          name,
          table
            ? await getRowsByIndex(table, 'articleId', articleIds)
            : tableRows.filter(isSelected),
        ];
      },
    );
    return {
      rows: await Promise.all(expandedTables),
      throughSequence,
      skippedCount: allRows.length - selectedRows.length + (received?.rowCount ?? 0),
    };
  });
}

/**
 * Must run before row versions are shared or merged with another device's, after which they cannot
 * be repaired.
 */
export function repairUnsharedRowVersions(): Promise<void> {
  return withUserDataTransaction(getUserDataTables(), async () => {
    const clock = await readClock();
    const tables = await getRowsAfterSequence(clock.shared.sequence, clock.received?.ranges);
    const isRepairable = (row: UserDataRow): boolean =>
      isUnshared(row, clock) && row.replaces !== row.changedAt;
    const repairableRows = tables.flatMap(([, rows]) => rows.filter(isRepairable));
    const repairedRows = repairRowVersions(repairableRows, clock.shared.time, Date.now());
    if (repairedRows.size === 0) return;
    for (const [table, rows] of tables) {
      await getUserDataTable(table).bulkPut(rows.flatMap((row) => repairedRows.get(row) ?? []));
    }
  });
}

function getRowsAfterSequence(
  sequence: number,
  skippedRanges: SequenceRange[] = [],
): Promise<ChangeSet['rows']> {
  const ranges = subtractRanges({ after: sequence, through: Infinity }, skippedRanges);
  return Promise.all(
    USER_DATA_TABLES.map(async (name): Promise<[UserDataTableName, UserDataRow[]]> => {
      const table = getUserDataTable(name);
      const readRange = ({ after, through }: SequenceRange): Promise<UserDataRow[]> =>
        table.where('sequence').between(after, through, false, true).toArray();
      return [
        name,
        sequence < 0 ? await table.toArray() : (await Promise.all(ranges.map(readRange))).flat(),
      ];
    }),
  );
}
