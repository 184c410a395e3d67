import * as fc from 'fast-check';
import { beforeEach, expect, it } from 'vitest';
import { setFlag, setTag } from '@/lib/db/annotations';
import { db } from '@/lib/db/database';
import { getMarks } from '@/lib/db/marks';
import { undoLatestStep } from '@/lib/db/undo';
import { unmarkArticles } from '@/lib/db/user-actions';
import { createBackup } from '@/lib/features/backup/backup';
import { undoImport } from '@/lib/features/import/undo';
import { previewImportUndo } from '@/lib/features/import/undo-preview';
import { dismissArticles } from '@/lib/features/inbox/dismiss-articles';
import { loadMarkSummaries } from '@/lib/features/ranking/mark-index';
import { omitHistory } from '@/lib/model/row-history';
import { resetDatabase } from '@/tests/support/database';
import { importText } from '@/tests/support/library';
import { createRecord } from '@/tests/support/records';
import { UNDO_HANDLERS } from '@/tests/support/undo-handlers';
import {
  dumpUserData,
  importRecords,
  markArticle,
  restoreFile,
  storeRecord,
} from '../backup/profiles';

beforeEach(resetDatabase);

const TITLES = ['Spore drift in moss', 'Kelp under ice', 'Lichen on basalt', 'Fern frond folding'];

const formatEntry = (index, fields = '', key = `key${index}`) =>
  `@article{${key}, title = {${TITLES[index]}}, author = {Tarwick, Ona}, year = 2026,
    journal = {Journal of Moss}, doi = {10.5555/${index}}, ${fields}}\n`;

/** A library entry merges by the union of its imports, so its own version decides nothing. */
const omitEntryVersion = (row) =>
  row.table === 'libraryEntries' ? { ...row, changedAt: undefined } : row;

const dumpState = async () => ({
  rows: (await dumpUserData()).map((json) => omitEntryVersion(omitHistory(JSON.parse(json)))),
  articles: await db.articles.toArray(),
});

it('stores the keys of an import in one row, which its undo deletes', async () => {
  const pastImport = await importText([0, 1, 2, 3].map((index) => formatEntry(index)).join(''));
  expect(await db.keyBatches.toArray()).toMatchObject([{ keys: ['key0', 'key1', 'key2', 'key3'] }]);
  await undoImport(pastImport);
  expect([await db.keyBatches.count(), await db.citationKeys.count()]).toEqual([0, 0]);
});

it('removes the marks of an undone import from an index without clearing derived data', async () => {
  const record = createRecord();
  await storeRecord(record);
  const pastImport = await importRecords([record]);
  expect(await loadMarkSummaries('main')).toHaveLength(1);
  await db.derived.put({ key: 'unrelated', value: 1 });
  await undoImport(pastImport);
  expect(await loadMarkSummaries('main')).toEqual([]);
  expect(await db.derived.get('unrelated')).toBeDefined();
});

it('previews which papers stay and why, as the undo then retains them', async () => {
  await importText(formatEntry(0));
  const pastImport = await importText(
    formatEntry(0, 'pages = 7') + [1, 2, 3].map((index) => formatEntry(index)).join(''),
  );
  const ids = await db.articles.toCollection().primaryKeys();
  await setFlag('exported', [ids[1]]);
  await setTag('keep', [ids[2]]);
  expect(await previewImportUndo(pastImport)).toEqual({
    removedCount: 1,
    retained: ['importedSeparately', 'cited', 'annotated'].map((reason, index) => ({
      reason,
      count: 1,
      sampleTitles: [TITLES[index]],
    })),
  });
  expect(await undoImport(pastImport)).toBe(2);
  expect(await db.libraryEntries.count()).toBe(3);
});

it('removes its step from the stack, so that no second import is undone', async () => {
  await importText(formatEntry(0));
  const pastImport = await importText(formatEntry(1));
  await Promise.all([undoImport(pastImport), undoImport(pastImport)]);
  expect([await db.undoSteps.count(), await db.libraryEntries.count()]).toEqual([1, 1]);
});

it('stays undone when a backup that contains the import is restored', async () => {
  const pastImport = await importText(formatEntry(0));
  const file = await createBackup();
  await undoImport(pastImport);
  await restoreFile(file);
  expect(await db.articles.count()).toBe(0);
});

const storePaper = (index) =>
  storeRecord(createRecord({ title: [TITLES[index]], ids: { doi: `10.5555/${index}` } }));

const SETUPS = {
  absent: async () => {},
  fetched: storePaper,
  starred: async (index) => markArticle(await storePaper(index), 'starred'),
  dismissed: async (index) => dismissArticles('main', [{ articleId: await storePaper(index) }]),
  deleted: async (index) => setFlag('deleted:main', [await storePaper(index)]),
  imported: (index) => importText(formatEntry(index, 'volume = 3, annote = {Old}')),
};

it('restores the exact state when the import is undone at once', async () => {
  const paperArbitrary = fc.tuple(
    fc.constantFrom(...Object.keys(SETUPS)),
    fc.constantFrom('', 'pages = {1--9}', 'abstract = {New text}', 'pmid = 12, annote = {New}'),
    fc.constantFrom('key', 'other'),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(paperArbitrary, { minLength: 1, maxLength: 3 }), async (papers) => {
      await resetDatabase();
      for (const [index, [setup]] of papers.entries()) await SETUPS[setup](index);
      const stateBefore = await dumpState();
      const entries = papers.map(([, fields, key], index) =>
        formatEntry(index, fields.replace('12', `12${index}`), key + index),
      );
      const { canUndo } = await importText(entries.join(''));
      if (canUndo) await undoLatestStep(0, UNDO_HANDLERS);
      expect(await dumpState()).toEqual(stateBefore);
    }),
    { seed: 1, numRuns: 60 },
  );
});

it('removes the mark of a repeated import, if the user had removed that of the first', async () => {
  const record = createRecord({ source: 'import' });
  await importRecords([record]);
  const ids = await db.articles.toCollection().primaryKeys();
  await unmarkArticles('main', ids);
  await importRecords([record], ['mine']);
  expect(await getMarks('main', ids)).toMatchObject([{ verdict: 'interesting' }]);
  await undoLatestStep(0, UNDO_HANDLERS);
  expect(await getMarks('main', ids)).toEqual([undefined]);
});
