import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { db } from '@/lib/db/database';
import { getArticles } from '@/lib/db/get-articles';
import { getMarks } from '@/lib/db/marks';
import { mergeDuplicateTopics } from '@/lib/db/duplicate-topics';
import { addTopic, updateTopic } from '@/lib/db/topics';
import { undoLatestStep } from '@/lib/db/undo';
import { markArticles, setDeleted } from '@/lib/db/user-actions';
import { createBackup } from '@/lib/features/backup/backup';
import { shouldRetainArticle } from '@/lib/features/retention/references';
import { getFolderArticleIds } from '@/lib/features/folders/queries';
import { flagAsOpened } from '@/lib/features/fulltext/opened-flag';
import { mergeWorks, splitWork } from '@/lib/features/identity/commands';
import { getStoredWorks } from '@/lib/features/identity/stored-works';
import {
  dequeueArticles,
  finishArticles,
  postponeArticles,
  requeueArticles,
} from '@/lib/features/reading-queue/commands';
import { formatDaysAgo } from '@/lib/features/reading-queue/format-day';
import {
  getQueuedIds,
  getQueueEntries,
  getReadEntries,
} from '@/lib/features/reading-queue/queries';
import {
  buildQueue,
  computeDueTime,
  selectOverdueEntries,
} from '@/lib/features/reading-queue/queue';
import { getSignatures } from '@/lib/model/signatures';
import { DAY_MS, MINUTE_MS } from '@/lib/model/time/days';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import { resetDatabase } from '@/tests/support/database';
import { importText } from '@/tests/support/library';
import { createRecord } from '@/tests/support/records';
import { UNDO_HANDLERS } from '@/tests/support/undo-handlers';
import { createProfile, restoreFile, storeRecord } from '../backup/profiles';

const START_TIME = Date.parse('2026-06-01T12:00Z');
const IDS = [1, 2, 3];
let currentTime;

const storePaper = (pmid) =>
  storeRecord(createRecord({ ids: { pmid: `${pmid}` }, title: [`Paper ${pmid}`] }));

async function resetLibrary() {
  await resetDatabase();
  currentTime = START_TIME;
  for (const id of IDS) await storePaper(id);
}

beforeEach(async () => {
  vi.spyOn(Date, 'now').mockImplementation(() => (currentTime += 10));
  await resetLibrary();
});
afterEach(() => vi.restoreAllMocks());

const advanceDays = (dayCount) => (currentTime += dayCount * DAY_MS);
const starArticle = (articleId, fields = {}) =>
  markArticles([
    {
      topicId: 'main',
      articleId,
      verdict: 'starred',
      how: 'single',
      markedAt: Date.now(),
      ...fields,
    },
  ]);
const toIds = (entries) => entries.map(({ articleId }) => articleId);
const readQueue = async () => buildQueue(await getQueueEntries('main'), Date.now());
const getOverdueIds = async () =>
  toIds(selectOverdueEntries((await readQueue()).waiting, Date.now()));

test.each([
  ['week', '2026-06-01T12:00Z', '2026-06-08T04:00Z'],
  ['week', '2026-06-02T01:00Z', '2026-06-08T04:00Z'],
  ['month', '2026-12-15T12:00Z', '2027-01-15T04:00Z'],
  ['month', '2027-01-31T12:00Z', '2027-02-28T04:00Z'],
])('a %s after %s is %s', (delay, time, expected) => {
  expect(computeDueTime(delay, Date.parse(time))).toBe(Date.parse(expected));
});

test.each([
  [-400, 'today'],
  [0, 'today'],
  [1, 'yesterday'],
  [13, '13 days ago'],
  [14, '2 weeks ago'],
  [63, '2 months ago'],
  [20_000, 'over a year ago'],
])('an age of %i days is "%s"', (dayCount, expected) => {
  expect(formatDaysAgo(START_TIME - dayCount * DAY_MS, START_TIME)).toBe(expected);
});

