import Dexie, { liveQuery } from 'dexie';
import { range } from 'es-toolkit';
import * as fc from 'fast-check';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { addFlagBatches, addKeyBatches } from '@/lib/db/batches/add-batches';
import { db } from '@/lib/db/database';
import { getFlaggedIds, setFlag } from '@/lib/db/flags';
import { getPrimaryKey, incrementClock, rewriteRows } from '@/lib/db/user-data-rows';
import { subscribeToWrites } from '@/lib/db/write-events';
import { resetDatabase } from '@/tests/support/database';

beforeEach(resetDatabase);

const addKeys = async (ids, prefix = 'Key') =>
  addKeyBatches(
    ids.map((articleId) => ({ articleId, key: prefix + articleId })),
    await incrementClock(),
  );

async function addFlags(name, ids) {
  const flags = await db.flags.bulkGet(ids.map((id) => [name, id]));
  const newIds = ids.filter((_, index) => !flags[index]);
  await addFlagBatches(name, newIds, await incrementClock());
}

/** Multiples of 16, so that the IDs span several buckets and fall on their bounds. */
const articleId = fc.integer({ min: 1, max: 16 }).map((value) => 16 * value);
const articleIds = fc.uniqueArray(articleId, { maxLength: 8 });

/** Each write also returns what it expects the table to hold, given its former rows. */
const WRITES = {
  async deleteRows(table, ids, rows) {
    await table.where('articleId').anyOf(ids).delete();
    return rows.filter((row) => !ids.includes(row.articleId));
  },
  async deleteRange(table, ids, rows) {
    const retainedRows = rows.slice(ids.length);
    if (retainedRows.length > 0)
      await table.where(':id').below(getPrimaryKey(table, retainedRows[0])).delete();
    else await table.clear();
    return retainedRows;
  },
  async putConcurrently(table, ids, rows) {
    const changedRows = rows.map((row) =>
      ids.includes(row.articleId) ? { ...row, removed: true } : row,
    );
    await Promise.all(changedRows.filter(({ removed }) => removed).map((row) => table.put(row)));
    return changedRows;
  },
};

function runQueries(id, keys) {
  const { flags, citationKeys } = db;
  return Promise.all([
    ...[flags, citationKeys].flatMap((table) => [
      table.toArray(),
      table.count(),
      table.where({ articleId: id }).toArray(),
      table.where('articleId').above(id).primaryKeys(),
      table.where('articleId').belowOrEqual(id).count(),
      table.where('articleId').anyOf(id, 64, 128).toArray(),
      table.orderBy('articleId').reverse().limit(3).toArray(),
      table.orderBy('articleId').limit(2).primaryKeys(),
      table.where('articleId').above(id).limit(3).toArray(),
      table.orderBy('articleId').uniqueKeys(),
      table.orderBy('sequence').offset(2).keys(),
      table.where('sequence').above(2).toArray(),
      table.filter((row) => row.articleId > id).first(),
    ]),
    flags.get(['exported', id]),
    flags.bulkGet(['exported', 'watched', 'downloaded'].map((name) => [name, id])),
    flags.where({ name: 'exported' }).sortBy('articleId'),
    flags.where('name').between('a', 'f').count(),
    getFlaggedIds('downloaded'),
    flags.where(':id').between(['exported', id], ['exported', 200]).toArray(),
    citationKeys.where(':id').above(keys[0]).toArray(),
    citationKeys.bulkGet(keys),
    citationKeys.where({ id: keys[0] }).toArray(),
    citationKeys.where({ lowerCaseKey: `key${id}` }).toArray(),
    citationKeys.where('lowerCaseKey').startsWith('key1').toArray(),
  ]);
}

