import { prunedBeforeStore } from '@/lib/db/pruned-articles';
import { restoredIdsStore } from '@/lib/features/fetching/reusable-articles';
import type { Arrival } from './article-metadata';

/** The arrivals that rates exclude, because mainly the marked ones among them are stored. */
export interface SampleExclusions {
  /** Pruning has removed the untouched arrivals from before this time. */
  prunedBefore: number;
  /** The articles that only a backup or sync delivered, which carries no untouched article. */
  restoredIds: number[];
}

export type SampleFilter = (arrival: Pick<Arrival, 'id' | 'arrivedAt'>) => boolean;

export async function readSampleExclusions(): Promise<SampleExclusions> {
  const [prunedBefore, restoredIds] = await Promise.all([
    prunedBeforeStore.get(),
    restoredIdsStore.get(),
  ]);
  return { prunedBefore, restoredIds };
}

/** Returns a predicate for the arrivals that represent the feeds without bias. */
export function createSampleFilter({ prunedBefore, restoredIds }: SampleExclusions): SampleFilter {
  const excludedIds = new Set(restoredIds);
  return ({ id, arrivedAt }) => arrivedAt >= prunedBefore && !excludedIds.has(id);
}
