import { groupBy, orderBy, partition, sumBy, uniqBy } from 'es-toolkit';
import type { NewFeed } from '@/lib/db/feeds';
import { toArxivAuthorFeed } from '@/lib/features/feeds/arxiv-feeds';
import { buildAuthorQueries } from '@/lib/features/feeds/author-queries';
import { formatFullJournalName } from '@/lib/formats/journal-name';
import { isArxivDoi } from '@/lib/model/arxiv';
import { toFeedId } from '@/lib/model/feed-id';
import { toJournalFeed } from '@/lib/model/journal';
import { getDistinctAuthors } from '@/lib/text/distinct-authors';
import { buildAffiliationTerms } from '@/lib/text/affiliation-terms';
import type { FollowSuggestion, InterestSignal } from './suggestion';

/** Number of recommendations from unfollowed journals that have the weight of one like. */
const RECOMMENDATIONS_PER_LIKE = 3;
/** Minimum signal strength for suggesting a journal, in likes. */
const MIN_JOURNAL_STRENGTH = 2;
/** Minimum signal strength for suggesting an author, in likes. */
const MIN_AUTHOR_STRENGTH = 3;

/** Returns journal suggestions in descending order of signal strength. */
export function findJournalCandidates(signals: InterestSignal[]): FollowSuggestion[] {
  const votes = signals.flatMap((signal) => {
    const { journal, form } = signal.article;
    if (!journal?.nlmId || form !== 'article') return [];
    const title = formatFullJournalName(signal.article) ?? journal.title;
    const request = toJournalFeed({ ...journal, nlmId: journal.nlmId, title });
    return { key: journal.nlmId, request, signal };
  });
  return rankCandidates(votes, MIN_JOURNAL_STRENGTH);
}

/**
 * Returns suggestions for first and last authors not in `excludedKeys`, in descending order of
 * signal strength.
 */
export function findAuthorCandidates(
  signals: InterestSignal[],
  excludedKeys: Set<string>,
): FollowSuggestion[] {
  const votes = signals.flatMap((signal) =>
    getDistinctAuthors(signal.article).flatMap(({ key, person, institution, isLead }) => {
      const affiliationTerms = buildAffiliationTerms(institution ?? '');
      if (!isLead || excludedKeys.has(key) || (institution && affiliationTerms.length === 0))
        return [];
      const [{ name, query }] = buildAuthorQueries(person);
      const title = institution ? `${name}, ${institution}` : name;
      const request: NewFeed = {
        kind: 'author',
        title,
        query: [query, ...affiliationTerms].join(' AND '),
      };
      return { key, request, arxivRequest: toArxivAuthorFeed(person), signal };
    }),
  );
  return rankCandidates(votes, MIN_AUTHOR_STRENGTH);
}

/** Suggests `arxivRequest` if most of `signals` are arXiv papers, which PubMed would not find. */
export function createFollowSuggestion(
  pubmedRequest: NewFeed,
  signals: InterestSignal[],
  arxivRequest = pubmedRequest,
): FollowSuggestion {
  const arxivCount = signals.filter(({ article }) => isArxivDoi(article.ids.doi)).length;
  const request = 2 * arxivCount > signals.length ? arxivRequest : pubmedRequest;
  const [likedIds, recommendedIds] = partition(
    uniqBy(signals, ({ article }) => article.id),
    ({ isLiked }) => isLiked,
  ).map((signalGroup) => signalGroup.map(({ article }) => article.id));
  return { id: toFeedId(request), request, likedIds, recommendedIds };
}

/** Returns the total weight of `signals`, in likes. */
export function sumSignalWeights(signals: InterestSignal[]): number {
  return (
    sumBy(signals, ({ isLiked }) => (isLiked ? RECOMMENDATIONS_PER_LIKE : 1)) /
    RECOMMENDATIONS_PER_LIKE
  );
}

function rankCandidates(
  votes: { key: string; request: NewFeed; arxivRequest?: NewFeed; signal: InterestSignal }[],
  minStrength: number,
): FollowSuggestion[] {
  const candidates = Object.values(groupBy(votes, ({ key }) => key))
    .map((voteGroup) => ({
      ...voteGroup[0],
      signals: voteGroup.map(({ signal }) => signal),
    }))
    .filter(({ signals }) => sumSignalWeights(signals) >= minStrength);
  return orderBy(candidates, [({ signals }) => sumSignalWeights(signals)], ['desc']).map(
    ({ request, arxivRequest, signals }) => createFollowSuggestion(request, signals, arxivRequest),
  );
}
