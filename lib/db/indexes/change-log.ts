import { db } from '../database';

/** The number of entries that `trimChangeLog` keeps. An index that lags further is rebuilt. */
export const MAX_LOG_LENGTH = 20_000;

/** Returns the position of the latest entry, which changes whenever any article does. */
export async function getLogPosition(): Promise<number> {
  // Reads the row, because a live query of keys alone misses a row with a generated key.
  return (await db.changeLog.toCollection().last())?.position ?? 0;
}

/**
 * Logs the articles whose user data rows were deleted or reverted without a new sequence number.
 * Writes to `articles` are logged automatically.
 */
export async function logArticleChanges(ids: number[]): Promise<void> {
  if (ids.length > 0) await db.changeLog.add({ ids: Int32Array.from(ids) });
}

/**
 * Returns the IDs of the articles written or deleted after `position`, and the position that they
 * cover. It stops at the first entry that reaches `targetCount` IDs. Returns undefined if entries
 * after `position` have been trimmed.
 */
export async function readChangeLog(
  position: number,
  targetCount = Infinity,
): Promise<{ ids: number[]; position: number } | undefined> {
  const ids = new Set<number>();
  for (;;) {
    const entries = await db.changeLog.where(':id').aboveOrEqual(position).limit(100).toArray();
    // Position 0 has no entry, and is valid while the log is empty or starts at 1.
    if (position === 0 ? entries[0]?.position > 1 : entries.shift()?.position !== position)
      return undefined;
    for (const entry of entries) {
      if (ids.size >= targetCount) break;
      for (const id of entry.ids) ids.add(id);
      position = entry.position;
    }
    if (entries.length === 0 || ids.size >= targetCount) return { ids: [...ids], position };
  }
}

export async function trimChangeLog(): Promise<void> {
  const lastPosition = (await getLogPosition()) - MAX_LOG_LENGTH;
  if (lastPosition > 0) await db.changeLog.where(':id').belowOrEqual(lastPosition).delete();
}
