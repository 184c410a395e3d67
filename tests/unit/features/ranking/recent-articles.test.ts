import { range } from 'es-toolkit';
import { beforeEach, expect, test } from 'vitest';
import { db } from '@/lib/db/database';
import { loadRecentArticles, WINDOW_LIMITS } from '@/lib/features/ranking/recent-articles';
import { resetDatabase } from '@/tests/support/database';

Object.assign(WINDOW_LIMITS, { feedCount: 20, latestCount: 5 });

beforeEach(resetDatabase);

/** Stores feed articles, and returns the IDs in the window after that. */
async function storeArticles(ids, fields) {
  await db.articles.bulkPut(ids.map((id) => ({ id, feedIds: ['feed'], ...fields })));
  return (await loadRecentArticles()).articles.map(({ id }) => id);
}

test('a backfill larger than the window keeps the newest records of an earlier fetch', async () => {
  await storeArticles(range(1, 6), { arrivedAt: 1, createdOn: '2026-06-01' });
  await storeArticles(range(6, 11), { arrivedAt: 1, createdOn: '2026-05-01' });
  const ids = await storeArticles(range(11, 41), { arrivedAt: 2, createdOn: '2026-04-01' });
  expect(ids).toEqual([...range(1, 6), ...range(21, 41)]);
});

test('a restore larger than the window keeps the latest arrivals', async () => {
  await storeArticles(range(1, 6), { arrivedAt: 2, createdOn: '2026-01-01' });
  const ids = await storeArticles(range(6, 41), { arrivedAt: 1, createdOn: '2026-04-01' });
  expect(ids).toEqual([...range(1, 6), ...range(21, 41)]);
});

test('later articles displace all others from the window', async () => {
  await storeArticles(range(1, 11), { arrivedAt: 1, createdOn: '2026-05-01' });
  const ids = await storeArticles(range(11, 41), { arrivedAt: 2, createdOn: '2026-06-01' });
  expect(ids).toEqual(range(21, 41));
});
