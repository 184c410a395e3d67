import { chunk, isEqual, remove } from 'es-toolkit';
import type { Article } from '@/lib/model/article';
import { findMissingIds, getArticles } from '../get-articles';
import { ignoreStorageFull } from '../storage-errors';
import { CHANGE_BATCH_SIZE } from './cursor';
import {
  createManifestEntry,
  defineManifest,
  listLiveIds,
  listObsoleteParts,
  removeCompactable,
  SegmentCache,
  summarizeManifest,
  supersedeRows,
  withSegmentLock,
  type Manifest,
} from './manifest';
import { SUPERSEDED_ID, type Segment } from './segment';
import { deleteIndexParts, readIndexPart, writeIndexPart } from './stored-index';
import { updateIndex } from './update-index';

/** Maximum number of IDs for which `filterStoredIds` makes a request each. */
const MAX_CHECKED_COUNT = 100;

export interface PartialIndex<IndexSegment> {
  /**
   * Returns segments whose live rows are the stored articles among `ids`, and drops all others from
   * the index. They stay in memory, and the same array is returned while nothing has changed.
   */
  load: (ids: ReadonlySet<number>) => Promise<IndexSegment[]>;
}

interface PartialIndexOptions<IndexSegment> {
  version: number;
  /** Identifies any other input of `build`. The index is rebuilt when it changes. */
  inputKey?: string;
  build: (articles: Article[]) => IndexSegment;
}

/** Defines a segmented index of a slowly changing subset of the articles, which its caller selects. */
export function definePartialIndex<IndexSegment extends Segment>(
  name: string,
  { version, inputKey, build }: PartialIndexOptions<IndexSegment>,
): PartialIndex<IndexSegment> {
  const manifestIndex = defineManifest(name, version);
  const segmentsByPart = new SegmentCache<IndexSegment>();

  /** Returns whether it changed `manifest`. */
  async function selectArticles(manifest: Manifest, ids: ReadonlySet<number>): Promise<boolean> {
    const previousSummary = summarizeManifest(manifest);
    const [missingIds, droppedIds] = [new Set(ids), new Set<number>()];
    await readSegments(manifest);
    remove(manifest, ({ part }) => !segmentsByPart.has(part));
    for (const entry of manifest)
      for (const id of entry.ids)
        if (id !== SUPERSEDED_ID && !missingIds.delete(id)) droppedIds.add(id);
    if (droppedIds.size > 0) supersedeRows(manifest, droppedIds);

    const storedIds = await filterStoredIds(missingIds);
    const movedIds = listLiveIds(removeCompactable(manifest, storedIds.length));
    const sortedIds = storedIds.concat(movedIds).sort((a, b) => a - b);
    for (const batch of chunk(sortedIds, CHANGE_BATCH_SIZE))
      await appendSegment(manifest, await getArticles(batch));
    return !isEqual(summarizeManifest(manifest), previousSummary);
  }

  async function readSegments(manifest: Manifest): Promise<void> {
    await Promise.all(
      manifest.map(async ({ part }) => {
        const segment = segmentsByPart.get(part) ?? (await readIndexPart<IndexSegment>(name, part));
        if (segment) segmentsByPart.set(part, segment);
      }),
    );
  }

  async function appendSegment(manifest: Manifest, articles: Article[]): Promise<void> {
    if (articles.length === 0) return;
    const segment = build(articles);
    const entry = createManifestEntry(segment);
    await writeIndexPart(name, entry.part, segment).catch(ignoreStorageFull);
    segmentsByPart.set(entry.part, segment);
    manifest.push(entry);
  }

  async function loadSegments(ids: ReadonlySet<number>): Promise<IndexSegment[]> {
    const { state: manifest } = await updateIndex(manifestIndex, {
      inputKey,
      omitsRows: true,
      applyChanges: (state, { articleIds }) => supersedeRows(state, new Set(articleIds)),
      isSufficient: () => true,
      amendState: (state) => selectArticles(state, ids),
    });
    if (!segmentsByPart.isSnapshotCurrent(manifest)) {
      segmentsByPart.evictObsolete(manifest);
      await deleteIndexParts(name, await listObsoleteParts(name, manifest));
    }
    return segmentsByPart.getSnapshot(manifest);
  }

  return { load: (ids) => withSegmentLock(name, () => loadSegments(ids)) };
}

/** Omits the deleted articles among a few `ids`, which would cause a compaction at each load. */
async function filterStoredIds(ids: Set<number>): Promise<number[]> {
  const missingIds = ids.size <= MAX_CHECKED_COUNT ? await findMissingIds([...ids]) : [];
  return [...ids.difference(new Set(missingIds))];
}
