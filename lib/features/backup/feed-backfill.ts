import { db } from '@/lib/db/database';
import { updateFeedStates } from '@/lib/db/feeds';
import { isLive } from '@/lib/db/user-data-rows';
import { createEmptyCoverage, getMissingHistoryRange } from '@/lib/features/fetching/coverage';
import type { Feed } from '@/lib/model/feed';
import type { FeedState } from '@/lib/model/feed-state';
import { DAY_MS, toIsoDate } from '@/lib/model/time/days';
import type { UserData } from '@/lib/model/user-data';
import type { Backup } from './format';

/** Refetch overlap: the days just before a backup was created may be incomplete in it. */
const BACKUP_OVERLAP_MS = 7 * DAY_MS;

export interface FetchPreview {
  /** The feeds that the backup follows. */
  feeds: Feed[];
  /** The largest number of days that `requestFeedBackfill` would add to any feed's fetch. */
  backfillDayCount: number;
}

/**
 * Requests a backfill of the feeds from `time`, a backup's creation time, so that restoring an old
 * backup leaves no gap.
 */
export function requestFeedBackfill(ids: string[], time: number): Promise<void> {
  return updateFeedStates(ids, (state) => withBackfill(state, time));
}

/** Describes the fetching that restoring `backup` would start, without writing. */
export async function previewFetching({ rows, createdAt }: Backup): Promise<FetchPreview> {
  const feeds = (rows.feeds as unknown as UserData<Feed>[]).filter(isLive);
  const storedStates = await db.feedStates.bulkGet(feeds.map(({ id }) => id));
  const dayCounts = feeds.map((feed, index) => {
    const { coverage = createEmptyCoverage(toIsoDate(Date.now())) } = storedStates[index] ?? {};
    const state = { ...storedStates[index], feedId: feed.id, coverage };
    const getStartTime = (feedState: FeedState): number =>
      Date.parse(getMissingHistoryRange({ feed, state: feedState })?.from ?? coverage.from);
    return (getStartTime(state) - getStartTime(withBackfill(state, createdAt))) / DAY_MS;
  });
  return {
    feeds,
    backfillDayCount: Math.max(0, ...dayCounts),
  };
}

function withBackfill(state: FeedState, time: number): FeedState {
  const startDate = toIsoDate(Math.max(0, Math.min(time, Date.now()) - BACKUP_OVERLAP_MS));
  return {
    ...state,
    wantedFrom: state.wantedFrom && state.wantedFrom < startDate ? state.wantedFrom : startDate,
  };
}
