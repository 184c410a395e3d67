import { getFlaggedIds } from '@/lib/db/flags';
import { getLibraryEntries } from '@/lib/db/library';
import { listFeeds } from '@/lib/db/list-feeds';
import { getDoneAtStore } from '@/lib/db/user-actions';
import { getLatestSequence } from '@/lib/db/user-data-rows';
import { loadMarkSummaries } from '@/lib/features/ranking/mark-index';
import { getWorkingRanking } from '@/lib/features/ranking/rankings';
import {
  isFromFeed,
  loadRecentArticles,
  type ArticleMetadata,
} from '@/lib/features/ranking/recent-articles';
import { loadTopicArticles, type ExpiryState } from '@/lib/features/ranking/topic-articles';
import { toTopicFlagName } from '@/lib/model/annotations';
import type { Feed } from '@/lib/model/feed';
import type { Recommendation } from '@/lib/model/inbox';
import type { Impression, Verdict } from '@/lib/model/mark';
import { createDateRanking, type Ranking } from '@/lib/model/ranking';
import { getReadingDayStart } from '@/lib/model/time/days';
import type { Topic } from '@/lib/model/topic';
import type { ActiveDay } from './active-day';
import { getPreviousDays } from './expiry';
import { loadTodayImpressions } from './reading-progress';
import { activeDaysStore } from './reading-state';
import { withProbableVersions } from './versions';

export interface InboxSources {
  topic: Topic;
  feeds: Feed[];
  /** The recent and the recommended articles by ID, in ascending order. */
  articles: Map<number, ArticleMetadata>;
  /** `articles` has every feed article from this ID on. */
  firstRecentId: number;
  /** The verdict of each marked article. */
  verdicts: Map<number, Verdict>;
  todayImpressions: Map<number, Impression>;
  ranking: Ranking;
  /** False if `ranking` is a placeholder, as after an update. */
  isRanked: boolean;
  recommendations: Recommendation[];
  deletedIds: Set<number>;
  readIds: Set<number>;
  /** IDs of the user's own papers, whichever topic they train. */
  ownPaperIds: number[];
  /** IDs of library articles that are a version of one of `articles`. */
  importedVersionIds: Set<number>;
  expiry: ExpiryState;
  dayStart: number;
  previousDays: ActiveDay[];
  /**
   * The timestamp at which the user pressed "Done for today", if that was in the current reading
   * day.
   */
  doneAt?: number;
  asOf: number;
}

/** Reads all inputs of the inbox of `topic`. */
export async function readInboxSources(topic: Topic): Promise<InboxSources> {
  const asOf = await getLatestSequence();
  const dayStart = getReadingDayStart(Date.now());
  const [feeds, deletedIds, readIds, ownPaperIds, recent, marks, ranking, activeDays, doneAt] =
    await Promise.all([
      listFeeds(),
      getFlaggedIds(toTopicFlagName('deleted', topic.id)),
      getFlaggedIds(toTopicFlagName('read', topic.id)),
      getFlaggedIds('authored'),
      loadRecentArticles(),
      loadMarkSummaries(topic.id),
      getWorkingRanking(topic.id),
      activeDaysStore.get(),
      getDoneAtStore(topic.id).get(),
    ]);
  const { recommendations, expiry, ...topicArticles } = await loadTopicArticles(topic.id, recent);
  const articles = await withProbableVersions(topicArticles.articles);
  return {
    ...{ topic, asOf, dayStart, feeds, articles, recommendations, expiry, ownPaperIds },
    firstRecentId: recent.firstId,
    verdicts: new Map(marks.map(({ articleId, verdict }) => [articleId, verdict])),
    todayImpressions: await loadTodayImpressions(topic.id, marks, dayStart),
    ranking: ranking ?? createDateRanking(topic.id),
    isRanked: ranking !== undefined,
    deletedIds: new Set(deletedIds),
    readIds: new Set(readIds),
    importedVersionIds: await findImportedVersionIds(articles),
    doneAt: getReadingDayStart(doneAt) === dayStart ? doneAt : undefined,
    previousDays: getPreviousDays(activeDays, dayStart),
  };
}

/** Skips the recent articles from feeds, whose marks determine their state. */
async function findImportedVersionIds(articles: InboxSources['articles']): Promise<Set<number>> {
  const ids = [...articles.values()]
    .filter(({ versionIds }) => versionIds.length > 0)
    .flatMap(({ versionIds }) => versionIds)
    .filter((id) => {
      const version = articles.get(id);
      return !version || !isFromFeed(version);
    });
  const entries = await getLibraryEntries(ids);
  return new Set(ids.filter((_, i) => entries[i]));
}
