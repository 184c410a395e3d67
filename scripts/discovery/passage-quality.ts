import { chunk, intersection, meanBy, sumBy, uniq } from 'es-toolkit';
import { buildWorkTable } from '@/lib/features/cited-for/work-table';
import { suggestCitations } from '@/lib/features/search/passage';
import { extractPlainText } from '@/lib/features/search/plain-text';
import { readTermIndex } from '@/lib/features/similar/term-index';
import { parseJats } from '@/lib/formats/jats/jats';
import type { Article } from '@/lib/model/article';
import { toImportedRecord, type CitingPaper } from '@/lib/model/citing-paper';
import { readCorpusCitingFullTexts, readOceanFullTexts } from '../cited-for/full-texts';
import { toArticle, loadCorpusArticles } from './corpus';
import { buildSimilaritySegments } from './segments';

/**
 * Passages come from every nth full text. The library contains the references of all full texts.
 */
const SAMPLING_STRIDE = 5;

/**
 * Measures citation suggestions for real citing sentences, with the cited works
 * indexed by title only.
 */
export async function evaluateCitationSuggestions(): Promise<Record<string, object>> {
  const papers = [...readOceanFullTexts(), ...readCorpusCitingFullTexts()].flatMap(parseJats);
  const { works, workIndexesByPaper } = buildWorkTable(papers);
  const corpus = loadCorpusArticles();
  const articles = [...works.map(toImportedRecord), ...corpus].map(toArticle);
  const index = await readTermIndex(buildSimilaritySegments(articles));
  const libraryIds = new Set(works.map((_, i) => i + 1));

  function evaluatePassages(sentenceCount: number): object {
    const trials = papers
      .filter((_, i) => i % SAMPLING_STRIDE === 0)
      .flatMap(({ id, sentences }) =>
        chunk(sentences, sentenceCount).map((passage) => {
          const plainText = extractPlainText(passage.map(({ text }) => text).join(' '));
          const suggestedIds = suggestCitations(index, plainText, libraryIds).flatMap(
            ({ ids }) => ids,
          );
          const referenceIndexes = passage.flatMap(({ cites }) => cites);
          const citedIds = uniq(
            referenceIndexes.map(
              (referenceIndex) => (workIndexesByPaper.get(id)?.[referenceIndex] ?? -1) + 1,
            ),
          );
          return { citedIds, suggestedIds };
        }),
      );
    const recall = meanBy(
      trials,
      ({ citedIds, suggestedIds }) => intersection(citedIds, suggestedIds).length / citedIds.length,
    );
    return {
      passages: trials.length,
      recall: recall.toFixed(3),
      precision: (
        sumBy(trials, ({ citedIds, suggestedIds }) => intersection(citedIds, suggestedIds).length) /
        sumBy(trials, ({ suggestedIds }) => suggestedIds.length)
      ).toFixed(3),
      'first is cited': meanBy(trials, ({ citedIds, suggestedIds }) =>
        Number(citedIds.includes(suggestedIds[0])),
      ).toFixed(3),
      suggested: meanBy(trials, ({ suggestedIds }) => suggestedIds.length).toFixed(1),
    };
  }
  return {
    'one sentence': evaluatePassages(1),
    'four sentences': evaluatePassages(4),
    'first six words, unrelated library': await countUnrelatedSuggestions(papers, corpus),
  };
}

/** Pastes the start of each sentence into a small library on other subjects, where none is right. */
async function countUnrelatedSuggestions(
  papers: CitingPaper[],
  corpus: Article[],
): Promise<object> {
  const library = corpus.filter((_, i) => i % 200 === 0).map(toArticle);
  const index = await readTermIndex(buildSimilaritySegments(library));
  const libraryIds = new Set(library.map(({ id }) => id));
  const passages = papers.flatMap(({ sentences }) =>
    sentences.map(({ text }) => extractPlainText(text).split(' ').slice(0, 6).join(' ')),
  );
  const countSuggestions = (passage: string): number =>
    suggestCitations(index, passage, libraryIds).flatMap(({ ids }) => ids).length;
  return { passages: passages.length, suggested: meanBy(passages, countSuggestions).toFixed(3) };
}
