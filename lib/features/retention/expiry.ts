import { difference } from 'es-toolkit';
import { getFlaggedIds } from '@/lib/db/annotations';
import { db } from '@/lib/db/database';
import { getArticles } from '@/lib/db/get-articles';
import type { ProbableVersions } from '@/lib/db/probable-versions';
import { createCitationMatcher } from '@/lib/features/cites-yours/watch-list';
import { getWorkAliases } from '@/lib/features/cites-yours/work-aliases';
import type { Article } from '@/lib/model/article';
import { isAwaitingIssue } from '@/lib/model/awaiting-issue';
import { getNewestRecordDate } from '@/lib/model/feed-state';
import { toWallClockTime } from '@/lib/model/row-version';
import { DAY_MS } from '@/lib/model/time/days';
import { toLocalDate } from '@/lib/model/time/local-date';
import { findReferences, getVersionGroupIds, shouldRetainArticle } from './references';

/** The interval at which an old article that awaits its issue is checked again. */
const ISSUE_RECHECK_INTERVAL_MS = 90 * DAY_MS;

export interface ExpiryResult {
  expiredIds: number[];
  /** The earliest cutoff time at which another of the articles may expire, or Infinity. */
  nextCutoffTime: number;
}

/**
 * Returns the time before which an untouched article expires, for a period of `dayCount` days. The
 * period ends at the newest record that a source has dated, so a fast clock cannot advance it.
 */
export async function getCutoffTime(dayCount: number): Promise<number> {
  const dates = (await db.feedStates.toArray()).flatMap(
    (state) => getNewestRecordDate(state) ?? [],
  );
  const sourceTime = Math.max(0, ...dates.map((date) => Date.parse(date)));
  return Math.min(Date.now(), sourceTime) - dayCount * DAY_MS;
}

/** The source's date corrects an arrival under a slow clock. */
function getArrivalTime({ arrivedAt, createdOn = '' }: Article): number {
  return Math.max(arrivedAt, Date.parse(createdOn) || 0);
}

/**
 * Returns a function that finds the expired articles of a batch. An article expires if none of its
 * versions is retained by a row, and none has arrived or received a row since `cutoffTime`.
 */
export async function createExpiryCheck(
  cutoffTime: number,
  probableLinks?: ProbableVersions['links'],
): Promise<(articles: Article[]) => Promise<ExpiryResult>> {
  const today = toLocalDate(Date.now());
  const getGroupIds = (article: Article): number[] => [
    ...getVersionGroupIds(article),
    ...(probableLinks?.get(article.id)?.ids ?? []),
  ];
  const citesOwnPaper = await createOwnCitationCheck(getGroupIds);

  return async (articles) => {
    const oldArticles = articles.filter((article) => getArrivalTime(article) < cutoffTime);
    const groupIds = oldArticles.flatMap(getGroupIds);
    const { referencedIds, otherRows } = await findReferences(groupIds, shouldRetainArticle);
    const batchIds = articles.map(({ id }) => id);
    const activityTimes = new Map<number | undefined, number>();
    for (const article of [...articles, ...(await getArticles(difference(groupIds, batchIds)))]) {
      activityTimes.set(article.id, getArrivalTime(article));
      if (citesOwnPaper(article)) referencedIds.add(article.id);
    }
    for (const { articleId, changedAt } of otherRows) {
      const time = Math.max(activityTimes.get(articleId) ?? 0, toWallClockTime(changedAt));
      activityTimes.set(articleId, time);
    }

    const result: ExpiryResult = { expiredIds: [], nextCutoffTime: Infinity };
    for (const article of articles) {
      const ids = getGroupIds(article);
      if (ids.some((id) => referencedIds.has(id))) continue;
      // All articles awaiting an issue are retained, because otherwise the refresh requests would
      // reveal which ones the user marked.
      const activityTime = isAwaitingIssue(article, today)
        ? cutoffTime + ISSUE_RECHECK_INTERVAL_MS
        : Math.max(...ids.map((id) => activityTimes.get(id) ?? 0));
      if (activityTime < cutoffTime) result.expiredIds.push(article.id);
      else result.nextCutoffTime = Math.min(result.nextCutoffTime, activityTime);
    }
    return result;
  };
}

async function createOwnCitationCheck(
  getGroupIds: (article: Article) => number[],
): Promise<(article: Article) => boolean> {
  const authoredArticles = await getArticles(await getFlaggedIds('authored'));
  const ownPapers = await getArticles(authoredArticles.flatMap(getGroupIds));
  const aliasLists = await getWorkAliases(ownPapers);
  const findCitedPapers = createCitationMatcher(
    ownPapers.map(({ id }, index) => ({ id, aliases: aliasLists[index], isOwn: true })),
  );
  return (article) => findCitedPapers(article).length > 0;
}
