// This module runs inside any build of the extension.

import Dexie from 'dexie';
import type { TableRows } from './generate-rows';

/** Declares no version, so that Dexie uses the stored schema. */
const database = new Dexie('tocsin');

/** Writes rows of format 2. Takes `TableRows` as JSON, which Playwright transfers much faster than objects. */
export async function writeRows(json: string): Promise<void> {
  const tableRows = JSON.parse(json) as TableRows;
  await database.open();
  await database.transaction('rw', Object.keys(tableRows), async () => {
    for (const [name, rows] of Object.entries(tableRows)) {
      if (name === 'clock') await database.table(name).put(rows[0], 'latest');
      else await database.table(name).bulkPut(name === 'local' ? rows.map(decodeIds) : rows);
    }
  });
}

export async function clearDerivedTables(): Promise<void> {
  await database.open();
  for (const name of ['derived', 'inboxes']) await database.table(name).clear();
}

export async function countRows(tableName: string): Promise<number> {
  await database.open();
  return database.table(tableName).count();
}

/** Restores the typed array of a row with expired IDs. */
function decodeIds(row: { value?: { ids?: number[] } }): object {
  return row.value?.ids ? { ...row, value: { ids: Int32Array.from(row.value.ids) } } : row;
}
