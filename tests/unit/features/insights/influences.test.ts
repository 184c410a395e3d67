import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { estimateInfluences } from '@/lib/features/insights/influences';
import { fitLogisticRegression } from '@/lib/features/insights/logistic-regression';
import { createSeededRandom } from '@/lib/text/seeded-random';

/**
 * Simulates a user whose log-odds are the predicted log-odds plus `getBias(article)`. List position
 * correlates with the prediction.
 */
function simulateInfluences(count, getBias, seed = 1, skew = 2) {
  const random = createSeededRandom(seed);
  const articles = range(count).map((id) => ({
    id,
    feedIds: ['moss'],
    arrivedAt: 0,
    titleWordCount: 5 + Math.floor(20 * random()),
    hasAbstract: random() < 0.7,
    journal: String(Math.floor(6 * random() ** skew)),
    leadAuthors: [random() < 0.2 ? -1 : id + 1],
  }));
  const marks = articles.map((article) => {
    const logOdds = 5 * random() - 3;
    const isLiked = random() < 1 / (1 + Math.exp(-logOdds - getBias(article)));
    const impression = {
      probability: 1 / (1 + Math.exp(-logOdds)),
      position: Math.floor((2 - logOdds) * 10 * (0.5 + random())),
      listSize: 60 + Math.floor(100 * random()),
    };
    return {
      articleId: article.id,
      verdict: isLiked ? 'interesting' : 'boring',
      how: 'single',
      shown: impression,
    };
  });
  return estimateInfluences(marks, articles, () => true);
}

test('matches the closed-form odds ratio and standard error of a 2 × 2 table', () => {
  const cells = [
    [1, 1, 300],
    [1, 0, 100],
    [0, 1, 200],
    [0, 0, 400],
  ];
  const rows = cells.flatMap(([x, y, count]) => range(count).map(() => [x, y]));
  const [{ estimate, standardError }] = fitLogisticRegression(
    [rows.map(([x]) => x)],
    rows.map(([, y]) => y),
  );
  expect(estimate).toBeCloseTo(Math.log(6), 2);
  expect(standardError).toBeCloseTo(Math.sqrt(1 / 300 + 1 / 100 + 1 / 200 + 1 / 400), 3);
});

test('returns finite coefficients for perfect separation and collinear columns', () => {
  const column = range(-50, 50);
  const coefficients = fitLogisticRegression(
    [column, column],
    column.map((x) => Number(x > 0)),
  );
  expect(coefficients).toHaveLength(2);
  expect(coefficients.flatMap(Object.values).every(Number.isFinite)).toBe(true);
});

test('recovers a simulated effect without confounding position with subject', () => {
  const { oddsRatios, excludedFactors } = simulateInfluences(4000, ({ hasAbstract }) =>
    hasAbstract ? Math.log(3) : 0,
  );
  const significantRatios = oddsRatios.filter(({ low, high }) => low > 1 || high < 1);
  expect(significantRatios.map(({ factor }) => factor)).toEqual(['Having an abstract']);
  expect(significantRatios[0].low).toBeLessThan(3);
  expect(significantRatios[0].high).toBeGreaterThan(3);
  expect(excludedFactors).toEqual(['Not being in English']);
});

test('about 95% of intervals include 1 when there is no effect', () => {
  const ratios = range(100).flatMap((seed) => simulateInfluences(200, () => 0, seed).oddsRatios);
  expect(ratios.filter(({ low, high }) => low < 1 && high > 1).length / ratios.length).toBeCloseTo(
    0.95,
    1,
  );
});

test('excludes the journal size factor when journal sizes barely vary', () => {
  const { excludedFactors } = simulateInfluences(
    2000,
    ({ journal }) => Number(journal === '0'),
    1,
    1,
  );
  expect(excludedFactors).toContain('A journal twice as large');
});

test('returns no odds ratios below the minimum mark count', () => {
  expect(simulateInfluences(70, () => 0).oddsRatios).toEqual([]);
});
