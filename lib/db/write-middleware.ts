import type { DBCoreMutateRequest, DBCoreTable } from 'dexie';
import { findInvalidField, getStoredRowRules } from './row-rules';

/** Wraps `table` so that writing an invalid row throws, which aborts the transaction. */
export function withRowValidation(table: DBCoreTable): DBCoreTable {
  const rules = getStoredRowRules(table.name);
  return {
    ...table,
    mutate(request) {
      // A schema change copies a clock that may be damaged, which the upgrade then repairs.
      if ('values' in request && (request.trans as IDBTransaction).mode !== 'versionchange') {
        for (const row of request.values) {
          const field = findInvalidField(rules, row);
          if (field) throw new TypeError(`A row of ${table.name} has no valid ${field}.`);
        }
      }
      return table.mutate(request);
    },
  };
}

/** Wraps `table` so that each row's `key` is also its out-of-line primary key. */
export function withOutOfLineKeys(table: DBCoreTable): DBCoreTable {
  const addKeys = (request: DBCoreMutateRequest): DBCoreMutateRequest =>
    'values' in request
      ? { ...request, keys: request.values.map(({ key }: { key: string }) => key) }
      : request;
  return { ...table, mutate: (request) => table.mutate(addKeys(request)) };
}
