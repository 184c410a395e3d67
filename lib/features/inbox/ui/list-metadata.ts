import { getRanking, getWorkingRanking } from '@/lib/features/ranking/rankings';
import type { ListMetadata } from '@/lib/ui/reader/list-order';
import { sendRequest } from '@/lib/worker/messaging';
import { loadCatalog, type CatalogEntry } from '../catalog';
import { createContentsOrder } from '../contents-order';

/** Maximum number of leading articles of a list that the worker is asked to score. */
const MAX_REQUESTED_COUNT = 20_000;

/** Returns the sort keys of all articles. Those of `ids` that are outside the ranking are scored. */
export async function readListMetadata(topicId: string, ids: number[]): Promise<ListMetadata> {
  const [catalog, probabilities] = await Promise.all([
    loadCatalog(),
    loadProbabilities(topicId, ids),
  ]);
  const entries: (CatalogEntry | undefined)[] = [];
  for (const entry of catalog) entries[entry.id] = entry;
  const { getIssueRank, getContentsRank } = createContentsOrder(catalog);
  return {
    getJournal: (id) => entries[id]?.issue[0] || 'No journal',
    getIssueKey: (id) => getIssueRank(entries[id]),
    getTocRank: (id) => getContentsRank(entries[id]),
    getPublicationTime: (id) => entries[id]?.publishedAt || undefined,
    getProbability: (id) => (probabilities[id] >= 0 ? probabilities[id] : undefined),
  };
}

async function loadProbabilities(topicId: string, ids: number[]): Promise<ArrayLike<number>> {
  const rankedIds = new Set((await getWorkingRanking(topicId))?.ids);
  const otherIds = ids.filter((id) => !rankedIds.has(id)).slice(0, MAX_REQUESTED_COUNT);
  if (rankedIds.size > 0 && otherIds.length > 0)
    await sendRequest('rescoreArticles', { topicId, ids: otherIds });
  return (await getRanking(topicId))?.probabilities ?? [];
}
