import { DAY_MS } from '@/lib/model/time/days';
import { getLogKey, type SyncBatch } from './batches';
import type { ReadRange, SyncCursor } from './cursor';
import { getCopiedRangesSetting } from './devices';
import { coversRange } from '@/lib/model/sequence-ranges';

/** Time allowed for another device to replace a lost file, or for a compacted batch to arrive. */
const MISSING_FILE_TIMEOUT_MS = 7 * DAY_MS;

/**
 * Compares `readLogs` with the remote `batches`. `hasLostData` is true if the remote has lost data
 * that this device received and therefore does not upload in its own log. `retainedLogs` contains
 * the entries of `readLogs` that are still needed.
 */
export async function checkReadLogs(
  readLogs: SyncCursor['read'],
  batches: SyncBatch[],
): Promise<{ retainedLogs: SyncCursor['read']; hasLostData: boolean }> {
  const retainedLogs: SyncCursor['read'] = {};
  let hasLostData = false;
  for (const [
    logKey,
    { ranges: readRanges = [], missingSince = Date.now() } = {},
  ] of Object.entries(readLogs)) {
    const deviceBatches = batches.filter(({ computer: deviceId }) => logKey.startsWith(deviceId));
    const completeBatches = deviceBatches.filter(
      (batch) => batch.isComplete && getLogKey(batch) === logKey,
    );
    const isListed = (range: ReadRange): boolean =>
      completeBatches.some(({ id }) => id === range.id);
    const compactedBatches = completeBatches.filter(({ isCompacted }) => isCompacted);
    const replacementRanges = [
      ...compactedBatches.filter((batch) => readRanges.some(({ id }) => id === batch.id)),
      ...(await getCopiedRangesSetting(logKey).get()),
    ];
    const ranges = readRanges.filter(
      (range) => isListed(range) || !coversRange(replacementRanges, range),
    );
    if (ranges.length === 0) continue;
    const isLogReplaced = deviceBatches.some(
      (batch) => batch.isComplete && batch.after === 0 && getLogKey(batch) !== logKey,
    );
    const isWaiting =
      deviceBatches.length > 0 && Math.abs(Date.now() - missingSince) < MISSING_FILE_TIMEOUT_MS;
    if (ranges.every((range) => isListed(range) || coversRange(compactedBatches, range)))
      retainedLogs[logKey] = { ranges };
    else if (isWaiting && !isLogReplaced) retainedLogs[logKey] = { ranges, missingSince };
    else {
      hasLostData ||= !isLogReplaced;
      retainedLogs[logKey] = { ranges: ranges.filter(isListed) };
    }
  }
  return { retainedLogs, hasLostData };
}
