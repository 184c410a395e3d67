import { beforeEach, expect, it, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import { db } from '@/lib/db/database';
import { followFeeds, removeFeed, updateFeed } from '@/lib/db/feeds';
import { requestFeedBackfill } from '@/lib/features/backup/feed-backfill';
import { getRetryAlarmName, schedulePublisherPoll } from '@/lib/features/fetching/alarms';
import { listFetchGaps } from '@/lib/features/fetching/fetch-gaps';
import { fetchSource } from '@/lib/features/fetching/fetch-source';
import { getReportedGaps } from '@/lib/features/fetching/publisher/describe-gaps';
import { startPollCycle } from '@/lib/features/fetching/status';
import { getOpenGaps } from '@/lib/model/feed-state';
import { toPlainText } from '@/lib/model/rich-text';
import { addDays, DAY_MS, MINUTE_MS } from '@/lib/model/time/days';
import { getIssns, JOURNALS } from '@/tests/fake-server';
import { databaseFaults } from '@/tests/support/database-faults';
import { advanceTime } from '@/tests/support/fake-timers';
import { createJournalFeed, createPublisherFeed } from '@/tests/support/feeds';
import {
  advanceDays,
  getFeedStates,
  getStoredArticles,
  pollFeeds,
  setUpFetchFixture,
  testDependencies,
} from '@/tests/support/fetch-fixture';
import { pruneArticles } from '@/tests/support/pruning';

const FEED_URL = 'https://press.example/rss';
const withoutCrossref = { ...testDependencies, hasPermission: async () => false };

let fakeServer;
beforeEach(async () => {
  fakeServer = await setUpFetchFixture();
});

async function followFakeFeed(options, url = FEED_URL) {
  const feed = fakeServer.publishers.addFeed(url, options);
  await followFeeds([createPublisherFeed(feed, getIssns(feed.journal))]);
  return feed;
}

async function pollPublishers() {
  await startPollCycle(false);
  await fetchSource('publisher', withoutCrossref);
}

const getDate = (daysAgo) => addDays(fakeServer.clock.getToday(), -daysAgo);
const addItems = (feed, count, overrides) =>
  Array.from({ length: count }, () => feed.add(overrides));
const getOfferedArticles = async () =>
  (await getStoredArticles()).filter(({ feedIds }) => feedIds.length > 0);
const getState = async () => (await getFeedStates()).find(({ publisher }) => publisher);
const listStatuses = () => fakeServer.getRequests('publisher').map(({ status }) => status);

it.each(['etag', 'last-modified'])('polls conditionally with %s', async (validator) => {
  const feed = await followFakeFeed({ validator });
  feed.add();
  await pollPublishers();
  await pollPublishers();
  feed.add();
  await pollPublishers();
  expect(listStatuses()).toEqual([200, 304, 200]);
  expect(await getOfferedArticles()).toHaveLength(2);
});

it('loses no item if the worker is terminated at any write', async () => {
  const feed = await followFakeFeed({ style: 'ieee' });
  for (let remainingWrites = 0; remainingWrites < 12; remainingWrites++) {
    feed.add();
    databaseFaults.remainingWrites = remainingWrites;
    await pollPublishers().catch(() => {});
    databaseFaults.clear();
    await pollPublishers();
    expect(await getOfferedArticles()).toHaveLength(feed.papers.length);
  }
});

it('polls a feed of eight items often enough, on its own alarm', async () => {
  const feed = await followFakeFeed({ capacity: 8 });
  addItems(feed, 8);
  await pollPublishers();
  for (let halfHour = 0; halfHour < 12; halfHour++) {
    await schedulePublisherPoll();
    const { scheduledTime } = await fakeBrowser.alarms.get(getRetryAlarmName('publisher'));
    expect(Math.round((scheduledTime - Date.now()) / MINUTE_MS)).toBe(30);
    await fetchSource('publisher', withoutCrossref);
    addItems(feed, 5);
    await advanceTime(30 * MINUTE_MS);
    await fetchSource('publisher', withoutCrossref);
  }
  expect(fakeServer.log).toHaveLength(13);
  expect(await getOfferedArticles()).toHaveLength(feed.papers.length);

  await advanceDays(30).then(pollPublishers);
  expect((await getState()).publisher.intervalMinutes).toBe(360);
});

it('fetches the other hosts while one hangs, and fails only the feeds on that host', async () => {
  await followFakeFeed({}, 'https://dead.example/a');
  await followFakeFeed({}, 'https://dead.example/b');
  (await followFakeFeed()).add();
  const { promise: arrival, resolve: onArticlesChanged } = Promise.withResolvers();
  const isDead = ({ url }) => url.host === 'dead.example';
  fakeServer.onRequest = (request) => isDead(request) && arrival;
  fakeServer.failures.failAlways('offline', isDead);
  await startPollCycle(false);
  await fetchSource('publisher', { ...withoutCrossref, onArticlesChanged });
  expect((await getFeedStates()).map(({ problem }) => problem?.reason)).toEqual([
    'unreachable',
    'unreachable',
    undefined,
  ]);
  expect(fakeServer.log).toHaveLength(2);
});

it('stores old items outside the inbox, and offers them when the history is extended', async () => {
  const feed = await followFakeFeed();
  for (const daysAgo of [3000, 400, 60, 10]) feed.add({ createdOn: getDate(daysAgo) });
  await pollPublishers();
  expect(await getStoredArticles()).toHaveLength(4);
  expect(await getOfferedArticles()).toHaveLength(1);
  expect(await listFetchGaps()).toEqual([]);

  await updateFeed(`publisher:${FEED_URL}`, { historyDays: 90 });
  await fetchSource('publisher', withoutCrossref);
  expect(await getOfferedArticles()).toHaveLength(2);

  addItems(feed, 11, { createdOn: getDate(800) });
  feed.add({ createdOn: getDate(200) });
  await pollPublishers();
  expect(await getStoredArticles()).toHaveLength(16);
  expect(await getOfferedArticles()).toHaveLength(3);
});

it('offers a bounded number of undated items at first, and every later one', async () => {
  const feed = await followFakeFeed({ style: 'sciencedirect' });
  addItems(feed, 55, { publishedOn: getDate(-300) });
  await pollPublishers();
  expect(await getStoredArticles()).toHaveLength(55);
  expect(await getOfferedArticles()).toHaveLength(50);
  feed.add({ publishedOn: getDate(-300) });
  await pollPublishers();
  const articles = await getOfferedArticles();
  expect(articles.map(({ createdOn }) => createdOn)).toEqual(Array(51).fill(getDate(0)));
});

it.each(['nature', 'sciencedirect', 'ieee'])(
  'does not offer a repeated or changed item of %s again after pruning',
  async (style) => {
    const feed = await followFakeFeed({ style, capacity: 3 });
    const [repeatedPaper] = addItems(feed, 3);
    await pollPublishers();
    await pruneArticles(await db.articles.toCollection().primaryKeys());
    addItems(feed, 3);
    await pollPublishers();
    feed.add(repeatedPaper);
    feed.add({ ...repeatedPaper, authors: repeatedPaper.authors.slice(0, 1) });
    await pollPublishers();
    expect(await getStoredArticles()).toHaveLength(3);
  },
);

it.each(['Editorial Board', 'Society for Quillwort Research: Publication Information'])(
  'keeps two items titled %j apart, and matches each without the seen items',
  async (title) => {
    const feed = await followFakeFeed({ style: 'sciencedirect' });
    addItems(feed, 2, { title, authors: [] });
    await pollPublishers();
    await db.feedStates.clear();
    await pollPublishers();
    const articles = await getStoredArticles();
    expect(articles.map((article) => toPlainText(article.title))).toEqual([title, title]);
  },
);

it('reports gaps until Crossref fills them, including works that it registers late', async () => {
  const feed = await followFakeFeed({ capacity: 2 });
  const publish = (daysAgo) => fakeServer.crossref.add(feed.add({ createdOn: getDate(daysAgo) }));
  [20, 5, 4].forEach(publish);
  await pollPublishers();
  expect(getOpenGaps(await getState())).toMatchObject([{ from: '2026-05-02', to: '2026-05-27' }]);

  await advanceDays(10);
  const latePaper = feed.add({ createdOn: getDate(4) });
  [3, 2, 1].forEach(publish);
  await pollPublishers();
  expect(await listFetchGaps()).toEqual([
    `Articles of ${feed.journal.title} may have been missed between 1 Jun 2026 and 11 Jun 2026.`,
  ]);

  await pollFeeds();
  expect(await listFetchGaps()).toEqual([]);
  expect(await getOfferedArticles()).toHaveLength(6);
  fakeServer.crossref.add(latePaper);
  await advanceDays(6).then(pollFeeds);
  expect(await getOfferedArticles()).toHaveLength(7);
  expect((await getState()).gaps).toEqual([]);
});

it('reports only the days between two polls of a short feed, for one week', async () => {
  const feed = await followFakeFeed({ capacity: 1 });
  feed.add();
  await pollPublishers();
  expect(await listFetchGaps()).toEqual([]);
  expect(getReportedGaps(await getState())).toEqual([]);

  await advanceDays(10);
  feed.add();
  await pollPublishers();
  await advanceDays(6).then(pollPublishers);
  const state = await getState();
  expect(getReportedGaps(state)).toMatchObject([{ from: '2026-06-01', to: '2026-06-11' }]);

  await updateFeed(state.feedId, { historyDays: 90 });
  await advanceDays(1).then(pollPublishers);
  expect(getReportedGaps(await getState())).toEqual([]);
  expect(getOpenGaps(await getState())).toMatchObject([{ from: '2026-03-03', to: '2026-06-11' }]);
});

it('reports a gap between two polls of one day', async () => {
  const feed = await followFakeFeed();
  feed.add();
  await pollPublishers();
  feed.papers.length = 0;
  feed.add({ issue: undefined });
  await pollPublishers();
  expect(await listFetchGaps()).toEqual([expect.stringContaining('missed on 1 Jun 2026')]);
});

it('reports the days since a restored backup that a short feed does not cover', async () => {
  (await followFakeFeed()).add();
  await requestFeedBackfill([`publisher:${FEED_URL}`], Date.now() - 10 * DAY_MS);
  await pollPublishers();
  expect(await listFetchGaps()).toEqual([
    expect.stringContaining('missed between 15 May 2026 and 1 Jun 2026'),
  ]);
});

it.each([-400, 400])('dates a gap correctly if the local clock is off by %i days', async (days) => {
  const feed = await followFakeFeed({ capacity: 1 });
  feed.add({ createdOn: getDate(30) });
  await pollPublishers();
  vi.setSystemTime(Date.now() + days * DAY_MS);
  await advanceDays(20);
  feed.add();
  await pollPublishers();
  expect(getOpenGaps(await getState())).toMatchObject([{ from: '2026-06-01', to: '2026-06-21' }]);
});

it('leaves a gap to the PubMed journal with the same ISSN', async () => {
  const [journal] = JOURNALS;
  await followFeeds([createJournalFeed(journal)]);
  (await followFakeFeed({ journal })).add();
  await pollPublishers();
  expect(await db.feeds.count()).toBe(2);
  expect((await getState()).gaps).toEqual([]);
});

it('reports a feed that has not changed for months', async () => {
  const feed = await followFakeFeed();
  feed.add({ createdOn: getDate(100) });
  await pollPublishers();
  expect(await listFetchGaps()).toEqual([]);
  await advanceDays(30).then(pollPublishers);
  expect(await listFetchGaps()).toEqual([expect.stringContaining('has stopped changing')]);
});

it('retries a transient failure within minutes, and a refusal at the next poll cycle', async () => {
  await followFakeFeed();
  fakeServer.failures.failNext('server-error');
  await pollPublishers();
  fakeServer.publishers.addChallenge(FEED_URL);
  for (let i = 0; i < 5; i++) {
    await advanceTime(5 * MINUTE_MS);
    await fetchSource('publisher', withoutCrossref);
  }
  expect(listStatuses()).toEqual([500, 403]);
  expect(await listFetchGaps()).toEqual([expect.stringContaining('Could not fetch')]);
});

it.each([
  ['seconds', () => '36000'],
  ['a date', (now) => new Date(now + 600 * MINUTE_MS).toUTCString()],
])('requests no feed of a host until its Retry-After in %s has elapsed', async (_, getValue) => {
  await followFakeFeed();
  await followFakeFeed({}, `${FEED_URL}2`);
  fakeServer.publishers.setRoute(FEED_URL, () => {
    const now = Date.now();
    const headers = { Date: new Date(now).toUTCString(), 'Retry-After': getValue(now) };
    return new Response('', { status: 503, headers });
  });
  await pollPublishers();
  await advanceTime(360 * MINUTE_MS).then(pollPublishers);
  expect(listStatuses()).toEqual([503]);
  expect(await listFetchGaps()).toEqual([expect.stringContaining('Could not fetch')]);
  fakeServer.publishers.addFeed(FEED_URL);
  await advanceTime(360 * MINUTE_MS).then(pollPublishers);
  expect(listStatuses()).toEqual([503, 200, 200]);
});

it('includes in a gap the days on which the feed was empty', async () => {
  const feed = await followFakeFeed();
  feed.add({ createdOn: getDate(30) });
  await pollPublishers();
  feed.papers.length = 0;
  for (let i = 0; i < 2; i++) await advanceDays(10).then(pollPublishers);
  feed.add();
  await pollPublishers();
  expect(getOpenGaps(await getState())).toMatchObject([{ from: '2026-06-01', to: '2026-06-21' }]);
});

it('reports a feed that has been empty for months', async () => {
  await followFakeFeed();
  await pollPublishers();
  await advanceDays(121).then(pollPublishers);
  expect(await listFetchGaps()).toEqual([expect.stringContaining('has stopped changing')]);
});

it('keeps apart the instalments of a column with one title and author', async () => {
  const feed = await followFakeFeed({ style: 'sciencedirect' });
  const title = 'Notes from the president of the quillwort society';
  const { authors } = feed.add({ title });
  feed.add({ title, authors });
  await pollPublishers();
  expect(await getOfferedArticles()).toHaveLength(2);
});

it('deletes the state of an unfollowed feed after a month', async () => {
  const countSeenItemRows = () => db.local.where('key').startsWith('publisherItems:').count();
  await followFakeFeed();
  await followFakeFeed({}, 'https://other.example/rss');
  await pollPublishers();
  await removeFeed(`publisher:${FEED_URL}`);
  await advanceDays(29).then(pollPublishers);
  expect([await countSeenItemRows(), await db.feedStates.count()]).toEqual([2, 2]);
  await advanceDays(2).then(pollPublishers);
  expect([await countSeenItemRows(), await db.feedStates.count()]).toEqual([1, 1]);
});
