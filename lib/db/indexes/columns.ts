import { memoize } from 'es-toolkit';

type Column = Int32Array | Float64Array | { values: unknown[]; indexes: Uint8Array | Int32Array };

/** Rows with the same keys, stored by column, which is much faster to clone and to checksum. */
export type Columns<Row> = { [Key in keyof Row]?: Column };

const unpackedRows = new WeakMap<object, object[]>();

/** Packs numbers into typed arrays, and other JSON-serializable values into dictionaries. */
export function packColumns<Row extends object>(rows: Row[]): Columns<Row> {
  const columns: Columns<Row> = {};
  for (const key in rows[0]) columns[key] = packColumn(rows.map((row) => row[key]));
  return columns;
}

/** Returns the same array for the same `columns`, so the caller must not mutate it. */
export function unpackColumns<Row extends object>(columns: Columns<Row>): readonly Row[] {
  const rows = unpackedRows.get(columns) ?? unpackRowRange(columns);
  unpackedRows.set(columns, rows);
  return rows as Row[];
}

/** Returns new objects for the rows in [`start`, `end`). */
export function unpackRowRange<Row extends object>(
  columns: Columns<Row>,
  start = 0,
  end?: number,
): Row[] {
  const rows: Record<string, unknown>[] = [];
  for (const [key, column] of Object.entries(columns) as [string, Column][]) {
    const [numbers, values] = 'indexes' in column ? [column.indexes, column.values] : [column];
    for (let i = start; i < (end ?? numbers.length); i++)
      (rows[i - start] ??= {})[key] = values ? values[numbers[i]] : numbers[i];
  }
  return rows as Row[];
}

function packColumn(cells: unknown[]): Column {
  if (cells.every((cell) => typeof cell === 'number'))
    return cells.every((cell) => cell === (cell | 0))
      ? new Int32Array(cells)
      : new Float64Array(cells);
  const values: unknown[] = [];
  const internCell = memoize((cell: unknown) => values.push(cell) - 1, {
    getCacheKey: (cell) => JSON.stringify(cell),
  });
  const indexes = cells.map((cell) => internCell(cell));
  return { values, indexes: new (values.length <= 256 ? Uint8Array : Int32Array)(indexes) };
}
