import { sumClassWeight } from './class-balance';
import type { Corpus } from './corpus';
import { createModel, type Example, type Scorer } from './scorer';
import { createTfIdfVectorizer } from './tf-idf-vectorizer';
import { COUNT_BITS, TermKind } from './terms';
import {
  computeLogTf,
  createFeatureSpec,
  createTermWeighting,
  type TfFunction,
} from './feature-spec';
import { fitLogisticCoefficients } from './tf-idf-scorers';

/** Returns the sublinear term frequency, with a title occurrence counted 7 times. */
const computeTitleWeightedTf: TfFunction = (titleCount, bodyCount) =>
  computeLogTf(7 * titleCount + bodyCount);
/** TF-IDF features. Each multiplier is relative to a unigram's weight of 1. */
export const TERM_LIFT_SPEC = createFeatureSpec([
  createTermWeighting(TermKind.unigrams, 1, computeTitleWeightedTf),
  createTermWeighting(TermKind.bigrams, 0.35, computeTitleWeightedTf),
  createTermWeighting(TermKind.authors, 1.5),
  createTermWeighting(TermKind.journal, 2),
]);
/**
 * The background sample gets at least 15% of the negative class weight, because Boring marks
 * cluster near the threshold. `cost` is the inverse L2 regularization strength for one positive
 * example.
 */
const FIT_OPTIONS = { minBackgroundFraction: 0.15, cost: 60 };
/** Relative increase of a coefficient per unit of ln(term lift). */
const LIFT_WEIGHT = 0.6;

const positiveWeightByColumn = new Float32Array(TERM_LIFT_SPEC.width);

/**
 * Logistic regression on TF-IDF unigrams, bigrams, authors and journal. The fit spreads weight over
 * all terms of a positive example, so each coefficient is then scaled up by its term lift: the
 * observed over the expected frequency in positives.
 */
export const termLiftScorer: Scorer = {
  fit(corpus, examples, warmStart) {
    const coefficients = fitLogisticCoefficients(
      corpus,
      TERM_LIFT_SPEC,
      examples,
      warmStart,
      FIT_OPTIONS,
    );
    applyTermLift(corpus, examples, coefficients);
    const vectorizer = createTfIdfVectorizer(corpus.lsaModel, TERM_LIFT_SPEC);
    return createModel(corpus, (features) => vectorizer.computeDotProduct(features, coefficients));
  },
};

function applyTermLift(
  { rows, lsaModel }: Corpus,
  examples: Example[],
  coefficients: Float32Array,
): void {
  const columns: number[] = [];
  for (const { row, isPositive, weight } of examples) {
    if (!isPositive) continue;
    const { terms } = rows[row];
    for (let index = terms[0], end = terms[TermKind.trigrams]; index < end; index++) {
      const column = terms[index] >>> COUNT_BITS;
      if (positiveWeightByColumn[column] === 0) columns.push(column);
      positiveWeightByColumn[column] += weight;
    }
  }
  const positiveRate = sumClassWeight(examples, true) / Math.max(1, lsaModel.sampleSize);
  for (const column of columns) {
    const expectedWeight = positiveRate * (lsaModel.documentFrequencies[column] + 0.5);
    const termLift = (positiveWeightByColumn[column] + 1) / (expectedWeight + 1);
    if (termLift > 1) coefficients[column] *= 1 + LIFT_WEIGHT * Math.log(termLift);
    positiveWeightByColumn[column] = 0;
  }
}
