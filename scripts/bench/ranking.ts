import { execFileSync } from 'node:child_process';
import { median, range } from 'es-toolkit';
import { buildCorpus } from '@/lib/features/ranking/learn/corpus';
import { trainModel } from '@/lib/features/ranking/learn/train-model';
import type { WarmStartCache } from '@/lib/features/ranking/learn/scorer';
import {
  getSplitIndex,
  createExamples,
  loadLabeledStream,
  listStreamNames,
} from '@/tests/support/labeled-streams';
import { getSharedPath } from '@/tests/support/shared-data';
import { checkMinimum, measureDurationMs, reportValue, type Measurement } from './measurement';

/** Number of alternating runs of scikit-learn and Tocsin. */
const COMPARISON_COUNT = 3;
/** Number of timed trials per median. */
const TRIAL_COUNT = 5;

export async function runBenchmark(): Promise<Measurement[]> {
  return listStreamNames().length > 0 ? compareWithScikitLearn() : [];
}

interface RankingTimings {
  textToScoresMs: number;
  refitMs: number;
}

/**
 * Alternates scikit-learn and Tocsin runs, because a shared machine's speed varies over minutes.
 */
async function compareWithScikitLearn(): Promise<Measurement[]> {
  const comparisons: { baseline: RankingTimings; tocsin: RankingTimings }[] = [];
  while (comparisons.length < COMPARISON_COUNT)
    comparisons.push({ baseline: timeScikitLearn(), tocsin: await timeTocsin() });
  const getMedianMs = (job: keyof RankingTimings): number =>
    median(comparisons.map(({ tocsin }) => tocsin[job]));
  const getMedianSpeedup = (job: keyof RankingTimings): number =>
    median(comparisons.map(({ baseline, tocsin }) => baseline[job] / tocsin[job]));
  return [
    reportValue('Text to scores, 5,236 articles (ms)', getMedianMs('textToScoresMs')),
    checkMinimum(
      'Text to scores, speed against scikit-learn (×)',
      getMedianSpeedup('textToScoresMs'),
      2,
    ),
    reportValue('Refit after one mark, 3,141 marks (ms)', getMedianMs('refitMs')),
    checkMinimum('Refit, speed against scikit-learn (×)', getMedianSpeedup('refitMs'), 2),
  ];
}

function timeScikitLearn(): RankingTimings {
  const script = getSharedPath('ranking/sklearn-speed.py');
  return JSON.parse(
    execFileSync('/usr/bin/python3', [script], { encoding: 'utf8' }),
  ) as RankingTimings;
}

/**
 * Times the same two jobs as `sklearn-speed.py` on the same article stream. Neither includes
 * calibration.
 */
async function timeTocsin(): Promise<RankingTimings> {
  const stream = loadLabeledStream('epijc_2022');
  const splitIndex = getSplitIndex(stream);
  let corpus = buildCorpus([]);
  let warmStart: WarmStartCache;
  const trainAndScore = (markCount: number): Float32Array => {
    const examples = createExamples(stream, range(markCount));
    return trainModel(corpus, examples, { warmStart }).score(range(markCount, stream.length));
  };
  const textToScoresMs = await measureMedianMs(() => {
    corpus = buildCorpus(stream);
    warmStart = new Map();
    trainAndScore(splitIndex);
  });
  return {
    textToScoresMs,
    refitMs: await measureMedianMs((trial) => trainAndScore(splitIndex + trial + 1)),
  };
}

async function measureMedianMs(callback: (trial: number) => unknown): Promise<number> {
  const timesMs: number[] = [];
  for (const trial of range(TRIAL_COUNT))
    timesMs.push(await measureDurationMs(() => callback(trial)));
  return median(timesMs);
}
