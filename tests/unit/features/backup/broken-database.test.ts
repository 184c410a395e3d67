import Dexie from 'dexie';
import { forceCloseDatabase } from 'fake-indexeddb';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { db } from '@/lib/db/database';
import { readClock } from '@/lib/db/user-data-rows';
import { createBackup, serializeDatabase } from '@/lib/features/backup/backup';
import { readBackupFile } from '@/lib/features/backup/read-file';
import { isUnshared } from '@/lib/model/row-version';
import { dumpDatabase } from '@/tests/browser/support/raw-database';
import { resetDatabase } from '@/tests/support/database';
import { databaseFaults } from '@/tests/support/database-faults';
import { loadFixtureDatabase } from '@/tests/support/fixture-database';
import { createRecord } from '@/tests/support/records';
import { dumpUserData, markArticle, restoreFile, storeRecord } from './profiles';

beforeEach(resetDatabase);
afterEach(() => {
  databaseFaults.clear();
  vi.restoreAllMocks();
});

it('creates a backup if no write succeeds, and otherwise records its rows as shared', async () => {
  await markArticle(await storeRecord(createRecord()), 'starred');
  const isMarkUnshared = async () => isUnshared((await db.marks.toArray())[0], await readClock());
  databaseFaults.remainingWrites = 0;
  expect((await readBackupFile(await createBackup())).rows.marks).toHaveLength(1);
  expect(await isMarkUnshared()).toBe(true);
  databaseFaults.clear();
  await createBackup();
  expect(await isMarkUnshared()).toBe(false);
});

it.each(['version-1', 'version-2'])(
  'serializes a %s database without upgrading it, and the file restores the same rows',
  async (version) => {
    await loadFixtureDatabase(version);
    const expectedDump = await dumpDatabase();
    const file = await serializeDatabase();
    expect(await dumpDatabase()).toBe(expectedDump);
    const upgradedRows = await dumpUserData();
    await resetDatabase();
    await restoreFile(file);
    expect(await dumpUserData()).toEqual(upgradedRows);
  },
);

it('repairs the NaN timestamps in a backup of a damaged version 2 database', async () => {
  await loadFixtureDatabase('version-2');
  const database = await new Dexie('tocsin').open();
  const claim = { id: 'k', key: 'K1', lowerCaseKey: 'k1', articleId: 2 };
  await database.table('citationKeys').put({ ...claim, claimedAt: NaN, changedAt: NaN });
  database.close();
  const { rows, createdAt, damagedRowCount } = await readBackupFile(await serializeDatabase());
  expect(damagedRowCount).toBe(0);
  expect(rows.citationKeys.find(({ id }) => id === 'k')).toMatchObject({ claimedAt: createdAt });
});

it('omits only an article that cannot be read from disk, and the restore counts it', async () => {
  await markArticle(await storeRecord(createRecord()), 'boring');
  await markArticle(await storeRecord(createRecord()), 'starred');
  const { get, getAll } = IDBObjectStore.prototype;
  vi.spyOn(IDBObjectStore.prototype, 'get').mockImplementation(function (key) {
    if (this.name === 'articles' && key === 1) throw new DOMException('', 'NotReadableError');
    return get.call(this, key);
  });
  vi.spyOn(IDBObjectStore.prototype, 'getAll').mockImplementation(function (...parameters) {
    if (this.name === 'articles') throw new DOMException('', 'NotReadableError');
    return getAll.apply(this, parameters);
  });
  expect(await readBackupFile(await createBackup())).toMatchObject({
    damagedRowCount: 2,
    rows: { marks: [{ verdict: 'starred' }] },
  });
});

it.each(['local', 'marks', 'articles'])(
  'creates a whole backup if the browser closes the connection during a read of %s',
  async (tableName) => {
    await markArticle(await storeRecord(createRecord()), 'starred');
    const { transaction } = IDBDatabase.prototype;
    let closeCount = 0;
    vi.spyOn(IDBDatabase.prototype, 'transaction').mockImplementation(function (...parameters) {
      const startedTransaction = transaction.apply(this, parameters);
      if (startedTransaction.objectStoreNames.contains(tableName) && closeCount++ < 4)
        queueMicrotask(() => (startedTransaction.abort(), forceCloseDatabase(this)));
      return startedTransaction;
    });
    expect(await readBackupFile(await serializeDatabase())).toMatchObject({
      damagedRowCount: 0,
      articles: { length: 1 },
      rows: { marks: [{ verdict: 'starred' }] },
    });
    expect(closeCount).toBeGreaterThan(4);
  },
);
