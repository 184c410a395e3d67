import type { Flag } from '@/lib/model/annotations';
import type { CitationKey } from '@/lib/model/citation-key';
import { createClaim } from '@/lib/model/create-claim';
import type { UserData } from '@/lib/model/user-data';

/** The number of consecutive article IDs that share one entry of the `buckets` index. */
const BUCKET_SIZE = 64;

/** Rows of `flags` or `citationKeys` that one change added, at most one for each article. */
export type RowBatch = BatchContent & {
  id: string;
  changedAt: number;
  changedBy: string;
  sequence: number;
  /** Derived from `articleIds`, for the index. */
  buckets: number[];
  /** Derived from `keys`, for the index. */
  lowerCaseKeys?: string[];
};

/** `keys` is parallel to `articleIds`. */
export type BatchContent = { articleIds: number[] } & ({ name: Flag['name'] } | { keys: string[] });

export type BatchedRow = UserData<Flag> | UserData<CitationKey>;

export const toBucket = (articleId: number): number => Math.floor(articleId / BUCKET_SIZE);

export function withIndexFields(
  batch: BatchContent & Pick<RowBatch, 'id' | 'changedAt' | 'changedBy' | 'sequence'>,
): RowBatch {
  return {
    ...batch,
    buckets: [...new Set(batch.articleIds.map(toBucket))],
    ...('keys' in batch && { lowerCaseKeys: batch.keys.map((key) => key.toLowerCase()) }),
  };
}

/** Returns the rows of `batch` whose article ID is between `minId` and `maxId`, inclusive. */
export function expandBatch(batch: RowBatch, minId = -Infinity, maxId = Infinity): BatchedRow[] {
  const { id, articleIds, changedAt, changedBy, sequence } = batch;
  const rows: BatchedRow[] = [];
  for (let index = 0; index < articleIds.length; index++) {
    const articleId = articleIds[index];
    if (articleId < minId || articleId > maxId) continue;
    const content =
      'keys' in batch
        ? createClaim(articleId, batch.keys[index], changedAt, `${id}:${articleId}`)
        : { name: batch.name, articleId };
    rows.push(Object.assign(content, { changedAt, changedBy, sequence }));
  }
  return rows;
}

/** Returns the article ID of the batched row with `primaryKey`, or NaN if there can be none. */
export function parseArticleId(primaryKey: unknown): number {
  return Number(Array.isArray(primaryKey) ? primaryKey[1] : String(primaryKey).split(':')[1]);
}

export function omitArticles(batch: RowBatch, articleIds: Set<number>): RowBatch {
  const isRetained = (_: unknown, index: number): boolean =>
    !articleIds.has(batch.articleIds[index]);
  return withIndexFields({
    ...batch,
    articleIds: batch.articleIds.filter(isRetained),
    ...('keys' in batch && { keys: batch.keys.filter(isRetained) }),
  });
}
