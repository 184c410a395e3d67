import type { RowHistory } from './row-history';
import type { SequenceRange } from './sequence-ranges';
import { HOUR_MS } from './time/days';

/** The version metadata of a row's latest change. */
export interface RowVersion extends RowHistory {
  /**
   * Orders the versions of this row. Encodes an epoch and a timestamp, which `toWallClockTime`
   * extracts.
   */
  changedAt: number;
  /** The id of the device that made the change. Empty for changes made by release 1.0. */
  changedBy: string;
  /** Device-local: increases with every write and merge, and is used to query new changes. */
  sequence: number;
  /** Device-local: the `changedAt` of the latest previous version that other devices may have. */
  replaces?: number;
  /**
   * Device-local: set while the row is unchanged since sync received it, so that it is not uploaded
   * again.
   */
  synced?: true;
}

export type LocalField = 'sequence' | 'replaces' | 'synced';

/** Returns `row` without the device-local fields of its row version. */
export function omitLocalFields<Row extends object>(row: Row): Omit<Row, LocalField> {
  const { sequence, replaces, synced, ...portableFields } = row as Row & Partial<RowVersion>;
  return portableFields;
}

/** The maximum clock skew, in milliseconds, at which two clocks are both treated as correct. */
export const CLOCK_TOLERANCE_MS = HOUR_MS;

/** Over 300 years, so that `changedAt` can encode an epoch number and a timestamp unambiguously. */
const EPOCH_LENGTH_MS = 1e13;
/** The epoch stops advancing at this `changedAt`, so that values remain safe integers. */
const LAST_EPOCH_START_MS = 8e15;

export const toWallClockTime = (changedAt: number): number => changedAt % EPOCH_LENGTH_MS;

/**
 * Returns the `changedAt` for a change made at `time`, which orders after `previousChangedAt`. If
 * that value is in the future, the row advances to its next epoch, where wall-clock time orders
 * changes again. An incorrect clock therefore affects only the rows written under it, each until
 * its next change.
 */
export function computeNextChangedAt(previousChangedAt: number | undefined, time: number): number {
  if (previousChangedAt === undefined) return time;
  const sameEpochValue = previousChangedAt - toWallClockTime(previousChangedAt) + time;
  if (sameEpochValue > previousChangedAt) return sameEpochValue;
  if (
    previousChangedAt - sameEpochValue > CLOCK_TOLERANCE_MS &&
    previousChangedAt < LAST_EPOCH_START_MS
  )
    return sameEpochValue + EPOCH_LENGTH_MS;
  return Math.min(previousChangedAt + 1, Number.MAX_SAFE_INTEGER);
}

/** The primary key of the only row in the `clock` table. */
export const CLOCK_KEY = 'device';

export interface DeviceClock {
  id: typeof CLOCK_KEY;
  /** The device id, written to `changedBy`. */
  computer: string;
  /** The latest sequence number. `time` is the timestamp at which it was issued. */
  sequence: number;
  time: number;
  /** The sequence number and time at which changes were last exported by a backup or sync. */
  shared: { sequence: number; time: number };
  /** The sequence numbers since then that have only `synced` rows, which an upload need not read. */
  received?: { ranges: SequenceRange[]; rowCount: number };
}

export function createClock(sequence = 0): DeviceClock {
  const deviceId = crypto.randomUUID().slice(-12);
  return { id: CLOCK_KEY, computer: deviceId, sequence, time: 0, shared: { sequence, time: 0 } };
}

/** Returns true if this device made the change and no backup or sync has exported it yet. */
export function isUnshared({ changedBy, sequence }: RowVersion, clock: DeviceClock): boolean {
  return changedBy === clock.computer && sequence > clock.shared.sequence;
}

/** Returns true if no version of `row` has ever existed outside this device. */
export function isLocalOnly(row: RowVersion, clock: DeviceClock): boolean {
  // The tombstone that an undo leaves has no author.
  const changedBy = row.changedAt === 0 ? clock.computer : row.changedBy;
  return isUnshared({ ...row, changedBy }, clock) && row.replaces === undefined;
}

/**
 * Increments the sequence number. Consecutive changes get distinct times, but a time more than
 * `CLOCK_TOLERANCE_MS` ahead of `now` is discarded.
 */
export function advanceClock(clock: DeviceClock, now: number): DeviceClock {
  const isSlightlyAhead = clock.time >= now && clock.time - now < CLOCK_TOLERANCE_MS;
  return { ...clock, sequence: clock.sequence + 1, time: isSlightlyAhead ? clock.time + 1 : now };
}
