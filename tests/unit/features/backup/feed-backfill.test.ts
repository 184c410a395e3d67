import { beforeEach, expect, it } from 'vitest';
import { db } from '@/lib/db/database';
import { previewFetching } from '@/lib/features/backup/feed-backfill';
import { addDays, DAY_MS, toIsoDate } from '@/lib/model/time/days';
import { resetDatabase } from '@/tests/support/database';

beforeEach(resetDatabase);

const FEED = { id: 'search:moss', kind: 'search', historyDays: 30 };
const previewBackup = (ageDays, feeds = [FEED]) =>
  previewFetching({ createdAt: Date.now() - ageDays * DAY_MS, rows: { feeds } });

it.each([
  [-400, 0],
  [7, 0],
  [60, 37],
  [730, 335],
])('a backup %i days old adds %i days to the first fetch', async (ageDays, backfillDayCount) => {
  expect(await previewBackup(ageDays)).toEqual({ feeds: [FEED], backfillDayCount });
});

it('counts neither days that are already fetched nor unfollowed feeds', async () => {
  const today = toIsoDate(Date.now());
  const coverage = { from: addDays(today, -300), through: today, startedOn: today };
  await db.feedStates.put({ feedId: FEED.id, coverage });
  const removedFeed = { ...FEED, id: 'author:x', kind: 'author', removed: true };
  expect(await previewBackup(730, [FEED, removedFeed])).toEqual({
    feeds: [FEED],
    backfillDayCount: 65,
  });
});
