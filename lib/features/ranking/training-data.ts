import { union } from 'es-toolkit';
import type { FirstImpression } from '@/lib/model/first-impression';
import { isLiked } from '@/lib/model/mark';
import { hashToUnitInterval } from '@/lib/text/seeded-random';
import { collectImplicitPositives, type ImplicitPositive } from '@/lib/worker/contributions';
import { getFirstImpressionsStore } from './first-impressions';
import { loadMarkSummaries, type MarkSummary } from './mark-index';

/** The bounded part of a topic's history from which its model is fitted. */
export interface TrainingData {
  allMarks: readonly MarkSummary[];
  /** The marks that train the text models. */
  exampleMarks: MarkSummary[];
  /** The marks that train the stacked model. */
  outcomeMarks: MarkSummary[];
  impressions: FirstImpression[];
  allImplicitPositives: ImplicitPositive[];
  implicitPositives: ImplicitPositive[];
  /** The articles of `exampleMarks`, `outcomeMarks` and `implicitPositives`. */
  articleIds: number[];
}

/**
 * Maximum numbers per topic. Each kind has its own, so that no import or bulk mark displaces a
 * like. Manual marks are the most recent ones, imports a sample, and implicit positives those with
 * the highest weights.
 */
export const TRAINING_LIMITS = {
  liked: 1000,
  boring: 1000,
  bulk: 500,
  imported: 1000,
  implicit: 2000,
  /** One limit for both classes, because their ratio calibrates the probabilities. */
  outcomes: 2000,
};

export async function loadTrainingData(topicId: string): Promise<TrainingData> {
  const [allMarks, allImplicitPositives, impressions] = await Promise.all([
    loadMarkSummaries(topicId),
    collectImplicitPositives(topicId),
    getFirstImpressionsStore(topicId).get(),
  ]);
  const marksByKind = Map.groupBy(allMarks, getExampleKind);
  const exampleMarks = [
    ...(['liked', 'boring', 'bulk'] as const).flatMap(
      (kind) => marksByKind.get(kind)?.slice(-TRAINING_LIMITS[kind]) ?? [],
    ),
    ...selectHighest(marksByKind.get('imported') ?? [], TRAINING_LIMITS.imported, (mark) =>
      hashToUnitInterval(0, mark.articleId),
    ),
  ];
  const seenIds = new Set(impressions.map(({ id }) => id));
  const outcomeMarks = union(
    allMarks.filter(({ impression }) => impression === 'scored').slice(-TRAINING_LIMITS.outcomes),
    allMarks.filter(({ articleId }) => seenIds.has(articleId)),
  );
  const implicitPositives = selectHighest(
    allImplicitPositives,
    TRAINING_LIMITS.implicit,
    ({ weight }) => weight,
  );
  return {
    ...{ allMarks, exampleMarks, outcomeMarks, impressions },
    ...{ allImplicitPositives, implicitPositives },
    articleIds: [...exampleMarks, ...outcomeMarks, ...implicitPositives].map(
      ({ articleId }) => articleId,
    ),
  };
}

function getExampleKind({ verdict, how }: MarkSummary): keyof typeof TRAINING_LIMITS | undefined {
  if (verdict === 'skipped' || verdict === 'cleared') return undefined;
  if (how === 'import') return 'imported';
  if (isLiked(verdict)) return 'liked';
  return verdict === 'boring' && how === 'single' ? 'boring' : 'bulk';
}

/** Returns the `count` of `items` with the highest keys, in their original order. */
function selectHighest<Item>(items: Item[], count: number, getKey: (item: Item) => number): Item[] {
  if (items.length <= count) return items;
  const keys = new Float64Array(items.map(getKey));
  const minKey = keys.toSorted()[items.length - count];
  let tieCount = count - keys.filter((key) => key > minKey).length;
  return items.filter((_, i) => keys[i] > minKey || (keys[i] === minKey && tieCount-- > 0));
}
