import type { Table } from 'dexie';
import { getVerifiedValue, withChecksum } from '../checksum';
import { db } from '../database';
import { ignoreStorageFull } from '../storage-errors';
import { INDEX_KEY_PREFIX } from '../values';
import type { Cursor } from './cursor';

// Separate from update-index.ts, so that a page can read an index without bundling its updater.

/** Derived data that follows one table through the change log, and survives an update. */
export interface IndexDefinition<State, Row> {
  name: string;
  /** Must be raised by any change to what is stored, which then rebuilds this index alone. */
  version: number;
  /** `db.articles`, or a user data table with an `articleId`. */
  table: Table<Row>;
  createState: () => State;
}

/** Stored apart from the state, so that checking a copy in memory reads little. */
export interface IndexHeader {
  version: number;
  /** Identifies any input other than the table. */
  inputKey?: string;
  cursor: Cursor;
  /** A unique ID of this save. */
  saveId: string;
}

export interface StoredIndex<State> extends IndexHeader {
  state: State;
}

type IndexName = Pick<IndexDefinition<unknown, unknown>, 'name' | 'version'>;

export function defineIndex<State, Row>(
  definition: Omit<IndexDefinition<State, Row>, 'table'> & { table: Pick<Table<Row>, 'toArray'> },
): IndexDefinition<State, Row> {
  return definition as IndexDefinition<State, Row>;
}

export const toIndexKey = (name: string, part: string): string =>
  `${INDEX_KEY_PREFIX}${name}/${part}`;

export async function readIndexPart<Value>(name: string, part: string): Promise<Value | undefined> {
  return getVerifiedValue<Value>((await db.derived.get(toIndexKey(name, part)))?.value);
}

export async function writeIndexPart(name: string, part: string, value: unknown): Promise<void> {
  await db.derived.put({ key: toIndexKey(name, part), value: withChecksum(value) });
}

/** Returns the stored parts of index `name` that start with `partPrefix`. */
export async function listIndexParts(name: string, partPrefix = ''): Promise<string[]> {
  const prefix = toIndexKey(name, '');
  const keys = await db.derived
    .where('key')
    .startsWith(prefix + partPrefix)
    .primaryKeys();
  return keys.map((key) => key.slice(prefix.length));
}

export async function deleteIndexParts(name: string, parts: string[]): Promise<void> {
  if (parts.length === 0) return;
  await db.derived.bulkDelete(parts.map((part) => toIndexKey(name, part))).catch(ignoreStorageFull);
}

/** Returns the index as last saved, or undefined if it is missing, corrupt or of another version. */
export async function readIndex<State>({
  name,
  version,
}: IndexName & { createState: () => State }): Promise<StoredIndex<State> | undefined> {
  const index = await readIndexPart<StoredIndex<State>>(name, 'state');
  return index?.version === version ? index : undefined;
}

export function readIndexHeader({ name }: IndexName): Promise<IndexHeader | undefined> {
  return readIndexPart(name, 'header');
}

export function writeIndex({ name }: IndexName, index: StoredIndex<unknown>): Promise<void> {
  const { state, ...header } = index;
  return db.transaction('rw', db.derived, async () => {
    await Promise.all([
      writeIndexPart(name, 'header', header),
      writeIndexPart(name, 'state', index),
    ]);
  });
}
