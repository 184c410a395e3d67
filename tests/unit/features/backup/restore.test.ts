import Dexie from 'dexie';
import { range } from 'es-toolkit';
import { expect, it, onTestFinished } from 'vitest';
import { saveArticles } from '@/lib/db/articles';
import { createBackup } from '@/lib/features/backup/backup';
import { createRecord } from '@/tests/support/records';
import { markArticle, createProfile, dumpUserData, restoreFile } from './profiles';

async function createMarkedArticles(pmids) {
  const records = pmids.map((pmid) =>
    createRecord({ ids: { pmid: String(pmid) }, title: `Moss ${pmid}` }),
  );
  const ids = await saveArticles(records.map((record) => ({ record, feedIds: ['moss'] })));
  for (const [index, id] of ids.entries())
    await markArticle(id, pmids[index] % 3 ? 'boring' : 'interesting');
}

it('attaches each mark to the correct article when existing and new articles alternate', async () => {
  const existingRecords = range(2, 41, 2).map((pmid) =>
    createRecord({ ids: { pmid: String(pmid) } }),
  );
  const [file, expected] = await createProfile()(async () => {
    await createMarkedArticles(range(1, 41));
    return [await createBackup(), await dumpUserData()];
  });
  await createProfile()(async () => {
    await saveArticles(existingRecords.toReversed().map((record) => ({ record, feedIds: [] })));
    expect((await restoreFile(file)).newArticleCount).toBe(20);
    expect(await dumpUserData()).toEqual(expected);
  });
});

it('notifies open pages of a restore with a message whose size is independent of the library size', async () => {
  const messageSizes = [];
  // Counts a number as one character, because change log positions grow from one run to the next.
  const recordMessageSize = (changes) =>
    messageSizes.push(JSON.stringify(changes).replace(/\d+/g, '0').length);
  Dexie.on('storagemutated', recordMessageSize);
  onTestFinished(() => Dexie.on('storagemutated').unsubscribe(recordMessageSize));
  const measureMessageSize = async (articleCount) => {
    const file = await createProfile()(() =>
      createMarkedArticles(range(1, articleCount)).then(() => createBackup()),
    );
    await createProfile()(() => restoreFile(file));
    return messageSizes.at(-1);
  };
  expect(await measureMessageSize(300)).toBe(await measureMessageSize(100));
});
