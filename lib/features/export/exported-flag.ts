import { chunk, compact, difference, partition, uniq } from 'es-toolkit';
import { addFlagBatches, type BatchedFlagName } from '@/lib/db/batches/add-batches';
import { db } from '@/lib/db/database';
import { readArticleRows } from '@/lib/db/indexes/cursor';
import { getImportedIds } from '@/lib/db/library';
import {
  incrementClock,
  isLive,
  putUserDataRows,
  withUserDataTransaction,
} from '@/lib/db/user-data-rows';
import { BATCH_SIZE } from '@/lib/db/user-data-tables';
import { recordCitedClaims } from '@/lib/features/citation-keys/cited-claims';
import { queryClaims } from '@/lib/features/citation-keys/queries';
import type { Flag } from '@/lib/model/annotations';
import { getImports } from '@/lib/model/library';
import type { UserData } from '@/lib/model/user-data';

type FlagRow = UserData<Flag>;

/** Above this number of articles, one range request reads their flags faster than one each. */
const MAX_POINT_READS = 100;

/**
 * Records that the user may now cite the articles in `ids`. The flag counts as use: it prevents
 * pruning, and retains an article and its keys when its import is undone. Writes nothing if that is
 * already recorded.
 */
export async function flagAsExported(ids: number[], getClaims = queryClaims): Promise<void> {
  if (ids.length === 0) return;
  const previousFlags = await setMissingFlags('exported', ids, filterFlagsBeforeImport);
  await recordCitedClaims([...(await getClaims('articleId', ids)).values()].flat(), previousFlags);
}

/**
 * Flags `ids` as downloaded. Skips flagged articles, to preserve their first download time, and
 * imported articles, which never count as new.
 */
export async function flagAsDownloaded(ids: number[]): Promise<void> {
  await setMissingFlags('downloaded', difference(ids, await getImportedIds()));
}

/**
 * Sets the flag `name` where it is not set, and again where `filterOutdated` returns it. Returns the
 * flags that were set before the call.
 */
function setMissingFlags(
  name: BatchedFlagName,
  ids: number[],
  filterOutdated?: (flags: FlagRow[]) => Promise<FlagRow[]>,
): Promise<FlagRow[]> {
  return withUserDataTransaction([db.flags, db.flagBatches, db.libraryEntries], async () => {
    const flags = await readFlags(name, uniq(ids));
    const [liveFlags, tombstones] = partition(flags, ({ removed }) => !removed);
    const replacedFlags = [...tombstones, ...((await filterOutdated?.(liveFlags)) ?? [])];
    const newIds = difference(uniq(ids), flags.map(getArticleId));
    if (replacedFlags.length + newIds.length === 0) return liveFlags;
    const clock = await incrementClock();
    const rows = replacedFlags.map(({ articleId }) => ({ name, articleId }));
    await putUserDataRows(db.flags, rows, { clock });
    await addFlagBatches(name, newIds, clock);
    return liveFlags;
  });
}

/** Returns the flags and tombstones of `ids`, in the order of their article IDs. */
async function readFlags(name: BatchedFlagName, ids: number[]): Promise<FlagRow[]> {
  const sortedIds = ids.toSorted((a, b) => a - b);
  if (ids.length <= MAX_POINT_READS)
    return compact(await db.flags.bulkGet(sortedIds.map((id) => [name, id])));
  const range = db.flags
    .where(':id')
    .between([name, sortedIds[0]], [name, sortedIds.at(-1)], true, true);
  const requestedIds = new Set(ids);
  return (await range.toArray()).filter(({ articleId }) => requestedIds.has(articleId));
}

/** Returns the `flags` that predate an import of their article, whose undo would ignore them. */
async function filterFlagsBeforeImport(flags: FlagRow[]): Promise<FlagRow[]> {
  const priorUsesById = new Map<number, number[]>();
  for (const ids of chunk(flags.map(getArticleId), BATCH_SIZE)) {
    for (const entry of (await readArticleRows(db.libraryEntries, ids)).filter(isLive)) {
      const priorUses = getImports(entry).flatMap((layer) => layer.priorUses ?? []);
      priorUsesById.set(entry.articleId, priorUses);
    }
  }
  return flags.filter((flag) => priorUsesById.get(flag.articleId)?.includes(flag.changedAt));
}

const getArticleId = ({ articleId }: FlagRow): number => articleId;
