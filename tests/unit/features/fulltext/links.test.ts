import { expect, test } from 'vitest';
import { getFullTextLinks, needsOpenCopy } from '@/lib/features/fulltext/links';
import { createArxivRecord } from '@/tests/support/arxiv-records';
import { createRecord } from '@/tests/support/records';

const proxy = { kind: 'prefix', prefix: 'https://proxy.example.edu/login?url=', encodes: false };
const ids = { pmid: '90000022', doi: '10.5555/moss.22', pmcid: 'PMC9000022' };
const getLinks = (fields, access = {}) =>
  getFullTextLinks(createRecord(fields), { proxy: null, today: '2026-06-01', ...access });
const getUrls = (fields, access = {}) => getLinks(fields, access).map(({ url }) => url);

test('orders links as PubMed Central, proxied publisher, direct publisher, PubMed', () => {
  expect(getUrls({ ids }, { proxy })).toEqual([
    'https://pmc.ncbi.nlm.nih.gov/articles/PMC9000022/',
    'https://proxy.example.edu/login?url=https://doi.org/10.5555/moss.22',
    'https://doi.org/10.5555/moss.22',
    'https://pubmed.ncbi.nlm.nih.gov/90000022/',
  ]);
});

test('omits PubMed Central until the embargo end date', () => {
  expect(getLinks({ ids, pmcReleaseOn: '2026-06-02' })[0].label).toBe('Publisher');
  expect(getLinks({ ids, pmcReleaseOn: '2026-06-01' })[0].label).toBe('PubMed Central');
});

test('percent-encodes special characters in a DOI URL', () => {
  const doi = '10.5555/(SICI)1:2<3::AID-X>3.0.CO;2-#?a&b%';
  const url = new URL(getUrls({ ids: { doi } })[0]);
  expect(decodeURIComponent(url.pathname)).toBe(`/${doi}`);
  expect(url.search + url.hash).toBe('');
});

test('links a preprint to its PDF and never applies the proxy', () => {
  const doi = '10.64898/2026.05.01.900001';
  const url = `https://www.medrxiv.org/content/${doi}v2`;
  expect(getUrls({ form: 'preprint', ids: { doi }, url }, { proxy })).toEqual([
    `${url}.full.pdf`,
    `https://doi.org/${doi}`,
  ]);
});

test('links an arXiv paper to its PDF and its page without the proxy', () => {
  expect(getLinks(createArxivRecord(), { proxy })).toEqual([
    { label: 'arXiv PDF', url: 'https://arxiv.org/pdf/2401.01234', isFree: true },
    { label: 'arXiv page', url: 'https://arxiv.org/abs/2401.01234', isFree: true },
  ]);
});

test('links a feed item without a DOI to its own page, through the proxy first', () => {
  const url = 'https://press.example.com/item/7';
  expect(getUrls({ source: 'publisher', ids: {}, url }, { proxy })).toEqual([
    proxy.prefix + url,
    url,
  ]);
});

test.each([
  [{ ids: {}, url: 'http://arxiv.org/abs/2601.00001v2' }, 'https://arxiv.org/pdf/2601.00001v2'],
  [{ ids: { doi: '10.48550/arXiv.2601.00001' } }, 'https://arxiv.org/pdf/2601.00001'],
  [
    { ids: { doi: ids.doi }, url: 'http://arxiv.org/abs/2601.00001' },
    'https://doi.org/10.5555/moss.22',
  ],
  [{ ids: { pmcid: '9000022.1' } }, 'https://pmc.ncbi.nlm.nih.gov/articles/PMC9000022/'],
  [{ ids: {}, url: 'https://example.org/thesis.pdf' }, 'https://example.org/thesis.pdf'],
  [{ ids: {}, title: 'Moss & #2' }, 'https://scholar.google.com/scholar?q=Moss+%26+%232'],
])('the imported entry %j resolves to %s', (fields, expected) => {
  expect(getUrls({ source: 'import', ...fields })[0]).toBe(expected);
});

test.each(['javascript:alert(1)', ' JavaScript:alert(1)', 'data:text/html,x', 'file:///a.pdf'])(
  'discards the non-HTTP URL %j in a record or a restored proxy prefix',
  (url) => {
    expect(getUrls({ ids: { doi: ids.doi }, url }, { proxy: { ...proxy, prefix: url } })).toEqual([
      'https://doi.org/10.5555/moss.22',
    ]);
  },
);

test('needsOpenCopy is true only with an identifier and no known free link', () => {
  const needsLookup = (fields) => needsOpenCopy(createRecord(fields), getLinks(fields));
  expect(needsLookup({ ids })).toBe(false);
  expect(needsLookup({ ids: {} })).toBe(false);
  expect(needsLookup({ ids: { doi: ids.doi }, form: 'preprint' })).toBe(false);
  expect(needsLookup({ ids, pmcReleaseOn: '2027-01-01' })).toBe(true);
});
