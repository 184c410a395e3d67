import type { Author } from '@/lib/model/article';
import { ET_AL } from '@/lib/model/et-al';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { toPlainText } from '@/lib/model/rich-text';
import { withSeparatedInitials } from '../given-names';
import { isOrganization, isSuffix, parsePersonWords } from '../read/name';
import { parseTexProse } from '../tex/prose';

/** In characters. Longer text is stored as a group name, which bounds the regexes' running time. */
const MAX_NAME_LENGTH = 300;
const GROUP_PREFIX = /^(?:for|on behalf of) (?:the )?/i;
const GROUP_WORD = /\b(?:collaborations?|consortium|team|group)\b/i;

/** Converts TeX accents, and joins hyphenated initials, which arXiv writes as "K. -W.". */
function decodeName(tex: string): string {
  return toPlainText(parseTexProse(tex)).replace(/\s+/g, ' ').replaceAll('. -', '.-').trim();
}

/** Parses an author line: "Ona Tarwick (Fen Institute, Oslo), Jo Brell, Jr. and A. Fen". */
export function parseAuthorLine(line: string): Author[] {
  const names: string[] = [];
  for (const part of removeAffiliations(line).split(/(?<!\\)[,;:]|\sand\s/)) {
    const name = part.trim();
    if (names.length > 0 && isSuffix(name)) names[names.length - 1] += ` ${name}`;
    else names.push(name);
  }
  return names.flatMap(parseAuthorName);
}

/**
 * Parses one name, whose family name comes last. Returns no author for punctuation, such as the
 * colon that arXiv lists as an author after a collaboration.
 */
export function parseAuthorName(tex: string): Author[] {
  const name = decodeName(removeAffiliations(tex));
  if (!/\p{L}/u.test(name)) return [];
  if (/^et\.? al\.?$/i.test(name)) return [ET_AL];
  const words = name.split(' ');
  if (isGroupName(name, words)) return [{ group: name.replace(GROUP_PREFIX, '') }];
  const suffix = words.length > 2 && isSuffix(words[words.length - 1]) ? words.pop() : undefined;
  return [omitUndefined({ ...withSeparatedInitials(parsePersonWords(words)), suffix })];
}

function isGroupName(name: string, words: string[]): boolean {
  if (name.length > MAX_NAME_LENGTH || GROUP_WORD.test(name)) return true;
  // "Ona Bank" and "Ona J. Bank" are people.
  return words.length > 2 && !name.includes('.') && isOrganization(name);
}

/** Removes parenthesized text, which may be nested. */
function removeAffiliations(line: string): string {
  let depth = 0;
  return line.replace(/[()]|[^()]+/g, (token) => {
    if (token === '(') depth++;
    else if (token === ')') depth = Math.max(depth - 1, 0);
    else if (depth === 0) return token;
    return '';
  });
}
