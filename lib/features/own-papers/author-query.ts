import { uniqBy } from 'es-toolkit';
import { parsePastedText } from '@/lib/formats/read/pasted';
import type { Identifiers, Person } from '@/lib/model/article';
import { splitGivenNames, normalizeName } from '@/lib/text/person-names';

/** The parsed input of the "Your name or ORCID" field. */
export interface AuthorQuery {
  orcid?: string;
  works: Identifiers[];
  /**
   * All plausible splits of the names into given name and surname, because the input does not mark
   * the boundary.
   */
  nameVariants: NameVariant[];
}

export interface NameVariant extends Person {
  /**
   * True if the surname comes first without a comma. Such a variant is searched only by its full
   * given name.
   */
  isReversed?: boolean;
}

/** Maximum number of identifiers in one query. */
const MAX_WORK_COUNT = 300;
/** Maximum number of names used from one query. */
const MAX_NAME_COUNT = 4;
/** Maximum number of words in a name, before any comma. */
const MAX_NAME_WORD_COUNT = 7;
/** Maximum length of the query, in characters. */
const MAX_QUERY_LENGTH = 100_000;
/** Maximum length of one name, in characters. */
const MAX_NAME_LENGTH = 200;

const ORCID_PATTERN =
  /(?:orcid(?: id)?:?\s*)?(?<![\w./-])(000\d)[\s\p{Pd}]?(\d{4})[\s\p{Pd}]?(\d{4})[\s\p{Pd}]?(\d{3}[\dX])\b/iu;
const HONORIFIC_PATTERN =
  /(?<![\p{L}-])(?:[Dd]r|[Pp]rof|[Pp]rofessor|Mrs?|Ms|Ph\.? ?D|MSc|Jr|Sr)(?![\p{L}-])\.?/gu;
/** Matches single letters, or two or three consonants other than the surname "Ng". */
const INITIALS_PATTERN = /^(?:\p{L}(?:-\p{L})*|(?!ng$)[b-df-hj-np-tv-xz]{2,3})$/iu;
const FORMER_NAME_PATTERN =
  /[\s,]*\(?(?<!\p{L})(?:née|nee|born|formerly)\s+([^)]+)\)?|\s*\(([^)]+)\)\s*$/iu;

