import type { Impression } from './mark';
import { unpackFeatures, type FeatureValues, type PackedFeatures } from './model-features';
import type { RankingBasis } from './ranking';

/** The rules that admit an article from below the threshold into a group, in display order. */
export const GROUP_REASONS = ['cites', 'supervisor', 'watched', 'author', 'everything'] as const;
export type GroupReason = (typeof GROUP_REASONS)[number];

/**
 * The reasons for which an article is shown or held back. `ranked` means by probability alone,
 * `lifted` and `sunk` by the `always` and `never` lists, and `pick` for exploration.
 */
export const RANK_REASONS = [
  'ranked',
  'lifted',
  'everything',
  'pick',
  'sunk',
  'cites',
  'outside',
  'author',
  'deferred',
  'watched',
  'supervisor',
] as const;
export type RankReason = (typeof RANK_REASONS)[number];

/** Articles in reading order, as parallel arrays. */
export interface RankedList {
  ids: Int32Array;
  /** NaN for an article without a probability. */
  probabilities: Float32Array;
  /** NaN except for an `outside` recommendation, which has its own model. */
  scores: Float32Array;
  /** The rank reasons, as indexes into `RANK_REASONS`. */
  placings: Uint8Array;
  /** The number of leading articles that are above the threshold. */
  aboveThresholdCount: number;
}

/** The articles below the threshold that one rule admits. The badge does not count them. */
interface InboxGroup extends RankedList {
  reason: GroupReason;
}

/**
 * A topic's current recommendations, in descending order of probability. The length is bounded and
 * is the badge count.
 */
export interface Inbox extends RankedList {
  topicId: string;
  basis: RankingBasis;
  /** One row per element of `ids`. */
  features: PackedFeatures;
  /** The sequence number of the last user data change that this inbox reflects. */
  asOf: number;
  /** The non-empty groups, in the order of `GROUP_REASONS`. */
  groups: InboxGroup[];
  /**
   * The number of further recommended articles deferred to a later day. They are first in the
   * held-back list.
   */
  waitingCount: number;
  heldBack: {
    /**
     * The number of held-back articles that arrived since the last usage day, so that none is
     * counted twice.
     */
    count: number;
    /** The highest probability among the articles in `count`. */
    bestChance?: number;
    /** The length of the held-back list. */
    total: number;
  };
  /** The number of articles excluded because the user hides their kind. */
  hiddenCount: number;
}

/** Selects the unmarked articles of Older, without listing all of them. */
export interface OlderSelection {
  /** Those among the recent and the recommended articles. */
  ids: Int32Array;
  /** Every article of a followed feed below this ID is in Older too, except `excludedIds`. */
  belowId: number;
  excludedIds: Int32Array;
}

/** A partition of a topic's articles that are neither judged nor deleted. */
export interface InboxComposition {
  inbox: Inbox;
  heldBack: RankedList;
  older: OlderSelection;
}

export interface InboxRow {
  id: number;
  probability?: number;
  /** `features` and `score` are as in `Impression`. */
  features?: FeatureValues;
  score?: number;
  /** Absent if `probability` is absent. */
  aboveLine?: boolean;
  placing: RankReason;
}

/**
 * An article that another feature admits to the inbox, regardless of its probability or feed.
 * `placing` is the reason, and does not affect its position.
 */
export interface Recommendation {
  id: number;
  placing: 'cites' | 'supervisor' | 'watched' | 'outside';
  /** `probability` and `score` override the values from the ranking. */
  probability?: number;
  score?: number;
}

export function getGroupedIds({ groups }: Inbox): number[] {
  return groups.flatMap(({ ids }) => Array.from(ids));
}

export function getInboxRow(list: RankedList | Inbox, index: number): InboxRow {
  const placing = RANK_REASONS[list.placings[index]];
  const row = { id: list.ids[index], placing };
  const [probability, score] = [list.probabilities[index], list.scores[index]];
  if (Number.isNaN(probability)) return row;
  return {
    ...row,
    probability,
    aboveLine: index < list.aboveThresholdCount,
    ...('features' in list &&
      (Number.isNaN(score) ? { features: unpackFeatures(list.features, index) } : { score })),
  };
}

/** Returns the impression to store with a mark on `row`. */
export function toImpression(row: InboxRow, position: number, listSize: number): Impression {
  const { probability, aboveLine, features, score, placing } = row;
  return {
    position,
    listSize,
    ...(probability !== undefined && { probability, aboveLine }),
    ...(features && { features }),
    ...(score !== undefined && { score }),
    ...(placing !== 'ranked' && { placing }),
  };
}

/**
 * Returns whether `impression` is from the list that the badge counts. The user browses groups and
 * held-back articles selectively, so marks made there are a biased sample for calibration.
 */
export function wasListed({ aboveLine, placing = 'ranked' }: Impression): boolean {
  if (placing === 'deferred') return false;
  // Release 2.0 listed the articles of the groups, and recorded them as above the threshold.
  if (GROUP_REASONS.some((reason) => reason === placing)) return aboveLine === true;
  return aboveLine !== false || ['pick', 'lifted', 'outside'].includes(placing);
}
