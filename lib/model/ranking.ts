import type { PackedFeatures } from './model-features';

/**
 * The input from which a ranking is computed. Probabilities are calibrated only for `marks` and are
 * absent for `date`.
 */
export type RankingBasis = 'date' | 'words' | 'guess' | 'marks';

/** The IDs that match the topic's `always` list (promoted) and `never` list (demoted). */
export interface RuleMatches {
  promotedIds: Int32Array;
  demotedIds: Int32Array;
}

/** The model's output for the recent and the open articles of one topic. */
export interface Ranking extends RuleMatches {
  topicId: string;
  basis: RankingBasis;
  /** In ascending order. Empty if `basis` is `date`. */
  ids: Int32Array;
  /** The log-odds of each of `ids`. */
  scores: Float32Array;
  /** One row per element of `ids`. */
  features: PackedFeatures;
  /** The ids of unmarked articles that the user already knows, such as the user's own papers. */
  knownArticleIds: Int32Array;
}

export function createDateRanking(topicId: string): Ranking {
  const emptyIds = new Int32Array();
  return {
    topicId,
    basis: 'date',
    ids: emptyIds,
    scores: new Float32Array(),
    features: new Int8Array(),
    promotedIds: emptyIds,
    demotedIds: emptyIds,
    knownArticleIds: emptyIds,
  };
}

/** Has the precision at which lists store probabilities. */
export const toProbability = (score: number): number => Math.fround(1 / (1 + Math.exp(-score)));

/** Returns a function that gives an article's probability, or NaN if it is not in the ranking. */
export function createProbabilityLookup({ ids, scores }: Ranking): (id: number) => number {
  const scoresById = new Map<number, number>();
  ids.forEach((id, row) => scoresById.set(id, scores[row]));
  return (id) => toProbability(scoresById.get(id) ?? NaN);
}
