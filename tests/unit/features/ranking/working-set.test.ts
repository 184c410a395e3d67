import { serialize } from 'node:v8';
import { range } from 'es-toolkit';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { db } from '@/lib/db/database';
import { putMarks } from '@/lib/db/marks';
import { updateTopic } from '@/lib/db/topics';
import { putUserDataRows } from '@/lib/db/user-data-rows';
import { getHeldBackList, getInbox } from '@/lib/features/inbox/inboxes';
import { getOlderIds } from '@/lib/features/inbox/older';
import { activeDaysStore } from '@/lib/features/inbox/reading-state';
import { getRanking, getWorkingRanking } from '@/lib/features/ranking/rankings';
import { getExpiryStore } from '@/lib/features/ranking/topic-articles';
import { DAY_MS, getReadingDayStart } from '@/lib/model/time/days';
import { resetDatabase } from '@/tests/support/database';
import { createMark, storeDocuments } from '@/tests/support/ranking';
import { generateStream } from '@/tests/support/synthetic-stream';

const WINDOW_LIMITS = { feedCount: 200, latestCount: 20, streamCount: 100, minStreamCount: 50 };
const TRAINING_LIMITS = { liked: 10, boring: 10, imported: 5 };
/** The number of latest articles that have not expired. */
const OPEN_COUNT = 120;
const MORNING_COUNT = 20;

let worker;

beforeEach(() => vi.setSystemTime(new Date(2026, 5, 1, 8)));
afterEach(() => {
  vi.useRealTimers();
  worker?.db.close();
});

/** Loads the worker's modules with empty memory and small limits, and counts what they read. */
async function startWorker() {
  worker?.db.close();
  vi.resetModules();
  const { db } = await import('@/lib/db/database');
  const { updateRankings } = await import('@/lib/features/ranking/update-rankings');
  const { refreshInboxes } = await import('@/lib/features/inbox/refresh-inboxes');
  const { rescoreArticles } = await import('@/lib/features/ranking/rescore-articles');
  const { getTopicModel } = await import('@/lib/features/ranking/topic-model');
  const recentArticles = await import('@/lib/features/ranking/recent-articles');
  const trainingData = await import('@/lib/features/ranking/training-data');
  Object.assign(recentArticles.WINDOW_LIMITS, WINDOW_LIMITS);
  Object.assign(trainingData.TRAINING_LIMITS, TRAINING_LIMITS);
  const reads = { articleIds: new Set(), markCount: 0, byteCount: 0 };
  const countReads = (table, onRead) => table.hook('reading', (row) => (row && onRead(row), row));
  countReads(db.articles, ({ id }) => reads.articleIds.add(id));
  countReads(db.marks, () => reads.markCount++);
  for (const table of [db.derived, db.inboxes, db.local])
    countReads(table, (row) => {
      // The size of the LSA model is constant, and would hide any growth.
      if (!row.key.startsWith('index:lsa/')) reads.byteCount += serialize(row).length;
    });
  const updateLists = async () => {
    await updateRankings();
    await refreshInboxes(async () => {});
  };
  return (worker = { db, reads, updateLists, rescoreArticles, getTopicModel });
}

async function updateListsAfterRestart() {
  await (await startWorker()).updateLists();
  return worker.reads;
}

/** Stores a library of which every ninth article is marked, after 31 active days. */
async function seedLibrary(articleCount) {
  await resetDatabase();
  await putUserDataRows(db.feeds, [{ id: 'feed', title: 'Feed', historyDays: 0, mode: 'ranked' }]);
  await updateTopic('main', { never: ['lichen'] });
  const stream = generateStream(articleCount).reverse();
  const ids = await storeDocuments(stream);
  const markedIds = range(articleCount, 0, -9);
  await putMarks(
    markedIds.map((id) =>
      createMark(id, stream[id - 1].subject === 'sleep' ? 'interesting' : 'boring', {
        markedAt: id,
      }),
    ),
  );
  await activeDaysStore.set(
    range(1, 32).map((number) => ({
      number,
      start: getReadingDayStart(Date.now() - (32 - number) * DAY_MS),
      lastId: number === 1 ? articleCount - OPEN_COUNT : articleCount,
    })),
  );
  // The first update applies the expiry, and the second drops the expired articles.
  await updateListsAfterRestart();
  await worker.updateLists();
  return { ids, markedIds, stream };
}

const storeMorning = () => storeDocuments(generateStream(MORNING_COUNT, 2));

async function readLists() {
  const [inbox, heldBack] = [await getInbox('main'), await getHeldBackList('main')];
  return { inbox, heldBack, ranking: await getWorkingRanking('main') };
}