test('a postponed article returns to the top at the start of its day, without a write', async () => {
  for (const id of IDS) await starArticle(id);
  await postponeArticles('main', [1], 'week');
  currentTime = Date.parse('2026-06-08T04:00Z') - MINUTE_MS;
  expect(await getFolderArticleIds('main', 'toRead')).toEqual([3, 2]);
  currentTime += MINUTE_MS;
  expect(await getFolderArticleIds('main', 'toRead')).toEqual([1, 3, 2]);
});

test('an article is overdue two months after its star, its return or being put back', async () => {
  for (const id of IDS) await starArticle(id);
  await postponeArticles('main', [1], 'month');
  await finishArticles('main', [2]);
  advanceDays(61);
  await requeueArticles('main', [2]);
  expect(await getOverdueIds()).toEqual([]);
  advanceDays(1);
  expect(await getOverdueIds()).toEqual([3]);
  advanceDays(31);
  expect(await getOverdueIds()).toEqual([1, 3]);
  expect(
    (await readQueue()).waiting.every(({ starredAt }) => starredAt < START_TIME + DAY_MS),
  ).toBe(true);
});

test('Remove retains a positive mark with its date and impression, in the library', async () => {
  const shown = { probability: 0.7, aboveLine: true, position: 2, listSize: 9 };
  await starArticle(1, { shown, markedAt: 5 });
  await dequeueArticles('main', IDS);
  expect(await getMarks('main', [1, 2])).toMatchObject([
    { verdict: 'interesting', markedAt: 5, shown },
    undefined,
  ]);
  expect(await getFolderArticleIds('main', 'library')).toEqual([1]);
});

test('a star dated by a fast clock can be postponed, and a new star cancels that', async () => {
  await starArticle(1, { markedAt: START_TIME + 400 * DAY_MS });
  await postponeArticles('main', [1], 'week');
  expect(await getQueuedIds('main')).toEqual([]);
  await starArticle(1);
  expect(await getQueuedIds('main')).toEqual([1]);
});

test('each topic has its own queue, and topics with one name share their postponements', async () => {
  const topicId = await addTopic('Grant');
  await starArticle(1);
  for (const id of [1, 2]) await starArticle(id, { topicId });
  await postponeArticles(topicId, [1], 'week');
  expect([await getQueuedIds('main'), await getQueuedIds(topicId)]).toEqual([[1], [2]]);
  await updateTopic(topicId, { name: DEFAULT_TOPIC.name });
  await mergeDuplicateTopics();
  const { waiting, postponed } = await readQueue();
  expect([toIds(waiting), toIds(postponed)]).toEqual([[2], [1]]);
});

test('opening pushes no undo step and exempts the article from pruning', async () => {
  expect([await flagAsOpened(1), await flagAsOpened(1)]).toEqual([true, false]);
  expect(await db.undoSteps.count()).toBe(0);
  expect(shouldRetainArticle(await db.flags.get(['opened', 1]), 'flags')).toBe(true);
});

test('a concurrent star overrides Remove on another device', async () => {
  const [home, office] = [createProfile(), createProfile()];
  await home(resetLibrary);
  await home(() => starArticle(1).then(() => starArticle(2)));
  const initialBackup = await home(createBackup);
  await office(() => restoreFile(initialBackup));
  await office(async () => starArticle(await storePaper(1)));
  await home(() => dequeueArticles('main', [1, 2]));
  const backups = [await office(createBackup), await home(createBackup)];
  for (const [index, device] of [home, office].entries()) {
    await device(() => restoreFile(backups[index]));
    await device(async () => expect(await getQueuedIds('main')).toEqual([await storePaper(1)]));
  }
});

