import { uniqBy } from 'es-toolkit';
import { getCurrentTopic, listTopics } from '@/lib/db/topics';
import type { Topic } from '@/lib/model/topic';
import { collectExampleSets } from '@/lib/worker/contributions';
import { loadRecentArticles, type RecentArticles } from './recent-articles';
import { createExpiryPredicate, loadTopicArticles } from './topic-articles';
import { loadTrainingData, type TrainingData } from './training-data';

/**
 * The articles that ranking touches, whose number does not depend on the size of the library: the
 * recent stream, and each topic's open articles and training examples.
 */
export interface WorkingSet {
  recent: RecentArticles;
  /** The first is the requested topic, by default the current one. */
  topics: TopicWorkingSet[];
}

export interface TopicWorkingSet {
  topic: Topic;
  training: TrainingData;
  /** The recent stream, the recently displayed and the open articles, in ascending order. */
  rankedIds: number[];
  /** False if the topic has nothing to learn from, so that it needs no article's terms. */
  hasInputs: boolean;
}

/** Reads only small indexes. `loadWorkingCorpus` adds the articles' terms. */
export async function loadWorkingSet(firstTopic?: Topic): Promise<WorkingSet> {
  const [recent, currentTopic, topics] = await Promise.all([
    loadRecentArticles(),
    firstTopic ?? getCurrentTopic(),
    listTopics(),
  ]);
  return {
    recent,
    topics: await Promise.all(
      uniqBy([currentTopic, ...topics], ({ id }) => id).map((topic) =>
        loadTopicWorkingSet(topic, recent),
      ),
    ),
  };
}

async function loadTopicWorkingSet(topic: Topic, recent: RecentArticles): Promise<TopicWorkingSet> {
  const [training, { articles, expiry }, exampleSets] = await Promise.all([
    loadTrainingData(topic.id),
    loadTopicArticles(topic.id, recent),
    collectExampleSets(topic.id),
  ]);
  const hasExpired = createExpiryPredicate(expiry);
  const recentIds = new Set([...recent.streamIds, ...training.impressions.map(({ id }) => id)]);
  const rankedIds = articles
    .filter((article) => recentIds.has(article.id) || !hasExpired(article))
    .map(({ id }) => id);
  const hasInputs = training.articleIds.length + exampleSets.length > 0 || !!topic.interests.trim();
  return { topic, training, rankedIds, hasInputs };
}
