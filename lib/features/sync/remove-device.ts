import { union } from 'es-toolkit';
import { getLogKey, type SyncBatch } from './batches';
import { isPastGracePeriod } from './compaction';
import { syncCursorStore, updateSyncCursor, type SyncCursor } from './cursor';
import { getCopiedRangesSetting } from './devices';
import { closeJoins } from './join/journal';
import { startLog } from './local-log';
import { mergeRanges } from '@/lib/model/sequence-ranges';
import { isBatchRead } from './receive';

/**
 * Makes the next exchange replace the files of `deviceId` with a new log of this device. If the
 * removed device syncs again, it finds its files missing and uploads them.
 */
export function requestDeviceRemoval(deviceId: string): Promise<void> {
  return syncCursorStore.update((cursor) => ({
    ...cursor,
    pendingRemovals: union(cursor.pendingRemovals ?? [], [deviceId]),
  }));
}

/** Starts the log that replaces the files of the devices to remove. Call after merging `batches`. */
export async function startPendingRemovals(batches: SyncBatch[]): Promise<void> {
  const cursor = await syncCursorStore.get();
  const { pendingRemovals = [] } = cursor;
  if (pendingRemovals.length === 0) return;
  const removedBatches = batches.filter(({ computer }) => pendingRemovals.includes(computer));
  const readBatches = removedBatches.filter((batch) => isBatchRead(cursor, batch));
  for (const [logKey, logBatches] of Map.groupBy(readBatches, getLogKey)) {
    const setting = getCopiedRangesSetting(logKey);
    await setting.set(mergeRanges([...(await setting.get()), ...logBatches]));
  }
  // Reversing this device's join would delete its files, which become the only copy.
  await closeJoins(({ isOwn }) => isOwn);
  await startLog(listReplaceableFiles(cursor, removedBatches));
  await updateSyncCursor({ pendingRemovals: [] });
}

/**
 * Returns the names of the files in `batches` that contain no readable data that this device lacks.
 * Excludes files in a newer format, and recent truncated files, which may still be in transit.
 */
export function listReplaceableFiles(cursor: SyncCursor, batches: SyncBatch[]): string[] {
  return batches.flatMap((batch) => {
    if (isBatchRead(cursor, batch)) return batch.fileNames;
    return batch.fileNames.filter((name) =>
      batch.files.some((file) => file.name === name)
        ? cursor.readFiles.includes(name) || cursor.unreadable[name]?.isNewer === false
        : isPastGracePeriod(batch, Date.now()),
    );
  });
}
