import { loadMarks, type MarkSummary } from '@/lib/features/ranking/mark-index';
import { wasListed } from '@/lib/model/inbox';
import type { Impression } from '@/lib/model/mark';
import { DAY_MS, getReadingDayStart } from '@/lib/model/time/days';

/**
 * Returns the impressions, by article ID, of the marks that removed an article from the inbox on
 * the reading day that begins at `dayStart`.
 */
export async function loadTodayImpressions(
  topicId: string,
  marks: readonly MarkSummary[],
  dayStart: number,
): Promise<Map<number, Impression>> {
  const isToday = (timestamp: number): boolean =>
    Math.abs(timestamp - dayStart) < 2 * DAY_MS && getReadingDayStart(timestamp) === dayStart;
  const todayMarks = await loadMarks(
    topicId,
    marks.filter(
      ({ impression, markedAt, firstMarkedAt }) =>
        impression !== 'none' && isToday(markedAt) && isToday(firstMarkedAt),
    ),
  );
  return new Map(
    todayMarks.flatMap(({ articleId, shown }) =>
      shown && usesDailySlot(shown) ? [[articleId, shown]] : [],
    ),
  );
}

/** Returns whether the article occupied one of the slots that the daily limits count. */
function usesDailySlot(impression: Impression): boolean {
  return wasListed(impression) && (impression.aboveLine !== false || impression.placing === 'pick');
}