it('answers every query as if each batched row were stored separately', async () => {
  const write = fc.constantFrom(
    'addKeys',
    'exported',
    'downloaded',
    'watched',
    ...Object.keys(WRITES),
  );
  const steps = fc.array(fc.tuple(write, articleIds), { minLength: 4, maxLength: 10 });
  const property = fc.asyncProperty(steps, articleId, async (stepList, id) => {
    await resetDatabase();
    await db.transaction('rw', db.tables, async () => {
      for (const [name, ids] of [['addKeys', [16, id + 16]], ['exported', [id]], ...stepList]) {
        if (name === 'addKeys') await addKeys(ids);
        else if (name === 'watched') await setFlag(name, ids);
        else if (!WRITES[name]) await addFlags(name, ids);
        for (const table of WRITES[name] ? [db.flags, db.citationKeys] : []) {
          const expected = await WRITES[name](table, ids, await table.toArray());
          expect(await table.toArray()).toEqual(expected);
        }
      }
    });
    const keys = [...(await db.citationKeys.toCollection().primaryKeys()), `absent:${id}`];
    const results = await runQueries(id, keys);
    for (const table of [db.flags, db.citationKeys]) await table.bulkPut(await table.toArray());
    expect([await db.flagBatches.count(), await db.keyBatches.count()]).toEqual([0, 0]);
    expect(results).toEqual(await runQueries(id, keys));
  });
  await fc.assert(property, { numRuns: 40, seed: 1 });
});

it('reads only the batches that a query needs', async () => {
  await addKeys(range(1, 2501));
  const getSpy = vi.spyOn(IDBObjectStore.prototype, 'get');
  onTestFinished(() => getSpy.mockRestore());
  for (const runQuery of [
    () => db.citationKeys.where({ articleId: 1400 }).toArray(),
    () => db.citationKeys.where({ lowerCaseKey: 'key1400' }).toArray(),
    () => db.citationKeys.orderBy('articleId').limit(1).toArray(),
  ]) {
    getSpy.mockClear();
    expect(await runQuery()).toHaveLength(1);
    expect(getSpy).toHaveBeenCalledTimes(1);
  }
});

it('retains a batched row if the transaction that replaces it aborts', async () => {
  const claims = await addKeys([1, 2]);
  const transaction = db.transaction('rw', db.citationKeys, db.clock, async () => {
    await rewriteRows(db.citationKeys, [{ ...claims[0], articleId: 3 }]);
    throw new Error('Aborted');
  });
  await expect(transaction).rejects.toThrow('Aborted');
  expect(await db.citationKeys.toArray()).toEqual(claims);
});

it('reports added keys as one range, which a live query of any key observes', async () => {
  await db.open();
  const [counts, keyRanges] = [[], []];
  const subscription = liveQuery(() =>
    db.citationKeys.where('lowerCaseKey').equals('key300').count(),
  ).subscribe((count) => counts.push(count));
  const recordRanges = (parts) => keyRanges.push(parts['idb://tocsin/keyBatches/lowerCaseKeys']);
  Dexie.on.storagemutated.subscribe(recordRanges);
  onTestFinished(() => Dexie.on.storagemutated.unsubscribe(recordRanges));
  onTestFinished(() => subscription.unsubscribe());
  await vi.waitFor(() => expect(counts).toEqual([0]), 10_000);
  await addKeys(range(1, 501));
  await vi.waitFor(() => expect(counts).toEqual([0, 1]), 10_000);
  expect(keyRanges.filter(Boolean)).toEqual([{ from: '', to: [], d: 1 }]);
});

it('notifies live queries and write listeners', async () => {
  await db.open();
  const [results, writtenTables] = [[], []];
  const subscription = liveQuery(() => getFlaggedIds('exported')).subscribe((ids) =>
    results.push(ids.sort()),
  );
  onTestFinished(() => subscription.unsubscribe());
  onTestFinished(subscribeToWrites((tables) => writtenTables.push(...tables)));
  const waitForIds = (ids) => vi.waitFor(() => expect(results.at(-1)).toEqual(ids), 10_000);
  await waitForIds([]);
  await addFlags('exported', [1, 2]);
  await waitForIds([1, 2]);
  await setFlag('exported', [3]);
  await waitForIds([1, 2, 3]);
  await db.flags.delete(['exported', 1]);
  await waitForIds([2, 3]);
  await addKeys([1]);
  expect(writtenTables).toEqual(['flags', 'flags', 'flags', 'citationKeys']);
});
