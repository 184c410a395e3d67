import Dexie, { type ObservabilitySet } from 'dexie';
import { BATCH_TABLES } from './batches/middleware';
import { db, USER_DATA_TABLES } from './database';

/** The tables whose writes can give a service work. */
const OBSERVED_TABLES = [...USER_DATA_TABLES, 'articles', 'feedStates'] as const;
export type ObservedTable = (typeof OBSERVED_TABLES)[number];

/**
 * Calls `listener` with the observed tables of each committed transaction, from any page or worker.
 * Returns a function that unsubscribes.
 */
export function subscribeToWrites(listener: (tables: ObservedTable[]) => void): () => void {
  const handleMutation = (mutatedParts: ObservabilitySet): void => {
    const tables = OBSERVED_TABLES.filter((table) =>
      [table, BATCH_TABLES[table]].some((name) => `idb://${db.name}/${name}/` in mutatedParts),
    );
    if (tables.length > 0) listener(tables);
  };
  Dexie.on.storagemutated.subscribe(handleMutation);
  return () => Dexie.on.storagemutated.unsubscribe(handleMutation);
}
