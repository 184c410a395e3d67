import { isEqual, remove } from 'es-toolkit';
import type { Article } from '@/lib/model/article';
import { db } from '../database';
import { CHANGE_BATCH_SIZE } from './cursor';
import { getLiveIds, SUPERSEDED_ID, type Segment } from './segment';
import { defineIndex, listIndexParts, type IndexDefinition } from './stored-index';

/** A segment is rebuilt when the fraction of its rows that are live falls below this value. */
const MIN_LIVE_FRACTION = 0.5;
const SEGMENT_PART_PREFIX = 'segment:';

/**
 * A stored segment is immutable, so its entry records the superseded rows. `ids` is replaced and
 * never mutated, because snapshots share it.
 */
interface ManifestEntry extends Segment {
  part: string;
  liveCount: number;
}

/** The state of a segmented or partial index: the list of its segments. */
export type Manifest = ManifestEntry[];

export function defineManifest(name: string, version: number): IndexDefinition<Manifest, Article> {
  return defineIndex({ name, version, table: db.articles, createState: (): Manifest => [] });
}

/** Serializes the changes to the segments of index `name`, and the deletion of obsolete ones. */
export async function withSegmentLock<Result>(
  name: string,
  task: () => Promise<Result>,
): Promise<Result> {
  return navigator.locks.request(`segments:${name}`, task);
}

/** Returns the entry of a new segment, with a unique `part` under which to store it. */
export function createManifestEntry({ ids }: Segment): ManifestEntry {
  return { part: SEGMENT_PART_PREFIX + crypto.randomUUID(), ids, liveCount: ids.length };
}

export const listLiveIds = (entries: ManifestEntry[]): number[] =>
  entries.flatMap((entry) => [...getLiveIds(entry)]);

/** Returns a small value that differs after any change to `manifest`. */
export const summarizeManifest = (manifest: Manifest): unknown[] =>
  manifest.map(({ part, liveCount }) => [part, liveCount]);

export function supersedeRows(manifest: Manifest, articleIds: ReadonlySet<number>): void {
  for (const entry of manifest) {
    if (!entry.ids.some((id) => articleIds.has(id))) continue;
    entry.ids = entry.ids.map((id) => (articleIds.has(id) ? SUPERSEDED_ID : id));
    entry.liveCount = getLiveIds(entry).length;
  }
}

/**
 * Removes and returns the segments to rebuild together with `newRowCount` rows: those that are
 * mostly superseded, and the last ones while they are no larger than the result. A row is therefore
 * rebuilt a logarithmic number of times, and few segments are small.
 */
export function removeCompactable(manifest: Manifest, newRowCount: number): ManifestEntry[] {
  const entries = remove(
    manifest,
    (entry) => entry.liveCount < MIN_LIVE_FRACTION * entry.ids.length,
  );
  let rowCount = entries.reduce((count, { liveCount }) => count + liveCount, newRowCount);
  for (let last = manifest.at(-1); last; last = manifest.at(-1)) {
    if (last.liveCount > rowCount || last.liveCount + rowCount > CHANGE_BATCH_SIZE) break;
    rowCount += last.liveCount;
    entries.push(...manifest.splice(-1));
  }
  return entries;
}

/** Returns the stored segments of index `name` that are not in `manifest`. */
export async function listObsoleteParts(name: string, manifest: Manifest): Promise<string[]> {
  const parts = new Set(manifest.map(({ part }) => part));
  return (await listIndexParts(name, SEGMENT_PART_PREFIX)).filter((part) => !parts.has(part));
}

/** The segments of one index that are in memory, by part. */
export class SegmentCache<IndexSegment extends Segment> extends Map<string, IndexSegment> {
  private snapshot?: { summary: unknown[]; segments: IndexSegment[] };

  evictObsolete(manifest: Manifest): void {
    const parts = new Set(manifest.map(({ part }) => part));
    for (const part of this.keys()) if (!parts.has(part)) this.delete(part);
  }

  isSnapshotCurrent(manifest: Manifest): boolean {
    return isEqual(summarizeManifest(manifest), this.snapshot?.summary);
  }

  /**
   * Returns shallow copies of the segments of `manifest`, which must all be cached, with their
   * current `ids`. No later update affects them. The array is the same while `manifest` is.
   */
  getSnapshot(manifest: Manifest): IndexSegment[] {
    if (!this.snapshot || !this.isSnapshotCurrent(manifest)) {
      const segments = manifest.map(
        ({ part, ids }) => ({ ...this.get(part), ids }) as IndexSegment,
      );
      this.snapshot = { summary: summarizeManifest(manifest), segments };
    }
    return this.snapshot.segments;
  }
}
