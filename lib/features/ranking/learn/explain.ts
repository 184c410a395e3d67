import { groupBy, maxBy, partition, pick, uniq } from 'es-toolkit';
import { isStopTerm } from '@/lib/text/stop-words';
import { hashTerm } from '@/lib/text/term-ids';
import { tokenizeWords } from '@/lib/text/words';
import { extractFeatures, type Corpus } from './corpus';
import { listVenueNames, type ArticleDocument } from './document';
import type { Example, Model } from './scorer';
import { createTfIdfVectorizer } from './tf-idf-vectorizer';
import {
  countTerms,
  countTermsExcluding,
  hasTerm,
  selectOuterAuthors,
  hashName,
  TermKind,
} from './terms';
import { computeLatentSimilarity } from './lsa-scorer';
import { createFeatureSpec, createTermWeighting } from './feature-spec';

export interface Attribution {
  kind: 'word' | 'author' | 'journal';
  /** The surface forms that occur in the article. */
  spellings: string[];
  /** The article's score minus its score without this term. */
  effect: number;
}

/** Maximum number of attributions reported for each sign of `effect`. */
const MAX_ATTRIBUTIONS = { positive: 4, negative: 2 };
/** Minimum absolute effect to report, as a fraction of the largest absolute effect. */
const MIN_EFFECT_RATIO = 0.2;
/** Number of most recent examples that `isNegativeTerm` examines. */
const MAX_SEARCHED_EXAMPLES = 1000;
/** Maximum number of distinct words ablated per article. */
const MAX_ABLATED_WORDS = 250;
/** Minimum absolute effect to report, in log-odds. Smaller effects are numerical noise. */
const MIN_EFFECT = 1e-3;

/**
 * Returns the strongest positive, then the strongest negative attributions for `document`. Uses
 * leave-one-out ablation of each word, author and venue, so it works with any scorer.
 */
export function computeAttributions(
  corpus: Corpus,
  examples: Example[],
  scoreOne: Model['scoreFeatures'],
  document: ArticleDocument,
): Attribution[] {
  const candidates = [
    ...getNameCandidates(document),
    ...getWordCandidates(document).slice(0, MAX_ABLATED_WORDS),
  ];
  const ablatedCounts = [
    countTerms(document),
    ...candidates.map(({ id }) => countTermsExcluding(document, id)),
  ];
  const [baselineScore, ...ablatedScores] = extractFeatures(corpus.lsaModel, ablatedCounts).map(
    scoreOne,
  );
  const attributions = candidates
    .map((candidate, i) => ({ ...candidate, effect: baselineScore - ablatedScores[i] }))
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
  const effectThreshold = Math.max(
    MIN_EFFECT,
    MIN_EFFECT_RATIO * Math.abs(attributions[0]?.effect ?? 0),
  );
  const positiveAttributions = attributions.filter(({ effect }) => effect >= effectThreshold);
  const negativeAttributions = attributions
    .filter(({ effect }) => effect <= -effectThreshold)
    .filter(({ kind, id }) => isNegativeTerm(corpus, examples, TERM_KINDS[kind], id));
  return [
    ...positiveAttributions.slice(0, MAX_ATTRIBUTIONS.positive),
    ...negativeAttributions.slice(0, MAX_ATTRIBUTIONS.negative),
  ].map((attribution) => pick(attribution, ['kind', 'spellings', 'effect']));
}

const TERM_KINDS = { word: TermKind.unigrams, author: TermKind.authors, journal: TermKind.journal };

/**
 * Returns whether `termId` occurs in at least 2 negative examples, at more than twice its rate in
 * positives. This excludes unseen terms, which lower a score only through L2 normalization.
 */
function isNegativeTerm(
  { rows }: Corpus,
  examples: Example[],
  termKind: TermKind,
  termId: number,
): boolean {
  const examplesByClass = partition(
    examples.slice(-MAX_SEARCHED_EXAMPLES),
    ({ isPositive }) => isPositive,
  );
  const [positiveStats, negativeStats] = examplesByClass.map((classExamples) => {
    const count = classExamples.filter(({ row }) =>
      hasTerm(rows[row].terms, termKind, termId),
    ).length;
    return { count, fraction: count / Math.max(1, classExamples.length) };
  });
  return negativeStats.count >= 2 && negativeStats.fraction > 2 * positiveStats.fraction;
}

const UNIGRAM_SPEC = createFeatureSpec([createTermWeighting(TermKind.unigrams)]);
/**
 * Minimum sum of the latent and TF-IDF cosine similarities for `findMostSimilarRow` to return a
 * row.
 */
const MIN_SIMILARITY = 0.4;

/**
 * Returns the row in `candidateRows` that is most similar to `document`, by latent (subject) plus
 * TF-IDF (specific terms) cosine similarity. Returns undefined below `MIN_SIMILARITY`.
 */
export function findMostSimilarRow(
  corpus: Corpus,
  document: ArticleDocument,
  candidateRows: number[],
): number | undefined {
  const { rows } = corpus;
  const [features] = extractFeatures(corpus.lsaModel, [countTerms(document)]);
  const vectorizer = createTfIdfVectorizer(corpus.lsaModel, UNIGRAM_SPEC);
  const queryVector = new Float32Array(UNIGRAM_SPEC.width);
  vectorizer.addScaled(features, 1, queryVector);
  const computeSimilarity = (row: number): number =>
    computeLatentSimilarity(features, rows[row]) +
    vectorizer.computeDotProduct(rows[row], queryVector);
  const bestRow = maxBy(candidateRows, computeSimilarity);
  return bestRow !== undefined && computeSimilarity(bestRow) >= MIN_SIMILARITY
    ? bestRow
    : undefined;
}

type AblationCandidate = Omit<Attribution, 'effect'> & { id: number };

function getNameCandidates(document: ArticleDocument): AblationCandidate[] {
  const toCandidates = (kind: Attribution['kind'], names: string[]): AblationCandidate[] =>
    uniq(names).map((name) => ({ kind, spellings: [name], id: hashName(name) }));
  return [
    ...toCandidates('author', selectOuterAuthors(document.authors)),
    ...toCandidates('journal', listVenueNames(document)),
  ];
}

function getWordCandidates({
  title,
  abstract,
  keywords = [],
}: ArticleDocument): AblationCandidate[] {
  const text = [title, abstract, ...keywords].join(' ');
  const words = tokenizeWords(text).filter(({ term }) => !isStopTerm(term) && /\p{L}/u.test(term));
  return Object.values(groupBy(words, ({ term }) => `term ${term}`)).map((occurrences) => ({
    kind: 'word',
    spellings: uniq(occurrences.map(({ start, end }) => text.slice(start, end))),
    id: hashTerm(occurrences[0].term),
  }));
}
