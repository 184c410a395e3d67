import { range, sortBy } from 'es-toolkit';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { db } from '@/lib/db/database';
import { deleteArticles } from '@/lib/db/delete-articles';
import { getTopicMarks, putMarks } from '@/lib/db/marks';
import { moveUserDataRows } from '@/lib/db/move-rows';
import { removeUserDataRows } from '@/lib/db/user-data-rows';
import {
  readArrivals,
  readArticleMetadata,
  updateArticleIndex,
} from '@/lib/features/insights/article-index';
import { extractArticleMetadata } from '@/lib/features/insights/article-metadata';
import { readCompactMarks } from '@/lib/features/insights/compact-marks';
import { computeOverview } from '@/lib/features/insights/overview';
import { DAY_MS } from '@/lib/model/time/days';
import { resetDatabase } from '@/tests/support/database';
import { createRecord } from '@/tests/support/records';

const START_TIME = new Date(2026, 5, 3, 12).getTime();
const TOPIC_IDS = ['main', 'other'];
const VERDICTS = ['starred', 'interesting', 'boring', 'skipped', 'dismissed', 'cleared'];
const IMPRESSIONS = [undefined, {}, { aboveLine: true }, { aboveLine: false, placing: 'pick' }];

const storeArticles = (ids, variant) =>
  db.articles.bulkPut(
    ids.map((id) => ({
      ...createRecord({ title: 'Moss '.repeat(1 + (variant % 9)) }),
      id,
      authors: range(variant % 4).map((index) => ({ family: `Tarwick ${index}`, given: 'Ona' })),
      language: variant % 5 ? undefined : 'ger',
      feedIds: [['moss'], ['moss', 'fern'], []][variant % 3],
      arrivedAt: START_TIME + (variant % 30) * DAY_MS,
    })),
  );

function createMark(articleId, variant) {
  const impression = IMPRESSIONS[variant % 4];
  return {
    articleId,
    topicId: TOPIC_IDS[(variant % 7) % 2],
    verdict: VERDICTS[(variant % 13) % 6],
    how: variant % 11 ? 'single' : 'import',
    markedAt: START_TIME + (variant % 29) * DAY_MS,
    shown: impression && { position: 0, listSize: 1, ...impression },
  };
}

const OPERATIONS = {
  store: (id, variant) => storeArticles([id], variant),
  mark: async (id, variant) => (await db.articles.get(id)) && putMarks([createMark(id, variant)]),
  unmark: async (id) =>
    removeUserDataRows(db.marks, await db.marks.where({ articleId: id }).toArray()),
  delete: (id) => deleteArticles([id]),
  async merge(id) {
    if (!(await db.articles.get(id + 1))) return;
    await moveUserDataRows(id, id + 1);
    await deleteArticles([id]);
  },
  update: () => Promise.all([updateArticleIndex(), readCompactMarks('main')]),
};

const readIndexedMarks = () => Promise.all(TOPIC_IDS.map(readCompactMarks));

const buildOverview = (arrivals, markLists) =>
  computeOverview({
    arrivals,
    prunedBefore: 0,
    feeds: ['moss', 'fern'].map((id) => ({ id, title: id })),
    topics: TOPIC_IDS.map((id, index) => ({ id, marks: markLists[index] })),
    topicId: 'main',
    isSetAside: ({ id }) => id % 3 > 0,
    deletedIds: new Set([4]),
  });

test('the indexes give the same statistics as the tables, after changes, merges and deletions', async () => {
  const operationArbitrary = fc.tuple(
    fc.constantFrom('mark', 'update', ...Object.keys(OPERATIONS)),
    fc.integer({ min: 1, max: 8 }),
    fc.nat(10_000),
  );
  const property = fc.asyncProperty(
    fc.array(operationArbitrary, { minLength: 25, maxLength: 40 }),
    async (operations) => {
      await resetDatabase();
      for (const id of range(1, 9)) await storeArticles([id], id);
      for (const [name, id, variant] of operations) await OPERATIONS[name](id, variant);
      const articles = await db.articles.toArray();
      const marks = await Promise.all(TOPIC_IDS.map(getTopicMarks));
      expect(buildOverview(await readArrivals(), await readIndexedMarks())).toEqual(
        buildOverview(
          articles.filter(({ feedIds }) => feedIds.length > 0),
          marks,
        ),
      );
      expect(sortBy(await readArticleMetadata(), ['id'])).toEqual(
        articles.map(extractArticleMetadata),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test('an update reads only the new articles and their marks, and a later visit reads none', async () => {
  await resetDatabase();
  async function addMarkedArticles(ids) {
    await storeArticles(ids, 0);
    await putMarks(ids.map((id) => createMark(id, id)));
  }
  await addMarkedArticles(range(1, 101));
  await OPERATIONS.update();
  await addMarkedArticles(range(101, 111));
  const onRead = vi.fn((row) => row);
  for (const table of [db.articles, db.marks]) {
    table.hook('reading', onRead);
    onTestFinished(() => table.hook('reading').unsubscribe(onRead));
  }
  await OPERATIONS.update();
  const readIds = new Set(onRead.mock.calls.map(([row]) => row.articleId ?? row.id));
  expect(readIds).toEqual(new Set(range(101, 111)));
  onRead.mockClear();
  expect([(await readArrivals()).length, (await readIndexedMarks()).flat().length]).toEqual([
    110, 110,
  ]);
  expect(onRead).not.toHaveBeenCalled();
});
