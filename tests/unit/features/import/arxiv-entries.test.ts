import { omit } from 'es-toolkit';
import { beforeEach, describe, expect, it } from 'vitest';
import { saveArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { rebuildImportedArticles } from '@/lib/db/upgrade/imported-articles';
import { searchArticles } from '@/lib/features/search/search-articles';
import { undoImport } from '@/lib/features/import/undo';
import { readReferences } from '@/lib/formats/read/references';
import { BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';
import { EXPORT_FORMATS } from '@/lib/formats/write/formats';
import { getLookupAliases } from '@/lib/model/aliases';
import { computeFingerprint } from '@/lib/model/fingerprint';
import { getSignatureAlias, getSignatures } from '@/lib/model/signatures';
import {
  ARXIV_DOI,
  ARXIV_ID,
  ARXIV_TITLE,
  createArxivRecord,
  createJournalVersion,
} from '@/tests/support/arxiv-records';
import { resetDatabase } from '@/tests/support/database';
import { exportText, getAllCitationKeys, importText } from '@/tests/support/library';

beforeEach(resetDatabase);

const ABSTRACT_URL = `http://arxiv.org/abs/${ARXIV_ID}`;
const toBibtex = (type, fields, key = 'drift', title = ARXIV_TITLE) =>
  `@${type}{${key}, title = {${title}}, author = {Tarwick, Ona}, year = 2024, ${fields}}\n`;
const toRis = (type, ...lines) =>
  [`TY  - ${type}`, `TI  - ${ARXIV_TITLE}`, 'AU  - Tarwick, Ona', ...lines, 'ER  - \n'].join('\n');
const EPRINT = `eprint = {${ARXIV_ID}}, archivePrefix = {arXiv}`;

const PREPRINT_ENTRIES = Object.entries({
  arXiv: toBibtex('misc', `${EPRINT}, primaryClass = {math.DG}`),
  'Google Scholar': toBibtex('article', `journal = {arXiv preprint arXiv:${ARXIV_ID}}`),
  DBLP: toBibtex('article', `journal = {CoRR}, volume = {abs/${ARXIV_ID}}`),
  'DBLP with a DOI': toBibtex('article', `journal = {CoRR}, doi = {${ARXIV_DOI.toUpperCase()}}`),
  ADS: toBibtex('article', `journal = {arXiv e-prints}, pages = {arXiv:${ARXIV_ID}}, ${EPRINT}`),
  INSPIRE: toBibtex('article', EPRINT),
  Zotero: toBibtex('misc', `publisher = {arXiv}, note = {arXiv:${ARXIV_ID} [math]}`),
  'Zotero 5': toBibtex('article', `journal = {arXiv:${ARXIV_ID} [math, q-bio]}`),
  BibLaTeX: toBibtex('online', `eprint = {${ARXIV_ID}v2}, eprinttype = {arxiv}`),
  'Zotero RIS': toRis('GEN', 'PB  - arXiv', `UR  - ${ABSTRACT_URL}`),
  'DBLP RIS': toRis('JOUR', 'JO  - CoRR', `VL  - abs/${ARXIV_ID}`),
  CSL: JSON.stringify([
    {
      type: 'article',
      title: ARXIV_TITLE,
      author: [{ family: 'Tarwick' }],
      number: `arXiv:${ARXIV_ID}`,
    },
  ]),
});
const PUBLISHED_ENTRIES = Object.entries({
  'a journal': toBibtex('article', `journal = {J. Moss}, volume = 7, ${EPRINT}`),
  'a journal DOI': toBibtex('article', `journal = {J. Moss}, doi = {10.5555/drift.7}, ${EPRINT}`),
  'proceedings and arXiv’s DOI': toBibtex(
    'inproceedings',
    `booktitle = {Moss}, doi = {${ARXIV_DOI}}`,
  ),
});

/** Stores a later version of the paper, whose title no entry has. */
const fetchPreprint = async (overrides = {}) =>
  (
    await saveArticles([
      { record: createArxivRecord({ title: ['How spores move'], ...overrides }) },
    ])
  )[0];
const exportAllFormats = () =>
  Promise.all(Object.values(EXPORT_FORMATS).map((format) => exportText(format)));
const getStoredSignatures = async () =>
  getSignatures((await db.articles.toArray())[0], await db.libraryEntries.toArray());

describe.each(PREPRINT_ENTRIES)('the entry of %s', (_, text) => {
  it.each(['before', 'after'])('is the arXiv record that is fetched %s it', async (order) => {
    if (order === 'before') await fetchPreprint();
    await importText(text);
    await fetchPreprint();
    await importText(text);
    expect(await db.articles.toArray()).toMatchObject([{ source: 'arxiv' }]);
    expect(await db.libraryEntries.count()).toBe(1);
  });

  it.each(['1.0', '2.0'])('is unchanged by the upgrade from release %s', async (release) => {
    await importText(text);
    const [{ record }] = readReferences(text).references;
    const [{ id, arrivedAt }] = await db.articles.toArray();
    const aliases = getLookupAliases(computeFingerprint(record));
    await db.articles.put({ ...record, id, aliases, feedIds: [], arrivedAt });
    if (release === '1.0') {
      const entry = omit(await db.libraryEntries.get(id), ['importId', 'order', 'key']);
      const asImported = omit(entry.asImported, ['ids', 'form', 'source', 'kind']);
      await db.libraryEntries.put({ ...entry, asImported });
    }
    const getState = async () => [
      await exportAllFormats(),
      await getStoredSignatures(),
      await getAllCitationKeys(),
    ];
    const stateBefore = await getState();
    await db.transaction('rw', db.tables, async (transaction) =>
      rebuildImportedArticles(transaction, await db.libraryEntries.toArray()),
    );
    expect(await getState()).toEqual(stateBefore);
    const [signature] = await getStoredSignatures();
    expect((await db.articles.get(id)).aliases).toContain(getSignatureAlias(signature));
    expect(await fetchPreprint()).toBe(id);
    await importText(text);
    expect(await db.articles.count()).toBe(1);
  });
});

it('merges the entries of all programs into one paper', async () => {
  for (const [index, [, text]] of PREPRINT_ENTRIES.entries())
    await importText(text.replace('{drift,', `{drift${index},`));
  expect(await db.articles.count()).toBe(1);
});

it('exports an entry as typed after its arXiv record arrives', async () => {
  await importText(PREPRINT_ENTRIES[1][1]);
  const options = { abstracts: false, journalNames: 'abbreviated' };
  const textBefore = await exportText(BIBTEX_FORMAT, options);
  await fetchPreprint();
  expect(await exportText(BIBTEX_FORMAT, options)).toBe(textBefore);
});

describe.each(PUBLISHED_ENTRIES)('an entry with %s', (_, text) => {
  it.each(['before', 'after'])('is linked to the preprint that is fetched %s it', async (order) => {
    if (order === 'before') await fetchPreprint({ title: [ARXIV_TITLE] });
    await importText(text);
    const textBefore = await exportText();
    const preprintId = await fetchPreprint({ title: [ARXIV_TITLE] });
    await importText(text);
    const [{ articleId }] = await db.libraryEntries.toArray();
    expect(await db.articles.count()).toBe(2);
    expect((await db.articles.get(articleId)).versionIds).toEqual([preprintId]);
    expect(await exportText()).toBe(textBefore);
    expect(await exportText(BIBTEX_FORMAT, { ids: [preprintId] })).toBe(textBefore);
  });

  it('is not merged with the entry of its preprint', async () => {
    await importText(text + toBibtex('misc', EPRINT, 'preprint'));
    expect(await db.articles.count()).toBe(2);
  });
});

it('lends its preprint link to a fetched journal record until the import is undone', async () => {
  const [id] = await saveArticles([
    { record: createJournalVersion({ title: ARXIV_TITLE }), feedIds: ['a'] },
  ]);
  const outcome = await importText(PUBLISHED_ENTRIES[1][1]);
  const preprintId = await fetchPreprint();
  expect((await db.articles.get(preprintId)).versionIds).toEqual([id]);
  await undoImport(outcome);
  expect(await db.articles.get(id)).not.toHaveProperty('otherVersions');
});

it('does not lend arXiv’s DOI to a fetched journal record without a DOI', async () => {
  const record = createJournalVersion({ source: 'pubmed', ids: { pmid: '7' }, title: ARXIV_TITLE });
  const [id] = await saveArticles([{ record }]);
  await importText(toBibtex('article', `journal = {J. Moss}, pmid = 7, doi = {${ARXIV_DOI}}`));
  expect((await db.articles.get(await fetchPreprint())).versionIds).toEqual([id]);
});

it.each([
  toBibtex('misc', `note = {Code for arXiv:${ARXIV_ID}}`),
  toBibtex('software', EPRINT),
  toBibtex('misc', `eprint = {${ARXIV_ID}}, eprinttype = {hal}`),
  toBibtex('article', `journal = {J. Moss}, ${EPRINT}`).replace('Tarwick', 'Brell'),
])('neither merges nor links %s', async (text) => {
  await importText(text);
  const id = await fetchPreprint();
  expect(await db.articles.count()).toBe(2);
  expect(await db.articles.get(id)).not.toHaveProperty('versionIds');
});

it.each([
  `arxiv:${ARXIV_ID}`,
  `https://arxiv.org/pdf/${ARXIV_ID}v3.pdf`,
  `arxiv:${ARXIV_ID}v2 author:Tarwick`,
  `${ARXIV_ID} OR hep-th/9901001`,
  `doi:${ARXIV_DOI.toUpperCase()} author:Tarwick`,
])('the search %s finds all versions of the paper', async (query) => {
  const [journalId] = await saveArticles([{ record: createJournalVersion() }]);
  const preprintId = await fetchPreprint({ otherVersions: ['doi:10.5555/drift.7'] });
  const search = async (text) => (await searchArticles({ query: text, topicId: 'main' })).ids;
  expect((await search(query)).toSorted()).toEqual([journalId, preprintId]);
  expect(await search('journal:arxiv')).toEqual([preprintId]);
});
