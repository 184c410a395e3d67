import { groupBy, mapValues, sortBy, sumBy, uniqBy } from 'es-toolkit';
import type { RemoteFile } from './transport';
import type { SequenceRange } from '@/lib/model/sequence-ranges';

/** One device's changes in a range of its sequence numbers. */
export interface BatchRange extends SequenceRange {
  /**
   * A random ID. The range alone is ambiguous, because a copied profile continues the same log.
   * For a batch written by release 2.0, it is derived from the range and time.
   */
  id: string;
  /** True if the batch replaces other batches of its log and contains no newer change. */
  isCompacted: boolean;
}

/** The fields that all file names of a batch share. */
export interface BatchHeader extends BatchRange {
  /** The ID of the device that wrote the batch. */
  computer: string;
  /**
   * The log ID. On each new connection a device starts a new log, which contains all its user data.
   */
  log: string;
  /**
   * When the batch's latest change was sent, in epoch milliseconds by the writing device's clock.
   */
  time: number;
  /** Number of files that the batch is split into. */
  partCount: number;
}

export interface SyncBatch extends BatchHeader {
  /** True if release 2.0 wrote the batch. */
  isLegacy: boolean;
  /** The names of all files of this batch, including truncated and duplicate ones. */
  fileNames: string[];
  /** One complete file for each part that is present. */
  files: (RemoteFile & { part: number })[];
  size: number;
  isComplete: boolean;
}

/** The typical compressed size of an article with its rows. */
const BYTES_PER_ARTICLE = 1000;

// Not anchored at the end, where a sync client may append "(conflicted copy)". Release 2.0 writes
// no batch ID, and ignores it.
const FILE_NAME_PATTERN =
  /^([\da-f]{12})-([\da-f]{6})_(\d+)-(\d+)_(\d+)_(\d+)of(\d+)_(\d+)b(?:_([nc])([\da-f]{12}))?/;

/**
 * Encodes `batch`, `part` and `size` (bytes) in the file name, so that a directory listing alone
 * shows which files are complete.
 */
export function formatFileName(batch: BatchHeader, part: number, size: number): string {
  const { id, isCompacted, after, through, time, partCount } = batch;
  const suffix = `${isCompacted ? 'c' : 'n'}${id}.jsonl.gz`;
  return `${getLogKey(batch)}_${after}-${through}_${time}_${part}of${partCount}_${size}b_${suffix}`;
}

/**
 * Groups the files in `listing` into batches, oldest first, with a compacted batch before those it
 * replaces. Ignores files whose names do not match.
 */
export function parseBatches(listing: RemoteFile[]): SyncBatch[] {
  const parsedFiles = listing.flatMap((file) => {
    const match = FILE_NAME_PATTERN.exec(file.name);
    if (!match) return [];
    const [after, through, time, part, partCount, size] = match.slice(3, 9).map(Number);
    const [kind, id] = [match.at(9), match.at(10)];
    const header = {
      computer: match[1],
      log: match[2],
      id: id ?? `${after}-${through}_${time}`,
      // A legacy name does not show whether the batch is compacted.
      isCompacted: kind !== 'n',
      isLegacy: id === undefined,
      after,
      through,
      time,
      partCount,
    };
    return [{ header, file: { ...file, part }, isComplete: size === file.size }];
  });
  const batches = Object.values(
    groupBy(parsedFiles, ({ header }) => formatFileName(header, 0, 0)),
  ).map((group) => {
    const completeFiles = group.filter(({ isComplete }) => isComplete).map(({ file }) => file);
    const files = uniqBy(sortBy(completeFiles, ['part', 'name']), ({ part }) => part);
    return {
      ...group[0].header,
      fileNames: group.map(({ file }) => file.name),
      files,
      size: sumBy(files, ({ size }) => size),
      isComplete: files.length === group[0].header.partCount,
    };
  });
  return sortBy(batches, ['after', ({ through }) => -through, 'time']);
}

export const getLogKey = ({
  computer: deviceId,
  log: logId,
}: Pick<BatchHeader, 'computer' | 'log'>): string => `${deviceId}-${logId}`;

/** Returns the time of each device's last write, by that device's clock, keyed by device ID. */
export function getLastWriteTimes(batches: SyncBatch[]): Record<string, number> {
  return mapValues(
    groupBy(batches, ({ computer }) => computer),
    (deviceBatches) => Math.max(...deviceBatches.map(({ time }) => time)),
  );
}

/** Estimates the number of articles in `batches` from their size. */
export const estimateArticleCount = (batches: SyncBatch[]): number =>
  Math.floor(sumBy(batches, ({ size }) => size) / BYTES_PER_ARTICLE);

export const listFileNames = (batches: SyncBatch[]): string[] =>
  batches.flatMap(({ fileNames }) => fileNames);
