import type { IndexableType, Table } from 'dexie';
import { chunk, compact, uniqBy } from 'es-toolkit';
import { getPrimaryKey } from './user-data-rows';

/** Up to this number of values, one request per value is fastest. */
const MAX_POINT_QUERIES = 100;
/** The number of rows that one bulk request reads. */
const ROWS_PER_REQUEST = 1000;
/** The cost of one point query, expressed as the number of rows read in bulk. */
const ROWS_PER_VALUE = 2;

/**
 * Returns the rows whose `index` contains any of `values`. The cost is proportional to the number
 * of values, not to the table size.
 */
export function getRowsByIndex<Row extends object, Key, Insert>(
  sourceTable: Table<Row, Key, Insert>,
  index: keyof Row & string,
  values: (string | number)[],
): Promise<Row[]> {
  const table = sourceTable as unknown as Table<Row, IndexableType>;
  const requestedValues = new Set<unknown>(values);
  return table.db.transaction('r', table, async () => {
    const scanLimit = ROWS_PER_VALUE * requestedValues.size;
    const matchesRow = (row: Row): boolean =>
      [row[index]].flat().some((value) => requestedValues.has(value));
    if (requestedValues.size > MAX_POINT_QUERIES && typeof values[0] === 'number') {
      const ids = Float64Array.from(values).sort();
      const [first, last] = [ids[0], ids[ids.length - 1]];
      if (last - first < scanLimit)
        return (await table.where(index).between(first, last, true, true).toArray()).filter(
          matchesRow,
        );
    }
    if (index === table.schema.primKey.name)
      return compact(await table.bulkGet([...requestedValues] as IndexableType[]));
    const keys =
      requestedValues.size > MAX_POINT_QUERIES
        ? await table.orderBy(index).limit(scanLimit).primaryKeys()
        : undefined;
    if (keys && keys.length < scanLimit) return scanRows(table, keys, matchesRow);
    // Concurrent point queries are pipelined, which is much faster than the cursor that `anyOf`
    // uses.
    const rowLists = await Promise.all(
      Array.from(requestedValues, (value) =>
        table
          .where(index)
          .equals(value as IndexableType)
          .toArray(),
      ),
    );
    return uniqBy(rowLists.flat(), (row) => JSON.stringify(getPrimaryKey(table, row)));
  });
}

/**
 * Uses range scans if `indexedKeys` cover most of the table, and otherwise reads each row by key.
 */
async function scanRows<Row>(
  table: Table<Row, IndexableType>,
  indexedKeys: IndexableType[],
  matchesRow: (row: Row) => boolean,
): Promise<Row[]> {
  const keys = uniqBy(indexedKeys, String);
  const scanLimit = ROWS_PER_VALUE * keys.length;
  const tableKeys = keys.length > 0 ? await table.limit(scanLimit).primaryKeys() : [];
  const rows: Row[] = [];
  for (const keyBatch of chunk(tableKeys.length < scanLimit ? tableKeys : keys, ROWS_PER_REQUEST)) {
    const batchRows =
      tableKeys.length < scanLimit
        ? await table.where(':id').between(keyBatch[0], keyBatch.at(-1), true, true).toArray()
        : ((await table.bulkGet(keyBatch)) as Row[]);
    rows.push(...batchRows.filter(matchesRow));
  }
  return rows;
}
