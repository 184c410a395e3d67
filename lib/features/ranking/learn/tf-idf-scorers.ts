import { balanceClasses, sumClassWeight } from './class-balance';
import type { Corpus } from './corpus';
import {
  fitLinearModel,
  solveLogisticDual,
  solveSquaredHingeDual,
  type TrainingObjective,
} from './linear';
import { createModel, type Example, type Model, type Scorer, type WarmStartCache } from './scorer';
import { createTfIdfVectorizer } from './tf-idf-vectorizer';
import { TermKind } from './terms';
import { createFeatureSpec, createTermWeighting, type FeatureSpec } from './feature-spec';

/**
 * `cost` is the inverse L2 regularization strength for one positive example. It is multiplied by
 * √(positive weight).
 */
const DEFAULT_FIT_OPTIONS = { cost: 20, minBackgroundFraction: 0 };
/** The SVM's inverse L2 regularization strength per unit of positive weight. */
const SVM_COST = 0.3;

/** Returns a spec with authors, journal and n-grams of up to `maxNgramLength` words. */
export function createNgramSpec(maxNgramLength: 1 | 2 | 3): FeatureSpec {
  const ngramWeightings = [
    createTermWeighting(TermKind.unigrams),
    createTermWeighting(TermKind.bigrams, 0.6),
    createTermWeighting(TermKind.trigrams, 0.4),
  ];
  const weightings = [
    ...ngramWeightings.slice(0, maxNgramLength),
    createTermWeighting(TermKind.authors, 1.5),
    createTermWeighting(TermKind.journal, 2),
  ];
  return createFeatureSpec(weightings);
}

/** Creates a scorer for L2-regularized logistic regression (MaxEnt) on TF-IDF features. */
export function createLogisticScorer(spec: FeatureSpec): Scorer {
  return {
    fit: (corpus, examples, warmStart) =>
      createLinearModel(corpus, spec, fitLogisticCoefficients(corpus, spec, examples, warmStart)),
  };
}

export function fitLogisticCoefficients(
  corpus: Corpus,
  spec: FeatureSpec,
  labeledExamples: Example[],
  warmStart?: WarmStartCache,
  options = DEFAULT_FIT_OPTIONS,
): Float32Array {
  const cost = options.cost * Math.sqrt(sumClassWeight(labeledExamples, true) || 1);
  const examples = balanceClasses(corpus, labeledExamples, options.minBackgroundFraction);
  return fitCoefficients(corpus, spec, { examples, solveDual: solveLogisticDual, cost }, warmStart);
}

/**
 * Creates a linear SVM scorer with balanced class weights, which upweights positives by their
 * estimated inverse frequency.
 */
export function createSvmScorer(spec: FeatureSpec): Scorer {
  return {
    fit(corpus, examples, warmStart) {
      const cost = SVM_COST * (sumClassWeight(examples, true) || 1);
      const objective = {
        examples: balanceClasses(corpus, examples),
        solveDual: solveSquaredHingeDual,
        cost,
      };
      return createLinearModel(corpus, spec, fitCoefficients(corpus, spec, objective, warmStart));
    },
  };
}

function fitCoefficients(
  corpus: Corpus,
  spec: FeatureSpec,
  objective: Omit<TrainingObjective, 'vectorizer'>,
  warmStart?: WarmStartCache,
): Float32Array {
  const vectorizer = createTfIdfVectorizer(corpus.lsaModel, spec);
  const solution = fitLinearModel(corpus, { ...objective, vectorizer }, warmStart?.get(spec));
  warmStart?.set(spec, solution);
  // A copy, because the next fit overwrites the solution.
  return solution.coefficients.slice();
}

function createLinearModel(corpus: Corpus, spec: FeatureSpec, coefficients: Float32Array): Model {
  const vectorizer = createTfIdfVectorizer(corpus.lsaModel, spec);
  return createModel(corpus, (features) => vectorizer.computeDotProduct(features, coefficients));
}
