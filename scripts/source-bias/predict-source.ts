import { mapValues, memoize, partition } from 'es-toolkit';
import { extractFeatures, type Features } from '@/lib/features/ranking/learn/corpus';
import { fitLsaModel } from '@/lib/features/ranking/learn/lsa-model';
import { predictCorpus } from '@/lib/features/ranking/learn/predict-corpus';
import { unpackFeatures, type FeatureValues } from '@/lib/model/model-features';
import { toProbability } from '@/lib/model/ranking';
import type { DatasetRow } from '../all-pubmed/pool';
import type { Pool } from './readers';
import { countPaperTerms, simulateTopic, type FittedModel } from './simulate-topic';

export interface Prediction {
  probability: number;
  features: FeatureValues;
  isLiked: boolean;
}

/** One reader's predictions for the test papers of the source, and for all other test papers. */
export interface Trial {
  readerName: string;
  stage: string;
  form: Form;
  source: Prediction[];
  others: Prediction[];
}

type Form = keyof typeof FORMS;

const CUT_LENGTH = 250;

/** What each kind of source delivers of a paper. */
const FORMS = {
  complete: (paper) => paper,
  title: (paper) => ({ ...paper, abstract: '', references: [] }),
  cut: (paper) => ({ ...paper, abstract: paper.abstract.slice(0, CUT_LENGTH), references: [] }),
  arxiv: (paper) => ({ ...paper, journal: 'arXiv', references: [] }),
} satisfies Record<string, (paper: DatasetRow) => DatasetRow>;
const FORM_NAMES = Object.keys(FORMS) as Form[];

/**
 * Yields the trials of each reader of `pool`: with the source in the stream from the start, in each
 * form, and at the stage `added`, where the topic was trained without the source.
 */
export function* predictSource(
  { streamPapers, testPapers, readers }: Pool,
  isFromSource: (paper: DatasetRow) => boolean,
): Generator<Trial> {
  const termCounters = mapValues(FORMS, (toForm) =>
    memoize((paper: DatasetRow) => countPaperTerms(toForm(paper))),
  );
  const [sourcePapers, otherPapers] = partition(testPapers, isFromSource);

  for (const streamForm of [...FORM_NAMES, undefined]) {
    const papers = streamPapers.filter((paper) => streamForm ?? !isFromSource(paper));
    const countTermsAs = (form: Form, paper: DatasetRow): Uint32Array =>
      termCounters[isFromSource(paper) ? form : 'complete'](paper);
    const streamTerms = papers.map((paper) => countTermsAs(streamForm ?? 'complete', paper));
    const lsaModel = fitLsaModel(streamTerms);
    const stream = { lsaModel, rows: extractFeatures(lsaModel, streamTerms) };
    const otherRows = extractFeatures(lsaModel, otherPapers.map(termCounters.complete));
    const getSourceRows = memoize((form: Form) =>
      extractFeatures(lsaModel, sourcePapers.map(termCounters[form])),
    );

    for (const reader of readers) {
      const predict = (
        model: FittedModel,
        papers: DatasetRow[],
        rows: Features[],
      ): Prediction[] => {
        const { logOdds, features } = predictCorpus(model.stackedModel, model.extractors, rows);
        return papers.flatMap((paper, index) =>
          reader.isKnown(paper)
            ? []
            : {
                probability: toProbability(logOdds[index]),
                features: unpackFeatures(features, index),
                isLiked: reader.isLiked(paper),
              },
        );
      };
      const models = simulateTopic(reader, papers, stream);
      for (const [stage, model] of Object.entries(streamForm ? models : { added: models.late })) {
        const others = predict(model, otherPapers, otherRows);
        for (const form of streamForm ? [streamForm] : FORM_NAMES) {
          const source = predict(model, sourcePapers, getSourceRows(form));
          yield { readerName: reader.name, stage, form, source, others };
        }
      }
    }
  }
}
