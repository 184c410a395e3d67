import { chunk, remove, sortBy } from 'es-toolkit';
import type { Article } from '@/lib/model/article';
import { getVerifiedValue } from '../checksum';
import { db } from '../database';
import { getArticles } from '../get-articles';
import { ignoreStorageFull } from '../storage-errors';
import { BlockStore } from './block-store';
import { CHANGE_BATCH_SIZE, type Changes } from './cursor';
import {
  createManifestEntry,
  defineManifest,
  listLiveIds,
  listObsoleteParts,
  removeCompactable,
  SegmentCache,
  supersedeRows,
  withSegmentLock,
  type Manifest,
} from './manifest';
import { toLazySegment, type LazySegment, type SegmentWithBlocks } from './segment';
import { toIndexKey, writeIndexPart } from './stored-index';
import { updateIndex } from './update-index';

/** The number of times that a query is run before a missing block is an error. */
const MAX_QUERY_ATTEMPTS = 10;

export interface SegmentedIndex<Built extends SegmentWithBlocks> {
  /** Indexes the changed articles. Reads no stored segment. */
  update: () => Promise<void>;
  /**
   * Updates the index and returns all segments, in no particular order. They stay in memory, apart
   * from their blocks, and the same array is returned while no article has changed.
   */
  load: () => Promise<LazySegment<Built>[]>;
  /**
   * Calls `runQuery` with the result of `load`. If it reads a block that is missing or corrupt, that
   * segment is rebuilt and `runQuery` is called again.
   */
  query: <Result>(runQuery: (segments: LazySegment<Built>[]) => Promise<Result>) => Promise<Result>;
}

interface SegmentedIndexOptions<Built> {
  version: number;
  build: (articles: Article[]) => Built;
  /** The maximum size of the blocks that stay in memory between queries. */
  maxCachedByteLength?: number;
}

/** Defines an index of all articles that is too large to rewrite at each change. */
export function defineSegmentedIndex<Built extends SegmentWithBlocks>(
  name: string,
  { version, build, maxCachedByteLength = 0 }: SegmentedIndexOptions<Built>,
): SegmentedIndex<Built> {
  type IndexSegment = LazySegment<Built>;
  const manifestIndex = defineManifest(name, version);
  const blockStore = new BlockStore(name, maxCachedByteLength);
  const segmentsByPart = new SegmentCache<IndexSegment>();
  /** The segments of which a block could not be read. */
  const corruptParts = new Set<string>();
  let failedReadCount = 0;
  let wasLoaded = false;
  let hasObsoleteSegments = true;

  function withStoredBlocks(part: string, header: object): IndexSegment {
    async function readBlock(blockName: string): Promise<unknown> {
      const block = await blockStore.readBlock(part, blockName);
      if (block !== undefined) return block;
      corruptParts.add(part);
      failedReadCount++;
      throw new Error(`Block ${blockName} of the ${name} index is missing or corrupt.`);
    }
    return { ...header, readBlock } as IndexSegment;
  }

  async function appendSegments(manifest: Manifest, articles: Article[]): Promise<void> {
    hasObsoleteSegments = true;
    for (const batch of chunk(sortBy(articles, ['id']), CHANGE_BATCH_SIZE)) {
      const segment = build(batch);
      const { lazyBlocks = {}, ...header } = segment;
      const entry = createManifestEntry(segment);
      const { part } = entry;
      const isSaved = await db
        .transaction('rw', db.derived, () =>
          Promise.all([
            writeIndexPart(name, part, header),
            blockStore.writeBlocks(part, lazyBlocks),
          ]),
        )
        .then(() => true, ignoreStorageFull);
      if (!isSaved) segmentsByPart.set(part, toLazySegment(segment));
      else if (wasLoaded) segmentsByPart.set(part, withStoredBlocks(part, header));
      manifest.push(entry);
    }
  }

  async function applyChanges(manifest: Manifest, changes: Changes<Article>): Promise<void> {
    supersedeRows(manifest, new Set(changes.articleIds));
    const movedIds = listLiveIds(removeCompactable(manifest, changes.rows.length));
    await appendSegments(manifest, [...(await getArticles(movedIds)), ...changes.rows]);
  }

  /** Reads the segments that are not in memory, and rebuilds any that is missing or corrupt. */
  async function readSegments(manifest: Manifest): Promise<boolean> {
    const unreadParts = manifest
      .map(({ part }) => part)
      .filter((part) => !segmentsByPart.has(part));
    const rows = await db.derived.bulkGet(unreadParts.map((part) => toIndexKey(name, part)));
    unreadParts.forEach((part, index) => {
      const header = getVerifiedValue<object>(rows[index]?.value);
      if (header) segmentsByPart.set(part, withStoredBlocks(part, header));
    });
    const lostEntries = remove(
      manifest,
      ({ part }) => corruptParts.has(part) || !segmentsByPart.has(part),
    );
    corruptParts.clear();
    for (const entry of lostEntries) {
      await deleteSegment(entry.part);
      await appendSegments(manifest, await getArticles(listLiveIds([entry])));
    }
    return lostEntries.length > 0;
  }

  async function deleteSegment(part: string): Promise<void> {
    await db
      .transaction('rw', db.derived, () =>
        Promise.all([db.derived.delete(toIndexKey(name, part)), blockStore.deleteBlocks(part)]),
      )
      .catch(ignoreStorageFull);
  }

  async function updateManifest(amendState?: typeof readSegments): Promise<Manifest> {
    const { state: manifest } = await updateIndex(manifestIndex, { applyChanges, amendState });
    segmentsByPart.evictObsolete(manifest);
    if (hasObsoleteSegments)
      for (const part of await listObsoleteParts(name, manifest)) await deleteSegment(part);
    hasObsoleteSegments = false;
    return manifest;
  }

  async function loadSegments(): Promise<IndexSegment[]> {
    wasLoaded = true;
    return segmentsByPart.getSnapshot(await updateManifest(readSegments));
  }

  const load = (): Promise<IndexSegment[]> => withSegmentLock(name, loadSegments);
  return {
    update: async () => void (await withSegmentLock(name, () => updateManifest())),
    load,
    async query(runQuery) {
      for (let attempt = 1; ; attempt++) {
        const previousFailedReadCount = failedReadCount;
        const result = runQuery(await load());
        // Checks the count, because `runQuery` may have caught the error.
        await Promise.allSettled([result]);
        if (failedReadCount === previousFailedReadCount || attempt === MAX_QUERY_ATTEMPTS)
          return result;
      }
    },
  };
}
