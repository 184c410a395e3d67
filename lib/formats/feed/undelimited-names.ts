import type { Author } from '@/lib/model/article';
import { ET_AL } from '@/lib/model/et-al';
import { readNames } from '../read/names';

export const LOWERCASE_PARTICLE =
  /^(?:van|von|de[lnr]?|della|d[aiou]s?|l[ae]|[ae]l|te[nr]|bin|[ey]|zu)$/;
const INITIALS = /^(?:\p{Lu}\.-?)+$|^\p{Lu}$/u;
/** Matches one pinyin syllable, the form of almost every Chinese family name. */
const PINYIN_SYLLABLE =
  /^(?:[ZCS]h|[BPMFDTNLGKHJQXRZCSYW])(?:[iu]?(?:a[io]?|an|ang)|e[in]?|eng|i(?:[enu]|ng|ong)?|o(?:u|ng)?|u[eino]?|v)$|^(?:A[ino]|Ou)$/;
/** Matches the words that are commonest between a first given name and a family name. */
const MIDDLE_NAME =
  /^(?:Alberto|Anne?|Ant[oóô]nio|Carlos|Chandra|Eduardo|Elizabeth|Henrique|Jos[eé]|Kumar|Lui[sz]a?|Manuel|Mar[ií][ae]|Miguel|Pablo|Paul[ao]|Reza)$/;
/** Matches where two texts were concatenated, as in "TarwickJo", but not inside "McBrell". */
const CONCATENATION =
  /(?<=\p{L}\p{Ll})(?<!(?:^|[^\p{Lu}])(?:Mc|Mac|De|Del|Di|Du|La|Le|Van|Fitz))(?=\p{Lu})|(?<= (?:Di|Du|Le))(?=\p{Lu}\p{Ll}{1,20} \p{Lu})/u;

/**
 * Parses names that only spaces separate, as in "Ona M. Tarwick Li Wei Jo Brell". The list ends with
 * "et al." at the first name whose end is unknown, because a name may have two words or three.
 */
export function parseUndelimitedNames(field: string): Author[] {
  const words = groupNameWords(field);
  const names: string[] = [];
  let index = 0;
  while (index < words.length) {
    const remainingCount = words.length - index;
    const isLast = remainingCount <= 3;
    const hasMiddleName = remainingCount > 4 && MIDDLE_NAME.test(words[index + 1]);
    const wordCount = isLast ? remainingCount : hasMiddleName ? 3 : 2;
    // The first author is worth a guess, unless an odd word count shows that some name is longer.
    const isGuess = index === 0 && (hasMiddleName || remainingCount % 2 === 0);
    const isCertain = isLast || remainingCount === 4 || isNameBoundary(words, index + wordCount);
    if (isCertain || isGuess) names.push(words.slice(index, index + wordCount).join(' '));
    if (!isCertain) return names.length > 0 ? [...readNames(names.join(';')), ET_AL] : [];
    index += wordCount;
  }
  return readNames(names.join(';'));
}

/**
 * Returns whether a name ends before `words[index]`: after a word with a particle, an initial or a
 * suffix, after a Chinese family name, or before a given name that a middle initial follows.
 */
function isNameBoundary(words: string[], index: number): boolean {
  const previousWord = words[index - 1];
  if (previousWord.includes(' ') || PINYIN_SYLLABLE.test(previousWord)) return true;
  return /^\p{Lu}\./u.test(words[index + 1] ?? '');
}

/** Splits `field` into words. A particle or a middle initial is joined to the word after it. */
export function groupNameWords(field: string): string[] {
  const groups: string[] = [];
  let prefix = '';
  for (const word of field.split(' ')) {
    const isMiddleInitial = groups.length % 2 === 1 && INITIALS.test(word);
    if (LOWERCASE_PARTICLE.test(word) || isMiddleInitial) prefix += `${word} `;
    else if (/^[JS]r\.?$/.test(word) && groups.length > 0) groups[groups.length - 1] += ` ${word}`;
    else {
      groups.push(prefix + word);
      prefix = '';
    }
  }
  return groups;
}

/** A boundary in the first word of a name, as in "LinLin Fen", is part of the given name. */
export function splitConcatenatedTexts(text: string): string[] {
  const parts: string[] = [];
  let pendingText = '';
  for (const piece of text.split(CONCATENATION)) {
    pendingText += piece;
    const lastName = piece.slice(piece.lastIndexOf(',') + 1).trim();
    if (!lastName.includes(' ')) continue;
    parts.push(pendingText);
    pendingText = '';
  }
  return pendingText ? [...parts, pendingText] : parts;
}
