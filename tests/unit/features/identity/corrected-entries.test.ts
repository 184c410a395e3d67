import * as fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { exportArticleChanges } from '@/lib/db/change-sets';
import { db } from '@/lib/db/database';
import { getLatestSequence } from '@/lib/db/user-data-rows';
import { createBackup, writeChanges } from '@/lib/features/backup/backup';
import { importPapers } from '@/lib/features/import/import-papers';
import { resetDatabase } from '@/tests/support/database';
import { exportText, importText, previewImportText } from '@/tests/support/library';
import { createProfile, restoreFile } from '../backup/profiles';
import { formatEntry, getFieldsByKey, TITLE } from './bibtex-entries';

const LOCATOR = { journal: 'Vole Microbes', volume: 3, pages: '15--19' };
const DOI = { doi: '10.5555/a' };
const MISSPELLED_TITLE = TITLE.replace('sparse', 'sprase');

const countArticles = () => db.articles.count();
const exportFields = async () => getFieldsByKey(await exportText());
const importAndBackUp = (text) => importText(text).then(() => createBackup());

beforeEach(resetDatabase);

test.each([
  ['title and pages', { ...DOI, title: MISSPELLED_TITLE, pages: 51 }, { ...DOI, ...LOCATOR }],
  ['issue', { ...LOCATOR, number: 2 }, { ...LOCATOR, number: 3 }],
  [
    'second author',
    { ...LOCATOR, author: 'Lee, Ann and Prak, Jo' },
    { ...LOCATOR, author: 'Lee, Ann and Park, Jo' },
  ],
  [
    'URL',
    { type: 'phdthesis', url: 'https://example.org/a' },
    { type: 'phdthesis', url: 'https://example.org/b' },
  ],
  [
    'publisher',
    { type: 'book', publisher: 'Wiley-Blackwell' },
    { type: 'book', publisher: 'John Wiley' },
  ],
  ['publication status', { type: 'unpublished' }, LOCATOR],
])('a reimport corrects the %s of the entry with its key', async (_, oldFields, newFields) => {
  await importText(formatEntry('lee', oldFields));
  const text = formatEntry('lee', newFields);
  expect(await importText(text)).toMatchObject({ added: 0, correctedCount: 1 });
  expect(await exportFields()).toEqual(getFieldsByKey(text));
});

test.each([
  ['edition', { type: 'book', edition: 1 }, { type: 'book', edition: 2 }],
  ['type', { type: 'book', ...DOI }, { type: 'incollection', ...DOI, booktitle: 'Fen' }],
  ['issue', { number: 2 }, { number: 3 }],
  ['author list', { author: 'Lee, A and Park, J' }, { author: 'Lee, A and Dunn, P and Park, J' }],
  [
    'version',
    { type: 'manual', note: 'R package version 1.1' },
    { type: 'manual', note: 'R package version 1.2' },
  ],
])(
  'a restore accepts a change of %s that release 2.0 accepted',
  async (_, oldFields, newFields) => {
    const [home, laptop] = [createProfile(), createProfile()];
    const text = formatEntry('lee', newFields);
    const backups = await home(async () => {
      const oldBackup = await importAndBackUp(formatEntry('lee', oldFields));
      const [paper] = (await previewImportText(text)).papers;
      const [targetId] = await db.articles.toCollection().primaryKeys();
      await importPapers([{ ...paper, targetId }], {
        name: 'a.bib',
        topicId: 'main',
        trainingSelection: { trainingFilter: { kind: 'all' }, includesLibraryPapers: true },
        prefersFileKey: [],
      });
      return [oldBackup, await createBackup()];
    });
    for (const device of [laptop, home]) {
      for (const backup of backups) await device(() => restoreFile(backup));
      expect(await device(exportFields)).toEqual(getFieldsByKey(text));
    }
  },
);

test('a work with the former fields of a corrected entry stays distinct in a restore', async () => {
  const [home, laptop] = [createProfile(), createProfile()];
  const oldBackup = await home(() => importAndBackUp(formatEntry('a', { ...LOCATOR, number: 2 })));
  const texts = [formatEntry('a', { ...LOCATOR, number: 3 })];
  texts.push(formatEntry('b', { ...LOCATOR, number: 2 }));
  for (const text of texts) await importText(text);
  const newBackup = await createBackup();
  for (const device of [laptop, home]) {
    for (const backup of [oldBackup, newBackup]) await device(() => restoreFile(backup));
    expect(await device(exportFields)).toEqual(getFieldsByKey(texts.join('')));
  }
});

test('devices have the same entries after any sequence of corrections and syncs', async () => {
  const corrections = [
    { title: TITLE },
    { pages: '15--19' },
    { volume: 4 },
    { number: 3 },
    { year: 2020 },
    { author: 'Jones, Ann and Park, Jo' },
    { url: 'https://example.org/b' },
  ];
  const editions = [1, 2].map((edition) => formatEntry(`e${edition}`, { type: 'book', edition }));
  const stepsArbitrary = fc.array(fc.tuple(fc.constantFrom(...corrections), fc.boolean()), {
    minLength: 2,
    maxLength: 5,
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(DOI, {}), stepsArbitrary, async (identifier, steps) => {
      const [home, laptop] = [createProfile(), createProfile()];
      const fields = {
        ...{ ...LOCATOR, ...identifier, title: MISSPELLED_TITLE, pages: 51, number: 2 },
        ...{ author: 'Jonse, Ann and Park, Jo', url: 'https://example.org/a' },
      };
      const oldBackup = await home(() => importAndBackUp(formatEntry('lee', fields) + editions[0]));
      let sequence = await getLatestSequence();
      await laptop(() => restoreFile(oldBackup));
      await home(() => importText(editions[1]));
      for (const [index, [correction, shouldSync]] of steps.entries()) {
        await home(() => importText(formatEntry('lee', Object.assign(fields, correction))));
        if (!shouldSync && index < steps.length - 1) continue;
        const changes = await exportArticleChanges(
          { after: sequence, through: Infinity },
          Infinity,
        );
        sequence = changes.throughSequence;
        const file = await writeChanges(changes);
        await laptop(() => restoreFile(file));
      }
      await home(() => restoreFile(oldBackup));
      expect([await home(countArticles), await laptop(countArticles)]).toEqual([3, 3]);
      expect(await laptop(exportFields)).toEqual(await home(exportFields));
    }),
    { seed: 1, numRuns: 10 },
  );
});

test.each(['dataset', 'software'])(
  'two entries of type %s with one key and different URLs stay apart',
  async (type) => {
    for (const site of ['north', 'south'])
      await importText(formatEntry('lee', { type, url: `https://example.org/${site}` }));
    expect(await db.articles.count()).toBe(2);
  },
);
