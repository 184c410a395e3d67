// Runs inside the extension, and lets a test advance an upgrade one transaction at a time.

import { PENDING_UPGRADE_KEY, type PendingUpgrade } from '@/lib/db/upgrade/pending-upgrade';
import { promisifyRequest } from './raw-database';

const openConnection = (): Promise<IDBDatabase> => promisifyRequest(indexedDB.open('tocsin'));

let connection: IDBDatabase;
let versionChange: Promise<unknown>;
let blockingTransaction: IDBTransaction | undefined;

/** Holds a connection to the old version, for which a schema change has to wait. */
export async function blockSchemaChange(): Promise<void> {
  connection = await openConnection();
  versionChange = new Promise((resolve) => (connection.onversionchange = resolve));
}

/** Waits for a schema change to be requested, lets it run, and blocks the batches after it. */
export async function runSchemaChange(): Promise<void> {
  await versionChange;
  const nextConnection = openConnection();
  connection.close();
  connection = await nextConnection;
  await runWaitingTransactions();
}

/** Lets the waiting transactions run, blocks later ones, and returns the converted row count. */
export async function runWaitingTransactions(): Promise<number> {
  const transaction = (blockingTransaction = connection.transaction('local', 'readwrite'));
  const readRow = (): IDBRequest<{ value: PendingUpgrade } | undefined> =>
    transaction.objectStore('local').get(PENDING_UPGRADE_KEY) as IDBRequest;
  function keepActive(): void {
    if (blockingTransaction === transaction) readRow().onsuccess = keepActive;
  }
  keepActive();
  const row = await promisifyRequest(readRow());
  if (!row) throw new Error('The upgrade is already complete.');
  return row.value.cursor?.doneCount ?? 0;
}

export function unblock(): void {
  blockingTransaction = undefined;
  connection.close();
}
