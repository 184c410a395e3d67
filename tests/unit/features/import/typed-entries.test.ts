import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { saveArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { rebuildImportedArticles } from '@/lib/db/upgrade/imported-articles';
import { toImportedEntry } from '@/lib/features/import/entry-changes';
import { importReferences } from '@/lib/features/import/import-references';
import { undoImport } from '@/lib/features/import/undo';
import { readReferences } from '@/lib/formats/read/references';
import { BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';
import { CSL_JSON } from '@/lib/formats/write/csl-json';
import { CSV_FORMAT } from '@/lib/formats/write/csv';
import { RIS_FORMAT } from '@/lib/formats/write/ris';
import { resetDatabase } from '@/tests/support/database';
import { exportText, importText } from '@/tests/support/library';
import { createRecord } from '@/tests/support/records';

const FORMATS = { ris: RIS_FORMAT, csv: CSV_FORMAT, csl: CSL_JSON };
const ALL_FIELDS = { abstracts: true, annotations: true };
const TITLE = 'Torpor of dune voles measured by MRI in winter';
const TYPED_ENTRY = String.raw`@article{mine, author={M{\"u}ller, Ona}, journal={Fen Zoology},
  title={Torpor of \emph{dune voles} measured by {MRI} in winter}, year={2021a}, pages={11-19},
  eprint={2101.00001}, howpublished={\url{https://example.org/a_b}}, doi={10.5555/vole}}`;
const createRis = (...lines) =>
  ['TY  - JOUR', 'AU  - MULLER, O', 'JF  - FEN ZOOLOGY', 'PY  - 2021', 'DO  - 10.5555/vole']
    .concat(lines, 'ER  - ')
    .join('\n');
const DATABASE_RIS = createRis(`TI  - ${TITLE.toUpperCase()}`, 'VL  - 12', 'AB  - Voles sleep.');
const SCOPUS_BIBTEX = `@article{Muller2021, author={Muller, O.}, title={${TITLE.toUpperCase()}},
  journal={FEN ZOOLOGY}, year={2021}, volume={12}, doi={10.5555/vole}, abstract={Voles sleep.},
  note={Cited by: 3}, source={Scopus}}`;

const exportBibtex = () => exportText(BIBTEX_FORMAT, ALL_FIELDS);
const getFieldLines = (text) => text.match(/^ {2}.*?(?=,?$)/gm);

beforeEach(resetDatabase);

test.each(Object.keys(FORMATS))('importing a %s export changes no typed entry', async (name) => {
  await importText(readFileSync('tests/fixtures/library-files/own-tex.bib', 'utf8'));
  const expected = await exportBibtex();
  const outcome = await importText(await exportText(FORMATS[name], ALL_FIELDS));
  expect(outcome).toMatchObject({ added: 0, correctedCount: 0 });
  expect(await exportBibtex()).toBe(expected);
});

test('any typed entry is unchanged by importing its exports in any order', async () => {
  const optionalFields = Object.entries({
    ...{ journal: String.raw`J. \& Co.`, booktitle: String.raw`Proc. 3\textsuperscript{rd}` },
    ...{ school: String.raw`Universit{\"a}t Fen`, institution: 'Dune Labs', location: 'Fenland' },
    ...{ howpublished: String.raw`\url{https://example.org/a~b}`, eprint: '2101.00001' },
    ...{ note: String.raw`See \cite{x}`, annote: String.raw`\textbf{Mine}`, comment: 'Reread' },
    ...{ volume: '3', number: '2', pages: '101-9', eid: 'e17', month: 'March', edition: 'Second' },
    ...{ doi: '10.5555/a_b', isbn: '978-3-030-00000-1', groups: 'Thesis', type: 'Memo' },
    ...{ editor: 'Brell, Jr., Jo', publisher: 'Fen Press', abstract: String.raw`If $p \gg n$.` },
  }).map(([name, value]) => `${name}={${value}}`);
  const types = 'article book inbook inproceedings misc manual mastersthesis techreport online';
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...types.split(' ')),
      fc.constantFrom(
        TITLE,
        String.raw`An $O(n \log n)$ bound for \ce{CO2} in {\em E. coli} films`,
      ),
      fc.constantFrom('Tarwick, II, Ona M.', '{Fen Team}', 'van der Berg, J. and others'),
      fc.shuffledSubarray(optionalFields),
      fc.shuffledSubarray(Object.values(FORMATS), { minLength: 1 }),
      fc.record({ abstracts: fc.boolean(), annotations: fc.boolean() }),
      async (type, title, author, fields, formats, options) => {
        await resetDatabase();
        await importText(
          `@${type}{mine, title={${title}}, author={${author}}, year=2020, ${fields}}`,
        );
        const expected = await exportBibtex();
        for (const format of formats) await importText(await exportText(format, options));
        expect(await exportBibtex()).toBe(expected);
      },
    ),
    { seed: 3, numRuns: 25 },
  );
});

