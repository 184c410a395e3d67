import { groupBy, sumBy, union } from 'es-toolkit';
import { getMarks } from '@/lib/db/marks';
import { resolveTopic } from '@/lib/features/ranking/resolve-topic';
import { isLiked } from '@/lib/model/mark';
import { createProbabilityLookup } from '@/lib/model/ranking';
import { PROBABILITY_THRESHOLDS, type RuleCost, type StopRule } from '@/lib/model/stop-rule';
import { DAY_MS, getReadingDayStart } from '@/lib/model/time/days';
import { composeInbox } from './compose';
import { createFeedFilter } from './feed-filter';
import { readInboxSources, type InboxSources } from './sources';

/** Length of the period over which each stop rule is evaluated. */
const LOOKBACK_MS = 14 * DAY_MS;

interface Arrival {
  day: number;
  probability: number;
  isLiked: boolean;
  /** True if it matches the `always` list, and so is listed under every rule. */
  isPromoted: boolean;
}

/**
 * Returns the list size and missed likes under each stop rule. `request.count` is the daily limit
 * evaluated for the `count` rule.
 */
export async function computeRuleCosts(request: {
  topicId: string;
  count: number;
}): Promise<Record<StopRule['kind'], RuleCost>> {
  const topic = await resolveTopic(request.topicId);
  const sources = await readInboxSources(topic);
  const arrivals = await loadRecentArrivals(sources);
  const computeCost = (stopRule: StopRule): RuleCost => ({
    inboxSize: composeInbox({ ...sources, topic: { ...topic, stopRule } }).inbox.ids.length,
    ...computeRecentCost(arrivals, stopRule, sources.dayStart),
  });
  return {
    strict: computeCost({ kind: 'strict' }),
    usual: computeCost({ kind: 'usual' }),
    thorough: computeCost({ kind: 'thorough' }),
    count: computeCost({ kind: 'count', count: request.count }),
  };
}

/**
 * Returns the arrivals within `LOOKBACK_MS` that a stop rule could list. A marked article uses its
 * impression-time probability, because the current model was trained on it.
 */
async function loadRecentArrivals(sources: InboxSources): Promise<Arrival[]> {
  const { topic, feeds, ranking, verdicts, dayStart } = sources;
  const isFollowed = createFeedFilter(feeds);
  const [promotedIds, demotedIds] = [new Set(ranking.promotedIds), new Set(ranking.demotedIds)];
  const knownIds = new Set([...ranking.knownArticleIds, ...sources.ownPaperIds]);
  // Uses the source's record date, so that an initial fetch is not counted as a single day.
  const articles = [...sources.articles.values()]
    .filter((article) => article.createdAt >= dayStart - LOOKBACK_MS && isFollowed(article))
    .filter(({ id, kind }) => !knownIds.has(id) && !topic.hiddenKinds.includes(kind))
    .filter(({ id }) => !demotedIds.has(id) || promotedIds.has(id));
  const markedIds = articles.map(({ id }) => id).filter((id) => verdicts.has(id));
  const marks = await getMarks(topic.id, markedIds);
  const marksById = new Map(markedIds.map((id, index) => [id, marks[index]]));
  const lookUpProbability = createProbabilityLookup(ranking);
  return articles.flatMap(({ id, createdAt }) => {
    const mark = marksById.get(id);
    const probability = mark ? mark.shown?.probability : lookUpProbability(id);
    if (probability === undefined || Number.isNaN(probability)) return [];
    return {
      day: getReadingDayStart(Math.min(createdAt, Date.now())),
      probability,
      isPromoted: promotedIds.has(id),
      isLiked: !!mark && isLiked(mark.verdict),
    };
  });
}

function computeRecentCost(
  arrivals: Arrival[],
  rule: StopRule,
  todayStart: number,
): Omit<RuleCost, 'inboxSize'> {
  const countLiked = (subset: Arrival[]): number => sumBy(subset, ({ isLiked }) => Number(isLiked));
  const aboveThreshold =
    rule.kind === 'count'
      ? Object.values(groupBy(arrivals, ({ day }) => day)).flatMap((dayArrivals) =>
          dayArrivals.sort((a, b) => b.probability - a.probability).slice(0, rule.count),
        )
      : arrivals.filter(({ probability }) => probability >= PROBABILITY_THRESHOLDS[rule.kind]);
  const recommendedArrivals = union(
    aboveThreshold,
    arrivals.filter(({ isPromoted }) => isPromoted),
  );
  const firstDay = arrivals.reduce((minDay, { day }) => Math.min(minDay, day), todayStart);
  const dayCount = Math.round((todayStart - firstDay) / DAY_MS) + 1;
  return {
    articlesPerDay: arrivals.length > 0 ? recommendedArrivals.length / dayCount : undefined,
    likedCount: countLiked(arrivals),
    missedLikedCount: countLiked(arrivals) - countLiked(recommendedArrivals),
  };
}
