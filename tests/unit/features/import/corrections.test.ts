import { beforeEach, expect, test } from 'vitest';
import { getFlaggedIds, setFlag } from '@/lib/db/annotations';
import { saveArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { getLibraryEntries, getImportedIds } from '@/lib/db/library';
import { createBackup } from '@/lib/features/backup/backup';
import { readBackupFile } from '@/lib/features/backup/read-file';
import { importHistoryStore } from '@/lib/features/import/history';
import { importReferences } from '@/lib/features/import/import-references';
import { undoImport } from '@/lib/features/import/undo';
import { readReferences } from '@/lib/formats/read/references';
import { BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';
import { resetDatabase } from '@/tests/support/database';
import {
  getAllCitationKeys,
  importText,
  exportText,
  previewImportText,
} from '@/tests/support/library';
import { createRecord } from '@/tests/support/records';
import { markArticle, dumpUserData } from '../backup/profiles';

const TITLE = 'Tardigrade survival after freezing in Antarctic moss';
const ORIGINAL_BIBTEX = `@article{v1,author={Quill, A},title={${TITLE}},journal={J T},year=2015}`;
const EXTENDED_BIBTEX = `@article{v1,author={Quill, A and Bogus, B},title={${TITLE}},journal={J T},year=2015,volume=99,pages={1--2},doi={10.5555/wrong}}
@article{v2,author={Other, A},title={Another paper that is new to the library},journal={J T},year=2015}`;
const MISSPELLED_BIBTEX = `@article{wrong1,author={Jonse, A},title={Lichen grwoth on basalt under polar conditions},journal={J Lichen},year=2011,volume=3,pages={1--9},doi={10.5555/lichen1},abstract={Old abstract.}}`;
const CORRECTED_BIBTEX = `@article{right1,author={Jones, A},title={Lichen growth on basalt under polar conditions},journal={J Lichen},year=2021,volume=3,pages={1--9},doi={10.5555/lichen1},abstract={New abstract.}}`;

const listArticles = () => db.articles.toArray();

beforeEach(resetDatabase);

test.each([
  ['an imported paper', () => importText(ORIGINAL_BIBTEX)],
  [
    'a fetched paper',
    () => {
      const authors = [{ family: 'Quill' }];
      const record = createRecord({ title: TITLE, authors, year: 2015, journal: undefined });
      return saveArticles([{ record, feedIds: ['moss'] }]).then(([id]) =>
        markArticle(id, 'starred'),
      );
    },
  ],
])('undo reverts every change that an import made to %s', async (_, setUpArticle) => {
  await setUpArticle();
  const getState = async () => [
    await listArticles(),
    await getLibraryEntries([1]).then(
      ([entry]) => entry && { ...entry, changedAt: 0, sequence: 0 },
    ),
    await getAllCitationKeys(),
    (await db.marks.toArray()).map(({ sequence, ...row }) => row),
  ];
  const stateBefore = await getState();
  const pastImport = await importText(EXTENDED_BIBTEX);
  expect(await exportText()).toMatch(/Bogus[^@]*10\.5555\/wrong/);
  expect(await undoImport(pastImport)).toBe(0);
  expect(await getState()).toEqual(stateBefore);
});

test('undo reverts the correction of a paper that was starred after the import', async () => {
  await importText(ORIGINAL_BIBTEX);
  const pastImport = await importText(EXTENDED_BIBTEX);
  await markArticle(1, 'starred');
  await undoImport(pastImport);
  const text = await exportText();
  expect(text).toContain('freezing');
  expect(text).not.toMatch(/Bogus|wrong|99/);
  expect(await getAllCitationKeys()).toEqual(['v1']);
});

test('undo removes the papers from the database and from later backups, even after an earlier backup', async () => {
  const pastImport = await importText(EXTENDED_BIBTEX);
  await createBackup();
  await undoImport(pastImport);
  const { articles: backupArticles, rows } = await readBackupFile(await createBackup());
  expect([await listArticles(), backupArticles, rows.libraryEntries, rows.marks]).toEqual([
    [],
    [],
    [],
    [],
  ]);
});

test.each([false, true])(
  'importing a corrected entry updates the article (first import undone: %s)',
  async (isUndone) => {
    const pastImport = await importText(MISSPELLED_BIBTEX);
    if (isUndone) await undoImport(pastImport);
    expect((await previewImportText(CORRECTED_BIBTEX)).papers).toMatchObject([
      { isCorrected: !isUndone },
    ]);
    expect(await importText(CORRECTED_BIBTEX)).toMatchObject({ correctedCount: isUndone ? 0 : 1 });
    expect(await listArticles()).toMatchObject([
      {
        title: ['Lichen growth on basalt under polar conditions'],
        authors: [{ family: 'Jones' }],
        year: 2021,
        abstract: [{ text: ['New abstract.'] }],
      },
    ]);
    expect(await exportText(BIBTEX_FORMAT, { abstracts: true })).not.toMatch(
      /Jonse|grwoth|2011|Old/,
    );
    expect(await importText(CORRECTED_BIBTEX)).toMatchObject({ correctedCount: 0, canUndo: false });
  },
);

test.each([
  ['a typo in a title', ORIGINAL_BIBTEX.replace('freezing', 'frezing'), ORIGINAL_BIBTEX, /frezing/],
  ['a wrong DOI', EXTENDED_BIBTEX, EXTENDED_BIBTEX.replace('wrong', 'right'), /wrong/],
  [
    'obsolete fields',
    EXTENDED_BIBTEX.replace('year', 'note={In press},year'),
    ORIGINAL_BIBTEX,
    /press|wrong/,
  ],
])(
  'importing an entry again under the same key removes %s',
  async (_, oldText, newText, obsoletePattern) => {
    await importText(oldText);
    expect(await exportText()).toMatch(obsoletePattern);
    expect(await importText(newText)).toMatchObject({ added: 0, correctedCount: 1 });
    expect(await exportText()).not.toMatch(obsoletePattern);
  },
);

test('does not treat the next part of a series with the same key as a correction', async () => {
  const createPartEntry = (partNumber) =>
    ORIGINAL_BIBTEX.replace('moss}', `moss, part ${partNumber}},pages={${partNumber}0--99}`);
  await importText(createPartEntry(1));
  expect(await importText(createPartEntry(2))).toMatchObject({ added: 1, correctedCount: 0 });
});

test('importing an entry with fewer fields preserves the existing fields', async () => {
  const extraFields = 'abstract={Cold.},annote={Mine},groups={Thesis},year';
  await importText(EXTENDED_BIBTEX.replace('year', extraFields));
  const sparseEntry = ORIGINAL_BIBTEX.replace('v1', 'quill2015').replace(
    'Quill, A',
    'Quill, A and others',
  );
  expect(await importText(sparseEntry)).toMatchObject({ added: 0 });
  const text = await exportText(BIBTEX_FORMAT, { abstracts: true, annotations: true, ids: [1] });
  for (const expectedText of ['Cold.', 'Mine', 'Thesis', '10.5555/wrong'])
    expect(text).toContain(expectedText);
  expect((await listArticles())[0].authors).toMatchObject([
    { family: 'Quill' },
    { family: 'Bogus' },
  ]);
});

test('importing a deleted paper restores it, and undo deletes it again', async () => {
  await importText(ORIGINAL_BIBTEX);
  await setFlag('deleted:main', [1]);
  const pastImport = await importText(ORIGINAL_BIBTEX);
  expect(await getFlaggedIds('deleted:main')).toEqual([]);
  await undoImport(pastImport);
  expect([await getFlaggedIds('deleted:main'), await getImportedIds()]).toEqual([[1], [1]]);
});

test(
  'an import accounts for articles fetched or deleted after its preview',
  { tags: 'slow' },
  async () => {
    const fillerEntries = Array.from(
      { length: 250 },
      (_, index) => `@misc{k${index},title={Moss ${index}}}`,
    ).join('\n');
    const earlierImport = await importText(MISSPELLED_BIBTEX);
    const record = createRecord({ title: TITLE, ids: { pmid: '7', doi: '10.5555/wrong' } });
    let concurrentIds;
    const findRecords = async (works) => {
      if (works.length < 250)
        concurrentIds = await undoImport(earlierImport).then(() => saveArticles([{ record }]));
      return works.map(() => null);
    };
    await importText(fillerEntries + EXTENDED_BIBTEX + CORRECTED_BIBTEX, { complete: findRecords });
    expect(await getImportedIds()).toContain(concurrentIds[0]);
    expect([await db.articles.count(), await db.libraryEntries.count()]).toEqual([253, 253]);
  },
);

test('importReferences labels each paper once, applies corrections and records no undo history', async () => {
  const importFromZotero = (text) =>
    importReferences(readReferences(text).references, { origin: 'zotero', topicId: 'main' });
  expect(await importFromZotero(MISSPELLED_BIBTEX + ORIGINAL_BIBTEX + MISSPELLED_BIBTEX)).toEqual([
    1, 2, 1,
  ]);
  await markArticle(1, 'boring');
  await setFlag('deleted:main', [2]);
  await importFromZotero(CORRECTED_BIBTEX + ORIGINAL_BIBTEX);
  const userDataBefore = await dumpUserData();
  expect(await importFromZotero(CORRECTED_BIBTEX + ORIGINAL_BIBTEX)).toEqual([1, 2]);
  expect([await dumpUserData(), await importHistoryStore.get()]).toEqual([userDataBefore, []]);
  expect(await exportText()).toContain('growth');
  expect(await exportText()).not.toContain('grwoth');
  expect((await db.marks.toArray()).map(({ verdict }) => verdict)).toEqual([
    'boring',
    'interesting',
  ]);
  expect(await getFlaggedIds('deleted:main')).toEqual([2]);
});

test('undoes an import stored in the release 1.0 format', async () => {
  const rowVersion = { changedAt: 5, changedBy: '', sequence: 5 };
  const ids = await saveArticles(readReferences(EXTENDED_BIBTEX).references);
  for (const articleId of ids) {
    const key = `k${articleId}`;
    await db.libraryEntries.put({
      articleId,
      fields: {},
      groups: [],
      asImported: {},
      ...rowVersion,
    });
    await db.citationKeys.put({
      id: key,
      key,
      lowerCaseKey: key,
      articleId,
      claimedAt: 5,
      ...rowVersion,
    });
    await db.marks.put({
      topicId: 'main',
      articleId,
      verdict: 'interesting',
      markedAt: 5,
      how: 'import',
      ...rowVersion,
    });
  }
  const batch = { entryIds: ids, markIds: ids, sweptMarks: [], claimIds: ['k1', 'k2'] };
  await db.imports.put({ id: 'old/0', changedAt: 5, ...batch });
  await db.tags.put({ articleId: 2, name: 'later', ...rowVersion, changedAt: 9, sequence: 9 });
  expect(await undoImport({ id: 'old', topicId: 'main' })).toBe(1);
  expect([await db.articles.count(), await getAllCitationKeys(), await db.marks.count()]).toEqual([
    1,
    ['k2'],
    0,
  ]);
});
