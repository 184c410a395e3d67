import { compact, difference, intersection, uniq } from 'es-toolkit';
import type { TermIndex } from '@/lib/features/similar/term-index';
import type { LinkIdentifiers } from '@/lib/model/identifier-candidates';
import { selectTopIndexes } from '@/lib/text/top-indexes';
import { getNumberInflections } from '@/lib/text/plurals';
import { isStopTerm } from '@/lib/text/stop-words';
import { tokenizeWords } from '@/lib/text/words';
import type { TermExpander } from './term-expander';
import { parseClause } from './clause';
import { mayHaveJournalName, quoteJournalNames } from './journal-names';
import { listVenues } from './match-venue';
import { MAX_QUERY_LENGTH, parseQuery } from './parse-query';
import { suggestCitations, type CitationSuggestion } from './passage';
import { extractPlainText } from './plain-text';
import { classifyQuery } from './query-kind';
import { computeQueryWeights, computeExpandedQueryWeights } from './query-terms';
import { computeBm25Scores, applyRelevanceFeedback } from './relevance';
import { executeQuery, type SearchResult, type SearchSources } from './search';

/** Maximum number of related articles, and their minimum score as a fraction of the top score. */
const RELATED_LIMITS = { maxCount: 300, minScoreFraction: 0.1 };
/** Maximum number of distinct words of a passage that are highlighted. */
const MAX_HIGHLIGHTED_WORD_COUNT = 60;

export interface FindArticlesSources extends SearchSources {
  expandTerm: TermExpander;
  hiddenIds: number[];
  /** `loadTermIndex` and `loadLibraryIds` are called only for queries that need them. */
  loadTermIndex: () => Promise<TermIndex>;
  loadLibraryIds: () => Promise<number[]>;
}

/** `ids` contains the exact matches. No article ID appears in more than one list. */
export interface SearchResponse extends SearchResult {
  /** Defined for every passage query; empty if no paper matches. */
  citationSuggestions?: CitationSuggestion[];
  /** Sorted by descending score. */
  relatedIds: number[];
  /** LinkIdentifiers of the paper that the query specifies, if it is not stored. */
  missingPaperIds?: LinkIdentifiers;
}

export async function findArticles(
  query: string,
  sources: FindArticlesSources,
): Promise<SearchResponse> {
  const kind = classifyQuery(query);
  if (kind === 'passage') return searchPassage(query, sources);
  if (kind === 'words') return searchWords(query, sources);
  if (kind === 'exact') return { ...(await findQueryMatches(query, sources)), relatedIds: [] };
  const result = await findQueryMatches(query, sources).catch(() => undefined);
  return result?.ids.length ? { ...result, relatedIds: [] } : searchPassage(query, sources);
}

async function findQueryMatches(text: string, sources: FindArticlesSources): Promise<SearchResult> {
  const venues = mayHaveJournalName(text) ? await listVenues(sources.articles) : [];
  const query = parseQuery(quoteJournalNames(text, venues), sources.expandTerm);
  const { ids, highlightTerms } = await executeQuery(query, sources);
  return { ids: difference(ids, sources.hiddenIds), highlightTerms };
}

async function searchWords(query: string, sources: FindArticlesSources): Promise<SearchResponse> {
  const { articles, hiddenIds } = sources;
  const [index, { ids, highlightTerms }] = await Promise.all([
    sources.loadTermIndex(),
    findQueryMatches(query, sources),
  ]);
  const terms = await computeExpandedQueryWeights(index, articles, query);
  const queryScores = computeBm25Scores(index, terms);
  for (const id of hiddenIds) queryScores[id] = 0;
  const scores = applyRelevanceFeedback(index, queryScores);
  return {
    ids: sortByScore(ids, scores),
    highlightTerms: removeStopWords(highlightTerms),
    relatedIds: selectRelatedIds(scores, [...ids, ...hiddenIds]),
  };
}

async function searchPassage(query: string, sources: FindArticlesSources): Promise<SearchResponse> {
  const index = await sources.loadTermIndex();
  const plainText = extractPlainText(query);
  const scores = computeBm25Scores(index, computeQueryWeights(index, plainText));
  const libraryIds = new Set(difference(await sources.loadLibraryIds(), sources.hiddenIds));
  const citationSuggestions = suggestCitations(index, plainText, libraryIds);
  const suggestedIds = citationSuggestions.flatMap(({ ids }) => ids);
  const ids = await findLeadingIds(query, suggestedIds, sources);
  return {
    ids: sortByScore(ids, scores),
    citationSuggestions,
    relatedIds: selectRelatedIds(scores, [...ids, ...suggestedIds, ...sources.hiddenIds]),
    highlightTerms: getHighlightWords(plainText),
  };
}

/**
 * Returns the articles that are listed before `suggestedIds`: those whose title is `passage`,
 * unless one is suggested. Without suggestions, returns those that have all its words. No character
 * of `passage` is query syntax.
 */
async function findLeadingIds(
  passage: string,
  suggestedIds: number[],
  sources: FindArticlesSources,
): Promise<number[]> {
  if (passage.length > MAX_QUERY_LENGTH) return [];
  const parts = compact(
    suggestedIds.length > 0
      ? [parseClause('title', passage, true)]
      : passage.split(/\s+/).map((word) => parseClause('any', word, false)),
  );
  if (parts.length === 0) return [];
  const { ids } = await executeQuery({ kind: 'and', parts }, sources);
  return intersection(ids, suggestedIds).length > 0 ? [] : difference(ids, sources.hiddenIds);
}

/** The sort is stable, so matches without a score (by author or tag) remain in date order. */
function sortByScore(ids: number[], scores: Float32Array): number[] {
  return ids.toSorted((a, b) => scores[b] - scores[a]);
}

/** Removes stop words from `words`. Returns `words` unchanged if all of them are stop words. */
function removeStopWords(words: string[]): string[] {
  const contentWords = words.filter(
    (word) => !tokenizeWords(word).every(({ term }) => isStopTerm(term)),
  );
  return contentWords.length > 0 ? contentWords : words;
}

function selectRelatedIds(scores: Float32Array, excludedIds: number[]): number[] {
  const minScore = RELATED_LIMITS.minScoreFraction * scores[selectTopIndexes(scores, 1)[0]];
  const candidateScores = scores.map((score) => (score >= minScore ? score : 0));
  for (const id of excludedIds) candidateScores[id] = 0;
  return selectTopIndexes(candidateScores, RELATED_LIMITS.maxCount);
}

function getHighlightWords(plainText: string): string[] {
  const words = tokenizeWords(plainText)
    .filter(({ term }) => term.length > 1 && !isStopTerm(term))
    .map(({ start, end }) => plainText.slice(start, end).toLowerCase());
  return uniq(words).slice(0, MAX_HIGHLIGHTED_WORD_COUNT).flatMap(getNumberInflections);
}
