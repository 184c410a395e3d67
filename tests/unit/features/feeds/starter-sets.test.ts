import { expect, test } from 'vitest';
import { ARXIV_STARTER_SETS, STARTER_SETS } from '@/lib/features/feeds/starter-sets';
import { hasValidCheckDigit } from '@/lib/model/issn';
import { getArxivCategory } from '@/lib/sources/arxiv/categories';
import { readCorpusXml, hasSharedData } from '@/tests/support/shared-data';

const journals = STARTER_SETS.flatMap((starterSet) => starterSet.journals);

test('every ISSN is valid, and no journal is in two sets', () => {
  expect(
    journals.flatMap(({ issns }) => issns).filter((issn) => !hasValidCheckDigit(issn)),
  ).toEqual([]);
  expect(new Set(journals.map(({ nlmId }) => nlmId)).size).toBe(journals.length);
});

test('every arXiv code is the canonical code of a category', () => {
  const codes = ARXIV_STARTER_SETS.flatMap((starterSet) => starterSet.codes);
  expect(codes.map((code) => getArxivCategory(code)?.code)).toEqual(codes);
});

test.runIf(hasSharedData)('ISSNs and abbreviations match the PubMed records of each NLM ID', () => {
  const corpusPairs = new Set();
  for (const xml of readCorpusXml()) {
    for (const record of xml.split('<PubmedArticle>').slice(1)) {
      const nlmId = /<NlmUniqueID>(\w+)/.exec(record)[1];
      for (const [, name] of record.matchAll(/<(?:ISSN [^>]*|ISSNLinking|MedlineTA)>([^<]+)/g)) {
        corpusPairs.add(`${nlmId} ${name}`);
      }
    }
  }
  const declaredPairs = journals.flatMap(({ nlmId, abbreviation, issns }) =>
    [abbreviation, ...issns].map((name) => `${nlmId} ${name}`),
  );
  expect(declaredPairs).not.toEqual([]);
  expect(declaredPairs.filter((pair) => !corpusPairs.has(pair))).toEqual([]);
});
