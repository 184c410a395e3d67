import { partition } from 'es-toolkit';
import { getFlaggedIds } from '@/lib/db/flags';
import { listFeeds } from '@/lib/db/list-feeds';
import { loadMarkSummaries } from '@/lib/features/ranking/mark-index';
import { getRanking } from '@/lib/features/ranking/rankings';
import { toTopicFlagName } from '@/lib/model/annotations';
import type { Article } from '@/lib/model/article';
import { isJudged } from '@/lib/model/mark';
import { loadCatalog } from './catalog';
import { createFeedFilter } from './feed-filter';
import { getOlderSelection } from './inboxes';
import { sortDescending } from './sort-descending';

/** Returns a predicate for the unmarked articles of Older, which needs no list of all articles. */
export async function loadOlderFilter(
  topicId: string,
): Promise<(article: Pick<Article, 'id' | 'feedIds'>) => boolean> {
  const [selection, feeds] = await Promise.all([getOlderSelection(topicId), listFeeds()]);
  if (!selection) return () => false;
  const [recentIds, excludedIds] = [new Set(selection.ids), new Set(selection.excludedIds)];
  const isFollowed = createFeedFilter(feeds);
  return (article) =>
    recentIds.has(article.id) ||
    (article.id < selection.belowId && isFollowed(article) && !excludedIds.has(article.id));
}

/**
 * Returns the articles of Older in descending order of their last score, followed by the unscored
 * ones, newest first. The list grows with the library, so it is computed on demand.
 */
export async function getOlderIds(topicId: string): Promise<Int32Array> {
  if (!(await getOlderSelection(topicId))) return new Int32Array();
  const [isOlder, ranking, deletedIds] = await Promise.all([
    loadOlderFilter(topicId),
    getRanking(topicId),
    getFlaggedIds(toTopicFlagName('deleted', topicId)),
  ]);
  const [catalog, marks] = await Promise.all([loadCatalog(), loadMarkSummaries(topicId)]);
  const verdicts = new Map(marks.map(({ articleId, verdict }) => [articleId, verdict]));
  const deletedIdSet = new Set(deletedIds);
  const ids = catalog
    .filter((entry) => {
      if (deletedIdSet.has(entry.id)) return false;
      const verdict = verdicts.get(entry.id);
      return verdict ? !isJudged(verdict) : isOlder(entry);
    })
    .map(({ id }) => id);
  const getProbability = (id: number): number => ranking?.probabilities[id] ?? NaN;
  const [scoredIds, unscoredIds] = partition(
    Array.from(new Int32Array(ids).sort()),
    (id) => getProbability(id) >= 0,
  );
  return new Int32Array(sortDescending(scoredIds, getProbability).concat(unscoredIds.reverse()));
}
