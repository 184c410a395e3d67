import type { FeedWithState } from '@/lib/db/list-feeds';
import {
  getInactiveSinceDate,
  getOpenGaps,
  type FeedGap,
  type FeedState,
} from '@/lib/model/feed-state';
import { formatFeeds } from '@/lib/model/format-feeds';
import { countDaysBetween } from '@/lib/model/time/days-between';

/** A gap is reported for this many days after its detection. */
const REPORT_DAYS = 7;

const DATE_FORMAT = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });

/** Returns the recently detected open gaps, without the history from before the feed was followed. */
export function getReportedGaps(state: FeedState): FeedGap[] {
  return getOpenGaps(state).flatMap((gap) => {
    const ageDays = countDaysBetween(gap.detectedOn, state.coverage?.through ?? gap.detectedOn);
    return gap.missedFrom && ageDays < REPORT_DAYS ? { ...gap, from: gap.missedFrom } : [];
  });
}

/** Formats the dates that `gaps` span, as in "between 3 May 2026 and 9 May 2026". */
export function formatGapDates(gaps: FeedGap[]): string {
  const dates = gaps.flatMap(({ from, to }) => [from, to]).sort();
  const [from, to] = [dates[0], dates[dates.length - 1]].map((date) =>
    DATE_FORMAT.format(Date.parse(date)),
  );
  return from === to ? `on ${from}` : `between ${from} and ${to}`;
}

/** Returns a sentence on the recent gaps of publishers' feeds, if they have any. */
export function describeMissedArticles(feeds: FeedWithState[]): string | undefined {
  const affectedFeeds = feeds.flatMap(({ feed, state }) => {
    const gaps = getReportedGaps(state);
    return gaps.length > 0 ? { feed, gaps } : [];
  });
  if (affectedFeeds.length === 0) return undefined;
  const subject = formatFeeds(affectedFeeds.map(({ feed }) => feed));
  const dates = formatGapDates(affectedFeeds.flatMap(({ gaps }) => gaps));
  return `Articles of ${subject} may have been missed ${dates}.`;
}

/** Returns a sentence on the publishers' feeds that have stopped changing, if there are any. */
export function describeInactiveFeeds(feeds: FeedWithState[]): string | undefined {
  const inactiveFeeds = feeds.filter(({ state }) => state.publisher && getInactiveSinceDate(state));
  if (inactiveFeeds.length === 0) return undefined;
  const subject = formatFeeds(inactiveFeeds.map(({ feed }) => feed));
  return `The feed of ${subject} has stopped changing. Look on the publisher’s website for a new address.`;
}
