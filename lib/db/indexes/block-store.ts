import { sumBy } from 'es-toolkit';
import { getVerifiedValue } from '../checksum';
import { db } from '../database';
import { toIndexKey, writeIndexPart } from './stored-index';

const toBlockPart = (segmentPart: string, name: string): string => `block:${segmentPart}/${name}`;

/** Stores the blocks of one index's segments, and caches the most recently read. */
export class BlockStore {
  /** By key, least recently used first. `byteLength` is 0 while the read is pending. */
  private readonly cache = new Map<string, { block: Promise<unknown>; byteLength: number }>();
  private cachedByteLength = 0;
  private batch?: { keys: string[]; rows: Promise<({ value: unknown } | undefined)[]> };

  constructor(
    private readonly indexName: string,
    private readonly maxCachedByteLength: number,
  ) {}

  async writeBlocks(segmentPart: string, blocks: Record<string, unknown>): Promise<void> {
    await Promise.all(
      Object.entries(blocks).map(([name, block]) =>
        writeIndexPart(this.indexName, toBlockPart(segmentPart, name), block),
      ),
    );
  }

  async deleteBlocks(segmentPart: string): Promise<void> {
    const prefix = toIndexKey(this.indexName, toBlockPart(segmentPart, ''));
    await db.derived.where('key').startsWith(prefix).delete();
  }

  /** Returns undefined if the block is missing or corrupt. */
  readBlock(segmentPart: string, name: string): Promise<unknown> {
    const key = toIndexKey(this.indexName, toBlockPart(segmentPart, name));
    const entry = this.cache.get(key) ?? { block: this.loadBlock(key), byteLength: 0 };
    this.cache.delete(key);
    this.cache.set(key, entry);
    return entry.block;
  }

  private async loadBlock(key: string): Promise<unknown> {
    try {
      const block = getVerifiedValue(await this.readInBatch(key));
      const entry = this.cache.get(key);
      if (entry) this.cachedByteLength += entry.byteLength = estimateByteLength(block);
      this.evictBlocks();
      return block;
    } catch (error) {
      this.cache.delete(key);
      throw error;
    }
  }

  /** The reads requested in one turn of the microtask queue share a transaction. */
  private async readInBatch(key: string): Promise<unknown> {
    if (!this.batch) {
      const keys: string[] = [];
      const rows = Promise.resolve().then(() => {
        this.batch = undefined;
        return db.derived.bulkGet(keys);
      });
      this.batch = { keys, rows };
    }
    const index = this.batch.keys.push(key) - 1;
    return (await this.batch.rows)[index]?.value;
  }

  private evictBlocks(): void {
    for (const [key, { byteLength }] of this.cache) {
      if (this.cachedByteLength <= this.maxCachedByteLength) return;
      if (byteLength > 0) this.cache.delete(key);
      this.cachedByteLength -= byteLength;
    }
  }
}

function estimateByteLength(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (value instanceof Object) return 16 + sumBy(Object.values(value), estimateByteLength);
  return 16 + (typeof value === 'string' ? value.length : 0);
}
