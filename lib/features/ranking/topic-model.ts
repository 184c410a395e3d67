import { sumBy } from 'es-toolkit';
import { getFlaggedIds } from '@/lib/db/annotations';
import { defineChecksummed } from '@/lib/db/checksummed-value';
import { computeChecksum } from '@/lib/db/checksum';
import { toTopicFlagName } from '@/lib/model/annotations';
import { isLiked, type Mark } from '@/lib/model/mark';
import type { RankingBasis } from '@/lib/model/ranking';
import { getReadingDayStart } from '@/lib/model/time/days';
import { listRemovedBeliefs, type Topic } from '@/lib/model/topic';
import {
  collectCorrections,
  collectExampleSets,
  collectLinkFeatures,
  type ExampleSet,
  type ImplicitPositive,
} from '@/lib/worker/contributions';
import { appendExternalExamples } from './external-examples';
import type { Features } from './learn/corpus';
import {
  createExtractorCache,
  extractFeatureValues,
  fitExtractors,
  type ExtractorCache,
  type ExtractorInputs,
  type Extractors,
} from './learn/extractors';
import { splitInterests } from './learn/interests';
import { toOutcomes } from './learn/outcome-features';
import { computeOutOfFoldOutcomes } from './learn/out-of-fold';
import { buildOutcomes, getUnscoredExamples } from './learn/outcomes';
import { createRemovedSubjectPredicate } from './learn/removed-beliefs';
import type { Example, Model } from './learn/scorer';
import {
  fitStackedModel,
  predictLogOdds,
  type Outcome,
  type StackedModel,
} from './learn/stacked-model';
import { isScorerName } from './learn/scorer-names';
import { buildExamples, countManualMarks, getRankingBasis } from './learn/training-set';
import { loadMarks } from './mark-index';
import { getTrainingSequences } from './rankings';
import type { TrainingData } from './training-data';
import { loadWorkingCorpus, type StoredCorpus } from './working-corpus';
import { loadWorkingSet, type TopicWorkingSet } from './working-set';

export interface TopicModel {
  /** The rows of the stored articles, followed by those of the external examples. */
  corpus: StoredCorpus;
  articleRows: Features[];
  basis: RankingBasis;
  /** All training examples, weighted for use in a single model. */
  examples: Example[];
  implicitPositives: ImplicitPositive[];
  /** Returns an article's log-odds. */
  scoreFeatures: Model['scoreFeatures'];
  extractors: Extractors;
  stackedModel: StackedModel;
}

/**
 * Maximum total calibration weight of marks from release 1.0, in outcomes. The weight of scored
 * outcomes is subtracted from it.
 */
const MAX_UNSCORED_WEIGHT = 60;

/** Each is valid for one LSA model and one list of example sets, which reuse row indexes. */
const extractorCaches = new Map<string, { key: string; cache: ExtractorCache }>();

/** Returns the calibrated model of `topic` for its current marks, refitting it if necessary. */
export async function getTopicModel(topic: Topic): Promise<TopicModel> {
  const workingSet = await loadWorkingSet(topic);
  return fitTopicModel(topic, workingSet.topics[0].training, await loadWorkingCorpus(workingSet));
}

