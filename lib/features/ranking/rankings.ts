import { defineChecksummed } from '@/lib/db/checksummed-value';
import { db } from '@/lib/db/database';
import type { StoredValue } from '@/lib/db/values';
import { toTopicFlagName } from '@/lib/model/annotations';
import { toProbability, type Ranking } from '@/lib/model/ranking';
import { readScorePages } from './stored-scores';

export interface StoredRanking extends Ranking {
  /** A checksum of the inputs. The ranking is not recomputed while it is unchanged. */
  inputKey?: number;
}

/** A ranking for screens, whose `scores` and `probabilities` are indexed by article ID. */
export interface LibraryRanking extends Omit<Ranking, 'ids' | 'features'> {
  probabilities: Float32Array;
}

const getRankingStore = (topicId: string): StoredValue<StoredRanking | undefined> =>
  defineChecksummed(`ranking:${topicId}`);

/** Returns the ranking of the working set, or undefined until the worker has ranked `topicId`. */
export function getWorkingRanking(topicId: string): Promise<StoredRanking | undefined> {
  return getRankingStore(topicId).get();
}

/**
 * Returns the working set's current scores, and the last stored score of each other article, which
 * `rescoreArticles` refreshes. An unscored article has NaN, or is beyond the end of the arrays.
 */
export async function getRanking(topicId: string): Promise<LibraryRanking | undefined> {
  const [ranking, storedPages] = await Promise.all([
    getWorkingRanking(topicId),
    readScorePages(topicId),
  ]);
  if (!ranking) return undefined;
  const { basis, ids, promotedIds, demotedIds, knownArticleIds } = ranking;
  const pages = basis === 'date' ? [] : storedPages;
  const pageEnds = pages.map(({ firstId, scores }) => firstId + scores.length);
  const scores = new Float32Array(Math.max((ids.at(-1) ?? -1) + 1, ...pageEnds)).fill(NaN);
  for (const page of pages) scores.set(page.scores, page.firstId);
  ids.forEach((id, row) => (scores[id] = ranking.scores[row]));
  return {
    ...{ topicId, basis, promotedIds, demotedIds, knownArticleIds, scores },
    probabilities: scores.map(toProbability),
  };
}

export function putRanking(ranking: StoredRanking): Promise<void> {
  return getRankingStore(ranking.topicId).set(ranking);
}

/**
 * Returns the sequence numbers of the latest changes to the marks and to the deletion flags of
 * `topicId`.
 */
export async function getTrainingSequences(
  topicId: string,
): Promise<[marks: number, deleted: number]> {
  const deletedFlagName = toTopicFlagName('deleted', topicId);
  const [lastMark, lastFlag] = await Promise.all([
    db.marks.where('[topicId+sequence]').between([topicId, -1], [topicId, Infinity]).last(),
    db.flags
      .where('[name+sequence]')
      .between([deletedFlagName, -1], [deletedFlagName, Infinity])
      .last(),
  ]);
  return [lastMark?.sequence ?? 0, lastFlag?.sequence ?? 0];
}
