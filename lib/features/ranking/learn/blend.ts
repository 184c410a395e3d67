import { sampleRowsByHash, sumClassWeight } from './class-balance';
import type { Corpus } from './corpus';
import { fitNearestPositive } from './nearest-positive';
import { createModel, type Model, type Scorer } from './scorer';
import { TERM_LIFT_SPEC, termLiftScorer } from './term-lift-scorer';
import { lsaScorer } from './lsa-scorer';

/**
 * The part of the TF-IDF model's z-score above `threshold` is added again, multiplied by `weight`.
 */
const TERM_SCORE_BOOST = { threshold: 0.3, weight: 1.5 };
/** Maximum boost, in z-score units, for similarity to the nearest positive example. */
const NEAREST_POSITIVE_WEIGHT = 2.4;
/** Approximate number of stream articles used to estimate the mean and variance of scores. */
const REFERENCE_SAMPLE_SIZE = 600;

/**
 * An ensemble of logistic regression on LSA/PLS features and on TF-IDF features, with a
 * nearest-neighbor boost. The LSA model learns from few examples and orders articles that share few
 * terms with the positives. The TF-IDF model dominates the top ranks, where latent dimensions of a
 * broad stream are too coarse.
 */
export const blendScorer: Scorer = {
  fit(corpus, examples, warmStart) {
    const positiveWeight = sumClassWeight(examples, true);
    const termModelFraction = 0.05 + (0.4 * positiveWeight) / (positiveWeight + 100);
    const [scoreByLsa, scoreByTerms] = [lsaScorer, termLiftScorer].map(
      (scorer) => standardizeModel(corpus, scorer.fit(corpus, examples, warmStart)).scoreFeatures,
    );
    const scoreByNearestPositive = fitNearestPositive(corpus, TERM_LIFT_SPEC, examples);
    return createModel(corpus, (features) => {
      const termScore = scoreByTerms(features);
      const termBoost =
        TERM_SCORE_BOOST.weight * Math.max(0, termScore - TERM_SCORE_BOOST.threshold);
      // Skips the slow nearest-neighbor search if `termBoost` is 0, because no positive is similar
      // then.
      const neighborBoost =
        termBoost > 0
          ? NEAREST_POSITIVE_WEIGHT * Math.min(1, termBoost) * scoreByNearestPositive(features)
          : 0;
      return (
        (1 - termModelFraction) * scoreByLsa(features) +
        termModelFraction * termScore +
        termBoost +
        neighborBoost
      );
    });
  },
};

/**
 * Returns `model` rescaled to z-scores: mean 0 and standard deviation 1 over a sample of the
 * stream.
 */
export function standardizeModel(corpus: Corpus, model: Model): Model {
  const rows = sampleRowsByHash(corpus.streamIds, REFERENCE_SAMPLE_SIZE).map(
    (id) => corpus.rows[id],
  );
  // Retained, because an enclosing model is standardized on the same sample.
  const scoresByRow = new Map(rows.map((row) => [row, model.scoreFeatures(row)]));
  const scores = Float32Array.from(scoresByRow.values());
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length || 0;
  const variance = scores.reduce((sum, score) => sum + (score - mean) ** 2, 0) / scores.length;
  const scale = variance > 1e-10 ? 1 / Math.sqrt(variance) : 0;
  return createModel(
    corpus,
    (features) => ((scoresByRow.get(features) ?? model.scoreFeatures(features)) - mean) * scale,
  );
}
