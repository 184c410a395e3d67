import type { ArticleRecord } from '@/lib/model/article';
import type { FeedState, PollSchedule } from '@/lib/model/feed-state';
import { DAY_MS, MINUTE_MS } from '@/lib/model/time/days';
import { countDaysBetween } from '@/lib/model/time/days-between';
import { SourceError } from '@/lib/sources/source-error';
import { POLL_INTERVAL_MINUTES } from '../status';

export const MIN_INTERVAL_MINUTES = 30;
const DAY_MINUTES = DAY_MS / MINUTE_MS;
/** The interval grows slowly, so that a quiet weekend does not cause a gap on Monday. */
const INTERVAL_DOUBLING_MINUTES = 7 * DAY_MINUTES;
/** The fraction of a feed's items that may be new at a poll before the interval shrinks. */
const MAX_NEW_FRACTION = 0.5;
/** Publishers release a day's articles in bursts, so a feed is polled this often in its time span. */
const POLLS_PER_SPAN = 8;
const INITIAL_RETRY_DELAY_MINUTES = 5;
const MAX_RETRY_AFTER_MINUTES = DAY_MINUTES;

/** Returns the minutes until the feed is due, or Infinity if it waits for the next poll cycle. */
export function getMinutesUntilDue({ schedule }: FeedState): number {
  if (!schedule || schedule.delayMinutes >= POLL_INTERVAL_MINUTES) return Infinity;
  return schedule.delayMinutes - getElapsedMinutes(schedule);
}

/**
 * Returns the polling interval after a poll that listed `records`, of which `newCount` were new.
 * `records` is empty if the feed was unchanged.
 */
export function computeInterval(
  { publisher, schedule }: FeedState,
  records: ArticleRecord[],
  newCount: number,
): number {
  const limits = [POLL_INTERVAL_MINUTES];
  const isRolling = records.length > 0 && !isSingleIssue(records);
  if (isRolling) limits.push(getSpanMinutes(records) / POLLS_PER_SPAN);
  if (publisher && schedule) {
    const { intervalMinutes } = publisher;
    const elapsedMinutes = getElapsedMinutes(schedule);
    limits.push(intervalMinutes * 2 ** (elapsedMinutes / INTERVAL_DOUBLING_MINUTES));
    // A manual refresh can follow a poll by seconds, which would overstate the rate.
    const sampleMinutes = Math.max(elapsedMinutes, intervalMinutes);
    if (isRolling) limits.push((sampleMinutes * MAX_NEW_FRACTION * records.length) / newCount);
  }
  return Math.max(Math.min(...limits), MIN_INTERVAL_MINUTES);
}

/** Returns whether `records` are one issue's table of contents, which is replaced all at once. */
export function isSingleIssue(records: ArticleRecord[]): boolean {
  return records.every(({ issue }) => issue && issue === records[0].issue);
}

/** Backs off exponentially after a transient `error`. A refusal waits for the next poll cycle. */
export function scheduleAfterFailure({ schedule }: FeedState, error: unknown): PollSchedule {
  const failureCount = schedule?.failureCount ?? 0;
  const { kind, retryAfterMs = 0 } = error instanceof SourceError ? error : {};
  const backoffMinutes =
    kind === 'refused' ? Infinity : INITIAL_RETRY_DELAY_MINUTES * 2 ** failureCount;
  const retryAfterMinutes = Math.min(retryAfterMs / MINUTE_MS, MAX_RETRY_AFTER_MINUTES);
  const delayMinutes = Math.max(retryAfterMinutes, backoffMinutes);
  return {
    attemptedAt: Date.now(),
    delayMinutes: Math.min(delayMinutes, POLL_INTERVAL_MINUTES),
    failureCount: failureCount + 1,
    retryAfterMinutes,
  };
}

/** Returns whether the delay that the site has requested with `Retry-After` has not yet elapsed. */
export function isRateLimited({ schedule }: FeedState): boolean {
  return schedule !== undefined && getElapsedMinutes(schedule) < (schedule.retryAfterMinutes ?? 0);
}

/** Uses the absolute difference, because the clock may have been set back. */
function getElapsedMinutes({ attemptedAt }: PollSchedule): number {
  return Math.abs(Date.now() - attemptedAt) / MINUTE_MS;
}

/** Returns the time between the oldest and the newest record, or Infinity without dates. */
function getSpanMinutes(records: ArticleRecord[]): number {
  const dates = records.flatMap(({ createdOn }) => createdOn ?? []).sort();
  if (dates.length < 2) return Infinity;
  return countDaysBetween(dates[0], dates[dates.length - 1]) * DAY_MINUTES;
}
