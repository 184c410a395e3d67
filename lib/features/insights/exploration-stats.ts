import { sumBy } from 'es-toolkit';
import { isExplicitLabel, getLabel } from './explicit-labels';
import type { CompactMark } from './compact-marks';

/** The number of exploration picks that the user labeled, and the number labeled positive. */
export interface ExplorationStats {
  pickCount: number;
  likedPickCount: number;
}

export function computeExplorationStats(marks: CompactMark[]): ExplorationStats {
  const picks = marks.filter((mark) => isExplicitLabel(mark) && mark.shown?.placing === 'pick');
  return { pickCount: picks.length, likedPickCount: sumBy(picks, getLabel) };
}
