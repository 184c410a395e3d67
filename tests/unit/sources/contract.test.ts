import { beforeEach, describe, expect, it, vi } from 'vitest';
import { updateFeed, followFeeds, removeFeed } from '@/lib/db/feeds';
import { listFeedsWithStates } from '@/lib/db/list-feeds';
import { requestFeedBackfill } from '@/lib/features/backup/feed-backfill';
import { fetchSource } from '@/lib/features/fetching/fetch-source';
import { getFetchProgress } from '@/lib/features/fetching/status';
import { isUpToDate } from '@/lib/features/fetching/coverage';
import { getPendingRetryIds } from '@/lib/model/feed-state';
import { addDays, DAY_MS } from '@/lib/model/time/days';
import { SOURCES } from '@/lib/sources/sources';
import { JOURNAL_OUTSIDE_PUBMED, JOURNALS } from '@/tests/fake-server';
import { corruptRecord } from '@/tests/fake-server/corrupt-record';
import { databaseFaults } from '@/tests/support/database-faults';
import {
  createArxivFeed,
  createCrossrefFeed,
  createJournalFeed,
  createPreprintFeed,
} from '@/tests/support/feeds';
import {
  getFeedStates,
  setUpFetchFixture,
  advanceDays,
  resumeFetching,
  getStoredArticles,
  testDependencies,
  pollFeeds,
} from '@/tests/support/fetch-fixture';

const SOURCE_CASES = {
  pubmed: {
    feed: createJournalFeed(JOURNALS[0]),
    publish: (fakeServer, createdOn) => fakeServer.pubmed.add({ journal: JOURNALS[0], createdOn }),
    pageSize: 250,
    maxRequestsPerSecond: 3,
  },
  preprints: {
    feed: createPreprintFeed(),
    publish: (fakeServer, date) => fakeServer.biorxiv.add({ date }),
    pageSize: 30,
    maxRequestsPerSecond: 4,
  },
  crossref: {
    feed: createCrossrefFeed(JOURNAL_OUTSIDE_PUBMED),
    publish: (fakeServer, createdOn) => fakeServer.crossref.add({ createdOn }),
    pageSize: 200,
    maxRequestsPerSecond: 5,
  },
  arxiv: {
    feed: createArxivFeed(),
    publish: (fakeServer, modifiedOn) => fakeServer.arxiv.add({ modifiedOn }),
    pageSize: 100,
    maxRequestsPerSecond: 1,
  },
};

it('covers every source', () => {
  expect(Object.keys(SOURCE_CASES)).toEqual(Object.keys(SOURCES));
});

