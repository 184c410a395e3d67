import { meanBy, round, sumBy } from 'es-toolkit';
import { computeAuc } from '@/lib/features/insights/roc';
import { PROBABILITY_THRESHOLDS } from '@/lib/model/stop-rule';
import type { Prediction, Trial } from './predict-source';

const isListed = ({ probability }: Prediction): boolean =>
  probability >= PROBABILITY_THRESHOLDS.usual;
const countLiked = (predictions: Prediction[]): number =>
  sumBy(predictions, ({ isLiked }) => Number(isLiked));
const getProbability = ({ probability }: Prediction): number => probability;
const toPercent = (fraction: number): number => round(100 * fraction, 1);

/**
 * Returns the source's measures in percent, pooled over the readers of `trials`. AUC is the mean
 * over readers. Bias is a gap between `predicted` and `liked`, or `shown` and `precision`, that
 * complete articles do not have. Lost information lowers `auc` and `recall` without such a gap.
 */
export function summarizeTrials(trials: Trial[]): Record<string, number> {
  const source = trials.flatMap((trial) => trial.source);
  const listed = source.filter(isListed);
  const listedOthers = trials.flatMap(({ others }) => others.filter(isListed));
  const aucs = trials
    .filter((trial) => countLiked(trial.source) > 0)
    .map((trial) =>
      computeAuc(
        trial.source.map(getProbability),
        trial.source.map(({ isLiked }) => Number(isLiked)),
      ),
    );
  return {
    predicted: toPercent(meanBy(source, getProbability)),
    liked: toPercent(countLiked(source) / source.length),
    share: toPercent(listed.length / (listed.length + listedOthers.length)),
    recall: toPercent(countLiked(listed) / countLiked(source)),
    shown: toPercent(meanBy(listed, getProbability)),
    precision: toPercent(countLiked(listed) / listed.length),
    auc: toPercent(meanBy(aucs, (auc) => auc)),
    othersShown: toPercent(meanBy(listedOthers, getProbability)),
    othersPrecision: toPercent(countLiked(listedOthers) / listedOthers.length),
  };
}
