import { partition } from 'es-toolkit';
import type { ArticleMetadata } from '@/lib/features/ranking/recent-articles';
import { createExpiryPredicate } from '@/lib/features/ranking/topic-articles';
import { isAuthorFeed, type Feed } from '@/lib/model/feed';
import {
  GROUP_REASONS,
  type GroupReason,
  type OlderSelection,
  type RankReason,
} from '@/lib/model/inbox';
import { createProbabilityLookup } from '@/lib/model/ranking';
import { DAY_MS } from '@/lib/model/time/days';
import { GROUP_EXPIRY_DAYS } from './expiry';
import { createFeedFilter } from './feed-filter';
import type { RecommendationCandidate } from './selection-inputs';
import { sortDescending } from './sort-descending';
import type { InboxSources } from './sources';
import { isSuperseded } from './versions';

/**
 * Allowance added to a source's record date: the date is in the source's time zone, and the record
 * may appear one day later.
 */
const MAX_SOURCE_DELAY_MS = 2 * DAY_MS;

/**
 * Partitions the articles that are neither marked nor deleted into the candidates for the inbox,
 * Older and hidden kinds. The candidates are in descending order of probability, followed by the
 * unscored ones, newest first.
 */
export function findCandidates(sources: InboxSources): {
  candidates: RecommendationCandidate[];
  older: OlderSelection;
  hiddenCount: number;
} {
  const { topic, ranking, recommendations } = sources;
  const [externals, citations] = partition(recommendations, ({ placing }) => placing === 'outside');
  const citingIds = new Set(citations.map(({ id }) => id));
  const externalsById = new Map(externals.map((external) => [external.id, external]));
  const lookUpProbability = createProbabilityLookup(ranking);
  const { currentArticles, older } = partitionOpenArticles(sources, citingIds);

  const [promotedIds, demotedIds] = [new Set(ranking.promotedIds), new Set(ranking.demotedIds)];
  function getRankReason(id: number): RankReason {
    if (demotedIds.has(id) && !promotedIds.has(id)) return 'sunk';
    if (externalsById.has(id)) return 'outside';
    return promotedIds.has(id) ? 'lifted' : 'ranked';
  }
  const getGroupReason = createGroupClassifier(sources);
  const [scored, unscored] = partition(
    currentArticles
      .filter(({ id, kind }) => citingIds.has(id) || !topic.hiddenKinds.includes(kind))
      .map((article) => ({
        id: article.id,
        createdAt: article.createdAt,
        probability: externalsById.get(article.id)?.probability ?? lookUpProbability(article.id),
        score: externalsById.get(article.id)?.score ?? NaN,
        rankReason: getRankReason(article.id),
        groupReason: getGroupReason(article),
        isNew: isNewArticle(sources, article),
        isBacklog: isBacklog(sources, article),
        isPostponed: article.arrivedAt <= (sources.doneAt ?? -Infinity),
      })),
    ({ probability }) => probability >= 0,
  );
  const candidates = sortDescending(scored, ({ probability }) => probability).concat(
    sortDescending(unscored, ({ createdAt }) => createdAt),
  );
  return { candidates, older, hiddenCount: currentArticles.length - candidates.length };
}

function partitionOpenArticles(
  sources: InboxSources,
  citingIds: Set<number>,
): { currentArticles: ArticleMetadata[]; older: OlderSelection } {
  const { articles, verdicts, deletedIds, readIds, importedVersionIds, feeds } = sources;
  const isFollowed = createFeedFilter(feeds);
  const recommendedIds = new Set(sources.recommendations.map(({ id }) => id));
  const knownIds = new Set([...sources.ranking.knownArticleIds, ...sources.ownPaperIds]);
  const openArticles = [...articles.values()].filter(
    (article) =>
      (isFollowed(article) || recommendedIds.has(article.id)) &&
      !(verdicts.has(article.id) || deletedIds.has(article.id) || knownIds.has(article.id)),
  );
  const processedIdSets = [verdicts, deletedIds, readIds, knownIds, importedVersionIds];
  const versionContext = {
    isProcessed: (id: number) => processedIdSets.some((ids) => ids.has(id)),
    isFollowed: (id: number) => isFollowed(articles.get(id)),
    citingIds,
  };
  const hasExpired = createExpiryPredicate(sources.expiry);
  const isUnfiltered = createFeedFilter(feeds.filter(({ mode }) => mode === 'everything'));
  const [olderArticles, currentArticles] = partition(
    openArticles,
    (article) =>
      hasExpired(article) ||
      readIds.has(article.id) ||
      isSuperseded(article, versionContext) ||
      // A notice repeats its subject's title, so it would rank as that paper does.
      (article.isNotice && !isUnfiltered(article)),
  );
  const belowId = sources.firstRecentId;
  const excludedIds = [...knownIds, ...currentArticles.map(({ id }) => id)];
  return {
    currentArticles,
    older: {
      ids: new Int32Array(olderArticles.map(({ id }) => id)),
      belowId,
      excludedIds: new Int32Array(excludedIds.filter((id) => id < belowId)),
    },
  };
}

/** Returns a function that finds the first of `GROUP_REASONS` that admits an article. */
function createGroupClassifier({
  feeds,
  recommendations,
  expiry,
}: InboxSources): (article: ArticleMetadata) => GroupReason | undefined {
  type Predicate = (article: ArticleMetadata) => boolean;
  const createAdmissionPredicate = (reason: GroupReason): Predicate => {
    const ids = new Set(
      recommendations.flatMap(({ id, placing }) => (placing === reason ? id : [])),
    );
    return ({ id }) => ids.has(id);
  };
  const createPredicate = (isIncluded: (feed: Feed) => boolean): Predicate =>
    createFeedFilter(feeds.filter(isIncluded));
  const predicates: Record<GroupReason, Predicate> = {
    cites: createAdmissionPredicate('cites'),
    supervisor: createAdmissionPredicate('supervisor'),
    watched: createAdmissionPredicate('watched'),
    author: createPredicate(isAuthorFeed),
    everything: createPredicate(({ mode }) => mode === 'everything'),
  };
  const groupAges = new Map(expiry.groupAges);
  return (article) =>
    (groupAges.get(article.id) ?? 0) < GROUP_EXPIRY_DAYS
      ? GROUP_REASONS.find((reason) => predicates[reason](article))
      : undefined;
}

function isNewArticle(
  { previousDays, dayStart }: InboxSources,
  { id, arrivedAt }: ArticleMetadata,
): boolean {
  const { lastId = 0, visitedAt = Infinity } = previousDays.at(-1) ?? {};
  // An article that was stored without a feed keeps its ID, and arrives when a feed delivers it.
  return id > lastId || (arrivedAt > visitedAt && arrivedAt < dayStart + DAY_MS);
}

export function isBacklog(sources: InboxSources, article?: ArticleMetadata): boolean {
  if (!article || !isNewArticle(sources, article)) return true;
  const { arrivedAt, createdAt } = article;
  return Math.min(arrivedAt, createdAt + MAX_SOURCE_DELAY_MS) < sources.dayStart - DAY_MS;
}
