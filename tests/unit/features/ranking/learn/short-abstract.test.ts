import { meanBy, partition, range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { buildCorpus } from '@/lib/features/ranking/learn/corpus';
import { extractFeatureValues, fitExtractors } from '@/lib/features/ranking/learn/extractors';
import { fitStackedModel, predictLogOdds } from '@/lib/features/ranking/learn/stacked-model';
import { toProbability } from '@/lib/model/ranking';
import { generateStream } from '@/tests/support/synthetic-stream';

const stream = generateStream(1500);
const MARK_COUNT = 100;

/** Returns the unmarked articles' features, if `isCut` articles have only `wordCount` words. */
function extractUnmarked(isCut, wordCount) {
  const corpus = buildCorpus(
    stream.map((document, row) =>
      isCut(row)
        ? { ...document, abstract: document.abstract.split(' ', wordCount).join(' ') }
        : document,
    ),
  );
  const examples = range(MARK_COUNT).map((row) => ({
    row,
    isPositive: stream[row].label === 1,
    weight: 1,
  }));
  const extractors = fitExtractors(corpus, { examples });
  return range(MARK_COUNT, stream.length).map((row) => ({
    isCut: isCut(row),
    isPositive: stream[row].label === 1,
    features: extractFeatureValues(extractors, corpus.rows[row]),
  }));
}

test.each([0, 6])('a source with abstracts of %d words is neither buried nor favored', (count) => {
  const articles = extractUnmarked((row) => row % 3 === 0, count);
  const model = fitStackedModel(
    articles.slice(0, 700).map((article) => ({ ...article, weight: 1 })),
  );
  const testArticles = articles.slice(700);
  for (const group of partition(testArticles, ({ isCut }) => isCut)) {
    const predictedRate = meanBy(group, ({ features }) =>
      toProbability(predictLogOdds(model, features)),
    );
    expect(
      Math.abs(predictedRate - meanBy(group, ({ isPositive }) => Number(isPositive))),
    ).toBeLessThan(0.03);
  }
  for (const { isCut, features } of articles) expect(features.shortAbstract).toBe(Number(isCut));
});

test('no article is adjusted if none has an abstract', () => {
  const articles = extractUnmarked(() => true, 0);
  expect(articles.filter(({ features }) => features.shortAbstract)).toEqual([]);
});

test('Boring marks on articles without an abstract never make its absence a penalty', () => {
  const model = fitStackedModel(
    range(1000).map((index) => ({
      features: { text: 2, shortAbstract: index % 2 },
      isPositive: index % 4 === 0,
      weight: 1,
    })),
  );
  expect(predictLogOdds(model, { text: 2, shortAbstract: 1 })).toBe(
    predictLogOdds(model, { text: 2 }),
  );
});
