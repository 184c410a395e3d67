import { pick } from 'es-toolkit';
import { beforeEach, expect, it } from 'vitest';
import { saveArticles } from '@/lib/db/articles';
import { formatReferences } from '@/lib/features/references/format-references';
import { loadReferences } from '@/lib/features/references/load-references';
import { loadStyle } from '@/lib/features/references/load-style';
import { readReferences } from '@/lib/formats/read/references';
import { EXPORT_FORMATS } from '@/lib/formats/write/formats';
import { toZoteroPaper } from '@/lib/formats/zotero/item';
import { readZoteroItem } from '@/lib/formats/zotero/read-item';
import {
  ARXIV_DOI,
  ARXIV_ID,
  createArxivRecord,
  createJournalVersion,
} from '@/tests/support/arxiv-records';
import { resetDatabase } from '@/tests/support/database';
import { exportText } from '@/tests/support/library';

beforeEach(resetDatabase);

const storeRecords = (...records) => saveArticles(records.map((record) => ({ record })));
const exportRecord = async (formatName, record) =>
  exportText(EXPORT_FORMATS[formatName], { ids: await storeRecords(record) });
const getCitedValues = (record) => ({
  ...pick(record, ['form', 'ids', 'title', 'authors', 'year', 'month', 'issue', 'url']),
  journal: record.journal.title,
});
const FEED_ITEM = createArxivRecord({
  ...{ source: 'publisher', form: 'article', ids: {}, arxivCategories: undefined },
  ...{ year: undefined, month: undefined, url: 'https://press.example.com/item?id=7' },
  journal: { title: 'Moss Letters', issns: [] },
});

it.each([
  ['BibTeX', `eprint = {${ARXIV_ID}},\n  archivePrefix = {arXiv},\n  primaryClass = {math.DG}`],
  ['BibTeX', `howpublished = {arXiv preprint arXiv:${ARXIV_ID}}`],
  ['BibLaTeX', `eprint = {${ARXIV_ID}},\n  eprinttype = {arxiv},\n  eprintclass = {math.DG}`],
  ['CSL-JSON', `"number": "arXiv:${ARXIV_ID}"`],
  ['RIS', `DO  - ${ARXIV_DOI}`],
  ['CSV', `"${ARXIV_DOI}"`],
])('%s of an arXiv paper has %j', async (formatName, expected) => {
  expect(await exportRecord(formatName, createArxivRecord())).toContain(expected);
});

it.each(Object.keys(EXPORT_FORMATS))(
  '%s round-trips an arXiv paper and a feed item without DOI or year',
  async (formatName) => {
    for (const record of [createArxivRecord(), FEED_ITEM]) {
      const text = await exportRecord(formatName, record);
      const { references, errors } = readReferences(text);
      expect(text).not.toMatch(/undefined|NaN/);
      expect(errors).toEqual([]);
      expect(references.map((reference) => getCitedValues(reference.record))).toEqual([
        getCitedValues(record),
      ]);
    }
  },
);

it('cites the journal version with the eprint of its stored arXiv paper', async () => {
  const preprint = createArxivRecord({ otherVersions: ['doi:10.5555/drift.7'] });
  for (const id of await storeRecords(preprint, createJournalVersion())) {
    expect(await exportText(undefined, { ids: [id] })).toMatch(
      /^@article.*doi = \{10.5555\/drift.7\},\n {2}eprint = \{2401.01234\},.*primaryClass = \{math.DG\}/s,
    );
  }
});

it('sends Zotero a preprint with its repository and archive ID', () => {
  const record = createArxivRecord();
  const { item } = toZoteroPaper({ record, key: 'a', fields: {}, groups: [] });
  expect(item).toMatchObject({
    itemType: 'preprint',
    repository: 'arXiv',
    archiveID: `arXiv:${ARXIV_ID}`,
  });
  expect(getCitedValues(readZoteroItem(item).record)).toEqual(getCitedValues(record));
  expect(readZoteroItem({ ...item, DOI: '' }).record.ids).toEqual(record.ids);
});

it.each([
  ['apa', `(Preprint arXiv:${ARXIV_ID}). arXiv. https://doi.org/${ARXIV_DOI}`],
  ['vancouver', `arXiv; 2024. Available from: https://arxiv.org/abs/${ARXIV_ID}`],
  ['nature', `Preprint at https://doi.org/${ARXIV_DOI} (2024).`],
])('formats an arXiv paper in the style %s', async (key, expected) => {
  const { references } = await loadReferences(await storeRecords(createArxivRecord()));
  expect(formatReferences(references, await loadStyle(key, []), false).text).toContain(expected);
});
