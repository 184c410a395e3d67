import { sumBy } from 'es-toolkit';
import { hashToUnitInterval } from '@/lib/text/seeded-random';
import type { Corpus } from './corpus';
import type { Example } from './scorer';

/** Approximate number of unlabeled articles in the background sample. */
const BACKGROUND_SAMPLE_SIZE = 600;
/** Total weight of the background sample, in units of one negative example. */
const BACKGROUND_WEIGHT = 10;

export function sumClassWeight(examples: Example[], isPositive: boolean): number {
  return sumBy(examples, (example) => (example.isPositive === isPositive ? example.weight : 0));
}

/** Caches the background sample per example array, because each model of the blend requests it. */
const backgroundCache = new WeakMap<Example[], { stream: number[]; rows: number[] }>();

/**
 * Returns about `sampleSize` of `rows`, selected by hash so that the sample is stable as rows are
 * added or removed.
 */
export function sampleRowsByHash(rows: number[], sampleSize: number): number[] {
  return rows.filter((row) => hashToUnitInterval(0, row) * rows.length < sampleSize);
}

export function sampleUnlabeledRows(
  { streamIds }: Corpus,
  examples: Example[],
  sampleSize: number,
): number[] {
  const isLabeled = new Uint8Array((streamIds.at(-1) ?? 0) + 1);
  for (const { row } of examples) isLabeled[row] = 1;
  return sampleRowsByHash(
    streamIds.filter((row) => !isLabeled[row]),
    sampleSize,
  );
}

/**
 * Samples unlabeled rows up to the last labeled row, because the user has not reviewed later ones.
 * Uses the whole stream if that yields less than half of `BACKGROUND_SAMPLE_SIZE`.
 */
function getBackgroundRows(corpus: Corpus, examples: Example[]): number[] {
  const { streamIds } = corpus;
  const cachedSample = backgroundCache.get(examples);
  if (cachedSample?.stream === streamIds) return cachedSample.rows;
  const lastStreamRow = streamIds[streamIds.length - 1];
  const lastLabeledRow = examples.reduce(
    (maxRow, { row }) => (row > maxRow && row <= lastStreamRow ? row : maxRow),
    0,
  );
  const earlierRows = streamIds.filter((row) => row <= lastLabeledRow);
  const earlierSample = sampleUnlabeledRows(
    { ...corpus, streamIds: earlierRows },
    examples,
    BACKGROUND_SAMPLE_SIZE,
  );
  const rows =
    earlierSample.length >= BACKGROUND_SAMPLE_SIZE / 2
      ? earlierSample
      : sampleUnlabeledRows(corpus, examples, BACKGROUND_SAMPLE_SIZE);
  backgroundCache.set(examples, { stream: streamIds, rows });
  return rows;
}

/**
 * Returns `examples` plus a background sample, reweighted so that each class sums to 1. Background
 * rows are negatives with at least `minBackgroundFraction` of that class's weight, because most of
 * the stream is negative. If there is no positive example, they form the positive class.
 */
export function balanceClasses(
  corpus: Corpus,
  examples: Example[],
  minBackgroundFraction = 0,
): Example[] {
  const [positiveWeight, negativeWeight] = [
    sumClassWeight(examples, true),
    sumClassWeight(examples, false),
  ];
  const backgroundRows = getBackgroundRows(corpus, examples);
  const defaultFraction = BACKGROUND_WEIGHT / (BACKGROUND_WEIGHT + negativeWeight);
  const backgroundFraction =
    positiveWeight > 0 && backgroundRows.length > 0
      ? Math.max(minBackgroundFraction, defaultFraction)
      : 0;
  return [
    ...examples.map(({ row, isPositive, weight }) => ({
      row,
      isPositive,
      weight: isPositive
        ? weight / positiveWeight
        : (weight * (1 - backgroundFraction)) / negativeWeight,
    })),
    ...backgroundRows.map((row) => ({
      row,
      isPositive: positiveWeight === 0,
      weight: (backgroundFraction || 1) / backgroundRows.length,
    })),
  ];
}
