import { uniq } from 'es-toolkit';
import type { ArticleRecord } from '@/lib/model/article';
import { tokenizeForSearch } from '@/lib/text/search-words';

const IGNORED_WORDS = new Set(['the', 'of', 'and', 'in', 'for', 'on']);
/** Maximum number of words in a journal name that is typed without quotes. */
const MAX_NAME_WORD_COUNT = 14;

const NAME_WORD = String.raw`(?!(?:AND|OR|NOT)\b)[^\s"“”()[\]:*-][^\s"“”()[\]:*]*`;
const NAME_WORDS = String.raw`(?:${NAME_WORD} +){1,${MAX_NAME_WORD_COUNT - 1}}${NAME_WORD}`;
const WORDS_AFTER_FIELD = new RegExp(
  String.raw`(?<=(?<![^\s(-])(?i:journal): ?)${NAME_WORDS}(?![^\s)])`,
  'gu',
);
const WORDS_BEFORE_TAG = new RegExp(
  String.raw`(?<![^\s(])${NAME_WORDS}(?=\[(?i:ta|journal)\])`,
  'gu',
);

/** The keys of one journal or book. Each is the result of `toVenueKey`. */
export interface Venue {
  /** The full title, the abbreviation and the ISSNs, which no other journal has. */
  uniqueKeys: string[];
  /** The title without subtitle or location, and the book title. */
  otherKeys: string[];
}

/** Returns a key that ignores case, accents, punctuation, spacing and connecting words. */
export function toVenueKey(name: string): string {
  return tokenizeForSearch(name)
    .filter((word) => !IGNORED_WORDS.has(word))
    .join('');
}

export function toVenue({
  journal,
  bookTitle,
}: Pick<ArticleRecord, 'journal' | 'bookTitle'>): Venue {
  const toKeys = (names: (string | undefined)[]): string[] =>
    uniq(names.map((name = '') => toVenueKey(name))).filter(Boolean);
  return {
    uniqueKeys: toKeys([journal?.title, journal?.abbreviation, ...(journal?.issns ?? [])]),
    // NLM appends subtitles and locations: "Brain : a journal of neurology", "Cell (Cambridge)".
    otherKeys: toKeys([journal?.title.split(/ [:=(]|;/)[0], bookTitle]),
  };
}

const listKeys = ({ uniqueKeys, otherKeys }: Venue): string[] => [...uniqueKeys, ...otherKeys];

/**
 * Returns a predicate for the venues that have `key`. An imported reference often has only the
 * title or only the abbreviation, so it also matches through another of `venues` that has both.
 */
export function createVenueMatcher(key: string, venues: Venue[]): (venue: Venue) => boolean {
  const namedVenues = new Set(venues.filter((venue) => listKeys(venue).includes(key)));
  const synonyms = new Set([...namedVenues].flatMap(listKeys));
  return (venue) =>
    namedVenues.has(venue) || venue.uniqueKeys.some((uniqueKey) => synonyms.has(uniqueKey));
}

/** Returns false if `quoteJournalNames` would leave `query` unchanged, whatever the venues. */
export function mayHaveJournalName(query: string): boolean {
  return [WORDS_AFTER_FIELD, WORDS_BEFORE_TAG].some((pattern) => query.search(pattern) >= 0);
}

/**
 * Quotes the longest run of words after `journal:` or before `[ta]` that names one of `venues`, so
 * that `journal:Nature Medicine` is not read as Nature and the word "medicine".
 */
export function quoteJournalNames(query: string, venues: Venue[]): string {
  const isName = (words: string[]): boolean => {
    const key = toVenueKey(words.join(' '));
    return venues.some((venue) => listKeys(venue).includes(key));
  };
  const quoteLongestName = (text: string, isAtEnd: boolean): string => {
    const words = text.split(/ +/);
    for (let count = words.length; count > 1; count--) {
      const start = isAtEnd ? words.length - count : 0;
      const name = words.slice(start, start + count);
      if (isName(name)) return words.toSpliced(start, count, `"${name.join(' ')}"`).join(' ');
    }
    return text;
  };
  return query
    .replace(WORDS_AFTER_FIELD, (text) => quoteLongestName(text, false))
    .replace(WORDS_BEFORE_TAG, (text) => quoteLongestName(text, true));
}
