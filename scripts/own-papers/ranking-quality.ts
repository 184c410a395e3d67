import { mapValues, meanBy, memoize, round, sortBy, uniq } from 'es-toolkit';
import { clusterMentions } from '@/lib/features/own-papers/cluster-mentions';
import type { AuthorMention } from '@/lib/features/own-papers/mentions';
import {
  selectCitedPmids,
  computeTrainingWeights,
  type OwnPaper,
} from '@/lib/features/own-papers/weights';
import { buildCorpus } from '@/lib/features/ranking/learn/corpus';
import { toDocument } from '@/lib/features/ranking/learn/document';
import { trainModel } from '@/lib/features/ranking/learn/train-model';
import { buildExamples } from '@/lib/features/ranking/learn/training-set';
import type { ArticleRecord } from '@/lib/model/article';
import { sampleItems, createSeededRandom } from '@/lib/text/seeded-random';
import type { ImplicitPositive } from '@/lib/worker/contributions';
import { computeAveragePrecision } from '../average-precision';
import { createBaselineScorers } from '../discovery/baselines';
import { toArticle } from '../discovery/corpus';

/** Number of authors evaluated. */
const AUTHOR_SAMPLE_SIZE = 60;
/**
 * Minimum numbers of papers, earlier papers, cited works and targets for an author to be eligible.
 */
const MIN_COUNTS = { papers: 8, earlierPapers: 3, cited: 5, targets: 5 };

/**
 * An author's earlier papers (training data) and the works that only later papers cite (targets).
 * `candidates` and `targets` contain corpus row indexes.
 */
interface Trial {
  earlierPapers: OwnPaper[];
  citedRecords: ArticleRecord[];
  candidates: number[];
  targets: Set<number>;
}

export function measureRankingQuality(
  records: ArticleRecord[],
  mentionGroups: AuthorMention[][],
): void {
  const rowsByPmid = new Map(records.map(({ ids }, row) => [ids.pmid, row]));
  const getRow = ({ ids }: ArticleRecord): number => rowsByPmid.get(ids.pmid) ?? -1;
  const getCitedRows = (papers: OwnPaper[]): number[] =>
    uniq(papers.flatMap(({ record }) => record.references)).flatMap(
      (alias) => rowsByPmid.get(alias.replace('pmid:', '')) ?? [],
    );

  function createTrial(mentions: AuthorMention[]): Trial | [] {
    const papers = sortBy(mentions, [({ record }) => record.year]).map(
      ({ record, people, person }) => ({
        record,
        isLead: person === people[0] || person === people.at(-1),
      }),
    );
    const splitYear = papers[papers.length >> 1].record.year ?? 0;
    const earlierPapers = papers.filter(({ record }) => (record.year ?? 0) < splitYear);
    const citedRecords = selectCitedPmids(earlierPapers).flatMap(
      (pmid) => records[rowsByPmid.get(pmid) ?? -1] ?? [],
    );
    const excludedRows = new Set([
      ...papers.map(({ record }) => getRow(record)),
      ...getCitedRows(earlierPapers),
    ]);
    const targets = new Set(getCitedRows(papers).filter((row) => !excludedRows.has(row)));
    const isEligible =
      earlierPapers.length >= MIN_COUNTS.earlierPapers &&
      citedRecords.length >= MIN_COUNTS.cited &&
      targets.size >= MIN_COUNTS.targets;
    const candidates = [...records.keys()].filter((row) => !excludedRows.has(row));
    return isEligible ? { earlierPapers, citedRecords, candidates, targets } : [];
  }

  function buildImplicitPositives(papers: OwnPaper[], works: ArticleRecord[]): ImplicitPositive[] {
    const { ownWeights, citationWeights } = computeTrainingWeights(papers, works);
    return [
      ...papers.map(({ record }, index) => ({
        articleId: getRow(record),
        weight: ownWeights[index],
      })),
      ...works.map((record, index) => ({
        articleId: getRow(record),
        weight: citationWeights[index],
      })),
    ];
  }

  const hasEnoughPapers = (mentions: AuthorMention[]): boolean =>
    mentions.length >= MIN_COUNTS.papers;
  const eligibleTrials = mentionGroups
    .filter(hasEnoughPapers)
    .flatMap(clusterMentions)
    .filter(hasEnoughPapers)
    .flatMap(createTrial);
  const trials = sampleItems(eligibleTrials, AUTHOR_SAMPLE_SIZE, createSeededRandom(1));
  const trainingSets: Record<string, (trial: Trial) => ImplicitPositive[]> = {
    'The newest paper': ({ earlierPapers }) => buildImplicitPositives(earlierPapers.slice(-1), []),
    'All papers': ({ earlierPapers }) => buildImplicitPositives(earlierPapers, []),
    'All papers and what they cite': ({ earlierPapers, citedRecords }) =>
      buildImplicitPositives(earlierPapers, citedRecords),
  };
  const rankers = { 'TF-IDF': createTfIdfRanker(records), Tocsin: createTocsinRanker(records) };
  console.log(
    `\nTaste, mean average precision: ${trials.length} of ${eligibleTrials.length} authors`,
  );
  console.table(
    mapValues(trainingSets, (buildTrainingSet) =>
      mapValues(rankers, (computeScores) => {
        const computeTrialPrecision = (trial: Trial): number => {
          const scores = computeScores(buildTrainingSet(trial));
          const rankedRows = trial.candidates.toSorted((a, b) => scores[b] - scores[a]);
          return computeAveragePrecision(rankedRows, trial.targets);
        };
        return round(meanBy(trials, computeTrialPrecision), 4);
      }),
    ),
  );
}

type Ranker = (implicitPositives: ImplicitPositive[]) => Float32Array;

function createTocsinRanker(records: ArticleRecord[]): Ranker {
  const corpus = buildCorpus(records.map(toDocument));
  return (implicitPositives) =>
    trainModel(corpus, buildExamples([], implicitPositives)).score(corpus.streamIds);
}

/**
 * Creates a baseline ranker: the sum of TF-IDF cosine similarities to the positives, with Tocsin's
 * training weights.
 */
function createTfIdfRanker(records: ArticleRecord[]): Ranker {
  const articles = records.map(toArticle);
  const scoreArticle = createBaselineScorers(articles)['TF-IDF cosine, logarithmic counts'];
  // Article IDs start at 1. Dividing by the article's score against itself, which is its norm,
  // yields cosine similarities.
  const getCosineSimilarities = memoize((row: number) => {
    const scores = scoreArticle(articles[row]).subarray(1);
    return scores.map((score) => score / scores[row] || 0);
  });
  return (implicitPositives) => {
    const sums = new Float32Array(records.length);
    for (const { articleId, weight } of implicitPositives) {
      getCosineSimilarities(articleId).forEach((cosine, row) => (sums[row] += weight * cosine));
    }
    return sums;
  };
}
