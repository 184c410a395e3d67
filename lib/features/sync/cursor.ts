import { defineLocal } from '@/lib/db/values';
import type { BatchRange } from './batches';
import type { SequenceRange } from '@/lib/model/sequence-ranges';

/** A batch of the local log, with all that is needed to generate any of its files again. */
export interface LocalBatch extends BatchRange {
  time: number;
  /** The lowest article ID of each part after the first. */
  partStartIds: number[];
  /** True if articles that were only dismissed in bulk are written without their abstracts. */
  isAbridged: boolean;
}

/** The log that this device writes. */
export interface LocalLog {
  /** The device ID. */
  computer: string;
  log: string;
  /** Up to this sequence number, the log also contains rows received from other devices. */
  copiesThrough: number;
  /** The batches that the remote must contain, in order. Each is stored before its upload starts. */
  batches: LocalBatch[];
  /** A compacted batch whose upload is unfinished. */
  compaction?: LocalBatch;
  /** The names of removed devices' files, which are deleted once this log is uploaded. */
  replacedFiles: string[];
}

/** A merged batch. In a cursor from release 2.0, a range without an ID. */
export type ReadRange = SequenceRange & { id?: string };

interface LogReadState {
  ranges: ReadRange[];
  /** When part of `ranges` was first found missing on the remote, in epoch milliseconds. */
  missingSince?: number;
}

interface ParseFailure {
  /** The time of the last attempt. */
  at: number;
  isNewer: boolean;
  /** The `BACKUP_VERSION` of the release that made the attempt. Absent for release 2.0. */
  readerVersion?: number;
}

/** This device's sync progress with its remote. Losing it costs only one full exchange. */
export interface SyncCursor {
  /** Absent before the first exchange, and in a cursor from release 2.0. */
  localLog?: LocalLog;
  /** The batches already merged, by log key. */
  read: Partial<Record<string, LogReadState>>;
  /** The names of the merged files of batches that are only partly merged. */
  readFiles: string[];
  /** Complete files that failed to parse, by file name. */
  unreadable: Partial<Record<string, ParseFailure>>;
  /** The IDs of the devices that the next exchange removes. */
  pendingRemovals?: string[];
}

export const INITIAL_SYNC_CURSOR: SyncCursor = { read: {}, readFiles: [], unreadable: {} };

export const syncCursorStore = defineLocal('syncPosition', INITIAL_SYNC_CURSOR);

export function updateSyncCursor(changes: Partial<SyncCursor>): Promise<void> {
  return syncCursorStore.update((cursor) => ({ ...cursor, ...changes }));
}

/**
 * The IDs of the batches that this profile wrote, oldest first. Not part of the cursor, so that a
 * device recognizes its files after reconnecting.
 */
export const writtenBatchIdsStore = defineLocal<string[]>('syncWrittenBatches', []);
