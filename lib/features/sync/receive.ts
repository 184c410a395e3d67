import { omit, pickBy } from 'es-toolkit';
import { BACKUP_VERSION, type Backup } from '@/lib/features/backup/format';
import { BackupError, NewerFormatError } from '@/lib/features/backup/lines';
import { readBackupFile, type ReadOptions } from '@/lib/features/backup/read-file';
import { prefetch } from '@/lib/model/prefetch';
import { HOUR_MS } from '@/lib/model/time/days';
import { SourceError } from '@/lib/sources/source-error';
import { getLogKey, listFileNames, type SyncBatch } from './batches';
import type { RemoteFile, Transport } from './transport';
import { getCorruptFileSetting } from './devices';
import { updateSyncCursor, syncCursorStore, type SyncCursor } from './cursor';
import { containsRange, coversRange } from '@/lib/model/sequence-ranges';

/** Minimum time between two attempts to parse the same file. */
const UNREADABLE_RETRY_DELAY_MS = HOUR_MS;

/** Thrown if a download returns other content than the listed file, such as a login page. */
export class UnexpectedContentError extends SourceError {
  constructor() {
    super('A download was cut short, or returned a web page instead of the file.', 'passing');
  }
}

/** Merges the content of one file of `batch` into the database. */
type FileMerger = (content: Backup, batch: SyncBatch, fractionDone: number) => Promise<void>;

export const isBatchRead = ({ read }: SyncCursor, batch: SyncBatch): boolean =>
  read[getLogKey(batch)]?.ranges.some(({ id }) => id === batch.id) ?? false;

/**
 * Merges the unread files of `batches`. Files may arrive out of order, duplicated or late; a missing
 * or unreadable file does not block the others. Returns the error of a download to retry, if any.
 */
export async function receiveBatches(
  transport: Transport,
  batches: SyncBatch[],
  mergeContent: FileMerger,
): Promise<UnexpectedContentError | undefined> {
  await pruneCursorFiles(new Set(listFileNames(batches)));
  const initialCursor = await syncCursorStore.get();
  const unreadBatches = batches.filter((batch) => !isBatchRead(initialCursor, batch));
  const fileCount = unreadBatches.flatMap(({ files }) => files).length;
  let processedCount = 0;
  let downloadError: UnexpectedContentError | undefined;
  for (const batch of unreadBatches) {
    const cursor = await syncCursorStore.get();
    const unreadFiles = isRedundantBatch(cursor, batch)
      ? []
      : batch.files.filter(({ name }) => !cursor.readFiles.includes(name));
    const dueFiles = unreadFiles.filter(({ name }) => !isRetryDelayed(cursor, name));
    processedCount += batch.files.length - dueFiles.length;
    let isRead = batch.isComplete && dueFiles.length === unreadFiles.length;
    for (const [{ name }, download] of prefetch(dueFiles, (file) =>
      downloadFile(transport, file),
    )) {
      const fractionDone = ++processedCount / fileCount;
      try {
        const merge = (content: Backup): Promise<void> =>
          mergeContent(content, batch, fractionDone);
        isRead = (await receiveFile(batch, name, download, merge)) && isRead;
      } catch (error) {
        if (!(error instanceof UnexpectedContentError)) throw error;
        [downloadError, isRead] = [error, false];
      }
    }
    if (isRead) await recordReadBatch(batch);
  }
  return downloadError;
}

/**
 * Returns true if `batch` only repeats merged batches. Another batch with the same or a larger range
 * is no evidence of that, because it may be from a copy of the writer's profile. For the same reason
 * a legacy batch with this device's ID is never redundant.
 */
function isRedundantBatch({ read, localLog }: SyncCursor, batch: SyncBatch): boolean {
  const ranges = read[getLogKey(batch)]?.ranges ?? [];
  if (batch.isLegacy) return batch.computer !== localLog?.computer && coversRange(ranges, batch);
  const innerRanges = ranges.filter(
    (range) => containsRange(batch, range) && !containsRange(range, batch),
  );
  return batch.isCompacted && coversRange(innerRanges, batch);
}

function recordReadBatch(batch: SyncBatch): Promise<void> {
  const { id, after, through, fileNames } = batch;
  return syncCursorStore.update((cursor) => {
    const logState = cursor.read[getLogKey(batch)];
    const ranges = [...(logState?.ranges ?? []), { id, after, through }];
    return {
      ...cursor,
      read: { ...cursor.read, [getLogKey(batch)]: { ...logState, ranges } },
      readFiles: cursor.readFiles.filter((name) => !fileNames.includes(name)),
    };
  });
}

/** Ignores a failure from before an update, which says nothing about this release. */
function getFailureTime({ unreadable }: SyncCursor, name: string): number | undefined {
  const failure = unreadable[name];
  return failure?.readerVersion === BACKUP_VERSION ? failure.at : undefined;
}

const isRetryDelayed = (cursor: SyncCursor, name: string): boolean =>
  Math.abs(Date.now() - (getFailureTime(cursor, name) ?? Infinity)) < UNREADABLE_RETRY_DELAY_MS;

/** Merges the `download` of the file `name`. Returns false if it is missing or unreadable. */
async function receiveFile(
  { computer: deviceId }: SyncBatch,
  name: string,
  download: Promise<Backup | undefined>,
  mergeContent: (content: Backup) => Promise<void>,
): Promise<boolean> {
  const cursor = await syncCursorStore.get();
  const otherFailures = omit(cursor.unreadable, [name]);
  try {
    const content = await download;
    if (!content) return false;
    await mergeContent(content);
    await updateSyncCursor({ readFiles: [...cursor.readFiles, name], unreadable: otherFailures });
    return true;
  } catch (error) {
    if (!(error instanceof BackupError)) throw error;
    const isNewer = error instanceof NewerFormatError;
    if (getFailureTime(cursor, name) !== undefined && !isNewer)
      await getCorruptFileSetting(deviceId).set(name);
    await updateSyncCursor({
      unreadable: {
        ...otherFailures,
        [name]: { at: Date.now(), isNewer, readerVersion: BACKUP_VERSION },
      },
    });
    return false;
  }
}

/**
 * Downloads and parses a file. Returns undefined if it no longer exists. Throws `BackupError` only if
 * the stored file itself is unreadable.
 */
export async function downloadFile(
  transport: Transport,
  { name, size }: RemoteFile,
  options?: ReadOptions,
): Promise<Backup | undefined> {
  const blob = await transport.read(name);
  if (!blob) return undefined;
  try {
    // The size is not checked first, because a server may decompress the file.
    return await readBackupFile(blob, options);
  } catch (error) {
    if (error instanceof NewerFormatError) throw error;
    const isMarkup = /^\s*</.test(await blob.slice(0, 100).text());
    throw blob.size !== size || isMarkup ? new UnexpectedContentError() : error;
  }
}

async function pruneCursorFiles(listedNames: Set<string>): Promise<void> {
  const { readFiles, unreadable: unreadableFiles } = await syncCursorStore.get();
  await updateSyncCursor({
    readFiles: readFiles.filter((name) => listedNames.has(name)),
    unreadable: pickBy(unreadableFiles, (_, name) => listedNames.has(name)),
  });
}
