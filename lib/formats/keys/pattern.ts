import anyAscii from 'any-ascii';
import { getPrimaryAliases } from '@/lib/model/aliases';
import type { ArticleRecord } from '@/lib/model/article';
import { computeHash } from '@/lib/model/hash';
import { toPlainText } from '@/lib/model/rich-text';
import { TEX_CHARACTERS } from '../tex/characters';

export const DEFAULT_KEY_PATTERN = '{author}{year}{word}';

/** Maximum length, in characters, of the text substituted for one placeholder. */
const MAX_PART_LENGTH = 60;
const STOP_WORDS = new Set(
  'a an the and or of in on at to for from by with is are do does can how what why'.split(' '),
);

/** Maps each placeholder name to a function that returns the words to substitute for it. */
const PLACEHOLDER_RESOLVERS = new Map<string, (record: ArticleRecord) => string[]>([
  ['author', getFirstAuthorWords],
  ['year', ({ year }) => [String(year ?? '')]],
  ['yy', ({ year }) => [String(year ?? '').slice(-2)]],
  ['word', (record) => getTitleWords(record, 1)],
  ['title', (record) => getTitleWords(record, 3)],
  ['journal', ({ journal }) => splitAsciiWords(journal?.abbreviation ?? journal?.title ?? '')],
  ['id', (record) => [record.ids.pmid ?? computeHash(getPrimaryAliases(record)[0])]],
]);

const ISOLATED_GREEK_LETTER = /(?<!\p{sc=Greek})\p{sc=Greek}(?!\p{sc=Greek})/gu;
const PLACEHOLDER = /\{([^{}]*)\}/g;

/**
 * Generates the ASCII citation key for `record`. `{Author}` is the capitalized form of `{author}`.
 */
export function generateKey(record: ArticleRecord, pattern: string): string {
  const key = pattern.replace(PLACEHOLDER, (_, name: string) => {
    const words = PLACEHOLDER_RESOLVERS.get(name.toLowerCase())?.(record) ?? [];
    const applyCase = /^[A-Z]/.test(name)
      ? (word: string) => word.charAt(0).toUpperCase() + word.slice(1)
      : (word: string) => word.toLowerCase();
    return words.map(applyCase).join('').slice(0, MAX_PART_LENGTH);
  });
  return key.replace(/[^\w:.-]/g, '').replace(/^[_:.-]+|[_:.-]+$/g, '') || 'ref';
}

/** Returns an error message if `pattern` is invalid, otherwise undefined. */
export function validateKeyPattern(pattern: string): string | undefined {
  const names = [...pattern.matchAll(PLACEHOLDER)].map(([, name]) => name);
  const unknownName = names.find((name) => !PLACEHOLDER_RESOLVERS.has(name.toLowerCase()));
  if (unknownName !== undefined) return `There is no part called {${unknownName}}.`;
  if (names.length === 0) return 'Use at least one part in braces, such as {author}.';
  const [invalidCharacter] = /[^\w:.-]/u.exec(pattern.replace(PLACEHOLDER, '')) ?? [];
  if (invalidCharacter)
    return `A key cannot hold “${invalidCharacter}”. Between parts, use letters, digits or _ : . -`;
  return undefined;
}

function getFirstAuthorWords({ authors, editors = [] }: ArticleRecord): string[] {
  const firstAuthor = authors.at(0) ?? editors.at(0);
  if (!firstAuthor) return [];
  return 'group' in firstAuthor
    ? takeSignificantWords(firstAuthor.group, 1)
    : splitAsciiWords(firstAuthor.family);
}

function getTitleWords({ title }: ArticleRecord, count: number): string[] {
  return takeSignificantWords(toPlainText(title), count);
}

/** Skips stop words and numbers. A leading number would be ambiguous after the year in a key. */
function takeSignificantWords(text: string, count: number): string[] {
  return splitAsciiWords(text)
    .values()
    .filter((word) => !STOP_WORDS.has(word.toLowerCase()) && !/^\d+$/.test(word))
    .take(count)
    .toArray();
}

function splitAsciiWords(text: string): string[] {
  const asciiText = /[^ -~]/.test(text)
    ? anyAscii(text.replace(ISOLATED_GREEK_LETTER, getGreekLetterName))
    : text;
  return asciiText.replace(/['`]/g, '').match(/[a-z\d]+/gi) ?? [];
}

/** Returns the letter's name ("β" is "beta"). Transliteration would give the modern Greek "v". */
function getGreekLetterName(letter: string): string {
  return TEX_CHARACTERS.get(letter)?.replace(/\W|var/g, '') ?? letter;
}
