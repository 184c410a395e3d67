import { compact, difference } from 'es-toolkit';
import { flattenEntry } from '@/lib/model/imported-record';
import type { LibraryEntry } from '@/lib/model/library';
import type { UserData } from '@/lib/model/user-data';
import { db } from './database';
import { defineIndex, readIndex } from './indexes/stored-index';
import { isLive } from './user-data-rows';

/** The IDs of the entries that are tombstones. IndexedDB cannot index the boolean `removed`. */
export const tombstoneIndex = defineIndex({
  name: 'libraryTombstones',
  version: 1,
  table: db.libraryEntries,
  createState: () => ({ ids: new Array<number>() }),
});

/** Reads only keys, apart from tombstones and the entries that `tombstoneIndex` does not cover. */
export async function getImportedIds(): Promise<number[]> {
  const index = await readIndex(tombstoneIndex);
  const sequence = index?.cursor.unreadBelowId === 0 ? index.cursor.sequence : -1;
  const [ids, changedRows, formerTombstones] = await Promise.all([
    db.libraryEntries.toCollection().primaryKeys(),
    db.libraryEntries.where('sequence').above(sequence).toArray(),
    db.libraryEntries.bulkGet(index?.state.ids ?? []),
  ]);
  return difference(ids, getTombstoneIds([...compact(formerTombstones), ...changedRows]));
}

export const getTombstoneIds = (rows: UserData<LibraryEntry>[]): number[] =>
  rows.filter(({ removed }) => removed).map(({ articleId }) => articleId);

/**
 * Returns each article's flattened library entry in the order of `ids`, with `undefined` for an
 * article that was not imported.
 */
export async function getLibraryEntries(ids: number[]): Promise<(LibraryEntry | undefined)[]> {
  const rows = await db.libraryEntries.bulkGet(ids);
  return rows.map((row) => (isLive(row) ? flattenEntry(row) : undefined));
}
