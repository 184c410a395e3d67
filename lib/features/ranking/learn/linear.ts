import { createSeededRandom } from '@/lib/text/seeded-random';
import type { Corpus, Features } from './corpus';
import type { Example, LinearSolution } from './scorer';

/**
 * Solves one dual coordinate: returns the negative derivative of the loss at the example's updated
 * margin. `margin` excludes the example's own contribution, and `stepScale` is the change in margin
 * per unit of the result.
 */
export type DualUpdate = (margin: number, stepScale: number) => number;

export const computeSigmoid = (x: number): number => 1 / (1 + Math.exp(-x));

export const solveLogisticDual: DualUpdate = (margin, stepScale) => {
  // Starts on the side of the root that is nearer to zero, where Newton's method cannot overshoot.
  let updatedMargin =
    margin + stepScale / 2 > 0 ? Math.max(margin, 0) : Math.min(margin + stepScale, 0);
  for (;;) {
    const negativeGradient = computeSigmoid(-updatedMargin);
    const step =
      (updatedMargin - margin - stepScale * negativeGradient) /
      (1 + stepScale * negativeGradient * (1 - negativeGradient));
    if (!(Math.abs(step) > 1e-3)) return negativeGradient;
    updatedMargin -= step;
  }
};

export const solveSquaredHingeDual: DualUpdate = (margin, stepScale) =>
  Math.max(0, (2 * (1 - margin)) / (1 + 2 * stepScale));

/** Vector operations on an article's features that do not materialize its feature vector. */
export interface Vectorizer {
  width: number;
  /** An upper bound on the squared L2 norm of any feature vector. */
  maxSquaredNorm: number;
  computeDotProduct: (features: Features, coefficients: Float32Array) => number;
  addScaled: (features: Features, multiplier: number, coefficients: Float32Array) => void;
}

export interface TrainingObjective {
  vectorizer: Vectorizer;
  examples: Example[];
  solveDual: DualUpdate;
  /** Inverse regularization strength C: the weight of the loss relative to the L2 penalty. */
  cost: number;
}

/** Maximum number of passes over the examples. */
const MAX_EPOCHS = 40;
/** Training stops when an epoch changes the duals by at most this fraction of their L1 norm. */
const CONVERGENCE_TOLERANCE = 0.03;
/**
 * Updates below this fraction of the mean absolute dual are skipped, to save a pass over the
 * article's terms.
 */
const MIN_STEP_RATIO = 0.01;

/**
 * Fits an L2-regularized linear model by dual coordinate descent, warm-started from
 * `initialSolution` if present, whose `coefficients` it overwrites.
 */
export function fitLinearModel(
  corpus: Corpus,
  objective: TrainingObjective,
  initialSolution?: LinearSolution,
): LinearSolution {
  const { vectorizer, examples, solveDual, cost } = objective;
  const rows = examples.map(({ row }) => corpus.rows[row]);
  const { coefficients, duals } = initializeSolution(vectorizer, rows, initialSolution);
  const squaredNormWithBias = 1 + vectorizer.maxSquaredNorm;
  let bias = duals.reduce((sum, dual) => sum + dual, 0);
  let dualL1Norm = duals.reduce((sum, dual) => sum + Math.abs(dual), 0);

  const permutation = new Int32Array(examples.length).map((_, i) => i);
  const random = createSeededRandom(1);
  for (let epoch = 0; epoch < MAX_EPOCHS; epoch++) {
    const minStep = (MIN_STEP_RATIO * dualL1Norm) / permutation.length;
    let totalChange = 0;
    dualL1Norm = 0;
    for (let position = 0; position < permutation.length; position++) {
      const swapPosition = position + Math.floor(random() * (permutation.length - position));
      const i = permutation[swapPosition];
      permutation[swapPosition] = permutation[position];
      permutation[position] = i;

      const sign = examples[i].isPositive ? 1 : -1;
      const weight = cost * examples[i].weight;
      const outputWithoutExample =
        vectorizer.computeDotProduct(rows[i], coefficients) + bias - duals[i] * squaredNormWithBias;
      const step =
        sign * weight * solveDual(sign * outputWithoutExample, weight * squaredNormWithBias) -
        duals[i];
      if (Math.abs(step) > minStep) {
        vectorizer.addScaled(rows[i], step, coefficients);
        bias += step;
        duals[i] += step;
      }
      totalChange += Math.abs(step);
      dualL1Norm += Math.abs(duals[i]);
    }
    if (totalChange <= CONVERGENCE_TOLERANCE * dualL1Norm) break;
  }
  return { coefficients, rows, duals };
}

/**
 * Returns `initialSolution` reindexed to `rows`, without the contributions of removed or changed
 * articles. Returns zeros if it is undefined.
 */
function initializeSolution(
  vectorizer: Vectorizer,
  rows: Features[],
  initialSolution?: LinearSolution,
): LinearSolution {
  const coefficients = initialSolution?.coefficients ?? new Float32Array(vectorizer.width);
  const duals = new Float64Array(rows.length);
  const indexByFeatures = new Map<Features, number>();
  if (initialSolution) rows.forEach((features, i) => indexByFeatures.set(features, i));
  initialSolution?.rows.forEach((features, i) => {
    const index = indexByFeatures.get(features);
    if (index === undefined)
      vectorizer.addScaled(features, -initialSolution.duals[i], coefficients);
    else duals[index] += initialSolution.duals[i];
  });
  return { coefficients, rows, duals };
}