test.each([1, 2])('stars and read flags of format %i retain their dates', async (version) => {
  await resetDatabase();
  const fixtureUrl = new URL(
    `../../../fixtures/version-${version}/backup.jsonl.gz`,
    import.meta.url,
  );
  await restoreFile(new Blob([readFileSync(fixtureUrl)]));
  const stars = await db.marks.filter(({ verdict }) => verdict === 'starred').toArray();
  const [entries, readEntries] = [await getQueueEntries('main'), await getReadEntries('main')];
  const times = [
    ...entries.map(({ queuedAt }) => queuedAt),
    ...readEntries.map(({ readAt }) => readAt),
  ];
  expect([stars.length > 0, readEntries.length > 0]).toEqual([true, true]);
  for (const time of times) expect(Math.abs(time - stars[0].markedAt)).toBeLessThan(365 * DAY_MS);
});

test('any sequence of commands matches a model, and each undo restores the queue', async () => {
  const commands = {
    star: (id) => starArticle(id),
    done: (id) => finishArticles('main', [id]),
    later: (id) => postponeArticles('main', [id], 'week'),
    remove: (id) => dequeueArticles('main', [id]),
    putBack: (id) => requeueArticles('main', [id]),
  };
  const step = fc.tuple(fc.constantFrom(...Object.keys(commands), 'wait'), fc.constantFrom(1, 2));
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 12 }), async (steps) => {
      await resetLibrary();
      const [starredIds, readIds, postponedIds] = [new Set(), new Set(), new Set()];
      for (const [name, id] of steps) {
        if (name === 'wait') {
          advanceDays(7);
          postponedIds.clear();
        } else {
          const [before, stepCount] = [await readQueue(), await db.undoSteps.count()];
          await commands[name](id);
          if ((await db.undoSteps.count()) > stepCount) await undoLatestStep(0, UNDO_HANDLERS);
          expect(await readQueue()).toEqual(before);
          await commands[name](id);
        }
        if (name === 'star' || name === 'putBack') {
          starredIds.add(id);
          readIds.delete(id);
          postponedIds.delete(id);
        } else if (name === 'done') readIds.add(id);
        else if (name === 'remove') starredIds.delete(id);
        else if (name === 'later' && starredIds.has(id)) {
          postponedIds.add(id);
          readIds.delete(id);
        }
        const { waiting, postponed } = await readQueue();
        const unreadIds = starredIds.difference(readIds);
        expect(
          [waiting, postponed, await getReadEntries('main')].map(
            (entries) => new Set(toIds(entries)),
          ),
        ).toEqual([
          unreadIds.difference(postponedIds),
          unreadIds.intersection(postponedIds),
          readIds,
        ]);
      }
    }),
    { seed: 23, numRuns: 20 },
  );
});

test('a postponement follows its star through a merge and a split', async () => {
  await importText('@article{a, title = {Mosses of Oslo}, author = {Abel, Ina}, year = 2020}');
  const [importedId] = await db.libraryEntries.toCollection().primaryKeys();
  await starArticle(importedId);
  await postponeArticles('main', [importedId], 'week');
  const getPostponedTitles = async () =>
    (await getArticles(toIds((await readQueue()).postponed))).map(({ title }) => title);
  const mergedId = await mergeWorks([1, importedId]);
  expect([await getPostponedTitles(), await getQueuedIds('main')]).toEqual([[['Paper 1']], []]);
  const [{ article, imports }] = await getStoredWorks([mergedId]);
  await splitWork(mergedId, getSignatures(article, imports).slice(0, 1));
  expect(await getPostponedTitles()).toEqual([['Mosses of Oslo']]);
  expect(await getQueuedIds('main')).toEqual([]);
});

test('the queue makes no request for a star that has been read', async () => {
  for (const id of IDS) await starArticle(id);
  await finishArticles('main', [1, 2]);
  const bulkGetSpy = vi.spyOn(db.flags, 'bulkGet');
  expect(await getQueuedIds('main')).toEqual([3]);
  expect(bulkGetSpy.mock.calls).toEqual([[[['deleted:main', 3]]]]);
});

test('a deleted article is in no view', async () => {
  for (const id of IDS) await starArticle(id);
  await finishArticles('main', [1]);
  await postponeArticles('main', [2], 'week');
  await setDeleted('main', IDS, true);
  expect([await getQueueEntries('main'), await getReadEntries('main')]).toEqual([[], []]);
});
