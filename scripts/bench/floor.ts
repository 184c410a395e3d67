// This module runs inside the extension and is called by `bulk.ts`. It uses IndexedDB directly.

import { chunk } from 'es-toolkit';
import { promisifyRequest } from '@/tests/browser/support/raw-database';
import { measureDurationMs } from './measurement';

const STORE_NAME = 'articles';
/** The number of records per transaction or read request. */
const BATCH_SIZE = 1000;
/** The multi-entry indexes without which an article cannot be found by its identifiers. */
const IDENTITY_INDEXES = ['aliases', 'otherVersions'];

export interface FloorTimings {
  readMs: number;
  writeMs: number;
  indexedWriteMs: number;
}

/**
 * Times IndexedDB alone on the article records that the extension has stored, already in memory:
 * writing them to an empty store without indexes, reading them back, and writing them to an empty
 * store with `IDENTITY_INDEXES`. Parsing, matching and the rows of user data are not included.
 */
export async function measureFloor(): Promise<FloorTimings> {
  const records = await readRecords(await promisifyRequest(indexedDB.open('tocsin')));
  const plainDatabase = await createDatabase('plain', []);
  const indexedDatabase = await createDatabase('indexed', IDENTITY_INDEXES);
  return {
    writeMs: await measureDurationMs(() => writeRecords(plainDatabase, records)),
    readMs: await measureDurationMs(() => readRecords(plainDatabase)),
    indexedWriteMs: await measureDurationMs(() => writeRecords(indexedDatabase, records)),
  };
}

function createDatabase(name: string, indexNames: string[]): Promise<IDBDatabase> {
  const request = indexedDB.open(name);
  request.onupgradeneeded = () => {
    const store = request.result.createObjectStore(STORE_NAME, { keyPath: 'id' });
    for (const indexName of indexNames)
      store.createIndex(indexName, indexName, { multiEntry: true });
  };
  return promisifyRequest(request);
}

async function writeRecords(database: IDBDatabase, records: object[]): Promise<void> {
  for (const batch of chunk(records, BATCH_SIZE)) {
    const transaction = database.transaction(STORE_NAME, 'readwrite', { durability: 'relaxed' });
    const store = transaction.objectStore(STORE_NAME);
    for (const record of batch) store.put(record);
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () =>
        reject(new Error('The floor could not be written.', { cause: transaction.error }));
    });
  }
}

async function readRecords(database: IDBDatabase): Promise<object[]> {
  const store = database.transaction(STORE_NAME).objectStore(STORE_NAME);
  const batches: object[][] = [];
  for (const keys of chunk(await promisifyRequest(store.getAllKeys()), BATCH_SIZE)) {
    const request = store.getAll(IDBKeyRange.bound(keys[0], keys.at(-1)));
    batches.push(await promisifyRequest(request as IDBRequest<object[]>));
  }
  return batches.flat();
}
