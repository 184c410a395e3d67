import { db } from '@/lib/db/database';
import { defineLocal } from '@/lib/db/values';
import { getFirstImpressionsStore } from '@/lib/features/ranking/first-impressions';
import type { InboxRow } from '@/lib/model/inbox';
import { getReadingDayStart } from '@/lib/model/time/days';
import { HELD_BACK_EXPIRY_DAYS, type ActiveDay } from './active-day';
import type { InboxOrder } from './view';

/** Maximum number of first impressions stored per topic. */
const MAX_IMPRESSIONS = 1000;

/** The most recent days on which the user opened the inbox, in chronological order. */
export const activeDaysStore = defineLocal<ActiveDay[]>('usedDays', []);

/**
 * Records the current reading day as active and returns its number. Call it when the inbox is
 * visible.
 */
export async function recordActiveDay(): Promise<number> {
  const visitedAt = Date.now();
  const start = getReadingDayStart(visitedAt);
  const lastId = Number((await db.articles.toCollection().lastKey()) ?? 0);
  let dayNumber = 0;
  await activeDaysStore.update((days) => {
    const previousDays = days.at(-1)?.start === start ? days.slice(0, -1) : days;
    dayNumber = (previousDays.at(-1)?.number ?? 0) + 1;
    const today = { number: dayNumber, start, lastId, visitedAt };
    return [...previousDays.slice(-HELD_BACK_EXPIRY_DAYS), today];
  });
  return dayNumber;
}

/** Records a first impression for each of the displayed `rows` that does not have one. */
export async function recordImpressions(topicId: string, rows: InboxRow[]): Promise<void> {
  const timeFields = { day: await recordActiveDay(), seenAt: Date.now() };
  await getFirstImpressionsStore(topicId).update((impressions) => {
    const existingIds = new Set(impressions.map(({ id }) => id));
    const newImpressions = rows
      .filter(({ id }) => !existingIds.has(id))
      .map(({ id, probability, features, score, placing }) => ({
        id,
        probability,
        features,
        score,
        placing,
        ...timeFields,
      }));
    return [...impressions, ...newImpressions].slice(-MAX_IMPRESSIONS);
  });
}

export const inboxOrderStore = defineLocal<InboxOrder>('inboxOrder', 'ranked');
