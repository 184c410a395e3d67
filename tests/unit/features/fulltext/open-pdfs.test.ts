import { range } from 'es-toolkit';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { browser } from 'wxt/browser';
import { getFlaggedIds } from '@/lib/db/flags';
import { openPdfs } from '@/lib/features/fulltext/open-pdfs';
import { libraryProxySetting, openCopyConsentStore } from '@/lib/features/fulltext/settings';
import { ARXIV_ID, createArxivRecord, createJournalVersion } from '@/tests/support/arxiv-records';
import { resetDatabase } from '@/tests/support/database';
import { createRecord } from '@/tests/support/records';
import { importRecords, storeRecord } from '../backup/profiles';

const createPaper = (index, fields = {}) =>
  createRecord({ ids: { doi: `10.5555/moss.${index}` }, title: [`Paper ${index}`], ...fields });
let openedUrls;

beforeEach(async () => {
  await resetDatabase();
  openedUrls = [];
  vi.spyOn(browser.tabs, 'create').mockImplementation(async ({ url }) => void openedUrls.push(url));
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

test('opens a selection in order, with the PDF link of an imported entry', async () => {
  const ids = [await storeRecord(createPaper(1)), await storeRecord(createPaper(2))];
  const url = 'https://press.example.com/moss.pdf';
  await importRecords([createPaper(2, { source: 'import', url })]);
  await openPdfs(ids.toReversed());
  expect(openedUrls).toEqual([url, 'https://doi.org/10.5555/moss.1']);
  expect(await getFlaggedIds('opened')).toEqual(ids);
});

test('opens the stored arXiv preprint of a journal article, unless a proxy is set', async () => {
  await storeRecord(createArxivRecord({ otherVersions: ['doi:10.5555/drift.7'] }));
  const id = await storeRecord(createJournalVersion());
  await openPdfs([id]);
  expect(openedUrls).toEqual([`https://arxiv.org/pdf/${ARXIV_ID}`]);
  await libraryProxySetting.set({
    kind: 'prefix',
    prefix: 'https://proxy.example.edu/login?url=',
    encodes: false,
  });
  expect((await openPdfs([id])).labels).toEqual(['Publisher via your library']);
});

test('refuses more than 20 articles without opening any', async () => {
  await storeRecord(createPaper(1));
  await expect(openPdfs(range(1, 22))).rejects.toThrow('up to 20 tabs');
  expect(openedUrls).toEqual([]);
});

test('stops querying Europe PMC after one failure, and opens the remaining articles', async () => {
  const ids = [await storeRecord(createPaper(1)), await storeRecord(createPaper(2))];
  await openCopyConsentStore.set(true);
  vi.stubGlobal('fetch', vi.fn().mockResolvedValue(new Response('', { status: 500 })));
  expect(await openPdfs(ids)).toEqual({
    labels: ['Publisher', 'Publisher'],
    hasLookupFailed: true,
  });
  expect(fetch).toHaveBeenCalledOnce();
});
