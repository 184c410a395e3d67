import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractPaper } from '@/lib/features/this-page/page-paper';
import { toPlainText } from '@/lib/model/rich-text';
import {
  SAMPLE_ABSTRACT,
  createPublisherTags,
  createPubmedTags,
} from '@/tests/support/paper-pages';

const PUBLISHER_URL = 'https://journals.example.com/naps/12?session=secret';
const extractFromTags = (tags, url = PUBLISHER_URL) => extractPaper({ url, tags });

test('builds a citable record from publisher tags', () => {
  const { record, isNcbiPage } = extractFromTags(createPublisherTags());
  expect(record).toMatchObject({
    source: 'import',
    form: 'article',
    ids: { doi: '10.5555/naps.12' },
    abstract: [{ text: [SAMPLE_ABSTRACT] }],
    authors: [{ family: 'Tarwick' }, { family: 'van den Berg', given: 'Jan' }],
    journal: { title: 'Journal of Naps', issns: ['9990-005X'] },
    ...{ volume: '12', issue: '3', pages: '101-109', year: 2026, month: 3 },
  });
  expect(toPlainText(record.title)).toBe('Sleep spindles replay hippocampal memories');
  expect([record.url, isNcbiPage]).toEqual([undefined, false]);
});

test('extracts the PMID, authors and displayed abstract from a PubMed page', () => {
  const tags = [
    ['abstract', `Abstract\n${SAMPLE_ABSTRACT}`],
    ...createPubmedTags('31452104', 'Naps'),
  ];
  expect(extractFromTags(tags, 'https://pubmed.ncbi.nlm.nih.gov/31452104/')).toMatchObject({
    ids: { pmid: '31452104' },
    isNcbiPage: true,
    record: {
      abstract: [{ text: [SAMPLE_ABSTRACT] }],
      authors: [{ family: 'Tarwick' }, { family: 'van den Berg' }],
      year: 2026,
    },
  });
});

test('extracts preprints from bioRxiv and arXiv pages and parses given-name-first authors', () => {
  const commonTags = { citation_title: 'Naps', citation_author: 'Ona J. Tarwick' };
  const biorxivTags = {
    citation_journal_title: 'bioRxiv',
    citation_doi: '10.1101/2026.01.02.1234',
  };
  expect(extractFromTags(Object.entries({ ...commonTags, ...biorxivTags })).record).toMatchObject({
    form: 'preprint',
    authors: [{ family: 'Tarwick' }],
  });
  expect(
    extractFromTags(
      Object.entries({
        ...commonTags,
        citation_arxiv_id: '2601.01234v2',
        citation_doi: '10.5555/journal.version',
      }),
    ).record,
  ).toMatchObject({
    form: 'preprint',
    ids: { doi: '10.48550/arXiv.2601.01234' },
  });
});

test('accepts Dublin Core tags only with a DOI', () => {
  const tags = Object.entries({ 'dc.title': 'Naps', 'dc.creator': 'Ona Tarwick' });
  expect(extractFromTags(tags)).toBeUndefined();
  expect(extractFromTags([...tags, ['dc.identifier', 'doi:10.5555/naps.12']]).record.title).toEqual(
    ['Naps'],
  );
});

test.each([
  [
    'https://journals.example.com/doi/pdf/10.5555/naps.12?download=true',
    { doi: '10.5555/naps.12' },
  ],
  ['https://example.com/content/pdf/10.5555%2Fnaps.12.pdf', { doi: '10.5555/naps.12' }],
  [
    'https://www.biorxiv.org/content/10.1101/2026.01.02.1234v2.full.pdf',
    { doi: '10.1101/2026.01.02.1234' },
  ],
  ['https://pmc.ncbi.nlm.nih.gov/articles/PMC123/pdf/naps.pdf', { pmcid: 'PMC123' }],
  ['https://example.com/news/2026', undefined],
  ['file:///10.5555/naps.12.pdf', undefined],
])('without tags, %s resolves to %j', (url, ids) =>
  expect(extractFromTags([], url)?.ids).toEqual(ids),
);

test('ignores a publisher page’s PMID beside a DOI and strips the query string from the URL', () => {
  expect(extractFromTags(createPublisherTags({ citation_pmid: '31452104' })).ids).toEqual({
    doi: '10.5555/naps.12',
  });
  expect(extractFromTags(createPublisherTags({ citation_doi: undefined })).record.url).toBe(
    'https://journals.example.com/naps/12',
  );
});

test('arbitrary tags yield either no paper or one with a title or an identifier', async () => {
  const nameArbitrary = fc.constantFrom(
    ...createPublisherTags().map(([tagName]) => tagName),
    'citation_pmid',
  );
  const contentArbitrary = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('<i></i>', '\0', ';', '&#0;'),
  );
  let paperCount = 0;
  await fc.assert(
    fc.property(fc.array(fc.tuple(nameArbitrary, contentArbitrary)), (tags) => {
      const paper = extractFromTags(tags);
      if (!paper) return;
      paperCount++;
      expect(paper.record?.title.length ?? Object.keys(paper.ids).length).toBeGreaterThan(0);
    }),
    { seed: 16, numRuns: 500 },
  );
  expect(paperCount).toBeGreaterThan(10);
});

test('takes a preprint’s month from its posting date', () => {
  const page = JSON.parse(readFileSync('tests/fixtures/library-files/page-biorxiv.json', 'utf8'));
  expect(extractPaper(page).record).toMatchObject({ year: 2024, month: 9 });
});

test.each([
  [{ publication_date: '2024/01/01' }, undefined],
  [{ publication_date: '2024/01/01', volume: '3', online_date: '2023/11/05' }, 1],
  [{ publication_date: '2024', online_date: '2024/03/05' }, 3],
  [{ publication_date: '03/05/2024', cover_date: 'Thu, 2 May 2024' }, 5],
  [{ publication_date: '2024/06/01', date: '2024-02-10' }, 6],
])('selects the publication month from %j', (values, expectedMonth) => {
  const tags = Object.entries({ title: 'Moss', ...values }).map(([name, content]) => [
    `citation_${name}`,
    content,
  ]);
  const { year, month } = extractPaper({ url: 'https://example.com/a', tags }).record;
  expect([year, month]).toEqual([2024, expectedMonth]);
});