export async function fitTopicModel(
  topic: Topic,
  training: TrainingData,
  corpus: StoredCorpus,
): Promise<TopicModel> {
  const { allMarks, implicitPositives, impressions } = training;
  const [marks, outcomeMarks, { exampleSets, ...contributions }, deletedIds] = await Promise.all([
    loadMarks(topic.id, training.exampleMarks),
    loadMarks(topic.id, training.outcomeMarks),
    collectContributions(topic.id),
    getFlaggedIds(toTopicFlagName('deleted', topic.id)).then((ids) => new Set(ids)),
  ]);
  const isRemovedSubject = createRemovedSubjectPredicate(
    listRemovedBeliefs(topic),
    topic.interests,
  );
  const isTrainable = (item: ImplicitPositive | Mark): boolean =>
    item.articleId in corpus.rows &&
    !deletedIds.has(item.articleId) &&
    (('verdict' in item && !isLiked(item.verdict)) ||
      !isRemovedSubject(corpus.rows[item.articleId]));
  const trainingMarks = marks.filter(isTrainable);
  const trainingPositives = implicitPositives.filter(isTrainable);
  const external = await appendExternalExamples(corpus, exampleSets, allMarks, deletedIds);
  // A label decays with each later mark, including those that are no longer examples.
  const omittedMarkCount = countManualMarks(allMarks) - countManualMarks(marks);
  const externalLabels = external.labels
    .filter(({ row, isPositive }) => !isPositive || !isRemovedSubject(external.corpus.rows[row]))
    .map((label) => ({ ...label, priorMarkCount: label.priorMarkCount - omittedMarkCount }));
  const markExamples = buildExamples(trainingMarks, [], externalLabels);
  const markedIds = new Set(markExamples.map(({ row }) => row));
  const inputs: ExtractorInputs = {
    ...getTrainingOptions(topic),
    ...contributions,
    examples: markExamples,
    ownExamples: buildExamples(
      [],
      trainingPositives.filter(({ articleId }) => !markedIds.has(articleId)),
    ),
  };
  const cache = getExtractorCache(
    topic.id,
    `${corpus.lsaModel.id} ${toExampleSetKey(exampleSets)}`,
  );
  const extractors = fitExtractors(external.corpus, inputs, cache);

  // No input explains the likes on a removed subject, so they would raise every other article.
  // An external example's score is in-sample, so it is not comparable with other scores.
  const labeledImpressions = buildOutcomes(
    outcomeMarks,
    impressions,
    getReadingDayStart(Date.now()),
  )
    .filter(({ id }) => !(id in corpus.rows && isRemovedSubject(corpus.rows[id])))
    .filter(({ id }) => !external.articleIds.has(id));
  const outcomes = toOutcomes(labeledImpressions, extractors, corpus.rows);
  const remainingWeight = MAX_UNSCORED_WEIGHT - sumBy(outcomes, ({ weight }) => weight);
  if (remainingWeight > 0) {
    const legacyOutcomes = await getOutOfFoldOutcomes(
      topic,
      external.corpus,
      inputs,
      getUnscoredExamples(trainingMarks),
    );
    const weight = Math.min(1, remainingWeight / legacyOutcomes.length);
    outcomes.push(...legacyOutcomes.map((outcome) => ({ ...outcome, weight })));
  }
  const stackedModel = fitStackedModel(outcomes, splitInterests(topic.interests).length);
  const examples =
    trainingPositives.length > 0
      ? buildExamples(trainingMarks, trainingPositives, externalLabels)
      : markExamples;
  return {
    ...{ examples, implicitPositives, extractors, stackedModel },
    corpus: external.corpus,
    articleRows: corpus.rows,
    basis: getRankingBasis(examples, trainingMarks, topic.interests),
    scoreFeatures: (features) =>
      predictLogOdds(stackedModel, extractFeatureValues(extractors, features)),
  };
}

/** Returns a checksum of all inputs of the model of `topic` except the articles. */
export async function computeModelChecksum({ topic, training }: TopicWorkingSet): Promise<number> {
  const { allMarks, allImplicitPositives, impressions } = training;
  const [[, deletionSequence], { exampleSets, ...contributions }] = await Promise.all([
    getTrainingSequences(topic.id),
    collectContributions(topic.id),
  ]);
  const dayStart = getReadingDayStart(Date.now());
  const lastPastImpression = impressions.findLast(({ seenAt }) => seenAt < dayStart);
  return computeChecksum([
    new Float64Array(allMarks.map(({ sequence }) => sequence)),
    deletionSequence,
    allImplicitPositives,
    contributions,
    toExampleSetKey(exampleSets),
    lastPastImpression,
    getTrainingOptions(topic),
  ]);
}

const toExampleSetKey = (sets: ExampleSet[]): string =>
  sets.map(({ id, priorMarkCount }) => `${id} ${priorMarkCount}`).join();

async function collectContributions(
  topicId: string,
): Promise<{ exampleSets: ExampleSet[] } & Pick<ExtractorInputs, 'linkFeatures' | 'corrections'>> {
  const [exampleSets, linkFeatures, corrections] = await Promise.all([
    collectExampleSets(topicId),
    collectLinkFeatures(topicId),
    collectCorrections(topicId),
  ]);
  return { exampleSets, linkFeatures, corrections };
}

function getTrainingOptions(
  topic: Topic,
): Pick<ExtractorInputs, 'scorer' | 'interests' | 'removedBeliefs'> {
  const { scorer, interests } = topic;
  return {
    scorer: isScorerName(scorer) ? scorer : undefined,
    interests,
    removedBeliefs: listRemovedBeliefs(topic),
  };
}

function getExtractorCache(topicId: string, key: string): ExtractorCache {
  const entry = extractorCaches.get(topicId);
  const cache = entry?.key === key ? entry.cache : createExtractorCache();
  extractorCaches.set(topicId, { key, cache });
  return cache;
}

/**
 * Returns out-of-fold outcomes for `unscoredExamples`. They cost three model fits, so they are
 * cached until those examples or the scorer change.
 */
async function getOutOfFoldOutcomes(
  topic: Topic,
  corpus: StoredCorpus,
  inputs: ExtractorInputs,
  unscoredExamples: Example[],
): Promise<Outcome[]> {
  if (unscoredExamples.length === 0) return [];
  const cacheStore = defineChecksummed<{ inputChecksum: number; outcomes: Outcome[] }>(
    `learn:rescored:${topic.id}`,
  );
  const inputChecksum = computeChecksum([unscoredExamples, topic.scorer]);
  const cacheEntry = await cacheStore.get();
  if (cacheEntry?.inputChecksum === inputChecksum) return cacheEntry.outcomes;
  // Omits the link features, because the liked papers include the held-out ones.
  const outcomes = computeOutOfFoldOutcomes(
    corpus,
    { ...inputs, linkFeatures: [] },
    unscoredExamples,
  );
  await cacheStore.set({ inputChecksum, outcomes });
  return outcomes;
}
