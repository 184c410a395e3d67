import * as fc from 'fast-check';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { getFlaggedIds } from '@/lib/db/annotations';
import { db } from '@/lib/db/database';
import { deleteArticles } from '@/lib/db/delete-articles';
import { reserveKeys } from '@/lib/features/citation-keys/reserve-keys';
import { buildAutoExportFile, updateAutoExport } from '@/lib/features/export/auto-export';
import { autoExportConfigStore } from '@/lib/features/export/auto-export-state';
import { undoImport } from '@/lib/features/import/undo';
import { BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';
import { resetDatabase } from '@/tests/support/database';
import { createRecord } from '@/tests/support/records';
import { importRecords, markArticle, storeRecord } from '../backup/profiles';

const downloadBibliography = vi.hoisted(() => vi.fn(async () => 'tocsin.bib'));
vi.mock('@/lib/features/export/bibliography-download', () => ({ downloadBibliography }));

beforeEach(resetDatabase);

async function getAutoExportKeys() {
  await updateAutoExport();
  return (await downloadBibliography.mock.lastCall[0].text()).match(/(?<=^@\w+\{).*(?=,)/gm);
}

it('allows undoing an import after auto-export, and retains liked articles', async () => {
  await autoExportConfigStore.set({ on: true, format: 'BibTeX' });
  const likedId = await storeRecord(createRecord({ title: 'Spores' }));
  await markArticle(likedId, 'interesting');
  const records = ['Bogs', 'Fens'].map((title) => createRecord({ title }));
  const importLogEntry = await importRecords(records, ['mine']);
  expect(await getAutoExportKeys()).toEqual(['tarwick2026spores', 'mine', 'tarwick2026fens']);

  expect(await undoImport(importLogEntry)).toBe(0);
  expect(await getAutoExportKeys()).toEqual(['tarwick2026spores']);
  expect([await db.articles.count(), await getFlaggedIds('exported')]).toEqual([1, [likedId]]);
});

it('retains an imported key after undo if a liked preprint was exported with it', async () => {
  await autoExportConfigStore.set({ on: true, format: 'BibTeX' });
  const doi = '10.5555/final';
  const preprint = { source: 'biorxiv', form: 'preprint', ids: { doi: '10.1101/1' } };
  await markArticle(
    await storeRecord(createRecord({ ...preprint, otherVersions: [`doi:${doi}`] })),
    'interesting',
  );
  const importLogEntry = await importRecords(
    [createRecord({ source: 'import', title: 'Fens', ids: { doi } })],
    ['mine'],
  );
  expect(await getAutoExportKeys()).toEqual(['mine']);
  await undoImport(importLogEntry);
  expect(await getAutoExportKeys()).toEqual(['mine']);
});

it('formats only a newly liked article', async () => {
  await importRecords(['Bogs', 'Fens', 'Mires'].map((title) => createRecord({ title })));
  await buildAutoExportFile();
  const formatEntry = vi.spyOn(BIBTEX_FORMAT, 'formatEntry');
  onTestFinished(() => formatEntry.mockRestore());
  await markArticle(await storeRecord(createRecord({ title: 'Spores' })), 'interesting');
  expect((await buildAutoExportFile()).entries).toBe(4);
  expect(formatEntry.mock.calls.map(([{ key }]) => key)).toEqual(['tarwick2026spores']);
});

it('builds the same file with its cache as without', async () => {
  const createPaper = (index, fields) =>
    createRecord({ title: `Paper ${index}`, ids: { doi: `10.5555/${index}` }, ...fields });
  const getId = (index) => storeRecord(createPaper(index));
  let importLogEntries;
  const actions = {
    like: async (index) => markArticle(await getId(index), 'interesting'),
    revise: async (index, step) => db.articles.update(await getId(index), { volume: `${step}` }),
    delete: async (index) => deleteArticles([await getId(index)]),
    addKey: async (index, step) =>
      reserveKeys([{ articleId: await getId(index), key: `k${step}`, isPreferred: step % 2 > 0 }]),
    async addPreprint(index) {
      const ids = { doi: `10.1101/${index}` };
      const fields = { source: 'biorxiv', form: 'preprint', ids };
      const preprint = createPaper(index, { ...fields, otherVersions: [`doi:10.5555/${index}`] });
      await markArticle(await storeRecord(preprint), 'interesting');
    },
    async import(index, step) {
      const record = createPaper(index, { source: 'import', pages: `${step + 1}` });
      importLogEntries.push(await importRecords([record]));
    },
    undoImport: () => importLogEntries.length > 0 && undoImport(importLogEntries.pop()),
    setFormat: (index) => autoExportConfigStore.set({ format: ['BibTeX', 'BibLaTeX'][index % 2] }),
    corruptCache: () => db.derived.put({ key: 'bibliography:0', value: { value: [] } }),
  };
  const readFile = async () => (await buildAutoExportFile()).file.text();
  const step = fc.tuple(fc.constantFrom(...Object.keys(actions)), fc.nat(1));
  const property = fc.asyncProperty(fc.array(step, { minLength: 8 }), async (steps) => {
    await resetDatabase();
    importLogEntries = [];
    for (const [stepIndex, [name, index]] of steps.entries()) {
      await actions[name](index, stepIndex);
      const text = await readFile();
      await db.derived.where('key').startsWith('bibliography:').delete();
      expect(text).toBe(await readFile());
    }
  });
  await fc.assert(property, { numRuns: 10, seed: 1 });
}, 60_000);