describe.each(Object.entries(SOURCE_CASES))(
  '%s',
  (sourceName, { feed, publish, pageSize, maxRequestsPerSecond }) => {
    let fakeServer, feedId, expectedDois;

    function publishRecords(count, daysAgo = 0) {
      const day = addDays(fakeServer.clock.getToday(), -daysAgo);
      for (let i = 0; i < count; i++) expectedDois.push(publish(fakeServer, day).doi.toLowerCase());
    }

    async function expectRecordsStoredOnce() {
      const articles = await getStoredArticles();
      expect(articles.map(({ ids }) => ids.doi.toLowerCase()).sort()).toEqual(
        expectedDois.toSorted(),
      );
      expect(articles.every(({ feedIds }) => feedIds.join() === feedId)).toBe(true);
      expect((await getFeedStates())[0].problem).toBeUndefined();
      expect(await getFetchProgress()).toBeUndefined();
    }

    beforeEach(async () => {
      databaseFaults.clear();
      fakeServer = await setUpFetchFixture();
      expectedDois = [];
      feedId = (await followFeeds([feed]))[0].feed.id;
    });

    it('pages through a large day within the rate limit', async () => {
      publishRecords(2 * pageSize + 1);
      await pollFeeds();
      await expectRecordsStoredOnce();
      const timestamps = fakeServer.log.map(({ receivedAt }) => receivedAt);
      expect(timestamps.length).toBeGreaterThan(maxRequestsPerSecond);
      expect(
        timestamps.slice(maxRequestsPerSecond).every((time, i) => time - timestamps[i] >= 1000),
      ).toBe(true);
      expect(fakeServer.log.some(({ status }) => status === 429)).toBe(false);
    });

    it('fetches 30 days initially and backfills when historyDays increases', async () => {
      const olderRecords = [31, 90, 91].map((dayOffset) =>
        publish(fakeServer, addDays(fakeServer.clock.getToday(), -dayOffset)),
      );
      publishRecords(1, 30);
      await pollFeeds();
      await expectRecordsStoredOnce();
      await updateFeed(feedId, { historyDays: 90 });
      expectedDois.push(...olderRecords.slice(0, 2).map(({ doi }) => doi.toLowerCase()));
      await resumeFetching();
      await expectRecordsStoredOnce();
    });

    it('leaves stored articles unchanged when there are no new records', async () => {
      publishRecords(5);
      await pollFeeds();
      const articlesBefore = await getStoredArticles();
      await pollFeeds({ byHand: true });
      expect(await getStoredArticles()).toEqual(articlesBefore);
    });

    it('fetches records added to past days and those of a gap of several months', async () => {
      await pollFeeds();
      publishRecords(2, 2);
      for (let month = 0; month < 5; month++) {
        await advanceDays(30);
        publishRecords(2);
      }
      await pollFeeds();
      await expectRecordsStoredOnce();
    });

    it.each([400, -400])(
      'uses the server date when the device clock is off by %i days',
      async (dayOffset) => {
        vi.setSystemTime(Date.now() + dayOffset * DAY_MS);
        publishRecords(2, 20);
        await pollFeeds();
        await advanceDays(10);
        publishRecords(2, 8);
        await pollFeeds();
        await expectRecordsStoredOnce();
      },
    );

    it.each([
      'server-error',
      'bad-request',
      'rate-limit',
      'html-page',
      'error-in-200',
      'empty-body',
      'cut-off',
      'offline',
    ])('reports %s as a failure, retains the coverage and then recovers', async (failure) => {
      await pollFeeds();
      const [{ coverage }] = await getFeedStates();
      await advanceDays(20);
      publishRecords(3, 15);
      const removeFailure = fakeServer.failures.failAlways(failure);
      await pollFeeds();
      expect((await getFeedStates())[0]).toMatchObject({
        coverage,
        problem: { message: expect.any(String) },
      });
      removeFailure();
      await resumeFetching();
      await expectRecordsStoredOnce();
    });

    it.each([
      ['one response is dated a year ahead', 365, 1],
      ['one response is dated a year back', -365, 1],
      ['all responses of a poll are dated a year ahead', 365, Infinity],
      ['all responses of a poll are dated a year back', -365, Infinity],
    ])('misses no records when %s', async (_, dayOffset, wrongDateCount) => {
      publishRecords(2, 3);
      await pollFeeds();
      let remainingWrongDates = wrongDateCount;
      fakeServer.getResponseTime = () =>
        fakeServer.clock.now() + (remainingWrongDates-- > 0 ? dayOffset * DAY_MS : 0);
      await advanceDays(1).then(pollFeeds);
      remainingWrongDates = 0;
      await advanceDays(20);
      publishRecords(2, 15);
      await pollFeeds();
      await expectRecordsStoredOnce();
    });

    it.each([1, Infinity])(
      'initializes coverage correctly when %d responses are dated a year ahead',
      async (wrongDateCount) => {
        publishRecords(2, 3);
        let remainingWrongDates = wrongDateCount;
        fakeServer.getResponseTime = () =>
          fakeServer.clock.now() + (remainingWrongDates-- > 0 ? 365 * DAY_MS : 0);
        await pollFeeds();
        remainingWrongDates = 0;
        await advanceDays(1).then(pollFeeds);
        await expectRecordsStoredOnce();
      },
    );

    it('queues a corrupt record for retry, stores the others, and fetches it once it is valid', async () => {
      await pollFeeds();
      await advanceDays(1);
      publishRecords(3);
      const corruptDoi = expectedDois.pop();
      const restoreRecord = corruptRecord(fakeServer, corruptDoi);
      await pollFeeds();
      await expectRecordsStoredOnce();
      expect(isUpToDate(await listFeedsWithStates())).toBe(false);
      await advanceDays(20);
      publishRecords(1);
      await pollFeeds();
      await expectRecordsStoredOnce();
      expect(getPendingRetryIds((await getFeedStates())[0])).toHaveLength(1);
      restoreRecord();
      expectedDois.push(corruptDoi);
      await advanceDays(1).then(pollFeeds);
      await expectRecordsStoredOnce();
      expect(getPendingRetryIds((await getFeedStates())[0])).toEqual([]);
    });

    it('resumes from the previous coverage when feed removal is undone', async () => {
      await pollFeeds();
      await advanceDays(41);
      publishRecords(2, 38);
      await removeFeed(feedId);
      await followFeeds([feed]);
      await pollFeeds();
      await expectRecordsStoredOnce();
    });

    it('leaves no coverage gap after restoring a three-month-old backup', async () => {
      publishRecords(2, 89);
      await requestFeedBackfill([feedId], Date.now() - 90 * DAY_MS);
      await pollFeeds();
      await expectRecordsStoredOnce();
    });

    it('retries automatically after HTTP 429 and 500', async () => {
      publishRecords(3);
      fakeServer.failures.failNext('rate-limit', { after: 1, times: 2 });
      fakeServer.failures.failNext('server-error', { after: 2 });
      await pollFeeds();
      await expectRecordsStoredOnce();
    });

    it('resumes after worker termination at any write', async () => {
      for (let writeCount = 0, wasKilled = true; wasKilled; writeCount++) {
        publishRecords(2);
        await advanceDays(1);
        databaseFaults.remainingWrites = writeCount;
        await pollFeeds().catch(() => {});
        wasKilled = databaseFaults.remainingWrites < 0;
        databaseFaults.clear();
        await (writeCount === 0 ? pollFeeds() : resumeFetching());
        await expectRecordsStoredOnce();
      }
    });

    it('reports a full disk and loses no records', async () => {
      publishRecords(3, 20);
      databaseFaults.isDiskFull = true;
      await pollFeeds();
      expect((await getFeedStates())[0].problem.message).toMatch(/disk is full/);
      databaseFaults.clear();
      await pollFeeds();
      await expectRecordsStoredOnce();
    });

    it('sends no request without host permission', async () => {
      await fetchSource(sourceName, { ...testDependencies, hasPermission: async () => false });
      expect(fakeServer.log).toEqual([]);
      expect((await getFeedStates())[0].problem.cause).toBe('permission');
    });
  },
);
