import { getReadingDayStart } from '@/lib/model/time/days';
import type { Arrival } from './article-metadata';
import type { CompactMark } from './compact-marks';
import type { SampleFilter } from './sample';
import { countByWeek, selectPlottedWeeks, sumWeeklyCounts, type WeeklyCount } from './weeks';

export interface ReadingStats {
  seenCount: number;
  /** The number of articles held back or moved to Older without being viewed. */
  unreadCount: number;
  weeks: WeeklyCount<'seen' | 'unread'>[];
}

/**
 * Counts the seen and unread articles of the sample that have left one topic's inbox, from the day
 * on which the user started reading the topic.
 */
export function computeReadingStats(
  arrivals: Arrival[],
  marks: CompactMark[],
  isSetAside: (arrival: Arrival) => boolean,
  isSampled: SampleFilter,
): ReadingStats {
  const marksById = new Map(marks.map((mark) => [mark.articleId, mark]));
  const firstArrivalTime = arrivals
    .filter(({ id }) => marksById.get(id)?.shown)
    .reduce((minTime, { arrivedAt }) => Math.min(minTime, arrivedAt), Infinity);
  const startTime = getReadingDayStart(firstArrivalTime);
  const weeks = countByWeek(
    arrivals,
    ({ arrivedAt }) => arrivedAt,
    (arrival) =>
      arrival.arrivedAt >= startTime && isSampled(arrival)
        ? getReadStatus(marksById.get(arrival.id), isSetAside(arrival))
        : undefined,
  );
  return {
    seenCount: sumWeeklyCounts(weeks, 'seen'),
    unreadCount: sumWeeklyCounts(weeks, 'unread'),
    weeks: selectPlottedWeeks(weeks),
  };
}

function getReadStatus(
  mark: CompactMark | undefined,
  isSetAside: boolean,
): 'seen' | 'unread' | undefined {
  if (mark?.how === 'import') return undefined;
  if (mark) return mark.verdict === 'dismissed' ? 'unread' : 'seen';
  return isSetAside ? 'unread' : undefined;
}
