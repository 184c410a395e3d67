import { getArticles } from '@/lib/db/get-articles';
import { getRowsByIndex } from '@/lib/db/get-rows-by-index';
import { readClock } from '@/lib/db/user-data-rows';
import { getArticleLinkedTables, type UserDataRow } from '@/lib/db/user-data-tables';
import { isTopicFlag, OWN_PAPER_FLAGS } from '@/lib/model/annotations';
import type { Article } from '@/lib/model/article';
import { isBulkDismissal } from '@/lib/model/bulk-dismissal';
import type { Mark } from '@/lib/model/mark';
import { isLocalOnly, type DeviceClock } from '@/lib/model/row-version';

type LinkedRow = UserDataRow & Partial<Mark> & { name?: string };

export type RetentionPredicate = (row: LinkedRow, table: string) => boolean;

/**
 * Returns true if the row exempts its article from pruning. Bulk dismissals and a topic's reading
 * state normally do not.
 */
export const shouldRetainArticle: RetentionPredicate = (
  { verdict, shown, decidedAt, undone, name },
  table,
) => {
  if (table === 'flags') return !isTopicFlag(name);
  // These are the negatives of probability calibration, whose positives are all retained.
  const wasRecommended = verdict === 'cleared' && (shown?.features ?? shown?.score) !== undefined;
  // A bulk dismissal that replaced a removed or undone mark is retained, because it prevents a merge from
  // restoring that mark.
  return !isBulkDismissal(verdict) || wasRecommended || (decidedAt ?? undone) !== undefined;
};

/** Returns the ids of an article and its other versions, which are retained or pruned together. */
export const getVersionGroupIds = ({ id, versionIds = [] }: Article): number[] => [
  id,
  ...versionIds,
];

/**
 * Returns the `ids` to which a row that satisfies `shouldRetain` refers, and the rows that do not
 * satisfy it.
 */
export async function findReferences(
  ids: number[],
  shouldRetain: RetentionPredicate,
): Promise<{ referencedIds: Set<number | undefined>; otherRows: UserDataRow[] }> {
  const clock = await readClock();
  const referencedIds = new Set<number | undefined>();
  const otherRows: UserDataRow[] = [];
  for (const table of getArticleLinkedTables()) {
    const uncheckedIds = ids.filter((id) => !referencedIds.has(id));
    for (const row of await getRowsByIndex(table, 'articleId', uncheckedIds)) {
      const isRelevant = !row.removed || mustPropagateTombstone(row, clock);
      if (isRelevant && shouldRetain(row, table.name)) referencedIds.add(row.articleId);
      else otherRows.push(row);
    }
  }
  return { referencedIds, otherRows };
}

/** Returns the `articles` to whose versions no row that satisfies `shouldRetain` refers. */
export async function filterUnreferencedArticles(
  articles: Article[],
  shouldRetain: RetentionPredicate,
): Promise<Article[]> {
  const ids = articles.flatMap(getVersionGroupIds);
  const { referencedIds } = await findReferences(ids, shouldRetain);
  return articles.filter(
    (article) => !getVersionGroupIds(article).some((id) => referencedIds.has(id)),
  );
}

/** Like `filterUnreferencedArticles`, for the ids of stored articles. */
export async function filterUnreferencedIds(
  ids: number[],
  shouldRetain: RetentionPredicate,
): Promise<number[]> {
  const articles = await filterUnreferencedArticles(await getArticles(ids), shouldRetain);
  return articles.map(({ id }) => id);
}

/**
 * A tombstone must reach every device that may have the row, and needs its article for
 * identification. Own-paper flags are exempt, because each device computes them locally.
 */
function mustPropagateTombstone(row: LinkedRow, clock: DeviceClock): boolean {
  return !isLocalOnly(row, clock) && !OWN_PAPER_FLAGS.some((name) => name === row.name);
}
