import type { SparseMatrix } from '@/lib/text/sparse';
import {
  getBodyCount,
  getColumnEnd,
  COUNT_BITS,
  COUNT_MASK,
  getTitleCount,
  type TermKind,
  type TermCounts,
} from './terms';

// Local copies avoid the lookup of an imported binding on each iteration of the inner loops.
const [LOCAL_COUNT_BITS, LOCAL_COUNT_MASK] = [COUNT_BITS, COUNT_MASK];

/**
 * Specifies which term kinds form an article's feature vector and how their counts are weighted.
 */
export interface FeatureSpec {
  weightings: TermWeighting[];
  /** A copy of `weightings` with each weight squared, for computing L2 norms. */
  squaredWeightings: TermWeighting[];
  /** A unique index, used as the key in `Features.inverseNorms`. */
  id: number;
  width: number;
}

export interface TermWeighting {
  kind: TermKind;
  /** Term frequency weights, indexed by an entry's packed title and body counts. */
  weights: Float32Array;
  /**
   * True if body occurrences have weight 0. Title terms are stored first, so iteration can stop
   * after them.
   */
  isTitleOnly: boolean;
}

export type TfFunction = (titleCount: number, bodyCount: number) => number;

/** Returns the sublinear term frequency, with a title occurrence counted 3 times. */
const computeDefaultTf: TfFunction = (titleCount, bodyCount) =>
  computeLogTf(3 * titleCount + bodyCount);

export function computeLogTf(count: number): number {
  return count > 0 ? 1 + Math.log(count) : 0;
}

export function createTermWeighting(
  kind: TermKind,
  multiplier = 1,
  computeTf = computeDefaultTf,
): TermWeighting {
  const weights = new Float32Array(COUNT_MASK + 1).map(
    (_, packedCounts) =>
      multiplier * computeTf(getTitleCount(packedCounts), getBodyCount(packedCounts)),
  );
  return { kind, weights, isTitleOnly: computeTf(0, 1) === 0 };
}

let nextSpecId = 0;

export function createFeatureSpec(weightings: TermWeighting[]): FeatureSpec {
  return {
    weightings,
    squaredWeightings: weightings.map((weighting) => ({
      ...weighting,
      weights: weighting.weights.map((weight) => weight * weight),
    })),
    id: nextSpecId++,
    width: Math.max(0, ...weightings.map(({ kind }) => getColumnEnd(kind))),
  };
}

/** Returns one L2-normalized TF-IDF row per article. `idf` has one weight per column. */
export function buildTfIdfMatrix(
  spec: FeatureSpec,
  idf: Float32Array,
  termCounts: TermCounts[],
): SparseMatrix {
  let entryCount = 0;
  for (const terms of termCounts) {
    for (const { kind } of spec.weightings) entryCount += terms[kind + 1] - terms[kind];
  }
  const starts = new Int32Array(termCounts.length + 1);
  const [columns, values] = [new Int32Array(entryCount), new Float32Array(entryCount)];
  termCounts.forEach((terms, row) => {
    starts[row + 1] = writeVector(spec, idf, terms, columns, values, starts[row]);
  });
  const end = starts[termCounts.length];
  return {
    width: spec.width,
    starts,
    columns: columns.subarray(0, end),
    values: values.subarray(0, end),
  };
}

/**
 * Writes one L2-normalized TF-IDF vector to `columns` and `values` at `startIndex`. Returns the end
 * index.
 */
function writeVector(
  spec: FeatureSpec,
  idf: Float32Array,
  terms: TermCounts,
  columns: Int32Array,
  values: Float32Array,
  startIndex: number,
): number {
  let writeIndex = startIndex;
  let sumOfSquares = 0;
  for (const { kind, weights } of spec.weightings) {
    for (let index = terms[kind], end = terms[kind + 1]; index < end; index++) {
      const column = terms[index] >>> LOCAL_COUNT_BITS;
      const value = weights[terms[index] & LOCAL_COUNT_MASK] * idf[column];
      if (value === 0) continue;
      columns[writeIndex] = column;
      values[writeIndex++] = value;
      sumOfSquares += value * value;
    }
  }
  const scale = 1 / Math.sqrt(sumOfSquares);
  for (let index = startIndex; index < writeIndex; index++) values[index] *= scale;
  return writeIndex;
}

/** Returns the dot product of the weighted `terms` and `denseVector`. */
export function computeTermDotProduct(
  weightings: TermWeighting[],
  terms: TermCounts,
  denseVector: Float32Array,
): number {
  let sum = 0;
  for (let i = 0; i < weightings.length; i++) {
    const { kind, weights } = weightings[i];
    for (let index = terms[kind], end = getEndIndex(weightings[i], terms); index < end; index++) {
      const entry = terms[index];
      sum += weights[entry & LOCAL_COUNT_MASK] * denseVector[entry >>> LOCAL_COUNT_BITS];
    }
  }
  return sum;
}

/**
 * Adds `multiplier` times the weighted `terms` to `denseVector`, scaled by `columnFactors` if
 * present.
 */
export function addScaledTerms(
  weightings: TermWeighting[],
  terms: TermCounts,
  multiplier: number,
  denseVector: Float32Array,
  columnFactors?: Float32Array,
): void {
  for (let i = 0; i < weightings.length; i++) {
    const { kind, weights } = weightings[i];
    for (let index = terms[kind], end = getEndIndex(weightings[i], terms); index < end; index++) {
      const column = terms[index] >>> LOCAL_COUNT_BITS;
      denseVector[column] +=
        multiplier *
        weights[terms[index] & LOCAL_COUNT_MASK] *
        (columnFactors ? columnFactors[column] : 1);
    }
  }
}

function getEndIndex({ kind, isTitleOnly }: TermWeighting, terms: TermCounts): number {
  if (!isTitleOnly) return terms[kind + 1];
  let end = terms[kind];
  while (end < terms[kind + 1] && getTitleCount(terms[end]) > 0) end++;
  return end;
}
