import { foldWord } from '@/lib/model/fold';
import { isStopTermId, combineTermIds, hashTerm, getTermIds } from '@/lib/text/term-ids';
import { listVenueNames, type ArticleDocument } from './document';

/**
 * The kinds of term. Stop words are separate kinds, so that a scorer that excludes them does not
 * iterate over them.
 */
export const TermKind = {
  journal: 0,
  unigrams: 1,
  authors: 2,
  bigrams: 3,
  trigrams: 4,
  stopWords: 5,
  stopBigrams: 6,
} as const;
export type TermKind = (typeof TermKind)[keyof typeof TermKind];
const TERM_KINDS = Object.values(TermKind);

/**
 * An article's term counts, independent of the corpus. The entries of kind `k` are at indexes
 * [`terms[k]`, `terms[k + 1]`). Each entry packs a column, a title count and a body count. The
 * article's link hashes follow the last kind.
 */
export type TermCounts = Uint32Array;

/** Number of low bits of an entry that store its counts: 4 for the title and 7 for the body. */
export const COUNT_BITS = 11;
export const COUNT_MASK = 2 ** COUNT_BITS - 1;
const BODY_COUNT_BITS = 7;
const TITLE_INCREMENT = 2 ** BODY_COUNT_BITS;

export const getTitleCount = (entry: number): number => (entry & COUNT_MASK) >> BODY_COUNT_BITS;
export const getBodyCount = (entry: number): number => entry & (TITLE_INCREMENT - 1);

/**
 * Number of hash buckets per `TermKind`. Feature hashing needs no vocabulary, so new words are
 * usable immediately.
 */
const BUCKET_COUNTS = [14, 17, 18, 18, 17, 11, 17].map((bits) => 2 ** bits);
const COLUMN_OFFSETS = TERM_KINDS.map((kind) => getColumnEnd(kind) - BUCKET_COUNTS[kind]);
export const COLUMN_COUNT = getColumnEnd(TermKind.stopBigrams);

/** Returns the total number of columns of `kind` and all preceding kinds. */
export function getColumnEnd(kind: TermKind): number {
  return BUCKET_COUNTS.slice(0, kind + 1).reduce((sum, width) => sum + width);
}

const NO_TERM_ID = -1;
/** Number of authors counted at each end of the author list. */
const MAX_AUTHORS_PER_END = 6;
/**
 * Maximum number of characters read per field. It exceeds any abstract, but an imported field can
 * contain a full paper.
 */
const MAX_FIELD_LENGTH = 20_000;

/** Upper bound on the number of distinct terms of one kind in an article. */
const MAX_TERMS_PER_KIND = 2 * MAX_FIELD_LENGTH;

const entryBuffers = TERM_KINDS.map(() => new Uint32Array(MAX_TERMS_PER_KIND));
const entryCounts = new Int32Array(TERM_KINDS.length);
const entryIndexByColumn = new Uint16Array(COLUMN_COUNT);

export const getLinksStart = (terms: TermCounts): number => terms[TERM_KINDS.length];

export function countTerms(document: ArticleDocument): TermCounts {
  return countTermsExcluding(document, NO_TERM_ID);
}

/**
 * Returns the term counts of `document` without the term or name `excludedId` and the n-grams that
 * contain it.
 */
export function countTermsExcluding(document: ArticleDocument, excludedId: number): TermCounts {
  const { title, abstract, keywords = [], authors, links = [] } = document;
  countText(title, TITLE_INCREMENT, excludedId);
  countText(`${abstract} ${keywords.join(' and ')}`, 1, excludedId);
  const countName = (kind: TermKind, name: string): void => {
    if (hashName(name) !== excludedId) incrementCount(kind, hashName(name), 1);
  };
  for (const name of selectOuterAuthors(authors)) countName(TermKind.authors, name);
  for (const name of listVenueNames(document)) countName(TermKind.journal, name);

  let end = TERM_KINDS.length + 1;
  const terms = new Uint32Array(entryCounts.reduce((sum, size) => sum + size, end + links.length));
  for (const kind of TERM_KINDS) {
    terms[kind] = end;
    for (let i = 0; i < entryCounts[kind]; i++) terms[end++] = entryBuffers[kind][i];
  }
  terms[TERM_KINDS.length] = end;
  terms.set(links, end);
  entryCounts.fill(0);
  return terms;
}

