import { partition } from 'es-toolkit';
import type { Author } from '@/lib/model/article';
import { isInitials, isOrganization, isSuffix, readName, startsWithParticle } from '../read/name';
import { readNames } from '../read/names';
import { removeAffiliations } from './affiliations';
import { normalizeTags, stripHtml } from './html';
import { MAX_ITEM_AUTHOR_COUNT } from './limits';
import { assertWithinLimit } from './scan-elements';
import {
  groupNameWords,
  LOWERCASE_PARTICLE,
  parseUndelimitedNames,
  splitConcatenatedTexts,
} from './undelimited-names';

/**
 * How a feed lists authors: one `repeated` field per author, or one field with the names
 * `delimited` by punctuation or `undelimited`. A single field is often ambiguous without it.
 */
export type AuthorLayout = 'repeated' | 'delimited' | 'undelimited';

/** Maximum length of one name in characters. Bounds the regexes' quadratic worst-case time. */
const MAX_NAME_LENGTH = 300;
const NON_NAME_ELEMENT = /<(sup|email|uri)>[^<]*<\/\1>/g;
/** Matches RSS 2.0's form of an author, "ona@moss.example (Ona Tarwick)". */
const EMAIL_AND_NAME = /^[^\s@]+@[^\s(]+\s*\((.*)\)$/s;
/** Matches the commonest form, "Ona M. Tarwick", which needs none of the slower list parsing. */
const SIMPLE_NAME = /^\p{Lu}\p{Ll}{1,30}(?:[ -]\p{Lu}(?:\.|\p{Ll}{1,30})){1,4}$/u;
/** Matches "FEN Ona" and "LI Ona", but not the initials in "JM Tarwick" or "JAM Tarwick". */
const FAMILY_FIRST_NAME =
  /^(?:(?=\p{Lu}*[AEIOU])\p{Lu}{4,30}|[B-DF-HJ-NP-TV-Z](?:H?[EIU]|[AEIOU][AEINOU])|MA) \p{Lu}\p{Ll}[\p{L}-]*$/u;
const NAME_DELIMITER = /[,;]| (?:and|&) /;

/** Returns the names in an author `field` as one line, without markup and affiliations. */
export function normalizeAuthorField(field: string): string {
  const text = normalizeTags(field).replace(NON_NAME_ELEMENT, '').replace(EMAIL_AND_NAME, '$1');
  return stripHtml(removeAffiliations(text.replace(/<(?:br|li)>/g, ';')))
    .replace(/ ,/g, ',')
    .replace(/^by /i, '');
}

/** `fieldLists` has the normalized author fields of each item, and `rawFields` their sources. */
export function detectAuthorLayout(fieldLists: string[][], rawFields: string[]): AuthorLayout {
  if (fieldLists.some((fields) => fields.length > 1)) return 'repeated';
  const fields = fieldLists
    .flat()
    .filter((field) => !isGroupName(field) && !field.endsWith(', et al.'));
  const [delimitedFields, otherFields] = partition(fields, hasDelimiters);
  // Four words may be one name, unless the feed runs the names into their affiliations.
  const minWordCount = rawFields.some((field) => field.includes(',')) ? 4 : 5;
  const longFields = otherFields.filter((field) => groupNameWords(field).length >= minWordCount);
  return longFields.length > delimitedFields.length ? 'undelimited' : 'delimited';
}

/** Parses the normalized author `fields` of one item. Throws a `FeedFormatError` for too many. */
export function parseAuthors(fields: string[], layout: AuthorLayout): Author[] {
  let authorCount = 0;
  return fields.flatMap((field) => {
    const authors = parseAuthorField(field, layout);
    authorCount += authors.length;
    assertWithinLimit(authorCount, MAX_ITEM_AUTHOR_COUNT, 'authors in one item');
    return authors;
  });
}

function parseAuthorField(field: string, layout: AuthorLayout): Author[] {
  if (layout === 'undelimited' && !field.includes(',') && !isGroupName(field))
    return parseUndelimitedNames(field);
  const isOneName = layout === 'repeated' && field.split(',').length <= 2;
  const names = isOneName
    ? [invertCapitalizedName(field)]
    : splitNames(delimitConcatenatedNames(field));
  return names.flatMap((name) => (SIMPLE_NAME.test(name) ? readName(name) : readNames(name)));
}

/** Returns whether `text` consists of personal names only, as a byline without a label does. */
export function isNameList(text: string): boolean {
  const parts = text
    .replace(/,? et al\.?$/, '')
    .split(NAME_DELIMITER)
    .flatMap((part) => part.trim() || []);
  const isName = (part: string): boolean => {
    const words = part.split(' ');
    return (
      words.length <= 5 &&
      words.every((word) => /^\p{Lu}[\p{L}\p{M}.'’\p{Pd}]*$/u.test(word) || isParticle(word))
    );
  };
  const nameCount = parts.filter(isName).length;
  // A long list may include a group, or a name with unusual spelling.
  return text.includes(' ') && !/\p{Ll}{3}\.$/u.test(text) && nameCount >= parts.length * 0.8;
}

const isParticle = (word: string): boolean => LOWERCASE_PARTICLE.test(word);

/** Inserts the commas that "Ona TarwickJo Brell" lacks. */
function delimitConcatenatedNames(field: string): string {
  if (NAME_DELIMITER.test(field) || field.startsWith('The ')) return field;
  const parts = splitConcatenatedTexts(field);
  return parts.every((part) => part.includes(' ')) ? parts.join(', ') : field;
}

/** A concatenation counts as a delimiter, unless it yields long names, as in "Li Wei XianMin Hu Jo Ma". */
function hasDelimiters(field: string): boolean {
  const parts = splitConcatenatedTexts(field);
  const isShortName = (part: string): boolean => groupNameWords(part).length <= 3;
  return NAME_DELIMITER.test(field) || (parts.length > 1 && parts.every(isShortName));
}

function isGroupName(field: string): boolean {
  return field.length <= MAX_NAME_LENGTH && isOrganization(field);
}

/**
 * Splits a list of "Given Family" names, and leaves a list of inverted names whole. `readNames` would
 * read "Ona Tarwick, Jo Brell" as one inverted name, which is likelier in a reference file.
 */
function splitNames(field: string): string[] {
  const parts = field
    .split(field.includes(';') ? ';' : /,(?! ?[JS]r\b)/)
    .map((part) => part.trim());
  const names = parts.filter(Boolean);
  if (names.some((name) => name.length > MAX_NAME_LENGTH)) return [];
  const fullNameCount = names.filter((name) => name.includes(' ')).length;
  const isInverted =
    names.some((name) => isInitials(name.split(' and ')[0]) && !isSuffix(name)) ||
    (names.length === 2 && (fullNameCount < 2 || startsWithParticle(names[0]))) ||
    (names.length % 2 === 0 && fullNameCount <= names.length / 2);
  if (isInverted && !field.includes(';')) return [field];
  const hasCapitalizedFamilies = names.some((name) => /\p{Ll} \p{Lu}{5,}$/u.test(name));
  return names.map((name) => invertCapitalizedName(name, hasCapitalizedFamilies));
}

/** Inverts "Ona FEN", "ONA FEN" or "FEN Ona", whose family name `readNames` would take for initials. */
function invertCapitalizedName(name: string, isFamilyCapitalized = false): string {
  if (FAMILY_FIRST_NAME.test(name) && !isOrganization(name)) return name.replace(' ', ', ');
  if (!isFamilyCapitalized && /\p{Ll}/u.test(name)) return name;
  const [, given, family] = /^([^,]+) (\p{Lu}{2,4})$/u.exec(name) ?? [];
  return family && (isFamilyCapitalized || /[AEIOU]/.test(family)) ? `${family}, ${given}` : name;
}
