import { isEqual } from 'es-toolkit';
import { getVerifiedValue, withChecksum } from '@/lib/db/checksum';
import { db } from '@/lib/db/database';
import {
  createCursor,
  isCursorExpired,
  iterateChanges,
  type Cursor,
} from '@/lib/db/indexes/cursor';
import { ignoreStorageFull } from '@/lib/db/storage-errors';

/** The formatted entry of one article, which depends on no other article. */
export interface CachedEntry {
  articleId: number;
  key: string;
  text: string;
}

interface Header {
  inputKey: string;
  /** Follows `libraryEntries`, and through the change log `articles`. */
  cursor: Cursor;
}

const KEY_PREFIX = 'bibliography:';
const HEADER_KEY = `${KEY_PREFIX}header`;
/** The number of consecutive article IDs whose entries share a row. */
const ARTICLES_PER_PAGE = 500;

/**
 * Calls `getEntries` with the cached entries whose article and library entry are unchanged, by
 * article ID, and caches its result. `inputKey` identifies the export options. Writes only the pages
 * that differ.
 */
export function withEntryCache(
  inputKey: string,
  getEntries: (cachedEntries: Map<number, CachedEntry>) => Promise<CachedEntry[]>,
): Promise<void> {
  return navigator.locks.request(KEY_PREFIX, async () => {
    const storedValues = await readValues();
    const { cursor, entries } = await selectCurrentEntries(storedValues, inputKey);
    const pages = Map.groupBy(
      await getEntries(entries),
      ({ articleId }) => `${KEY_PREFIX}${Math.floor(articleId / ARTICLES_PER_PAGE)}`,
    );
    const values = new Map<string, unknown>([...pages, [HEADER_KEY, { inputKey, cursor }]]);
    await writeValues(values, storedValues).catch(ignoreStorageFull);
  });
}

/** Returns the entries in `values` that are still valid, and the cursor at which they are. */
async function selectCurrentEntries(
  values: Map<string, unknown>,
  inputKey: string,
): Promise<{ cursor: Cursor; entries: Map<number, CachedEntry> }> {
  const header = values.get(HEADER_KEY) as Header | undefined;
  const entries = new Map<number, CachedEntry>();
  if (header?.inputKey !== inputKey || (await isCursorExpired(header.cursor)))
    return { cursor: await createCursor(db.libraryEntries), entries };
  for (const page of values.values())
    if (Array.isArray(page))
      for (const entry of page as CachedEntry[]) entries.set(entry.articleId, entry);
  let { cursor } = header;
  for await (const changes of iterateChanges(db.libraryEntries, cursor, true)) {
    for (const id of changes.articleIds) entries.delete(id);
    cursor = changes.cursor;
  }
  return { cursor, entries };
}

const queryRows = (): ReturnType<typeof db.derived.toCollection> =>
  db.derived.where('key').startsWith(KEY_PREFIX);

/** A corrupt value is undefined. Returns none if the browser has lost the file behind a row. */
async function readValues(): Promise<Map<string, unknown>> {
  const rows = await queryRows()
    .toArray()
    .catch(() => []);
  return new Map(rows.map(({ key, value }) => [key, getVerifiedValue(value)]));
}

function writeValues(
  values: Map<string, unknown>,
  storedValues: Map<string, unknown>,
): Promise<void> {
  const changedRows = [...values]
    .filter(([key, value]) => !isEqual(value, storedValues.get(key)))
    .map(([key, value]) => ({ key, value: withChecksum(value) }));
  return db.transaction('rw', db.derived, async () => {
    const obsoleteKeys = (await queryRows().primaryKeys()).filter((key) => !values.has(key));
    if (obsoleteKeys.length > 0) await db.derived.bulkDelete(obsoleteKeys);
    if (changedRows.length > 0) await db.derived.bulkPut(changedRows);
  });
}
