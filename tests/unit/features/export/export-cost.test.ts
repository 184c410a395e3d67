import { countBy, range } from 'es-toolkit';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { saveArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { getFlaggedIds } from '@/lib/db/flags';
import { putMarks } from '@/lib/db/marks';
import { createBackup } from '@/lib/features/backup/backup';
import { getCitationKeys } from '@/lib/features/citation-keys/queries';
import { updateAutoExport } from '@/lib/features/export/auto-export';
import { autoExportConfigStore } from '@/lib/features/export/auto-export-state';
import { exportArticles } from '@/lib/features/export/export-articles';
import { flagAsDownloaded } from '@/lib/features/export/exported-flag';
import { getPicks } from '@/lib/features/export/picks';
import { exportService } from '@/lib/features/export/service';
import { undoImport } from '@/lib/features/import/undo';
import { BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';
import { resetDatabase } from '@/tests/support/database';
import { createMark } from '@/tests/support/ranking';
import { createRecord } from '@/tests/support/records';
import {
  createProfile,
  dumpUserData,
  importRecords,
  markArticle,
  restoreFile,
  storeRecord,
} from '../backup/profiles';
import { createMemoryTransport, runExchange } from '../sync/fake-transports';

vi.mock('@/lib/features/export/bibliography-download', () => ({
  downloadBibliography: async () => 'tocsin.bib',
}));
vi.mock('@/lib/worker/job', () => ({ defineJob: () => ({ request() {} }) }));

beforeEach(resetDatabase);
afterEach(() => vi.restoreAllMocks());

const OPTIONS = { journalNames: 'full', abstracts: true, annotations: false };
const getAllIds = () => db.articles.toCollection().primaryKeys();
const storeRecords = (count) =>
  saveArticles(range(count).map(() => ({ record: createRecord(), feedIds: ['moss'] })));

async function exportFile(ids) {
  const { text } = await exportArticles(ids, BIBTEX_FORMAT, OPTIONS);
  await flagAsDownloaded(ids);
  return text;
}

/** Returns the number of write requests that `action` makes to each table. */
async function countWrites(action) {
  const spies = ['add', 'put', 'delete', 'clear'].map((method) =>
    vi.spyOn(IDBObjectStore.prototype, method),
  );
  await action();
  const stores = spies.flatMap((spy) => spy.mock.contexts);
  for (const spy of spies) spy.mockRestore();
  return { ...countBy(stores, ({ name }) => name) };
}

it('lists the picks without a request for each one', async () => {
  const ids = await storeRecords(100);
  await putMarks(ids.map((id) => createMark(id, 'interesting')));
  await flagAsDownloaded(ids.slice(0, 30));
  const getSpy = vi.spyOn(IDBObjectStore.prototype, 'get');
  const { pickIds, newIds, lastDownloadIds } = await getPicks('main');
  expect([pickIds.length, newIds.length, lastDownloadIds.length]).toEqual([100, 70, 30]);
  expect(getSpy.mock.calls.length).toBeLessThan(5);
});

it('writes the first export in batches, which a backup holds as rows', async () => {
  const ids = (await storeRecords(600)).reverse();
  let text;
  expect(await countWrites(async () => (text = await exportFile(ids)))).toEqual({
    keyBatches: 3,
    flagBatches: 6,
    clock: 3,
  });
  const keys = await getCitationKeys(ids);
  expect(text.match(/(?<=^@\w+\{).*(?=,)/gm)).toEqual(ids.flatMap((id) => keys.get(id)));
  expect(new Set([...keys.values()].flat()).size).toBe(600);

  const [rows, backup] = [await dumpUserData(), await createBackup()];
  expect(rows).toHaveLength(3 * 600);
  await resetDatabase();
  await restoreFile(backup);
  expect(await dumpUserData()).toEqual(rows);
}, 60_000);

describe.each([
  ['a file export', async () => exportFile(await getAllIds())],
  [
    'a copy',
    async () => exportService.commands.getClipboardText({ ids: await getAllIds(), as: 'cite' }),
  ],
  ['the automatic file', updateAutoExport],
])('%s', (_, runExport) => {
  it('writes and uploads nothing when repeated, on either device', async () => {
    const [remote, office, home] = [createMemoryTransport(), createProfile(), createProfile()];
    await office(async () => {
      for (const id of await storeRecords(2)) await markArticle(id, 'interesting');
      await importRecords([createRecord({ title: 'Fens' })], ['mine']);
    });
    const fileCounts = [];
    for (const device of [office, home]) {
      await device(async () => {
        await autoExportConfigStore.set({ on: true, format: 'BibTeX' });
        await runExchange(remote);
        fileCounts.push(remote.files.size);
        await runExport();
        expect(await countWrites(runExport)).toEqual({});
        await runExchange(remote);
        fileCounts.push(remote.files.size);
        expect(await countWrites(runExport)).toEqual({});
        await runExchange(remote);
        fileCounts.push(remote.files.size);
      });
    }
    // Each device's first exchange uploads a file, and so does only the very first export.
    expect(fileCounts).toEqual([1, 2, 2, 3, 3, 3]);
  });
});

it.each([
  [true, ['mine']],
  [false, []],
])('undoes an import of an exported article, exported again: %s', async (isRepeated, keys) => {
  const record = createRecord();
  const id = await storeRecord(record);
  await exportFile([id]);
  const importLogEntry = await importRecords([record], ['mine']);
  if (isRepeated) await exportFile([id]);
  await undoImport(importLogEntry);
  expect((await getCitationKeys([id])).get(id)).toEqual(['tarwick2026spore', ...keys]);
  expect(await getFlaggedIds('exported')).toEqual([id]);
});
