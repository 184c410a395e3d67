import type { Table } from 'dexie';
import { db } from '../database';
import { ignoreStorageFull } from '../storage-errors';
import {
  createCursor,
  isCursorExpired,
  iterateChanges,
  readUnindexedRows,
  type ChangeBatch,
  type Changes,
  type Cursor,
} from './cursor';
import {
  readIndex,
  readIndexHeader,
  writeIndex,
  type IndexDefinition,
  type StoredIndex,
} from './stored-index';

/** The number of batches between saves, which is the most that a terminated worker loses. */
const SAVE_INTERVAL_BATCHES = 10;
/** The number of articles from which an index gives its first results, before it is complete. */
const RECENT_ARTICLE_COUNT = 3000;

/** Suspends the first build, which runs newest first, as soon as it returns true. */
export type BuildLimit<State = unknown> = (state: State, cursor: Cursor) => boolean;

export interface IndexUpdate<State, Row> {
  /** Mutates `state`. Must be idempotent. */
  applyChanges: (state: State, changes: Changes<Row>) => unknown;
  /** Identifies any input other than the table. The index is rebuilt when it changes. */
  inputKey?: string;
  isSufficient?: BuildLimit<State>;
  /** Leaves the changed rows unread, for an index that only drops its stale entries. */
  omitsRows?: boolean;
  /** Runs last, under the index's lock. Returns whether it mutated `state`. */
  amendState?: (state: State) => Promise<boolean>;
}

/** Each `saveId` is that of the stored header when the copy was last read or saved. */
const memoryCopies = new WeakMap<object, StoredIndex<unknown>>();

/**
 * Brings an index up to date and returns it. The state stays in memory for as long as `definition`
 * does, and later updates mutate it. While the disk is full, it is updated in memory only.
 */
export async function updateIndex<State, Row>(
  definition: IndexDefinition<State, Row>,
  update: IndexUpdate<State, Row>,
): Promise<StoredIndex<State>> {
  // A long build releases the lock at each save, so that it does not block a caller that needs less.
  for (let round = 0; ; round++) {
    const index = await navigator.locks.request(`index:${definition.name}`, () =>
      runUpdateRound(definition, update, round === 0),
    );
    if (index) return index;
  }
}

/** Returns undefined if another round is needed. */
async function runUpdateRound<State, Row>(
  definition: IndexDefinition<State, Row>,
  update: IndexUpdate<State, Row>,
  isFirstRound: boolean,
): Promise<StoredIndex<State> | undefined> {
  const { index, isNew } = await openIndex(definition, update.inputKey);
  // Two builds with different inputs would otherwise discard each other's rounds for ever.
  const canYield = isFirstRound || !isNew;
  // An error may leave the state half mutated.
  memoryCopies.delete(definition);
  let unsavedCount = isNew ? 1 : 0;
  const saveIndex = async (): Promise<void> => {
    unsavedCount = 0;
    const saveId = crypto.randomUUID();
    await writeIndex(definition, { ...index, saveId })
      .then(() => (index.saveId = saveId))
      .catch(ignoreStorageFull);
  };
  const applyBatch = async ({ cursor, ...changes }: ChangeBatch<Row>): Promise<void> => {
    await update.applyChanges(index.state, changes);
    index.cursor = cursor;
    if (++unsavedCount >= SAVE_INTERVAL_BATCHES) await saveIndex();
  };
  const isDone = (): boolean =>
    index.cursor.unreadBelowId === 0 || !!update.isSufficient?.(index.state, index.cursor);

  for (;;) {
    for await (const batch of iterateChanges(getTable(definition), index.cursor, update.omitsRows))
      await applyBatch(batch);
    if (isDone()) break;
    await applyBatch(await readUnindexedRows(getTable(definition), index.cursor));
    if (canYield && unsavedCount === 0) return void memoryCopies.set(definition, index);
  }
  if (await update.amendState?.(index.state)) unsavedCount++;
  if (unsavedCount > 0) await saveIndex();
  memoryCopies.set(definition, index);
  return index;
}

/** Returns an `isSufficient` function that is satisfied with the newest articles. */
export async function createRecencyLimit(): Promise<BuildLimit> {
  const { unreadBelowId: idLimit } = await createCursor(db.articles);
  return (_, { unreadBelowId }) => unreadBelowId <= idLimit - RECENT_ARTICLE_COUNT;
}

async function openIndex<State, Row>(
  definition: IndexDefinition<State, Row>,
  inputKey?: string,
): Promise<{ index: StoredIndex<State>; isNew: boolean }> {
  const { version, createState } = definition;
  const saveId = (await readIndexHeader(definition))?.saveId ?? '';
  const memoryCopy = memoryCopies.get(definition) as StoredIndex<State> | undefined;
  const index = memoryCopy?.saveId === saveId ? memoryCopy : await readIndex(definition);
  if (index?.saveId === saveId && index.inputKey === inputKey)
    if (!(await isCursorExpired(index.cursor))) return { index, isNew: false };
  const cursor = await createCursor(getTable(definition));
  return { index: { version, inputKey, cursor, saveId, state: createState() }, isNew: true };
}

/** Looks the table up again, because Dexie replaces its tables after a failed upgrade. */
function getTable<Row>({ table }: { table: Table<Row> }): Table<Row> {
  return db.table(table.name);
}
