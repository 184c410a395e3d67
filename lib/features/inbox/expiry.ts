import { partition } from 'es-toolkit';
import { isFromFeed, type ArticleMetadata } from '@/lib/features/ranking/recent-articles';
import { createExpiryPredicate, type ExpiryState } from '@/lib/features/ranking/topic-articles';
import type { FirstImpression } from '@/lib/model/first-impression';
import { HELD_BACK_EXPIRY_DAYS, type ActiveDay } from './active-day';

/** Number of active days that an article stays in a group, opened or not, until it is held back. */
export const GROUP_EXPIRY_DAYS = 3;
/** Number of active days from the first impression of an unmarked article until it expires. */
const IMPRESSION_EXPIRY_DAYS = { highPriority: 7, normal: 2 };
/** Minimum predicted probability for the longer, high-priority expiry period. */
const MIN_HIGH_PRIORITY_PROBABILITY = 0.3;

/** Returns `days` without the day that begins at `dayStart`. */
export function getPreviousDays(days: ActiveDay[], dayStart: number): ActiveDay[] {
  return days.at(-1)?.start === dayStart ? days.slice(0, -1) : days;
}

interface ExpiryInputs {
  previousDays: ActiveDay[];
  impressions: FirstImpression[];
  /** These articles expire only after an impression. */
  exemptIds: Set<number>;
}

/** Returns the state in which today's expired `articles` are added to those of `state`. */
export function expireArticles(
  state: ExpiryState,
  articles: ArticleMetadata[],
  { previousDays, impressions, exemptIds }: ExpiryInputs,
): ExpiryState {
  const todayNumber = (previousDays.at(-1)?.number ?? 0) + 1;
  const expiredImpressions = impressions.filter(({ day, probability = 0, placing }) => {
    const isHighPriority = probability >= MIN_HIGH_PRIORITY_PROBABILITY || placing === 'lifted';
    return todayNumber - day >= IMPRESSION_EXPIRY_DAYS[isHighPriority ? 'highPriority' : 'normal'];
  });
  const seenIds = new Set(expiredImpressions.map(({ id }) => id));
  const wasExpired = createExpiryPredicate(state);
  const isExpired = (article: ArticleMetadata): boolean =>
    seenIds.has(article.id) || wasExpired(article);
  const lastId = Math.max(
    state.cutoff?.lastId ?? 0,
    previousDays.at(-HELD_BACK_EXPIRY_DAYS - 1)?.lastId ?? 0,
  );
  const [agedArticles, otherArticles] = partition(
    articles,
    (article) => article.id <= lastId && isFromFeed(article),
  );
  const [exemptArticles, cutArticles] = partition(
    agedArticles,
    (article) => exemptIds.has(article.id) && !isExpired(article),
  );
  return {
    ids: Int32Array.from(otherArticles.filter(isExpired), ({ id }) => id),
    cutoff: {
      lastId,
      lastArrivedAt: cutArticles.reduce(
        (latest, { arrivedAt }) => Math.max(latest, arrivedAt),
        state.cutoff?.lastArrivedAt ?? 0,
      ),
      exemptIds: exemptArticles.map(({ id }) => id),
    },
  };
}
