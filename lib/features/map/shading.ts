import { meanBy } from 'es-toolkit';

export type ShadingMode = 'density' | 'interest' | 'new';

export interface ShadingData {
  /** Indexed by article ID. An unscored article has NaN, or is at or above `length`. */
  probabilities: ArrayLike<number>;
  newIds: Set<number>;
}

/**
 * Returns one value per node, depending on `shade`: article count, mean predicted probability, or
 * new-article count.
 */
export function computeShadingValues(
  members: number[][],
  shade: ShadingMode,
  { probabilities, newIds }: ShadingData,
): number[] {
  return members.map((ids) => {
    if (shade === 'density') return ids.length;
    if (shade === 'new') return ids.filter((id) => newIds.has(id)).length;
    const rankedIds = ids.filter((id) => probabilities[id] >= 0);
    return rankedIds.length > 0 ? meanBy(rankedIds, (id) => probabilities[id]) : 0;
  });
}
