import { useEffect } from 'react';
import { getRanking } from '@/lib/features/ranking/rankings';
import { createSeededRandom, sampleItems } from '@/lib/text/seeded-random';
import { reportRejection } from '@/lib/ui/kit/toast';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { sendRequest } from '@/lib/worker/messaging';
import type { PopulatedMap } from '../stored-map';

const NO_PROBABILITIES: number[] = [];
/** A node is shaded by a mean, so a sample of its articles suffices. */
const RESCORED_SAMPLE_SIZE = 2000;

/**
 * Returns the last probability of each article, indexed by ID. While `isShaded`, has the worker
 * score a sample of the map, because old articles may have no score.
 */
export function useMapProbabilities(
  topicId: string,
  { nodeByArticleId }: PopulatedMap,
  isShaded: boolean,
): ArrayLike<number> {
  useEffect(() => {
    if (!isShaded) return;
    const allIds = [...nodeByArticleId.keys()];
    const ids = sampleItems(allIds, RESCORED_SAMPLE_SIZE, createSeededRandom(1));
    reportRejection(sendRequest('rescoreArticles', { topicId, ids }));
  }, [topicId, nodeByArticleId, isShaded]);
  const ranking = useLiveQuery(() => getRanking(topicId), [topicId]);
  return ranking?.probabilities ?? NO_PROBABILITIES;
}
