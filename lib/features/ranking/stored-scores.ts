// The last score of each article, which remains when the article leaves the working set. A page
// holds the scores of a range of IDs, so that a fetch rewrites only the latest pages.

import { getVerifiedValue } from '@/lib/db/checksum';
import { db } from '@/lib/db/database';
import { readIndexPart, toIndexKey, writeIndexPart } from '@/lib/db/indexes/stored-index';
import type { Ranking } from '@/lib/model/ranking';

interface ScorePage {
  firstId: number;
  /** NaN for an article that has not been scored. */
  scores: Float32Array;
}

const INDEX_NAME = 'scores-1';
const PAGE_SIZE = 4096;

const toPart = (topicId: string, page: number | ''): string => `${topicId}/${page}`;

export async function storeScores({
  topicId,
  ids,
  scores,
}: Pick<Ranking, 'topicId' | 'ids' | 'scores'>): Promise<void> {
  const rowsByPage = Map.groupBy(ids.keys(), (row) => Math.floor(ids[row] / PAGE_SIZE));
  await db.transaction('rw', db.derived, async () => {
    for (const [pageIndex, rows] of rowsByPage) {
      const part = toPart(topicId, pageIndex);
      const firstId = pageIndex * PAGE_SIZE;
      const storedScores = (await readIndexPart<ScorePage>(INDEX_NAME, part))?.scores ?? [];
      const length = Math.max(storedScores.length, ...rows.map((row) => ids[row] - firstId + 1));
      const page = { firstId, scores: new Float32Array(length).fill(NaN) };
      page.scores.set(storedScores);
      for (const row of rows) page.scores[ids[row] - firstId] = scores[row];
      await writeIndexPart(INDEX_NAME, part, page);
    }
  });
}

/** Returns the intact pages of `topicId`. */
export async function readScorePages(topicId: string): Promise<ScorePage[]> {
  const prefix = toIndexKey(INDEX_NAME, toPart(topicId, ''));
  const rows = await db.derived.where('key').between(prefix, `${prefix}\uffff`).toArray();
  return rows.flatMap(({ value }) => getVerifiedValue<ScorePage>(value) ?? []);
}