test('a morning and a mark read as much at five times the size', { tags: 'slow' }, async () => {
  async function countReads(articleCount) {
    await seedLibrary(articleCount);
    const [newId] = await storeMorning();
    const morning = await updateListsAfterRestart();
    await putMarks([createMark(newId, 'interesting', { markedAt: Date.now() })]);
    return { morning, mark: await updateListsAfterRestart() };
  }
  const [small, large] = [await countReads(300), await countReads(1500)];
  for (const { morning, mark } of [small, large]) {
    expect(morning.articleIds.size).toBe(MORNING_COUNT);
    expect(mark.articleIds.size).toBe(0);
    expect(morning.markCount + mark.markCount).toBeLessThan(15);
  }
  for (const job of ['morning', 'mark'])
    expect(large[job].byteCount / small[job].byteCount, job).toBeLessThan(1.25);
});

test('updates give the same lists as a rebuild, without stale IDs', { tags: 'slow' }, async () => {
  const { ids, markedIds } = await seedLibrary(400);
  const [newId] = await storeMorning();
  await putMarks([createMark(newId, 'interesting', { markedAt: Date.now() })]);
  await worker.updateLists();
  const deletedIds = [markedIds[0], (await getInbox('main')).ids[0], ids[5]];
  await db.marks.delete(['main', markedIds[0]]);
  await db.articles.bulkDelete(deletedIds);
  await db.articles.update(newId + 1, { title: ['Lichen'] });
  await updateListsAfterRestart();
  const lists = await readLists();
  const { examples } = await worker.getTopicModel(await db.topics.get('main'));
  const usedIds = [
    ...[lists.inbox, lists.heldBack, lists.ranking].flatMap((list) => [...list.ids]),
    ...(await getOlderIds('main')),
    ...examples.map(({ row }) => row),
  ];
  expect(usedIds.filter((id) => deletedIds.includes(id))).toEqual([]);
  expect(lists.ranking.demotedIds).toContain(newId + 1);

  // Retains the LSA model, which depends on the articles at the time of its fit.
  await db.derived.filter(({ key }) => !key.startsWith('index:lsa/')).delete();
  await db.inboxes.clear();
  await updateListsAfterRestart();
  expect(await readLists()).toEqual(lists);
});

test('each unmarked article is in one list, and expiry stores no list of IDs', async () => {
  const { ids, markedIds } = await seedLibrary(400);
  const { inbox, heldBack } = await readLists();
  const listedIds = [...inbox.ids, ...heldBack.ids, ...(await getOlderIds('main')), ...markedIds];
  expect(listedIds.sort((a, b) => a - b)).toEqual(ids);
  expect(await getExpiryStore('main').get()).toMatchObject({
    ids: { length: 0 },
    cutoff: { lastId: 400 - OPEN_COUNT },
  });
});

test('an article keeps its last score, and an unscored one is scored on demand', async () => {
  const { ids, stream } = await seedLibrary(400);
  const { ids: rankedIds } = await getWorkingRanking('main');
  const expiredId = ids.slice(200).find((id) => !rankedIds.includes(id));
  const { probabilities } = await getRanking('main');
  expect(probabilities[expiredId]).toBeGreaterThan(0);
  expect(probabilities[1]).toBeNaN();

  const [sleepId, mossId] = ['sleep', 'moss'].map(
    (name) => stream.findIndex(({ subject }) => subject === name) + 1,
  );
  await (await startWorker()).rescoreArticles({ topicId: 'main', ids: [sleepId, mossId] });
  const { scores } = await getRanking('main');
  expect(scores[sleepId]).toBeGreaterThan(scores[mossId] + 1);
  expect(worker.reads.articleIds).toEqual(new Set([sleepId, mossId]));
});

test('an old import that a feed delivers is offered', async () => {
  await seedLibrary(400);
  await db.articles.update(2, { feedIds: [] });
  await worker.updateLists();
  vi.setSystemTime(Date.now() + 1000);
  await db.articles.update(2, { feedIds: ['feed'], arrivedAt: Date.now() });
  await worker.updateLists();
  const { inbox, heldBack } = await readLists();
  expect([...inbox.ids, ...heldBack.ids]).toContain(2);
  expect(await getOlderIds('main')).not.toContain(2);
});

test('imports and bulk marks displace no like from the training examples', async () => {
  const { ids, markedIds, stream } = await seedLibrary(400);
  const otherIds = ids.filter((id) => !markedIds.includes(id));
  await putMarks([
    ...otherIds.slice(0, 50).map((id) => createMark(id, 'interesting', { how: 'import' })),
    ...otherIds.slice(50, 80).map((id) => createMark(id, 'boring', { how: 'bulk', markedAt: 999 })),
  ]);
  const { examples } = await worker.getTopicModel(await db.topics.get('main'));
  const positiveIds = examples.flatMap(({ row, isPositive }) => (isPositive ? row : []));
  const likedIds = markedIds.filter((id) => stream[id - 1].subject === 'sleep');
  expect(positiveIds).toEqual(expect.arrayContaining(likedIds));
  expect(positiveIds).toHaveLength(likedIds.length + TRAINING_LIMITS.imported);
});
