import { FEATURE_NAMES, type FeatureName } from '@/lib/model/model-features';
import { computeLogOdds, fitCoefficients, type Prior } from './bayesian-logistic';

/** The features, and the index of the line of interests whose match `interest` is. */
export const INPUT_NAMES = [...FEATURE_NAMES, 'interestIndex'] as const;
export type InputName = (typeof INPUT_NAMES)[number];
/** An absent value is 0. */
export type InputValues = Partial<Record<InputName, number>>;

/** A labeled impression: an article's features before the user saw it, and the later label. */
export interface Outcome {
  features: InputValues;
  isPositive: boolean;
  weight: number;
}

/** A logistic regression on the design rows of `writeDesignRow`. */
export interface StackedModel {
  intercept: number;
  /** One per element of `FEATURE_NAMES`, then one per interest line, which adds to `interest`'s. */
  weights: number[];
}

/**
 * The value of `text` and `bayes` for a typical recommendation, asinh(2). They are centered on it,
 * which decorrelates their weights from the intercept.
 */
const PIVOT_SCORE = 1.45;
/**
 * The fraction of the text scores' weights that a full match with an interest removes, because the
 * match and the scores largely measure the same words.
 */
const INTEREST_REDUNDANCY = 0.5;

/** In all priors, the standard deviation models the variation between users. */
const INTERCEPT_PRIOR: Prior = { mean: -1.8, standardDeviation: 1.5 };
const WEIGHT_PRIORS: Record<FeatureName, Prior> = {
  text: { mean: 2.4, standardDeviation: 1.1, min: 1 },
  bayes: { mean: 0.4, standardDeviation: 0.4, min: 0 },
  ownSimilarity: { mean: 0.2, standardDeviation: 0.3, min: 0 },
  interest: { mean: 3.2, standardDeviation: 0.7, min: 0 },
  // An offset: the value is already in log-odds.
  correction: { mean: 1, standardDeviation: 1e-3 },
  citesOwn: { mean: 0.3, standardDeviation: 0.4 },
  citesLiked: { mean: 0.2, standardDeviation: 0.4 },
  sharedReferences: { mean: 0.15, standardDeviation: 0.2 },
  coauthors: { mean: 0.3, standardDeviation: 0.4 },
  followedAuthor: { mean: 1, standardDeviation: 1 },
  // Bounded, so that Boring marks on news without an abstract do not bury a title-only source.
  shortAbstract: { mean: 0.6, standardDeviation: 0.3, min: 0 },
};
/** Lets marks weaken or strengthen one interest with little effect on the others. */
const INTEREST_LINE_PRIOR: Prior = { mean: 0, standardDeviation: 1.4 };

const [TEXT, BAYES, INTEREST, INTEREST_INDEX] = (
  ['text', 'bayes', 'interest', 'interestIndex'] as const
).map((name) => INPUT_NAMES.indexOf(name));

export function fitStackedModel(outcomes: Outcome[], interestCount = 0): StackedModel {
  const priors = [
    ...FEATURE_NAMES.map((name) => WEIGHT_PRIORS[name]),
    ...new Array<Prior>(interestCount).fill(INTEREST_LINE_PRIOR),
  ];
  const designRow = priors.map(() => 0);
  const [intercept, ...weights] = fitCoefficients(
    outcomes.map(({ features, isPositive, weight }) => {
      writeDesignRow(toInputVector(features), designRow);
      return { values: [1, ...designRow], isPositive, weight };
    }),
    [INTERCEPT_PRIOR, ...priors],
  );
  return { intercept, weights };
}

/** Creates a function from the inputs, in the order of `INPUT_NAMES`, to the log-odds. */
export function createPredictor({
  intercept,
  weights,
}: StackedModel): (inputs: number[]) => number {
  const designRow = weights.map(() => 0);
  return (inputs) => {
    writeDesignRow(inputs, designRow);
    return intercept + computeLogOdds(weights, designRow);
  };
}

export function predictLogOdds(model: StackedModel, values: InputValues): number {
  return createPredictor(model)(toInputVector(values));
}

function toInputVector(values: InputValues): number[] {
  return INPUT_NAMES.map((name) => values[name] ?? 0);
}

/** Overwrites `designRow` with the value that each of a model's `weights` multiplies. */
function writeDesignRow(inputs: number[], designRow: number[]): void {
  const featureCount = FEATURE_NAMES.length;
  for (let i = 0; i < featureCount; i++) designRow[i] = inputs[i];
  for (let i = featureCount; i < designRow.length; i++)
    designRow[i] = i - featureCount === inputs[INTEREST_INDEX] ? inputs[INTEREST] : 0;
  const scale = 1 - INTEREST_REDUNDANCY * inputs[INTEREST];
  designRow[TEXT] = scale * (inputs[TEXT] - PIVOT_SCORE);
  designRow[BAYES] = scale * (inputs[BAYES] - PIVOT_SCORE);
}