/**
 * Minimum number of body words, excluding stop words, that count as an abstract rather than
 * keywords or a short summary.
 */
const MIN_ABSTRACT_WORD_COUNT = 20;

export function hasAbstract(terms: TermCounts): boolean {
  return countBodyWords(terms) >= MIN_ABSTRACT_WORD_COUNT;
}

/** Returns the number of words in the abstract and keywords, excluding stop words. */
export function countBodyWords(terms: TermCounts): number {
  let wordCount = 0;
  for (let index = terms[TermKind.unigrams]; index < terms[TermKind.unigrams + 1]; index++)
    wordCount += getBodyCount(terms[index]);
  return wordCount;
}

/**
 * Returns the first and last `MAX_AUTHORS_PER_END` of `authors`, which are the most informative.
 */
export function selectOuterAuthors(authors: string[]): string[] {
  return authors.filter((_, i) => Math.min(i, authors.length - 1 - i) < MAX_AUTHORS_PER_END);
}

function countText(text: string, increment: number, excludedId: number): void {
  const ids = getTermIds(text.slice(0, MAX_FIELD_LENGTH));
  let bigramId = 0;
  let contentRunLength = 0;
  for (let i = 0; i < ids.length; i++) {
    contentRunLength = isStopTermId(ids[i]) || ids[i] === excludedId ? 0 : contentRunLength + 1;
    if (ids[i] === excludedId) continue;
    incrementCount(
      contentRunLength > 0 ? TermKind.unigrams : TermKind.stopWords,
      ids[i],
      increment,
    );
    if (contentRunLength > 2)
      incrementCount(TermKind.trigrams, combineTermIds(bigramId, ids[i]), increment);
    if (i === 0 || ids[i - 1] === excludedId) continue;
    bigramId = combineTermIds(ids[i - 1], ids[i]);
    incrementCount(
      contentRunLength > 1 ? TermKind.bigrams : TermKind.stopBigrams,
      bigramId,
      increment,
    );
  }
}

export function hasTerm(terms: TermCounts, kind: TermKind, id: number): boolean {
  const column = getColumn(kind, id);
  for (let index = terms[kind]; index < terms[kind + 1]; index++) {
    if (terms[index] >>> COUNT_BITS === column) return true;
  }
  return false;
}

export function getColumn(kind: TermKind, id: number): number {
  return COLUMN_OFFSETS[kind] + ((id >> 1) & (BUCKET_COUNTS[kind] - 1));
}

function incrementCount(kind: TermKind, id: number, increment: number): void {
  const column = getColumn(kind, id);
  const buffer = entryBuffers[kind];
  // A stale index from a previous article is out of range or refers to a different column.
  const entryIndex = entryIndexByColumn[column];
  if (entryIndex >= entryCounts[kind] || buffer[entryIndex] >>> COUNT_BITS !== column) {
    entryIndexByColumn[column] = entryCounts[kind];
    buffer[entryCounts[kind]++] = (column << COUNT_BITS) | increment;
    return;
  }
  const countMask =
    increment === TITLE_INCREMENT ? COUNT_MASK - (TITLE_INCREMENT - 1) : TITLE_INCREMENT - 1;
  if ((buffer[entryIndex] & countMask) !== countMask) buffer[entryIndex] += increment;
}

export function hashName(name: string): number {
  return hashTerm(`@${foldWord(name.replace(/[\s.]/g, ''))}`);
}
