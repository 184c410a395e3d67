import { vi } from 'vitest';
import { db } from '@/lib/db/database';
import { listFeedsWithStates } from '@/lib/db/list-feeds';
import { getConsentedApiKey } from '@/lib/features/fetching/api-key';
import { limitAtPeak, MAX_PEAK_REQUESTS } from '@/lib/features/fetching/bulk-jobs';
import { fetchSource } from '@/lib/features/fetching/fetch-source';
import { startPollCycle } from '@/lib/features/fetching/status';
import { checkNotices } from '@/lib/features/retractions/check-notices';
import { DAY_MS } from '@/lib/model/time/days';
import { SOURCE_NAMES } from '@/lib/sources/origins';
import { setApiKeyProvider } from '@/lib/sources/pubmed/eutils';
import { FakeServer } from '../fake-server';
import { resetDatabase } from './database';
import { advanceTime } from './fake-timers';

setApiKeyProvider(getConsentedApiKey);

export const testDependencies = {
  hasPermission: async () => true,
  hostAccess: { isAllowed: async () => true, observeRedirect: async () => undefined },
  onArticlesChanged() {},
};

/**
 * Resets the database and returns a new fake server whose clock is independent of
 * `vi.setSystemTime`.
 */
export async function setUpFetchFixture(day = '2026-06-01', seed = 1) {
  await resetDatabase();
  await advanceTime(1000);
  vi.setSystemTime(`${day}T12:00:00Z`);
  const epoch = Date.now() - performance.now();
  const fakeServer = new FakeServer({ seed, now: () => epoch + performance.now() });
  vi.stubGlobal('fetch', fakeServer.fetch);
  return fakeServer;
}

export async function advanceDays(dayCount) {
  await advanceTime(dayCount * DAY_MS);
}

/** Fetches all outstanding feeds without starting a poll cycle, as a restarted worker does. */
export async function resumeFetching() {
  await Promise.allSettled(SOURCE_NAMES.map((source) => fetchSource(source, testDependencies)));
}

export async function pollFeeds({ byHand = false } = {}) {
  await startPollCycle(byHand);
  await resumeFetching();
}

export async function pollAndCheckNotices() {
  await pollFeeds();
  await checkNotices(testDependencies);
}

/** Counts requests for `job` until `remainingCount` are left in the current peak period. */
export async function consumePeakRequests(job, remainingCount) {
  for (let i = remainingCount; i < MAX_PEAK_REQUESTS; i++) await limitAtPeak(job).beforeAttempt();
}

export const getStoredArticles = () => db.articles.toArray();

export const getStoredPmids = async () =>
  (await getStoredArticles()).map(({ ids }) => ids.pmid).sort();

export const getFeedStates = async () => (await listFeedsWithStates()).map(({ state }) => state);