export function parseAuthorQuery(text: string): AuthorQuery {
  if (text.length > MAX_QUERY_LENGTH) throw new Error('That is too long for a name or a few DOIs.');
  const textWithoutUrl = text.replace(/(?:https?:\/\/)?(?:www\.)?orcid\.org\//gi, ' ');
  const orcid = ORCID_PATTERN.exec(textWithoutUrl)?.slice(1).join('-').toUpperCase();
  if (orcid && !hasValidCheckDigit(orcid)) {
    throw new Error(`${orcid} is not an ORCID: its last character does not fit the others.`);
  }
  const remainingText = textWithoutUrl.replace(ORCID_PATTERN, ' ');
  const works = parsePastedText(remainingText).flatMap(({ papers }) => papers);
  if (works.length > MAX_WORK_COUNT) {
    throw new Error(`That is over ${MAX_WORK_COUNT} papers. Import them as a library instead.`);
  }
  const names =
    works.length > 0 ? [] : remainingText.split(/[\n;/]|\s(?:or|and)\s/).flatMap(expandFormerName);
  const nameVariants = names.slice(0, MAX_NAME_COUNT).flatMap(parseNameVariants);
  if (!orcid && works.length + nameVariants.length === 0) {
    throw new Error('Type a name as papers print it, an ORCID, or some DOIs or PMIDs.');
  }
  return { orcid, works, nameVariants: deduplicateVariants(nameVariants) };
}

/** Returns the names in `text`, for a search on arXiv, which has no ORCID field. */
export function requireNameVariants(text: string): NameVariant[] {
  const { nameVariants } = parseAuthorQuery(text);
  if (nameVariants.length > 0) return nameVariants;
  throw new Error('Type a name to look on arXiv. For an ORCID or IDs, press “Find papers”.');
}

export function deduplicateVariants(nameVariants: NameVariant[]): NameVariant[] {
  return uniqBy(nameVariants, (variant) =>
    [normalizeName(variant.family), ...splitGivenNames(variant)].join(),
  );
}

/** Returns variants with the surnames of `nameVariants` and the separately entered `givenName`. */
export function withGivenName(nameVariants: NameVariant[], givenName: string): NameVariant[] {
  return deduplicateVariants(
    nameVariants.flatMap(({ family }) => parseNameVariants(`${family}, ${givenName}`)),
  );
}

/** Validates the ORCID check digit (ISO 7064 MOD 11-2). */
function hasValidCheckDigit(orcid: string): boolean {
  const digits = [...orcid.replaceAll('-', '')];
  const total = digits.slice(0, -1).reduce((sum, digit) => (sum + Number(digit)) * 2, 0);
  return '0123456789X'[(12 - (total % 11)) % 11] === digits.at(-1);
}

/**
 * Expands a name such as "Ona Tarwick (née Bell)" into the current name and the former name, "Bell,
 * Ona".
 */
function expandFormerName(name: string): string[] {
  if (name.length > MAX_NAME_LENGTH || !name.trim()) return [];
  const match = FORMER_NAME_PATTERN.exec(name);
  if (!match) return [name];
  const currentName = name.replace(FORMER_NAME_PATTERN, '');
  const [{ given: givenName = '' } = {}] = parseNameVariants(currentName);
  return [currentName, `${match[1] ?? match[2]}, ${givenName}`];
}

export function parseNameVariants(name: string): NameVariant[] {
  const [words = [], wordsAfterComma] = name
    .normalize()
    .replace(HONORIFIC_PATTERN, ' ')
    .split(',')
    .map((part) => part.match(/\p{L}[\p{L}\p{M}'’\p{Pd}]*/gu) ?? [])
    .filter((part) => part.length > 0);
  if (words.length === 0 || words.length > MAX_NAME_WORD_COUNT) return [];
  const hasMixedCase = /\p{Ll}/u.test(name) && /\p{Lu}/u.test(name);
  const isInitials = (word: string): boolean =>
    INITIALS_PATTERN.test(word) || (hasMixedCase && /^\p{Lu}{2,3}$/u.test(word));
  const createVariant = (familyWords: string[], givenWords: string[]): NameVariant => ({
    family: familyWords.join(' '),
    given: givenWords
      .map((word) => (isInitials(word) ? word.toUpperCase() : capitalizeWord(word)))
      .join(' '),
  });
  const isDegree = wordsAfterComma?.join('') === 'MD' && words.length > 1;
  if (wordsAfterComma && !isDegree) return [createVariant(words, wordsAfterComma)];
  const initialsStart = words.findLastIndex((word) => !isInitials(word)) + 1;
  if (initialsStart === 0)
    return words.length > 1 ? [createVariant(words.slice(0, 1), words.slice(1))] : [];
  if (initialsStart < words.length || initialsStart === 1)
    return [createVariant(words.slice(0, initialsStart), words.slice(initialsStart))];
  const givenFirstVariants = words.flatMap((word, index) =>
    index > 0 && !isInitials(word)
      ? [createVariant(words.slice(index), words.slice(0, index))]
      : [],
  );
  if (isInitials(words[0])) return givenFirstVariants;
  const surnameFirstVariant = {
    ...createVariant(words.slice(0, 1), words.slice(1)),
    isReversed: true,
  };
  // Without mixed case, trailing initials ("tarwick oj") cannot be distinguished from a two-letter
  // surname ("ona li").
  const lastWord = words[initialsStart - 1];
  const initialsVariants =
    !hasMixedCase && lastWord.length === 2
      ? [createVariant(words.slice(0, -1), [...lastWord])]
      : [];
  return [...givenFirstVariants, surnameFirstVariant, ...initialsVariants];
}

function capitalizeWord(word: string): string {
  return word.toLowerCase().replace(/(?<!\p{L})\p{L}/gu, (letter) => letter.toUpperCase());
}
