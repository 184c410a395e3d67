import { getArticles } from '@/lib/db/articles';
import { getDeletedIdsInCurrentTopic } from '@/lib/db/statuses';
import { findSimilarArticles } from './find-similar';
import { getSharedTerms } from './shared-terms';
import { similarityIndex } from './similarity-index';

const MAX_RESULT_COUNT = 30;

export interface SimilarArticle {
  id: number;
  terms: string[];
  sharedReferenceCount: number;
}

/** Returns the stored articles most similar to `articleId`, sorted by descending similarity. */
export async function getSimilarArticles(articleId: number): Promise<SimilarArticle[]> {
  const [[article], deletedIds] = await Promise.all([
    getArticles([articleId]),
    getDeletedIdsInCurrentTopic(),
  ]);
  if (!article) return [];
  const { neighbors, termWeights } = await similarityIndex.query((segments) =>
    findSimilarArticles(segments, article, deletedIds),
  );
  const referenceCountById = new Map(
    neighbors.map(({ id, sharedReferenceCount }) => [id, sharedReferenceCount]),
  );
  return (await getArticles([...referenceCountById.keys()].slice(0, MAX_RESULT_COUNT)))
    .map((neighbor) => ({
      id: neighbor.id,
      terms: getSharedTerms(neighbor, termWeights),
      sharedReferenceCount: referenceCountById.get(neighbor.id) ?? 0,
    }))
    .filter(({ terms, sharedReferenceCount }) => terms.length + sharedReferenceCount > 0);
}
