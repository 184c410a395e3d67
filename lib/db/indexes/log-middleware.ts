import Dexie, { type DBCore, type DBCoreTable, type DBCoreTransaction } from 'dexie';

/** An entry of the change log: the articles that one request wrote or deleted. */
export interface LogEntry {
  position: number;
  ids: Int32Array;
}

/** The transactions whose writes are not logged, because the disk is full. */
export const unloggedTransactions = new WeakSet<object>();

/**
 * Wraps the `articles` table so that each write appends a log entry in the same transaction. A
 * deleted article is logged like a changed one, and readers find that it is missing.
 */
export function withChangeLog(table: DBCoreTable, core: DBCore): DBCoreTable {
  // Uses `then`, because `await` would leave Dexie's transaction zone.
  const mutate: DBCoreTable['mutate'] = (request) => {
    const { trans } = request;
    // An upgrade precedes every cursor.
    if ((trans as IDBTransaction).mode === 'versionchange' || unloggedTransactions.has(trans))
      return table.mutate(request);
    // Sends both requests at once, so that none of the caller's can come between them.
    const deletion =
      request.type === 'deleteRange' &&
      table.query({ trans, query: { index: table.schema.primaryKey, range: request.range } });
    return table.mutate(request).then((response) => {
      const logKeys = (keys: unknown): Promise<typeof response> =>
        appendEntry(core, trans, keys as number[] | undefined).then(() => response);
      if (deletion) return deletion.then(({ result }) => logKeys(result));
      return logKeys(request.type === 'delete' ? request.keys : response.results);
    });
  };
  return { ...table, mutate };
}

function appendEntry(core: DBCore, trans: DBCoreTransaction, ids: number[] = []): Promise<void> {
  if (ids.length === 0) return Dexie.Promise.resolve();
  return core
    .table('changeLog')
    .mutate({ trans, type: 'add', values: [{ ids: Int32Array.from(ids) }] })
    .then(({ failures }) => {
      if (0 in failures) throw failures[0];
    });
}
