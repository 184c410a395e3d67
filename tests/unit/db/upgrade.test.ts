import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { beforeEach, expect, it } from 'vitest';
import { db, USER_DATA_TABLES } from '@/lib/db/database';
import { getMarksChangedSince } from '@/lib/db/marks';
import { getLatestSequence } from '@/lib/db/user-data-rows';
import { replaceDatabase } from '@/tests/browser/support/raw-database';
import { markArticle, dumpUserData, restoreFile } from '../features/backup/profiles';

const readFixture = (name) =>
  readFileSync(new URL(`../../fixtures/version-1/${name}`, import.meta.url));
const DATABASE_DUMP = gunzipSync(readFixture('database.json.gz')).toString();

beforeEach(async () => {
  db.close({ disableAutoOpen: false });
  await replaceDatabase(DATABASE_DUMP);
});

it('retains every version 1 row and indexes it by sequence number', async () => {
  const stores = JSON.parse(DATABASE_DUMP).stores.filter(({ name }) =>
    USER_DATA_TABLES.includes(name),
  );
  expect(stores.flatMap(({ rows }) => rows)).not.toEqual([]);
  for (const { name, rows } of stores) {
    expect(await db.table(name).orderBy('sequence').count()).toBeGreaterThanOrEqual(rows.length);
  }
  const sequenceBefore = await getLatestSequence();
  await markArticle(1, 'boring');
  expect(await getMarksChangedSince('main', sequenceBefore)).toMatchObject([{ articleId: 1 }]);
});

it('produces the same rows from a database and from its backup', async () => {
  const upgradedRows = await dumpUserData();
  await restoreFile(new Blob([readFixture('backup.jsonl.gz')]));
  expect(await dumpUserData()).toEqual(upgradedRows);
});
