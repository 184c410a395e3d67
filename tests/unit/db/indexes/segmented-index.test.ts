import { range, sumBy } from 'es-toolkit';
import * as fc from 'fast-check';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { db } from '@/lib/db/database';
import { defineSegmentedIndex } from '@/lib/db/indexes/segmented-index';
import { clearDerived, resetDatabase } from '@/tests/support/database';
import { databaseFaults } from '@/tests/support/database-faults';

let writeCount;
let builtIds;

/** Creates an index with no in-memory state, as in a worker that has just started. */
const createIndex = ({ version = 1, onBuild = () => {} } = {}) =>
  defineSegmentedIndex('test', {
    version,
    // Holds the block of the 100-row segment, but not that of the 1,000-row segment.
    maxCachedByteLength: 1000,
    build(articles) {
      builtIds.push(...articles.map(({ id }) => id));
      onBuild();
      return {
        ids: Int32Array.from(articles, ({ id }) => id),
        revisions: articles.map(({ revision }) => revision),
        lazyBlocks: { ids: Int32Array.from(articles, ({ id }) => id) },
      };
    },
  });

const storeArticles = (ids) =>
  db.articles.bulkPut(ids.map((id) => ({ id, revision: ++writeCount })));

const getSegmentRows = () => db.derived.where('key').startsWith('index:test/segment').toArray();

const getBlockRows = () => db.derived.where('key').startsWith('index:test/block').toArray();

const countBlockIds = async (segments) =>
  sumBy(await Promise.all(segments.map(({ readBlock }) => readBlock('ids'))), (ids) => ids.length);

async function expectUpToDate(index) {
  const indexedRows = (await index.load()).flatMap(({ ids, revisions }) =>
    [...ids].flatMap((id, row) => (id ? [{ id, revision: revisions[row] }] : [])),
  );
  expect(indexedRows.sort((a, b) => a.id - b.id)).toEqual(await db.articles.toArray());
}

beforeEach(async () => {
  await resetDatabase();
  [writeCount, builtIds] = [0, []];
  await storeArticles(range(1, 1101));
  await createIndex().update();
  builtIds = [];
});

describe('a segmented index', () => {
  it('stays current in memory while the disk is full', async () => {
    await clearDerived();
    const index = createIndex();
    onTestFinished(() => databaseFaults.clear());
    databaseFaults.isQuotaExceeded = true;
    await expectUpToDate(index);
    expect(await index.query(countBlockIds)).toBe(1100);
    expect(builtIds).toHaveLength(1100);
    databaseFaults.clear();
    await db.articles.delete(7);
    await expectUpToDate(index);
    await expectUpToDate(createIndex());
  });

  it('builds nothing on startup or after a deletion, and only the articles that changed', async () => {
    const index = createIndex();
    expect(await index.load()).toBe(await index.load());
    await db.articles.delete(500);
    await expectUpToDate(index);
    expect(builtIds).toEqual([]);
    await storeArticles([7, 1200]);
    await expectUpToDate(index);
    await expectUpToDate(createIndex());
    expect(builtIds).toEqual([7, 1200]);
  });

  it('leaves the segments of an earlier load unchanged', async () => {
    const index = createIndex();
    const segments = await index.load();
    await storeArticles([7]);
    await expectUpToDate(index);
    expect(segments.flatMap(({ ids }) => [...ids]).sort((a, b) => a - b)).toEqual(range(1, 1101));
  });

  it('reads no segment to update', async () => {
    await storeArticles([1200]);
    const getRow = vi.spyOn(db.derived, 'get');
    await createIndex().update();
    expect(getRow.mock.calls.flat()).toEqual(['index:test/header', 'index:test/state']);
  });

  it('is rebuilt newest first for a new version, and deletes the old segments', async () => {
    await expectUpToDate(createIndex({ version: 2 }));
    expect(builtIds).toEqual([...range(101, 1101), ...range(1, 101)]);
    expect(await getSegmentRows()).toHaveLength(2);
    expect(await getBlockRows()).toHaveLength(2);
  });

  it('compacts superseded rows', async () => {
    await db.articles.bulkDelete(range(101, 701));
    const segments = await createIndex().load();
    expect(segments.map(({ ids }) => ids.length)).toEqual([500]);
    expect(await getSegmentRows()).toHaveLength(1);
  });

  it('keeps few segments when articles arrive one at a time', async () => {
    const index = createIndex();
    for (const id of range(2001, 2065)) await storeArticles([id]).then(index.update);
    expect(await getSegmentRows()).toHaveLength(3);
    expect(builtIds.length).toBeLessThanOrEqual(64 * Math.log2(64));
  });

  it('includes a deletion made during a build', async () => {
    let deletion;
    const onBuild = () => (deletion ??= db.articles.bulkDelete([5, 1050]));
    await expectUpToDate(createIndex({ version: 2, onBuild }));
  });

  it.each([
    ['deleted', () => null],
    ['overwritten with invalid data', () => 'junk'],
    ['corrupted in one element', (storedSegment) => (storedSegment.value.ids[3]++, storedSegment)],
  ])('rebuilds only the segment that was %s', async (_, corruptSegment) => {
    const [{ key, value }] = await getSegmentRows();
    const rowCount = value.value.ids.length;
    await db.derived.put({ key, value: corruptSegment(value) });
    await expectUpToDate(createIndex());
    expect(builtIds).toHaveLength(rowCount);
  });

  it('reads blocks in one request, and caches at most maxCachedByteLength', async () => {
    const segments = await createIndex().load();
    const [largeSegment, smallSegment] = segments;
    const bulkGet = vi.spyOn(db.derived, 'bulkGet');
    onTestFinished(() => bulkGet.mockRestore());
    await countBlockIds([largeSegment, smallSegment]);
    await countBlockIds([smallSegment]);
    await countBlockIds([largeSegment]);
    expect(bulkGet.mock.calls.map(([keys]) => keys.length)).toEqual([2, 1]);
  });

  it('rebuilds the segment of a corrupt block, even if the query catches the error', async () => {
    const [{ key, value }] = await getBlockRows();
    value.value[3]++;
    await db.derived.put({ key, value });
    const idCount = await createIndex().query((segments) => countBlockIds(segments).catch(() => 0));
    expect(idCount).toBe(1100);
    expect(builtIds).toHaveLength(value.value.length);
    expect(await getBlockRows()).toHaveLength(2);
  });

  it('repeats a query whose segments were compacted before it read them', async () => {
    const index = createIndex();
    const idCount = await index.query(async (segments) => {
      await db.articles.bulkDelete(range(101, 701));
      await index.update();
      return countBlockIds(segments);
    });
    expect(idCount).toBe(500);
  });

  it('equals the table after any writes, deletions, restarts and losses', async () => {
    let index = createIndex();
    const actions = {
      write: storeArticles,
      delete: (ids) => db.articles.bulkDelete(ids),
      deleteRange: (ids) => db.articles.where(':id').between(ids[0], ids.at(-1)).delete(),
      update: () => index.update(),
      updateElsewhere: () => createIndex().update(),
      restart: () => (index = createIndex()),
      clear: () => clearDerived(),
    };
    const step = fc.tuple(
      fc.constantFrom(...Object.keys(actions)),
      fc.integer({ min: 1, max: 1500 }),
      fc.integer({ min: 2, max: 40 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 3 }), async (steps) => {
        for (const [action, firstId, count] of steps)
          await actions[action](range(firstId, firstId + count));
        await expectUpToDate(index);
      }),
      { seed: 1, numRuns: 15 },
    );
  });
});
