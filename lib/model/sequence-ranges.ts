import { sortBy } from 'es-toolkit';

/** The half-open interval (`after`, `through`] of sequence numbers. */
export interface SequenceRange {
  after: number;
  through: number;
}

export const containsRange = (outer: SequenceRange, inner: SequenceRange): boolean =>
  outer.after <= inner.after && inner.through <= outer.through;

/** Merges overlapping and adjacent `ranges` and returns them in ascending order. */
export function mergeRanges(ranges: SequenceRange[]): SequenceRange[] {
  const mergedRanges: SequenceRange[] = [];
  for (const { after, through } of sortBy(ranges, ['after'])) {
    const lastRange = mergedRanges.at(-1);
    if (lastRange && after <= lastRange.through)
      lastRange.through = Math.max(lastRange.through, through);
    else mergedRanges.push({ after, through });
  }
  return mergedRanges;
}

/** Returns the parts of `range` outside `excludedRanges`, in ascending order. */
export function subtractRanges(
  range: SequenceRange,
  excludedRanges: SequenceRange[],
): SequenceRange[] {
  const gaps: SequenceRange[] = [];
  let { after } = range;
  for (const excluded of mergeRanges(excludedRanges)) {
    gaps.push({ after, through: Math.min(excluded.after, range.through) });
    after = Math.max(after, excluded.through);
  }
  return [...gaps, { after, through: range.through }].filter((gap) => gap.after < gap.through);
}

export function coversRange(ranges: SequenceRange[], range: SequenceRange): boolean {
  return mergeRanges(ranges).some((mergedRange) => containsRange(mergedRange, range));
}
