import { countBy, difference, orderBy, uniq } from 'es-toolkit';
import { getFlaggedIds } from '@/lib/db/annotations';
import { getArticles } from '@/lib/db/articles';
import { getMarksByVerdict } from '@/lib/db/marks';
import { listTopics } from '@/lib/db/topics';
import { loadCatalog } from '@/lib/features/inbox/catalog';
import type { Mark, Verdict } from '@/lib/model/mark';
import { DAY_MS } from '@/lib/model/time/days';
import { getDistinctAuthors } from '@/lib/text/distinct-authors';
import type { InterestSignal } from './suggestion';

/** Time window for recommendations and arrivals, in milliseconds. */
const LOOKBACK_MS = 180 * DAY_MS;
/** Maximum number of liked articles, and of recommended articles, used as signals. */
const MAX_SIGNALS_PER_KIND = 500;
/**
 * Older papers are ignored, because their journals may have ceased and their authors changed
 * fields.
 */
const MAX_ARTICLE_AGE_YEARS = 5;

export interface FeedDelivery {
  id: number;
  feedIds: string[];
  arrivedAt: number;
}

/** Returns the `interesting` and `starred` marks of all topics, newest first. */
export function listLikedMarks(): Promise<Mark[]> {
  return listMarksAcrossTopics(['interesting', 'starred']);
}

/**
 * Returns signals for the latest `likedMarks` and for recent recommendations from unfollowed
 * journals that were not marked boring.
 */
export async function collectSignals(
  likedMarks: Mark[],
  currentOutsideIds: number[],
): Promise<InterestSignal[]> {
  const sinceTimestamp = Date.now() - LOOKBACK_MS;
  const skippedMarks = await listMarksAcrossTopics(['skipped', 'cleared'], sinceTimestamp);
  const outsideIds = [
    ...currentOutsideIds,
    ...skippedMarks.flatMap(({ articleId, shown }) =>
      shown?.placing === 'outside' ? articleId : [],
    ),
  ];
  const boringIds = (await listMarksAcrossTopics(['boring'], sinceTimestamp)).map(
    ({ articleId }) => articleId,
  );
  const likedIds = new Set(likedMarks.map(({ articleId }) => articleId));
  const ids = [[...likedIds], difference(outsideIds, boringIds)].flatMap((idGroup) =>
    idGroup.slice(0, MAX_SIGNALS_PER_KIND),
  );
  const currentYear = new Date(Date.now()).getFullYear();
  return (await getArticles(uniq(ids)))
    .filter(({ year = currentYear }) => currentYear - year <= MAX_ARTICLE_AGE_YEARS)
    .map((article) => ({ article, isLiked: likedIds.has(article.id) }));
}

/** Returns the articles that feeds delivered within `LOOKBACK_MS`, oldest first. */
export async function listRecentArrivals(): Promise<FeedDelivery[]> {
  return (await loadCatalog())
    .filter(({ feedIds, arrivedAt }) => feedIds.length > 0 && arrivedAt > Date.now() - LOOKBACK_MS)
    .sort((a, b) => a.arrivedAt - b.arrivedAt || a.id - b.id);
}

/** Returns the keys of authors listed on more than half of the user's own papers. */
export async function getOwnAuthorKeys(): Promise<Set<string>> {
  const papers = await getArticles(await getFlaggedIds('authored'));
  const counts = countBy(papers.flatMap(getDistinctAuthors), ({ key }) => key);
  return new Set(Object.keys(counts).filter((key) => 2 * counts[key] > papers.length));
}

async function listMarksAcrossTopics(
  verdicts: Verdict[],
  sinceTimestamp?: number,
): Promise<Mark[]> {
  const markQueries = (await listTopics()).flatMap(({ id }) =>
    verdicts.map((verdict) => getMarksByVerdict(id, verdict, sinceTimestamp)),
  );
  return orderBy((await Promise.all(markQueries)).flat(), ['markedAt'], ['desc']);
}
