import type Dexie from 'dexie';
import type { IndexableType, Table } from 'dexie';

/** The work that remains after the schema has changed. It is stored until the upgrade is complete. */
export interface PendingUpgrade {
  /** The format of the rows that have not been converted yet. */
  fromVersion: number;
  /** Absent before the first batch. */
  cursor?: UpgradeCursor;
}

export interface UpgradeCursor {
  tableIndex: number;
  /** The primary key of the table's last converted row. */
  lastKey?: IndexableType;
  doneCount: number;
  totalCount: number;
  /** The sequence number of repaired rows, and whether there has been one. */
  repairSequence: number;
  hasRepairedRows: boolean;
}

export const PENDING_UPGRADE_KEY = 'pendingUpgrade';

/** A database or a transaction. */
type TableSource = Pick<Dexie, 'table'>;

const getLocalTable = (source: TableSource): Table<{ key: string; value: PendingUpgrade }> =>
  source.table('local');

export async function getPendingUpgrade(source: TableSource): Promise<PendingUpgrade | undefined> {
  return (await getLocalTable(source).get(PENDING_UPGRADE_KEY))?.value;
}

export async function setPendingUpgrade(source: TableSource, value: PendingUpgrade): Promise<void> {
  await getLocalTable(source).put({ key: PENDING_UPGRADE_KEY, value });
}
