import { chunk, sumBy } from 'es-toolkit';
import { db } from '@/lib/db/database';
import { ignoreStorageFull } from '@/lib/db/storage-errors';
import { defineLocal } from '@/lib/db/values';
import { completeProbableVersions } from '@/lib/features/versions/update-probable-versions';
import { createExpiryCheck } from './expiry';

// Articles are checked in blocks of consecutive IDs, which mostly arrived together. A block is read
// when it gains an article and when one may have expired, so a sweep costs only those blocks.
// It needs no cursor into the change log: time makes a block due, and the log would also report
// every update and each of the sweep's own deletions.

export const BLOCK_SIZE = 250;
/** The number of blocks between two saves of the schedule. */
const BLOCKS_PER_STEP = 8;

interface BlockState {
  /** The block is read by the first sweep with a later cutoff time. */
  nextCutoffTime: number;
  /** The number of expired articles that a sweep counted and did not remove. */
  expiredCount: number;
}

interface Schedule {
  /** The highest article ID that `blocks` covers. */
  lastId: number;
  /** The cutoff time of the last sweep. */
  cutoffTime: number;
  /** By block index. Omits the blocks whose articles are all retained or removed. */
  blocks: Map<number, BlockState>;
}

const DUE_BLOCK: BlockState = { nextCutoffTime: -Infinity, expiredCount: 0 };

const scheduleStore = defineLocal<Schedule | undefined>('retention:schedule', undefined);

/** Removes the expired articles `ids`, or returns false to end the sweep. */
type RemoveArticles = (ids: number[]) => Promise<boolean>;

/**
 * Passes the articles that have expired at `cutoffTime` to `removeArticles`, if given, and returns
 * the number that remain. An interrupted sweep repeats at most one step.
 */
export function sweepArticles(
  cutoffTime: number,
  removeArticles?: RemoveArticles,
): Promise<number> {
  return navigator.locks.request('retention-sweep', async () => {
    const schedule = await loadSchedule(cutoffTime, removeArticles !== undefined);
    const { blocks } = schedule;
    const dueIndexes = [...blocks].flatMap(([index, { nextCutoffTime }]) =>
      nextCutoffTime < cutoffTime ? index : [],
    );
    // The stored links may omit old articles after an update, and be absent on a full disk.
    const probableLinks = dueIndexes.length > 0 ? await completeProbableVersions() : undefined;
    for (const indexes of chunk(dueIndexes, BLOCKS_PER_STEP)) {
      const checkExpiry = await createExpiryCheck(cutoffTime, probableLinks);
      const stepIds: number[] = [];
      for (const index of indexes) {
        const block = db.articles
          .where(':id')
          .between(index * BLOCK_SIZE, (index + 1) * BLOCK_SIZE);
        const { expiredIds, nextCutoffTime } = await checkExpiry(await block.toArray());
        const expiredCount = removeArticles ? 0 : expiredIds.length;
        if (nextCutoffTime === Infinity && expiredCount === 0) blocks.delete(index);
        else blocks.set(index, { nextCutoffTime, expiredCount });
        stepIds.push(...expiredIds);
      }
      if (removeArticles && stepIds.length > 0 && !(await removeArticles(stepIds))) break;
      await scheduleStore.set(schedule).catch(ignoreStorageFull);
    }
    return sumBy([...blocks.values()], ({ expiredCount }) => expiredCount);
  });
}

/** Returns the stored schedule, with the blocks that have new articles or an obsolete count due. */
async function loadSchedule(cutoffTime: number, isRemoving: boolean): Promise<Schedule> {
  const schedule = (await scheduleStore.get()) ?? { lastId: 0, cutoffTime, blocks: new Map() };
  const { blocks }: Schedule = schedule;
  if (isRemoving || cutoffTime < schedule.cutoffTime)
    for (const [index, { expiredCount }] of blocks)
      if (expiredCount > 0) blocks.set(index, DUE_BLOCK);
  const lastId = Number((await db.articles.toCollection().lastKey()) ?? 0);
  for (let id = schedule.lastId + 1; id <= lastId; id += BLOCK_SIZE - (id % BLOCK_SIZE))
    blocks.set(Math.floor(id / BLOCK_SIZE), DUE_BLOCK);
  return { lastId, cutoffTime, blocks };
}
