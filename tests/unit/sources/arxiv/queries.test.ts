import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { toFeedId } from '@/lib/model/feed-id';
import { buildAuthorQuery } from '@/lib/sources/arxiv/author-query';
import { findArxivCategories, getArxivCategory } from '@/lib/sources/arxiv/categories';
import { buildSearchQuery } from '@/lib/sources/arxiv/search-query';
import { SourceError } from '@/lib/sources/source-error';
import { compileQuery } from '@/tests/fake-server/arxiv/query';
import { createArxivFeed } from '@/tests/support/feeds';

it.each([
  ['CS.lg', ['cs.LG']],
  ['cs.NA', ['math.NA']],
  ['arXiv: hep-th', ['hep-th']],
  ['machine learn', ['cs.LG', 'stat.ML']],
  ['Neurons and Cognition', ['q-bio.NC']],
  ['economics', ['econ', 'econ.GN', 'econ.TH']],
  ['https://arxiv.org/list/cond-mat.soft/recent?show=50', ['cond-mat.soft']],
  ['rss.arxiv.org/rss/cs.AI+q-bio.NC%2Bmath', ['cs.AI', 'q-bio.NC', 'math']],
  ['https://arxiv.org.example.com/list/cs.AI', []],
  ['https://arxiv.org/abs/2401.01234', []],
  [' ', []],
])('finds the categories for %j', (text, codes) => {
  expect(findArxivCategories(text).map(({ code }) => code)).toEqual(codes);
});

it.each([
  ['cs.AI', 'cs:cs:AI'],
  ['math.MP', 'physics:math-ph'],
  ['physics', 'physics:physics'],
  ['cond-mat.stat-mech', 'physics:cond-mat:stat-mech'],
])('maps %s to the OAI set %s', (code, oaiSet) => {
  expect(getArxivCategory(code).oaiSet).toBe(oaiSet);
});

it.each([
  ['theory of mind', '(all:"theory" AND all:"mind")'],
  ['“grid cells” OR ti:hippocamp*', '(all:"grid cells" OR ti:hippocamp*)'],
  ['title:(a OR b) and not c', '((ti:"a" OR ti:"b") ANDNOT all:"c")'],
  ['abs: spin-glass NOT cat:cs.NA', '(abs:"spin glass" ANDNOT (cat:math.NA OR cat:cs.NA))'],
  ['cat:astro-ph', 'cat:astro-ph.*'],
  ['Schrödinger', '(all:"Schrödinger" OR all:"Schrodinger")'],
  ['R&D=1 id:7', '(all:"R D 1" AND all:"id 7")'],
  ['"a) OR (cat:cs.AI"', 'all:"a OR cat cs.AI"'],
])('translates the search %s', (search, query) => {
  expect(buildSearchQuery(search)).toBe(query);
});

it.each([
  ['', 'Type a search'],
  ['(spin', 'not closed'],
  ['spin) OR (glass', 'no opening one'],
  ['"spin', 'quotation mark'],
  ['spin AND', 'missing at the end'],
  ['NOT spin', 'missing before “NOT”'],
  ['spin[ti]', 'square brackets'],
  ['cat:cs.XX', 'no category “cs.XX”'],
  ['('.repeat(1001), 'at most 1000'],
])('names the mistake in the search %#', (search, message) => {
  expect(() => buildSearchQuery(search)).toThrow(message);
});

it('rejects a search, or builds a query that cannot escape an appended filter', async () => {
  const token = fc.constantFrom(...'spin é ( ) " OR NOT ti: cat:cs * \\ [ & :'.split(' '), ' ');
  const paper = { title: 'spin é', abstract: '', authors: [], categories: ['cs.AI'] };
  await fc.assert(
    fc.asyncProperty(fc.array(token), async (tokens) => {
      const query = await Promise.try(buildSearchQuery, tokens.join('')).catch((error) => error);
      if (query instanceof SourceError) return;
      expect(compileQuery(`${query} AND cat:hep-th`)(paper)).toBe(false);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it.each([
  ['Ona Tarwick', 'Ona J.', true],
  ['ona tarwick', 'O.', true],
  ['Tarwick, Ona J.', 'Ona', true],
  ['Tarwick OJ', 'Ona Jo', true],
  ['Óna Tarwick', 'Ona', true],
  ['Tarwick', 'Idris', true],
  ['Ona Tarwick', 'Olaf', false],
  ['Ona J. Tarwick', 'Ona K.', false],
])('compares %s with %s Tarwick', (name, given, isExpected) => {
  const authors = [
    { family: 'Tarwick', given },
    { family: 'Brell', given: 'Ona' },
  ];
  const { query, isMatch } = buildAuthorQuery(name);
  expect(compileQuery(query)({ authors }) && isMatch({ authors })).toBe(isExpected);
});

it('gives a feed one ID regardless of case and spacing', () => {
  const getId = (terms) => toFeedId(createArxivFeed(terms, 'search'));
  expect(getId(' Grid  cells OR "Place  cells"')).toBe(getId('grid cells or "place cells"'));
  expect(getId('grid cells')).not.toBe(getId('"grid cells"'));
});
