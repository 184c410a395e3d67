import { omit } from 'es-toolkit';
import { getArticles } from '@/lib/db/articles';
import type { Belief } from '@/lib/model/belief';
import {
  FEATURE_NAMES,
  LINK_FEATURE_NAMES,
  type LinkFeatureName,
} from '@/lib/model/model-features';
import type { Topic } from '@/lib/model/topic';
import { extractFeatures, type Features } from './learn/corpus';
import { findMostSimilarRow, computeAttributions, type Attribution } from './learn/explain';
import { extractFeatureValues } from './learn/extractors';
import { splitInterests } from './learn/interests';
import { createMatchExtractor, createPhrasePredicate } from './learn/phrase-match';
import { predictLogOdds } from './learn/stacked-model';
import { countTerms } from './learn/terms';
import { resolveTopic } from './resolve-topic';
import { toLinkedDocument } from './term-index';
import { getTopicModel, type TopicModel } from './topic-model';

export interface Explanation {
  reasons: Attribution[];
  /** The named interests and corrected beliefs that the article matches. */
  beliefs: Belief[];
  /** The link features that raise the article noticeably. */
  links: LinkFeatureName[];
  /** The ID of the most similar article that the user liked. */
  likedId?: number;
}

/** Minimum contribution of a link feature to the log-odds for it to be reported. */
const MIN_LINK_EFFECT = 0.05;

/**
 * Explains the score of `articleId` under the model of `topicId`. Returns null if the article is
 * missing or the topic is ordered by date.
 */
export async function explainArticle(request: {
  topicId: string;
  articleId: number;
}): Promise<Explanation | null> {
  const [article] = await getArticles([request.articleId]);
  const topic = await resolveTopic(request.topicId);
  const model = await getTopicModel(topic);
  if (!article || model.basis === 'date') return null;
  const { corpus, articleRows, examples, implicitPositives, extractors, stackedModel } = model;
  // Omits what `beliefs` reports, whose large effects would hide those of all other words, and
  // `shortAbstract`, which ablating any word would raise.
  const learnedExtractors = omit(extractors, ['interest', 'correction', 'shortAbstract']);
  const scoreFeatures = (row: Features): number =>
    predictLogOdds(stackedModel, extractFeatureValues(learnedExtractors, row));
  const implicitPositiveIds = new Set(implicitPositives.map(({ articleId }) => articleId));
  const likedIds = examples
    .filter(
      ({ row, isPositive }) => isPositive && row !== article.id && !implicitPositiveIds.has(row),
    )
    .map(({ row }) => row)
    .filter((row) => row in articleRows);
  const document = toLinkedDocument(article);
  const [features] = extractFeatures(corpus.lsaModel, [countTerms(document)]);
  return {
    beliefs: findMatchingBeliefs(topic, model, features),
    links: findRaisingLinks(model, features),
    reasons: computeAttributions(corpus, examples, scoreFeatures, document),
    likedId: findMostSimilarRow(corpus, document, likedIds),
  };
}

function findMatchingBeliefs(topic: Topic, { corpus }: TopicModel, features: Features): Belief[] {
  const beliefs: Belief[] = [
    ...splitInterests(topic.interests).map((text) => ({ kind: 'subject' as const, text })),
    ...Object.values(topic.corrections ?? {}).filter(({ level }) => level !== 'removed'),
  ];
  return beliefs.filter(({ kind, text }) =>
    kind === 'author' || kind === 'journal'
      ? createMatchExtractor(corpus.lsaModel, { kind, text })(features) > 0
      : createPhrasePredicate(text)(features),
  );
}

function findRaisingLinks(
  { extractors, stackedModel }: TopicModel,
  features: Features,
): LinkFeatureName[] {
  return LINK_FEATURE_NAMES.filter(
    (name) =>
      stackedModel.weights[FEATURE_NAMES.indexOf(name)] * (extractors[name]?.(features) ?? 0) >=
      MIN_LINK_EFFECT,
  );
}
