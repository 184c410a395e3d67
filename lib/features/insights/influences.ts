import { clamp, mean, median } from 'es-toolkit';
import { countLabels, type ClassCounts } from '@/lib/features/ranking/learn/tie-groups';
import type { Mark, Impression } from '@/lib/model/mark';
import type { ArticleMetadata } from './article-metadata';
import { mapInterval, computeNormalInterval, type ConfidenceInterval } from './confidence-interval';
import { isExplicitLabel, getLabel } from './explicit-labels';
import { fitLogisticRegression } from './logistic-regression';
import type { SampleFilter } from './sample';

/** Minimum number of marks in each class: five per regression term. */
export const MIN_INFLUENCE_MARKS = 40;
/**
 * Minimum number of marks at least 0.5 units from a factor's median for the factor to be included.
 */
const MIN_VARYING_MARKS = 10;
/** Minimum number of stream articles as first or last author for an author to count as prolific. */
const MIN_PROLIFIC_ARTICLE_COUNT = 4;

interface Observation extends Impression, ArticleMetadata {
  probability: number;
  label: number;
  journalSize: number;
  authorArticleCount: number;
}

/** The regression covariates. Each key is a display label for an increase of one unit. */
const FACTORS: Record<string, (observation: Observation) => number> = {
  'A list twice as long': ({ listSize }) => Math.log2(Math.max(1, listSize)),
  'Twice as far down the list': ({ position }) => Math.log2(position + 1),
  'Five more words in the title': ({ titleWordCount }) => titleWordCount / 5,
  'Having an abstract': ({ hasAbstract }) => Number(hasAbstract),
  'Not being in English': ({ language = 'eng' }) => Number(language !== 'eng'),
  'A journal twice as large': ({ journalSize }) => Math.log2(journalSize),
  'A prolific first or last author': ({ authorArticleCount }) =>
    Number(authorArticleCount >= MIN_PROLIFIC_ARTICLE_COUNT),
};

export interface FactorOddsRatios {
  /** The class counts of marks that have an impression-time probability. */
  classCounts: ClassCounts;
  /** Empty if either class has fewer than `MIN_INFLUENCE_MARKS` marks. */
  oddsRatios: (ConfidenceInterval & { factor: string })[];
  /** Factors omitted for insufficient variation. */
  excludedFactors: string[];
}

/**
 * Estimates the odds ratio of each factor by logistic regression, controlling for subject with the
 * impression-time log-odds. Journal and author sizes count the arrivals that pass `isSampled`.
 */
export function estimateInfluences(
  marks: Mark[],
  articles: ArticleMetadata[],
  isSampled: SampleFilter,
): FactorOddsRatios {
  const observations = buildObservations(marks, articles, isSampled);
  const labels = observations.map(({ label }) => label);
  const counts = countLabels(labels);
  if (Math.min(counts.positiveCount, counts.negativeCount) < MIN_INFLUENCE_MARKS) {
    return { classCounts: counts, oddsRatios: [], excludedFactors: [] };
  }
  const includedFactors = Object.keys(FACTORS).filter((factor) =>
    hasSufficientVariation(observations.map(FACTORS[factor])),
  );
  const columns = [getPredictedLogOdds, ...includedFactors.map((factor) => FACTORS[factor])];
  const [, ...coefficients] = fitLogisticRegression(
    columns.map((column) => centerValues(observations.map(column))),
    labels,
  );
  return {
    classCounts: counts,
    oddsRatios: coefficients.map(({ estimate, standardError }, i) => ({
      factor: includedFactors[i],
      ...mapInterval(computeNormalInterval(estimate, standardError), Math.exp),
    })),
    excludedFactors: Object.keys(FACTORS).filter((factor) => !includedFactors.includes(factor)),
  };
}

function buildObservations(
  marks: Mark[],
  articles: ArticleMetadata[],
  isSampled: SampleFilter,
): Observation[] {
  const articlesById = new Map(articles.map((article) => [article.id, article]));
  // Excludes imports, which would inflate the counts of the user's preferred journals and authors.
  const arrivals = articles.filter((article) => article.feedIds.length > 0 && isSampled(article));
  const journalSizes = countOccurrences(arrivals.map(({ journal }) => journal));
  const articleCountsByAuthor = countOccurrences(
    arrivals.flatMap(({ leadAuthors }) => leadAuthors),
  );
  return marks.filter(isExplicitLabel).flatMap((mark) => {
    const article = articlesById.get(mark.articleId);
    if (!article || mark.shown?.probability === undefined) return [];
    return {
      ...article,
      ...mark.shown,
      probability: mark.shown.probability,
      label: getLabel(mark),
      journalSize: journalSizes.get(article.journal) ?? 1,
      authorArticleCount: Math.max(
        0,
        ...article.leadAuthors.map((author) => articleCountsByAuthor.get(author) ?? 0),
      ),
    };
  });
}

function getPredictedLogOdds({ probability }: Observation): number {
  const clampedProbability = clamp(probability, 0.001, 0.999);
  return Math.log(clampedProbability / (1 - clampedProbability));
}

/**
 * Returns whether `values` vary enough to estimate the effect of one unit without extrapolating.
 */
function hasSufficientVariation(values: number[]): boolean {
  const medianValue = median(values);
  return values.filter((value) => Math.abs(value - medianValue) >= 0.5).length >= MIN_VARYING_MARKS;
}

function centerValues(values: number[]): number[] {
  const meanValue = mean(values);
  return values.map((value) => value - meanValue);
}

function countOccurrences<Key>(keys: Key[]): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