test('groups do not return as keywords from an export that lacks the key', async () => {
  await importText(TYPED_ENTRY.replace('mine,', '1, groups={Thesis},'));
  const expected = await exportBibtex();
  await importText(await exportText(RIS_FORMAT, ALL_FIELDS));
  expect(await exportBibtex()).toBe(expected);
});

test('an export does not restore the online year of an entry that PubMed has completed', async () => {
  await importText(TYPED_ENTRY);
  const ids = { pmid: '7', doi: '10.5555/vole' };
  await saveArticles([{ record: createRecord({ title: TITLE, ids, year: 2022, volume: '12' }) }]);
  const expected = await exportBibtex();
  expect(expected).toContain('year = {2022}');
  await importText(await exportText(RIS_FORMAT, ALL_FIELDS));
  expect(await exportBibtex()).toBe(expected);
});

test.each([
  ['RIS', [TYPED_ENTRY, DATABASE_RIS]],
  ['RIS imported first', [DATABASE_RIS, TYPED_ENTRY]],
  ['RIS with the same key', [TYPED_ENTRY, DATABASE_RIS.replace('AU', 'ID  - mine\nAU')]],
  ['RIS between two imports of the entry', [TYPED_ENTRY, DATABASE_RIS, TYPED_ENTRY]],
  ['BibTeX', [TYPED_ENTRY, SCOPUS_BIBTEX]],
])('a database’s %s only fills missing fields', async (_, texts) => {
  await importText(TYPED_ENTRY);
  const expectedLines = getFieldLines(await exportBibtex());
  await resetDatabase();
  for (const text of texts) await importText(text);
  const output = await exportBibtex();
  expect(getFieldLines(output)).toEqual(
    expect.arrayContaining([...expectedLines, '  volume = {12}', '  abstract = {Voles sleep.}']),
  );
  expect(output).not.toMatch(/TORPOR|Cited by/);
  expect(await db.articles.toArray()).toMatchObject([{ authors: [{ family: 'Müller' }] }]);
});

test('another BibTeX entry without markup retains the typed TeX', async () => {
  await importText(TYPED_ENTRY);
  await importText(`@article{muller2021torpor, title={${TITLE}}, year=2021, doi={10.5555/vole}}`);
  expect(await exportBibtex()).toMatch(/\\emph\{dune voles\}[^@]*\\url\{/);
});

test('a correction deletes a value that an imported export also has, until it is undone', async () => {
  await importText(TYPED_ENTRY);
  await importText(createRis(`TI  - ${TITLE}`, 'ID  - mine', 'SP  - 11', 'VL  - 12'));
  const expected = await exportBibtex();
  const correction = await importText(
    TYPED_ENTRY.replace('pages={11-19},', '').replace('{MRI}', '{fMRI}'),
  );
  const output = await exportBibtex();
  expect(output).toMatch(/\{fMRI\}[^@]*volume = \{12\}/);
  expect(output).not.toContain('pages');
  await undoImport(correction);
  expect(await exportBibtex()).toBe(expected);
});

test('exports the typed entry from stored imports whose latest is the poorer one', async () => {
  await importText(TYPED_ENTRY);
  const expected = await exportBibtex();
  const [reference] = readReferences(await exportText(RIS_FORMAT)).references;
  const { articleId, changedAt, changedBy, sequence, ...typedImport } =
    await db.libraryEntries.get(1);
  await db.libraryEntries.put({
    ...{ articleId, changedAt, changedBy, sequence, earlier: [typedImport] },
    ...{ ...toImportedEntry(reference), importId: 'later', order: typedImport.order + 1 },
  });
  expect(await exportBibtex()).toBe(expected);

  const { title } = await db.articles.get(1);
  await db.articles.update(1, { title: reference.record.title });
  await db.transaction('rw', db.articles, db.libraryEntries, async (transaction) =>
    rebuildImportedArticles(transaction, await db.libraryEntries.toArray()),
  );
  expect((await db.articles.get(1)).title).toEqual(title);
});

test('a record in capitals does not replace the title of an RIS entry', async () => {
  await importText(createRis(`TI  - ${TITLE}`));
  await importText(DATABASE_RIS);
  expect(await exportText(RIS_FORMAT)).toContain(TITLE);
});

test('an edit in a linked library supersedes an earlier RIS import', async () => {
  const pullItem = (title) =>
    importReferences(readReferences(createRis(`TI  - ${title}`)).references, {
      origin: 'zotero',
      topicId: 'main',
    });
  await pullItem(TITLE);
  await importText(createRis(`TI  - ${TITLE}`, 'VL  - 12'));
  await pullItem(`${TITLE} and spring`);
  expect(await exportBibtex()).toMatch(/winter and spring[^@]*volume = \{12\}/);
});
