import { mapValues, mean, meanBy } from 'es-toolkit';
import { findSimilarArticles } from '@/lib/features/similar/find-similar';
import type { Article } from '@/lib/model/article';
import { selectTopIndexes } from '@/lib/text/top-indexes';
import { createBaselineScorers } from './baselines';
import { buildCitationGraph } from './corpus';
import { buildSimilaritySegments } from './segments';

const RANK_CUTOFF = 10;

/**
 * Measures each method's recall@10 of citation links, and its paired difference from Tocsin's
 * text-only method.
 */
export async function evaluateSimilarArticles(
  articles: Article[],
  split: 'tuning' | 'held-out',
): Promise<Record<string, object>> {
  const links = buildCitationGraph(articles);
  const queries = articles.filter(
    ({ id, ids }) => links.has(id) && Number(ids.pmid) % 2 === (split === 'tuning' ? 0 : 1),
  );
  const computeRecalls = (retrieveIds: (query: Article) => number[]): number[] =>
    queries.map((query) => {
      const linkedIds = links.get(query.id) ?? new Set();
      const topIds = retrieveIds(query)
        .filter((id) => id !== query.id)
        .slice(0, RANK_CUTOFF);
      return topIds.filter((id) => linkedIds.has(id)).length / linkedIds.size;
    });
  const evaluateTocsin = async (
    transformArticle: (article: Article) => Article,
  ): Promise<number[]> => {
    const segments = buildSimilaritySegments(articles.map(transformArticle));
    const neighborIds = new Map<Article, number[]>();
    for (const query of queries) {
      const { neighbors } = await findSimilarArticles(segments, transformArticle(query));
      neighborIds.set(
        query,
        neighbors.map(({ id }) => id),
      );
    }
    return computeRecalls((query) => neighborIds.get(query) ?? []);
  };

  const textOnlyRecalls = await evaluateTocsin((article) => ({ ...article, references: [] }));
  const results = {
    ...mapValues(createBaselineScorers(articles), (scoreArticles) =>
      computeRecalls((query) => selectTopIndexes(scoreArticles(query), RANK_CUTOFF + 1)),
    ),
    'Tocsin, references hidden': textOnlyRecalls,
    'Tocsin, with shared references': await evaluateTocsin((article) => article),
  };
  return mapValues(results, (values) => ({
    queries: values.length,
    'recall at 10': mean(values).toFixed(3),
    'against Tocsin by text (95%)': formatConfidenceInterval(
      values.map((value, i) => value - textOnlyRecalls[i]),
    ),
  }));
}

function formatConfidenceInterval(differences: number[]): string {
  const meanDifference = mean(differences);
  const standardError = Math.sqrt(
    meanBy(differences, (value) => (value - meanDifference) ** 2) / differences.length,
  );
  return `${meanDifference.toFixed(3)} ± ${(1.96 * standardError).toFixed(3)}`;
}
