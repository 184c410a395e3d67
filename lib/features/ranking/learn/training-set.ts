import { partition, sumBy } from 'es-toolkit';
import { isJudged, isLiked, type Mark, type Verdict } from '@/lib/model/mark';
import type { RankingBasis } from '@/lib/model/ranking';
import { DAY_MS } from '@/lib/model/time/days';
import type { Example } from './scorer';

/**
 * Sample weight per verdict, relative to one Interesting mark. Skipped and cleared articles are not
 * training examples.
 */
const VERDICT_WEIGHTS: Partial<Record<Verdict, number>> = {
  starred: 2,
  interesting: 1,
  boring: 1,
  dismissed: 0.05,
};

/** The age at which a manual mark's weight halves. */
export const MARK_HALF_LIFE_MS = 90 * DAY_MS;
/** The age at which an imported mark's weight halves. */
const IMPORT_HALF_LIFE_MS = 5 * 365 * DAY_MS;
/** Lower bound of the time decay, as a fraction of a mark's initial weight. */
const MIN_DECAY_FACTOR = 0.01;
/**
 * Maximum total weight of imported marks, in units of one new mark. The same limit applies
 * separately to implicit positives.
 */
const MAX_LIBRARY_WEIGHT = 30;
/** Total weight of manual marks at which the `MAX_LIBRARY_WEIGHT` limit is halved. */
const LIBRARY_HALVING_WEIGHT = 100;
/** The number of manual marks over which the weight of another person's labels halves. */
const EXTERNAL_HALF_LIFE_MARKS = 10;
/** The weight below which those labels are omitted, so that they no longer slow each fit. */
const MIN_EXTERNAL_WEIGHT = 0.001;
/** Minimum number of manual marks for the ranking basis to be `marks` rather than `guess`. */
const MIN_MANUAL_MARK_COUNT = 30;

type ExampleMark = Pick<Mark, 'articleId' | 'verdict' | 'markedAt' | 'how'>;

/** Another person's label for a row of the corpus. */
export interface ExternalLabel extends Omit<Example, 'weight'> {
  /** The result of `countManualMarks` when the label was added. Only later marks decay it. */
  priorMarkCount: number;
}

/**
 * Returns the weighted training examples. `implicitPositives` are positives without a mark, such as
 * the user's own papers.
 */
export function buildExamples(
  marks: readonly ExampleMark[],
  implicitPositives: { articleId: number; weight: number }[] = [],
  externalLabels: ExternalLabel[] = [],
): Example[] {
  const trainingMarks = sortMarksByTime(marks).filter(({ verdict }) => verdict in VERDICT_WEIGHTS);
  const [importedMarks, manualMarks] = partition(trainingMarks, ({ how }) => how === 'import');
  const manualExamples = toDecayedExamples(manualMarks, MARK_HALF_LIFE_MS);
  const maxTotalWeight =
    MAX_LIBRARY_WEIGHT /
    (1 + sumBy(manualExamples, ({ weight }) => weight) / LIBRARY_HALVING_WEIGHT);
  const markedIds = new Set(trainingMarks.map(({ articleId }) => articleId));
  const implicitExamples = implicitPositives
    .filter(({ articleId }) => !markedIds.has(articleId))
    .map(({ articleId, weight }) => ({ row: articleId, isPositive: true, weight }));
  return [
    ...toExternalExamples(externalLabels, countManualMarks(marks), maxTotalWeight),
    ...capTotalWeight(implicitExamples, maxTotalWeight),
    ...capTotalWeight(toDecayedExamples(importedMarks, IMPORT_HALF_LIFE_MS), maxTotalWeight),
    ...manualExamples,
  ];
}

export function getRankingBasis(
  examples: Example[],
  marks: Mark[],
  interests: string,
): RankingBasis {
  if (examples.length === 0) return interests.trim() ? 'words' : 'date';
  return countManualMarks(marks) >= MIN_MANUAL_MARK_COUNT ? 'marks' : 'guess';
}

export function countManualMarks(marks: readonly Pick<Mark, 'how' | 'verdict'>[]): number {
  return marks.filter(({ how, verdict }) => how !== 'import' && isJudged(verdict)).length;
}

export function sortMarksByTime<Row extends ExampleMark>(marks: readonly Row[]): Row[] {
  return marks.toSorted((a, b) => a.markedAt - b.markedAt || a.articleId - b.articleId);
}

/**
 * Returns an exponential decay function with `halfLifeMs`. Age is measured from `newestTimestamp`,
 * not the current time, so weights do not decay while the user is inactive.
 */
export function createTimeDecay(
  newestTimestamp: number,
  halfLifeMs = MARK_HALF_LIFE_MS,
): (timestamp: number) => number {
  // Clamps a future timestamp from a wrong system clock, which would otherwise decay all other
  // marks.
  const referenceTime = Math.min(Date.now(), newestTimestamp);
  return (timestamp) =>
    Math.max(MIN_DECAY_FACTOR, 0.5 ** (Math.max(0, referenceTime - timestamp) / halfLifeMs));
}

function toDecayedExamples(marks: ExampleMark[], halfLifeMs: number): Example[] {
  const getDecayFactor = createTimeDecay(marks.at(-1)?.markedAt ?? 0, halfLifeMs);
  return marks.map(({ articleId, verdict, markedAt }) => ({
    row: articleId,
    isPositive: isLiked(verdict),
    weight: (VERDICT_WEIGHTS[verdict] ?? 0) * getDecayFactor(markedAt),
  }));
}

/**
 * Caps each class at `maxTotalWeight`, so that many negatives do not dilute the positives. The decay
 * applies below the cap too, because the labels reflect another person's preferences.
 */
function toExternalExamples(
  labels: ExternalLabel[],
  markCount: number,
  maxTotalWeight: number,
): Example[] {
  const examples = labels
    .map(({ row, isPositive, priorMarkCount }) => ({
      row,
      isPositive,
      weight: 0.5 ** (Math.max(0, markCount - priorMarkCount) / EXTERNAL_HALF_LIFE_MARKS),
    }))
    .filter(({ weight }) => weight >= MIN_EXTERNAL_WEIGHT);
  return partition(examples, ({ isPositive }) => isPositive).flatMap((classExamples) => {
    const scale = Math.min(1, maxTotalWeight / classExamples.length);
    return classExamples.map((example) => ({ ...example, weight: example.weight * scale }));
  });
}

function capTotalWeight(examples: Example[], maxTotalWeight: number): Example[] {
  const scale = Math.min(1, maxTotalWeight / sumBy(examples, ({ weight }) => weight));
  return examples.map((example) => ({ ...example, weight: example.weight * scale }));
}
