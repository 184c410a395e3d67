import Dexie from 'dexie';
import { afterEach, expect, it, vi } from 'vitest';
import { db } from '@/lib/db/database';
import { UPGRADE_BATCH_SIZE } from '@/lib/db/upgrade/complete-upgrade';
import { setUpgradeListener } from '@/lib/db/upgrade/progress';
import { serializeDatabase } from '@/lib/features/backup/backup';
import { resetDatabase } from '@/tests/support/database';
import { databaseFaults } from '@/tests/support/database-faults';
import { loadFixtureDatabase } from '@/tests/support/fixture-database';
import { dumpUserData, restoreFile } from '../features/backup/profiles';

const VERSIONS = ['version-1', 'version-2'];

afterEach(() => {
  databaseFaults.clear();
  setUpgradeListener(undefined);
  vi.restoreAllMocks();
});

async function putOldRows(tableName, rows) {
  const database = await new Dexie('tocsin').open();
  await database.table(tableName).bulkPut(rows);
  database.close();
}

/** Returns true if the upgrade completes within `writeCount` writes. */
async function openWithWriteLimit(writeCount) {
  databaseFaults.remainingWrites = writeCount;
  const isOpen = await db.open().then(Boolean, () => false);
  databaseFaults.clear();
  db.close({ disableAutoOpen: false });
  return isOpen;
}

it.each(VERSIONS)(
  'an interrupted upgrade of %s resumes to the same rows, which a backup made meanwhile also restores',
  { tags: 'slow' },
  async (version) => {
    await loadFixtureDatabase(version);
    const expectedRows = await dumpUserData();
    await loadFixtureDatabase(version);
    const files = [];
    while (!(await openWithWriteLimit(files.length))) files.push(await serializeDatabase());
    expect(files.length).toBeGreaterThan(5);
    expect(await dumpUserData()).toEqual(expectedRows);
    for (const file of files.slice(-3)) {
      await resetDatabase();
      await restoreFile(file);
      expect(await dumpUserData()).toEqual(expectedRows);
    }
  },
);

it.each(VERSIONS)(
  'the schema change of %s scans and writes only `clock` and `local`',
  async (version) => {
    await loadFixtureDatabase(version);
    const storeNames = new Set();
    for (const method of ['getAll', 'openCursor', 'count', 'put', 'delete', 'clear']) {
      const callOriginal = IDBObjectStore.prototype[method];
      vi.spyOn(IDBObjectStore.prototype, method).mockImplementation(function (...args) {
        if (this.transaction.mode === 'versionchange') storeNames.add(this.name);
        return callOriginal.apply(this, args);
      });
    }
    await db.open();
    expect(storeNames).toEqual(new Set(['clock', 'local']));
  },
);

it('holds back queries, reports progress, and repeats no batch after an interruption', async () => {
  await loadFixtureDatabase('version-1');
  const rowCount = 2.5 * UPGRADE_BATCH_SIZE;
  await putOldRows(
    'settings',
    Array.from({ length: rowCount }, (_, index) => ({ key: `${index}`, changedAt: 1 })),
  );
  const fractions = [];
  setUpgradeListener((fraction) => {
    fractions.push(fraction);
    if (fraction > 0.3) databaseFaults.remainingWrites = 0;
  });
  expect(await openWithWriteLimit(Infinity)).toBe(false);
  const interruptedFraction = fractions.at(-1);

  setUpgradeListener((fraction) => fractions.push(fraction));
  expect(await db.settings.where({ sequence: 1 }).count()).toBe(rowCount);
  expect(interruptedFraction).toBeLessThan(0.5);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect([fractions[0], fractions.at(-1)]).toEqual([0, 1]);
});

it('keeps the later of a version 1 flag and its version 2 flag in another batch', async () => {
  await loadFixtureDatabase('version-2');
  const createFlag = (name, articleId, changedAt) => ({
    name,
    articleId,
    changedAt,
    changedBy: '',
    sequence: 1,
  });
  await putOldRows('flags', [
    createFlag('read', 901, 5),
    createFlag('read', 902, 5),
    ...Array.from({ length: UPGRADE_BATCH_SIZE }, (_, id) => createFlag('read:a', id, 1)),
    createFlag('read:main', 901, 9),
    createFlag('read:main', 902, 1),
  ]);
  expect(await db.flags.bulkGet([901, 902].map((id) => ['read:main', id]))).toMatchObject([
    { changedAt: 9 },
    { changedAt: 5 },
  ]);
  expect(await db.flags.get(['read', 901])).toBeUndefined();
});
