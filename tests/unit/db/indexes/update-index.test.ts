import { liveQuery } from 'dexie';
import { range, sortBy } from 'es-toolkit';
import * as fc from 'fast-check';
import { beforeEach, expect, it, onTestFinished } from 'vitest';
import { db } from '@/lib/db/database';
import { deleteArticles } from '@/lib/db/delete-articles';
import {
  getLogPosition,
  logArticleChanges,
  MAX_LOG_LENGTH,
  readChangeLog,
  trimChangeLog,
} from '@/lib/db/indexes/change-log';
import { defineIndex, readIndex } from '@/lib/db/indexes/stored-index';
import { updateIndex } from '@/lib/db/indexes/update-index';
import { putUserDataRows, removeUserDataRows } from '@/lib/db/user-data-rows';
import { resetDatabase } from '@/tests/support/database';

let readCount;

/** Defines an index that holds a copy of each row of `table`. */
const createIndex = (table, version = 1) =>
  defineIndex({ name: 'test', version, table, createState: () => ({ rows: [] }) });

function applyChanges(state, { articleIds, rows }) {
  readCount += rows.length;
  const staleIds = new Set(articleIds);
  state.rows = [...state.rows.filter((row) => !staleIds.has(row.articleId ?? row.id)), ...rows];
}

const readIndexedRows = async (index, options?) =>
  sortBy((await updateIndex(index, { applyChanges, ...options })).state.rows, [
    (row) => row.articleId ?? row.id,
    'name',
  ]);

const storeArticles = (ids) => db.articles.bulkPut(ids.map((id) => ({ id })));

beforeEach(async () => {
  await resetDatabase();
  readCount = 0;
});

it('logs one entry for each request, and none for an aborted transaction', async () => {
  await storeArticles(range(1, 501));
  await db.articles.bulkDelete([3, 4]);
  const abortedWrite = db.transaction('rw', db.articles, async () => {
    await storeArticles([600]);
    throw new Error('Aborted.');
  });
  await expect(abortedWrite).rejects.toThrow('Aborted.');
  expect(await getLogPosition()).toBe(2);
  expect(await readChangeLog(1)).toEqual({ ids: [3, 4], position: 2 });
});

it('builds newest first, stops when that is sufficient, and continues after a restart', async () => {
  await storeArticles(range(1, 2501));
  const isSufficient = ({ rows }) => rows.length > 0;
  const newestRows = await readIndexedRows(createIndex(db.articles), { isSufficient });
  expect(newestRows.map(({ id }) => id)).toEqual(range(1501, 2501));
  expect(await readIndexedRows(createIndex(db.articles))).toHaveLength(2500);
  expect(readCount).toBe(2500);
});

it('lets a caller that needs only the newest rows interrupt a long build', async () => {
  await storeArticles(range(1, 12_001));
  const index = createIndex(db.articles);
  const completeRows = readIndexedRows(index);
  const newestRows = await readIndexedRows(index, { isSufficient: () => true });
  expect(newestRows.length).toBeLessThan(12_000);
  expect(await completeRows).toHaveLength(12_000);
  expect(readCount).toBe(12_000);
});

it('is rebuilt for another version or input, but not otherwise', async () => {
  await storeArticles([1, 2]);
  const countReads = async (version, inputKey) => {
    readCount = 0;
    await readIndexedRows(createIndex(db.articles, version), { inputKey });
    return readCount;
  };
  expect([await countReads(1, 'a'), await countReads(1, 'a')]).toEqual([2, 0]);
  expect(await readIndex(createIndex(db.articles, 2))).toBeUndefined();
  expect([await countReads(2, 'a'), await countReads(2, 'b')]).toEqual([2, 2]);
});

it('discards the state that a failed update left in memory', async () => {
  const index = createIndex(db.articles);
  await storeArticles([1]).then(() => readIndexedRows(index));
  await storeArticles([2]);
  const failHalfway = (state) => {
    state.rows = [];
    throw new Error('Failed.');
  };
  await expect(updateIndex(index, { applyChanges: failHalfway })).rejects.toThrow('Failed.');
  expect(await readIndexedRows(index)).toHaveLength(2);
});

it('rebuilds an index whose entries have been trimmed from the log', async () => {
  const index = createIndex(db.articles);
  await storeArticles([1, 2]).then(() => readIndexedRows(index));
  await db.articles.delete(1);
  await db.changeLog.add({ position: MAX_LOG_LENGTH + 2, ids: new Int32Array([2]) });
  await trimChangeLog();
  expect(await db.changeLog.count()).toBe(1);
  expect(await readIndexedRows(index)).toEqual(await db.articles.toArray());
});

it('equals a user data table after any writes, tombstones and deletions', async () => {
  const step = fc.tuple(
    fc.constantFrom('put', 'remove', 'discard', 'deleteArticle', 'update', 'restart'),
    fc.record({ articleId: fc.constantFrom(1, 2, 3, 2500), name: fc.constantFrom('a', 'b') }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 20 }), async (steps) => {
      await resetDatabase();
      let index = createIndex(db.tags);
      const actions = {
        put: (tag) => putUserDataRows(db.tags, [tag]),
        remove: (tag) => removeUserDataRows(db.tags, [tag]),
        discard: ({ articleId, name }) =>
          db.tags.delete([articleId, name]).then(() => logArticleChanges([articleId])),
        deleteArticle: ({ articleId }) => deleteArticles([articleId]),
        update: () => readIndexedRows(index),
        restart: () => (index = createIndex(db.tags)),
      };
      for (const [action, tag] of steps) await actions[action](tag);
      expect(await readIndexedRows(index)).toEqual(await db.tags.toArray());
    }),
    { seed: 1, numRuns: 40 },
  );
});

it('notifies a live query of each new position', async () => {
  await storeArticles([1]);
  const positions = [];
  const subscription = liveQuery(getLogPosition).subscribe((position) => positions.push(position));
  onTestFinished(() => subscription.unsubscribe());
  await expect.poll(() => positions).toEqual([1]);
  await storeArticles([2]);
  await expect.poll(() => positions).toEqual([1, 2]);
});

it('keeps the order of a range deletion and a write that follows it at once', async () => {
  await storeArticles([1, 2]);
  await db.transaction('rw', db.articles, () =>
    Promise.all([db.articles.clear(), storeArticles([1])]),
  );
  expect(await db.articles.toArray()).toEqual([{ id: 1 }]);
  expect((await readChangeLog(1)).ids.sort()).toEqual([1, 2]);
});
