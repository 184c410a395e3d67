import { extractFeatures, type Corpus } from '@/lib/features/ranking/learn/corpus';
import {
  createExtractorCache,
  fitExtractors,
  type Extractors,
} from '@/lib/features/ranking/learn/extractors';
import { splitInterests } from '@/lib/features/ranking/learn/interests';
import { hashLink } from '@/lib/features/ranking/learn/links';
import { toOutcomes } from '@/lib/features/ranking/learn/outcome-features';
import { buildOutcomes } from '@/lib/features/ranking/learn/outcomes';
import { predictCorpus } from '@/lib/features/ranking/learn/predict-corpus';
import { fitStackedModel, type StackedModel } from '@/lib/features/ranking/learn/stacked-model';
import {
  countTerms,
  hashName,
  selectOuterAuthors,
  type TermCounts,
} from '@/lib/features/ranking/learn/terms';
import { argsortDescending } from '@/lib/features/ranking/learn/tie-groups';
import { buildExamples } from '@/lib/features/ranking/learn/training-set';
import type { Mark } from '@/lib/model/mark';
import { unpackFeatures, type LinkFeature } from '@/lib/model/model-features';
import { toProbability } from '@/lib/model/ranking';
import { PROBABILITY_THRESHOLDS } from '@/lib/model/stop-rule';
import type { DatasetRow } from '../all-pubmed/pool';
import type { Reader } from './readers';

export interface FittedModel {
  extractors: Extractors;
  stackedModel: StackedModel;
}

/** For each list that the reader marks, the fraction of the stream that has arrived. */
const ARRIVED_FRACTIONS = [0.4, 0.5, 0.6, 0.8, 1];
const LIST_SIZE = { min: 15, max: 60 };

const hashAuthors = ({ authors = [] }: DatasetRow): number[] =>
  selectOuterAuthors(authors).map(hashName);
const hashReferences = ({ references = [] }: DatasetRow): number[] => references.map(hashLink);

export function countPaperTerms(paper: DatasetRow): TermCounts {
  const links = [...new Set([...hashReferences(paper), ...hashAuthors(paper)])];
  return countTerms({ authors: [], ...paper, links });
}

/**
 * Simulates a reader who marks only what is offered from `papers`, which are the rows of `stream`.
 * Returns the model before any mark, after the first list and after the last.
 */
export function simulateTopic(
  reader: Reader,
  papers: DatasetRow[],
  stream: Omit<Corpus, 'streamIds'>,
): Record<'start' | 'early' | 'late', FittedModel> {
  const { interests, ownPapers } = reader;
  const { lsaModel } = stream;
  const rows = stream.rows.concat(extractFeatures(lsaModel, ownPapers.map(countPaperTerms)));
  const ownExamples = buildExamples(
    [],
    ownPapers.map((_, i) => ({ articleId: papers.length + i, weight: 1 })),
  );
  const inputs = { interests, ownExamples, linkFeatures: buildLinkFeatures(ownPapers) };
  const cache = createExtractorCache();
  const marks: Mark[] = [];
  const unknownIds = [...papers.keys()].filter((id) => !reader.isKnown(papers[id]));

  function fitModel(streamIds: number[]): FittedModel {
    const corpus = { lsaModel, rows, streamIds };
    const extractors = fitExtractors(corpus, { ...inputs, examples: buildExamples(marks) }, cache);
    const outcomes = toOutcomes(buildOutcomes(marks, [], 0), extractors, rows);
    const stackedModel = fitStackedModel(outcomes, splitInterests(interests).length);
    return { extractors, stackedModel };
  }

  function markList({ stackedModel, extractors }: FittedModel, streamIds: number[]): void {
    const markedIds = new Set(marks.map(({ articleId }) => articleId));
    const openIds = streamIds.filter((id) => !markedIds.has(id));
    const openRows = openIds.map((id) => rows[id]);
    const { logOdds, features } = predictCorpus(stackedModel, extractors, openRows);
    const list = Array.from(argsortDescending(logOdds).slice(0, LIST_SIZE.max)).filter(
      (index, position) =>
        position < LIST_SIZE.min || toProbability(logOdds[index]) >= PROBABILITY_THRESHOLDS.usual,
    );
    for (const [position, index] of list.entries()) {
      marks.push({
        ...{ topicId: reader.name, articleId: openIds[index], markedAt: marks.length },
        verdict: reader.isLiked(papers[openIds[index]]) ? 'interesting' : 'boring',
        how: 'single',
        shown: { position, listSize: list.length, features: unpackFeatures(features, index) },
      });
    }
  }

  const [start, early] = ARRIVED_FRACTIONS.map((fraction) => {
    const streamIds = unknownIds.slice(0, fraction * unknownIds.length);
    const model = fitModel(streamIds);
    markList(model, streamIds);
    return model;
  });
  return { start, early, late: fitModel(unknownIds) };
}

function buildLinkFeatures(ownPapers: DatasetRow[]): LinkFeature[] {
  return [
    { name: 'citesOwn', hashes: Int32Array.from(ownPapers, ({ pmid = '' }) => hashLink(pmid)) },
    { name: 'sharedReferences', hashes: Int32Array.from(ownPapers.flatMap(hashReferences)) },
    { name: 'coauthors', hashes: Int32Array.from(ownPapers.flatMap(hashAuthors)) },
  ];
}
