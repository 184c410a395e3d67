import { maxBy } from 'es-toolkit';
import {
  RANK_REASONS,
  type InboxComposition,
  type RankedList,
  type RankReason,
} from '@/lib/model/inbox';
import { isLiked } from '@/lib/model/mark';
import { selectFeatureRows } from '@/lib/model/model-features';
import { findCandidates, isBacklog } from './candidates';
import { selectRecommendations } from './select-recommendations';
import type { RecommendationCandidate, UserContext } from './selection-inputs';
import type { InboxSources } from './sources';

/**
 * Partitions all articles that are neither judged nor deleted into the inbox with its groups, the
 * held-back list and Older.
 */
export function composeInbox(sources: InboxSources): InboxComposition {
  const { candidates, older, hiddenCount } = findCandidates(sources);
  const { recommended, groups, deferred, heldBack, aboveThresholdIds } = selectRecommendations(
    candidates,
    buildUserContext(sources),
  );
  const packList = (rows: RecommendationCandidate[]): RankedList => ({
    ids: new Int32Array(rows.map(({ id }) => id)),
    probabilities: new Float32Array(rows.map(({ probability }) => probability)),
    scores: new Float32Array(rows.map(({ score }) => score)),
    placings: new Uint8Array(rows.map(({ rankReason }) => RANK_REASONS.indexOf(rankReason))),
    aboveThresholdCount: rows.findLastIndex(({ id }) => aboveThresholdIds.has(id)) + 1,
  });

  const newHeldBack = heldBack.filter(({ isNew }) => isNew);
  const scoredHeldBack = newHeldBack.filter(
    (candidate) => candidate.rankReason !== 'sunk' && candidate.probability >= 0,
  );
  return {
    inbox: {
      ...packList(recommended),
      features: selectFeatureRows(
        sources.ranking.features,
        recommended.map(({ id }) => sources.ranking.ids.indexOf(id)),
      ),
      topicId: sources.topic.id,
      basis: sources.ranking.basis,
      asOf: sources.asOf,
      groups: groups.map(({ reason, candidates }) => ({
        reason,
        ...packList(withRankReason(candidates, reason)),
      })),
      waitingCount: deferred.length,
      heldBack: {
        count: newHeldBack.length,
        bestChance: maxBy(scoredHeldBack, ({ probability }) => probability)?.probability,
        total: deferred.length + heldBack.length,
      },
      hiddenCount,
    },
    heldBack: packList(withRankReason(deferred, 'deferred').concat(heldBack)),
    older,
  };
}

function withRankReason(
  candidates: RecommendationCandidate[],
  rankReason: RankReason,
): RecommendationCandidate[] {
  return candidates.map((candidate) => ({ ...candidate, rankReason }));
}

function buildUserContext(sources: InboxSources): UserContext {
  const { articles, verdicts, todayImpressions } = sources;
  const previousVerdicts = [...verdicts.keys()]
    .filter((id) => !todayImpressions.has(id))
    .map((id) => verdicts.get(id));
  return {
    stopRule: sources.topic.stopRule,
    progress: {
      processedCount: todayImpressions.size,
      explorationCount: [...todayImpressions.values()].filter(({ placing }) => placing === 'pick')
        .length,
      backlogCount: [...todayImpressions.keys()].filter((id) =>
        isBacklog(sources, articles.get(id)),
      ).length,
    },
    markedCount: previousVerdicts.length,
    likedCount: previousVerdicts.filter((verdict) => verdict && isLiked(verdict)).length,
  };
}
