import { range, sum, uniq } from 'es-toolkit';
import { afterEach, expect, it, vi } from 'vitest';
import { saveArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { putMarks } from '@/lib/db/marks';
import { readBackupFile } from '@/lib/features/backup/read-file';
import { exchangeChanges } from '@/lib/features/sync/exchange';
import { createProfile, dumpUserData, markArticle, storeRecord } from '../backup/profiles';
import { createUniqueRecord } from './devices';
import { createMemoryTransport, runExchange } from './fake-transports';

const FILE_COUNT = 3;
const ARTICLES_PER_FILE = 60;

afterEach(() => vi.restoreAllMocks());

/** Returns a remote with one file for each list of `records`, all of which are marked. */
async function createRemote() {
  const [remote, sender] = [createMemoryTransport(), createProfile()];
  const records = range(FILE_COUNT).map(() => range(ARTICLES_PER_FILE).map(createUniqueRecord));
  await sender(async () => {
    for (const fileRecords of records) {
      const ids = await saveArticles(fileRecords.map((record) => ({ record })));
      const mark = { topicId: 'main', verdict: 'boring', markedAt: Date.now(), how: 'single' };
      await putMarks(ids.map((articleId) => ({ ...mark, articleId })));
      await runExchange(remote);
    }
  });
  return { remote, sender, records };
}

it('queries no absent alias and rereads no received row', async () => {
  const { remote, sender } = await createRemote();
  const receiver = createProfile();
  await receiver(async () => {
    const getAll = vi.spyOn(IDBIndex.prototype, 'getAll');
    await runExchange(remote);
    const countRequests = (indexName) =>
      getAll.mock.contexts.filter(({ name }) => name === indexName).length;
    expect([countRequests('aliases'), countRequests('otherVersions')]).toEqual([0, 0]);
    expect(countRequests('sequence')).toBeGreaterThan(0);
    expect(sum(getAll.mock.results.map(({ value }) => value.result.length))).toBe(0);
  });
  expect(await receiver(dumpUserData)).toEqual(await sender(dumpUserData));
});

it('matches an article that is fetched between two files, and uploads a mark made then', async () => {
  const { remote, records } = await createRemote();
  const receivedNames = new Set(remote.files.keys());
  let mergedCount = 0;
  await createProfile()(async () => {
    await exchangeChanges(remote, async () => {
      if (++mergedCount === 1) await markArticle(await storeRecord(records[2][0]), 'starred');
    });
    expect(await db.articles.count()).toBe(FILE_COUNT * ARTICLES_PER_FILE);
  });
  const [, uploadedFile] = [...remote.files].find(([name]) => !receivedNames.has(name));
  expect((await readBackupFile(uploadedFile)).rows.marks).toMatchObject([{ verdict: 'starred' }]);
});

it('leaves the tables that a merge does not use unlocked', async () => {
  const { remote } = await createRemote();
  await createProfile()(async () => {
    const put = vi.spyOn(IDBObjectStore.prototype, 'put');
    await runExchange(remote);
    const stores = put.mock.contexts.filter(({ name }) => name === 'articles');
    const scopes = uniq(stores).map(({ transaction }) => [...transaction.objectStoreNames]);
    expect(scopes).toHaveLength(FILE_COUNT);
    for (const name of ['inboxes', 'undoSteps', 'feedStates', 'citingPapers', 'imports'])
      expect(scopes.flat()).not.toContain(name);
  });
});
