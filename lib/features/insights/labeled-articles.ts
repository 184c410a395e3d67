import { getArticles } from '@/lib/db/get-articles';
import { db } from '@/lib/db/database';
import { getTopicMarks } from '@/lib/db/marks';
import type { Article } from '@/lib/model/article';
import { sampleItems, createSeededRandom } from '@/lib/text/seeded-random';
import { isExplicitLabel, getLabel } from './explicit-labels';

/**
 * Target number of labeled articles in the scorer comparison. It bounds the run time, and more
 * would barely change the metrics.
 */
const LABELED_SAMPLE_SIZE = 2000;
/** Minimum number of articles sampled from each class, if available. */
const MIN_CLASS_SAMPLE_SIZE = 100;
/** Number of unlabeled articles sampled as background data. */
const UNLABELED_SAMPLE_SIZE = 1000;

export interface LabeledArticles {
  /**
   * The labeled articles, parallel to `labels`, followed by a sample of unlabeled articles for
   * semi-supervised scorers.
   */
  articles: Article[];
  labels: number[];
}

export async function readLabeledArticles(topicId: string): Promise<LabeledArticles> {
  const marks = await getTopicMarks(topicId);
  const explicitMarks = marks.filter(isExplicitLabel);
  const random = createSeededRandom(1);
  const [negatives, positives] = await Promise.all(
    [0, 1].map((label) => {
      const ids = explicitMarks
        .filter((mark) => getLabel(mark) === label)
        .map((mark) => mark.articleId);
      const proportionalSize = Math.round(
        (LABELED_SAMPLE_SIZE * ids.length) / (explicitMarks.length || 1),
      );
      return getArticles(
        sampleItems(ids, Math.max(MIN_CLASS_SAMPLE_SIZE, proportionalSize), random),
      );
    }),
  );
  const markedIds = new Set(marks.map(({ articleId }) => articleId));
  const ids = (await db.articles.toCollection().primaryKeys()).filter((id) => !markedIds.has(id));
  const unlabeledArticles = await getArticles(sampleItems(ids, UNLABELED_SAMPLE_SIZE, random));
  return {
    articles: [...negatives, ...positives, ...unlabeledArticles],
    labels: [...negatives.map(() => 0), ...positives.map(() => 1)],
  };
}
