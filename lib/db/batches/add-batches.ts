import type { Table } from 'dexie';
import { chunk } from 'es-toolkit';
import type { CitationKey } from '@/lib/model/citation-key';
import type { DeviceClock } from '@/lib/model/row-version';
import type { UserData } from '@/lib/model/user-data';
import { db } from '../database';
import { resetBatchSessions } from './batch-session';
import type { BATCHED_FLAGS } from './middleware';
import { expandBatch, withIndexFields, type BatchContent, type RowBatch } from './row-batch';

/** Keeps a batch under 64 kB, above which Chromium stores a row in a file of its own. */
const MAX_BATCH_LENGTH = 250;

export type BatchedFlagName = (typeof BATCHED_FLAGS)[number];

/**
 * Sets the flag `name` on distinct articles that have no row for it, not even a tombstone. `clock`
 * is the result of `incrementClock` in the caller's transaction.
 */
export async function addFlagBatches(
  name: BatchedFlagName,
  ids: number[],
  clock: DeviceClock,
): Promise<void> {
  const sortedIds = ids.toSorted((a, b) => a - b);
  const contents = chunk(sortedIds, MAX_BATCH_LENGTH).map((articleIds) => ({ name, articleIds }));
  await addBatches(db.flagBatches, contents, clock);
}

/** Adds and returns a claim to each of `keys`, which must be for distinct articles. */
export async function addKeyBatches(
  keys: Pick<CitationKey, 'articleId' | 'key'>[],
  clock: DeviceClock,
): Promise<UserData<CitationKey>[]> {
  const sortedKeys = keys.toSorted((a, b) => a.articleId - b.articleId);
  const contents = chunk(sortedKeys, MAX_BATCH_LENGTH).map((batchKeys) => ({
    articleIds: batchKeys.map(({ articleId }) => articleId),
    keys: batchKeys.map(({ key }) => key),
  }));
  const batches = await addBatches(db.keyBatches, contents, clock);
  return batches.flatMap((batch) => expandBatch(batch) as UserData<CitationKey>[]);
}

/** Writes `contents` as one change by this device, which no command records. */
function addBatches(
  table: Table<RowBatch, string>,
  contents: BatchContent[],
  { time: changedAt, computer: changedBy, sequence }: DeviceClock,
): Promise<RowBatch[]> {
  const batches = contents.map((content) =>
    withIndexFields({ ...content, id: crypto.randomUUID(), changedAt, changedBy, sequence }),
  );
  return db.transaction('rw', table, async ({ idbtrans }) => {
    if (batches.length > 0) await table.bulkAdd(batches);
    resetBatchSessions(idbtrans);
    return batches;
  });
}
