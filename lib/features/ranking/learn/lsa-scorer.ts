import { sumBy } from 'es-toolkit';
import { balanceClasses, sumClassWeight, sampleUnlabeledRows } from './class-balance';
import type { Features } from './corpus';
import { argsortDescending } from './tie-groups';
import { fitLinearModel, solveLogisticDual, type Vectorizer } from './linear';
import { createModel, type Example, type Model, type Scorer, type LinearSolution } from './scorer';
import { LSA_DIMENSION_COUNT, PLS_DIMENSION_COUNT } from './lsa-model';

/**
 * Nested prefixes (8, 16, 32... dimensions) of the LSA and PLS coordinates, each scaled to the L2
 * norm `norm`. The leading dimensions occur in every block, so they dominate when there are few
 * examples.
 */
const PREFIX_BLOCKS = [
  ...[8, 16, 32, LSA_DIMENSION_COUNT].map((size) => ({ offset: 0, size, norm: 0.42 })),
  ...[8, 16, PLS_DIMENSION_COUNT].map((size) => ({
    offset: LSA_DIMENSION_COUNT,
    size,
    norm: 0.34,
  })),
];
/** Added to each squared norm to prevent division by zero. */
const EPSILON = 1e-9;

const LATENT_VECTORIZER: Vectorizer = {
  width: sumBy(PREFIX_BLOCKS, ({ size }) => size),
  maxSquaredNorm: sumBy(PREFIX_BLOCKS, ({ norm }) => norm ** 2),
  computeDotProduct({ latentVector }, coefficients) {
    let total = 0;
    let coefficientIndex = 0;
    let sumOfSquares = EPSILON;
    let end = 0;
    for (let block = 0; block < PREFIX_BLOCKS.length; block++) {
      const { offset, size, norm } = PREFIX_BLOCKS[block];
      // A block extends the preceding one, unless it starts where that one ends.
      if (offset === end) sumOfSquares = EPSILON;
      let sum = 0;
      let i = offset;
      for (; i < end; i++) sum += latentVector[i] * coefficients[coefficientIndex++];
      for (end = offset + size; i < end; i++) {
        const value = latentVector[i];
        sumOfSquares += value * value;
        sum += value * coefficients[coefficientIndex++];
      }
      total += (sum * norm) / Math.sqrt(sumOfSquares);
    }
    return total;
  },
  addScaled({ latentVector }, multiplier, coefficients) {
    let coefficientIndex = 0;
    for (const { offset, size, norm } of PREFIX_BLOCKS) {
      let sumOfSquares = EPSILON;
      for (let i = offset; i < offset + size; i++)
        sumOfSquares += latentVector[i] * latentVector[i];
      const scale = (multiplier * norm) / Math.sqrt(sumOfSquares);
      for (let i = offset; i < offset + size; i++)
        coefficients[coefficientIndex++] += latentVector[i] * scale;
    }
  },
};

/**
 * Pseudo-labeling: the top-scoring `fraction` of the unlabeled sample become positives, with a
 * total weight of `weight` / √(positive weight).
 */
const PSEUDO_LABELS = { fraction: 0.03, weight: 3 };
/** Approximate maximum number of unlabeled articles scored as pseudo-label candidates. */
const PSEUDO_LABEL_POOL_SIZE = 2000;
/**
 * Total positive weight, in marks, above which pseudo-labeling gives no improvement and is skipped.
 */
const MAX_PSEUDO_LABELING_WEIGHT = 100;

/**
 * Logistic regression on the LSA and PLS coordinates, which generalizes to articles that share no
 * term with the examples. One round of pseudo-labeling then extends a few positives to their
 * subject area.
 */
export const lsaScorer: Scorer = {
  fit(corpus, labeledExamples, warmStart) {
    const positiveWeight = sumClassWeight(labeledExamples, true);
    const cost = Math.min(20, 2 + positiveWeight / 2) * Math.sqrt(positiveWeight || 1);
    const examples = balanceClasses(corpus, labeledExamples);
    const fitSolution = (examples: Example[], initialSolution?: LinearSolution): LinearSolution =>
      fitLinearModel(
        corpus,
        { vectorizer: LATENT_VECTORIZER, examples, solveDual: solveLogisticDual, cost },
        initialSolution && {
          ...initialSolution,
          coefficients: initialSolution.coefficients.slice(),
        },
      );
    const toModel = ({ coefficients }: LinearSolution): Model =>
      createModel(corpus, (features) =>
        LATENT_VECTORIZER.computeDotProduct(features, coefficients),
      );
    const solution = fitSolution(examples, warmStart?.get(lsaScorer));
    warmStart?.set(lsaScorer, solution);
    const supervisedModel = toModel(solution);
    if (positiveWeight === 0 || positiveWeight > MAX_PSEUDO_LABELING_WEIGHT) return supervisedModel;

    const unlabeledRows = sampleUnlabeledRows(corpus, labeledExamples, PSEUDO_LABEL_POOL_SIZE);
    const topIndexes = argsortDescending(supervisedModel.score(unlabeledRows)).slice(
      0,
      PSEUDO_LABELS.fraction * unlabeledRows.length,
    );
    const pseudoLabeledRows = new Set(topIndexes.map((i) => unlabeledRows[i]));
    const weight =
      PSEUDO_LABELS.weight / Math.sqrt(Math.max(1, positiveWeight)) / pseudoLabeledRows.size;
    const pseudoLabels = [...pseudoLabeledRows].map((row) => ({ row, isPositive: true, weight }));
    const remainingExamples = examples.filter(({ row }) => !pseudoLabeledRows.has(row));
    return toModel(fitSolution([...remainingExamples, ...pseudoLabels], solution));
  },
};

/** Returns the cosine similarity of two articles' latent vectors. */
export function computeLatentSimilarity(
  { latentVector: a }: Features,
  { latentVector: b }: Features,
): number {
  let [squaredNormA, squaredNormB, dotProduct] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    squaredNormA += a[i] * a[i];
    squaredNormB += b[i] * b[i];
    dotProduct += a[i] * b[i];
  }
  return dotProduct / Math.sqrt(squaredNormA * squaredNormB) || 0;
}
