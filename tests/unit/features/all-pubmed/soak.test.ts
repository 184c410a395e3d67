import { serialize } from 'node:v8';
import { expect, it, vi } from 'vitest';
import { getArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { runDailyScan } from '@/lib/features/all-pubmed/daily';
import { getExternalRecommendations } from '@/lib/features/all-pubmed/recommendations';
import { allPubmedOptionsStore, scanStatusStore } from '@/lib/features/all-pubmed/state';
import { addDays, DAY_MS } from '@/lib/model/time/days';
import { createSeededRandom } from '@/lib/text/seeded-random';
import { generateDay } from '@/tests/fake-server/generate-day';
import { clearDerived } from '@/tests/support/database';
import { databaseFaults } from '@/tests/support/database-faults';
import {
  setUpFetchFixture,
  advanceDays,
  pollFeeds,
  resumeFetching,
  testDependencies,
} from '@/tests/support/fetch-fixture';
import { seedTopicWithLikes, markRecommendations } from '@/tests/support/all-pubmed-fixture';

const SEED = Number(process.env.SOAK_SEED ?? 1);
const DAILY_CAP = 3;
const random = createSeededRandom(SEED);
const sampleBernoulli = (probability) => random() < probability;
const sampleIntegerBelow = (limit) => Math.floor(random() * limit);

async function measureStoredBytes() {
  const rows = await Promise.all(
    [db.local, db.derived].map((table) => table.where('key').startsWith('allPubmed').toArray()),
  );
  return serialize(rows).length;
}

it(
  'scans PubMed for a year with injected faults and stores only recommended records',
  { tags: 'slow' },
  async () => {
    const fakeServer = await setUpFetchFixture('2026-01-01', SEED);
    const { pubmed, clock, failures } = fakeServer;
    await seedTopicWithLikes(fakeServer, 'plants');
    await allPubmedOptionsStore.set({ on: true, dailyCap: DAILY_CAP });
    const initialArticleCount = await db.articles.count();
    failures.failRandomly(SEED, 0.1);

    const relevantDateByPmid = new Map();
    const recommendedPmidById = new Map();
    const missedDays = [];
    const storedByteCounts = [];
    let reconnectDayIndex = 0;
    for (let dayIndex = 0; dayIndex < 365; dayIndex++) {
      for (const { pmid, createdOn } of generateDay(fakeServer, 30, {
        plants: sampleIntegerBelow(2),
      }))
        relevantDateByPmid.set(pmid, createdOn);
      await advanceDays(1);
      if (sampleBernoulli(0.015)) reconnectDayIndex = dayIndex + 1 + sampleIntegerBelow(14);
      if (sampleBernoulli(0.03))
        vi.setSystemTime(clock.now() + (sampleIntegerBelow(800) - 400) * DAY_MS);
      if (sampleBernoulli(0.02)) await clearDerived();
      const reconnect = dayIndex < reconnectDayIndex ? failures.failAlways('offline') : undefined;
      await pollFeeds();
      databaseFaults.isDiskFull = sampleBernoulli(0.03);
      databaseFaults.remainingWrites = sampleBernoulli(0.2) ? sampleIntegerBelow(15) : Infinity;
      await runDailyScan(testDependencies).catch(() => {});
      databaseFaults.clear();
      await resumeFetching();
      await runDailyScan(testDependencies);
      reconnect?.();

      const articles = await getArticles(
        (await getExternalRecommendations('main')).map(({ id }) => id),
      );
      const newArticles = articles.filter(({ id }) => !recommendedPmidById.has(id));
      expect(newArticles.length).toBeLessThanOrEqual(DAILY_CAP);
      for (const { id, ids } of newArticles) recommendedPmidById.set(id, ids.pmid);
      if (newArticles.length > 0)
        await markRecommendations((id) =>
          relevantDateByPmid.has(recommendedPmidById.get(id)) ? 'interesting' : 'boring',
        );
      missedDays.push((await scanStatusStore.get()).missed);
      if (dayIndex % 30 === 0) storedByteCounts.push(await measureStoredBytes());
      // Removes old records because the fake server's search is a linear scan.
      for (const { pmid, createdOn } of pubmed.listRecords())
        if (createdOn < addDays(clock.getToday(), -30)) pubmed.remove(pmid);
      fakeServer.log.length = 0;
    }

    const isSkippedDay = (day) =>
      missedDays.some((days) => days && day >= days.from && day <= days.to);
    const expectedPmids = [...relevantDateByPmid]
      .filter(([, day]) => !isSkippedDay(day))
      .map(([pmid]) => pmid);
    const recommendedPmids = new Set(recommendedPmidById.values());
    expect(expectedPmids.length).toBeLessThan(relevantDateByPmid.size);
    expect(expectedPmids.filter((pmid) => recommendedPmids.has(pmid)).length).toBeGreaterThan(
      0.85 * expectedPmids.length,
    );
    expect((await db.articles.count()) - initialArticleCount).toBe(recommendedPmidById.size);
    expect(Math.max(...storedByteCounts)).toBeLessThan(5_000_000);
    expect(storedByteCounts.at(-1)).toBeLessThan(1.1 * Math.max(...storedByteCounts.slice(0, 7)));
  },
);
