import { parseAuthorName } from '@/lib/formats/arxiv/authors';
import { formatShortName, type ArticleRecord, type Person } from '@/lib/model/article';
import { toFoldedWords } from '@/lib/model/fingerprint';
import { parsePersonParts, readName } from '@/lib/formats/read/name';
import { SourceError } from '../source-error';
import { buildTextTerm, joinAlternatives } from './search-query';

const MAX_NAME_LENGTH = 200;

/** A query for the API, and a predicate that removes the results that it matches wrongly. */
export interface FilteredQuery {
  query: string;
  isMatch: (record: ArticleRecord) => boolean;
}

/**
 * Accepts "Ona Tarwick", "Tarwick, Ona", "Tarwick OJ" or a collaboration. A phrase would miss
 * "Ona J. Tarwick" and "O. Tarwick", so the query requires separate words. Those may belong to
 * different authors, which `isMatch` excludes.
 */
export function buildAuthorQuery(name: string): FilteredQuery {
  const text = name.replace(/\s+/g, ' ').trim();
  if (text.length > MAX_NAME_LENGTH)
    throw new SourceError(`A name can have at most ${MAX_NAME_LENGTH} characters.`, 'refused');
  const [author] = parseAuthorName(text);
  if (!author) throw new SourceError('Type a name first.', 'refused');
  if ('group' in author)
    return { query: buildTextTerm('au', formatShortName(author)), isMatch: () => true };
  return buildPersonQuery(parseTypedName(text) ?? author);
}

export function buildPersonQuery(person: Person): FilteredQuery {
  const [firstName = ''] = person.given?.match(/[\p{L}\p{M}]+/u) ?? [];
  const terms = [buildTextTerm('au', person.family.slice(person.family.lastIndexOf(' ') + 1))];
  if (firstName.length > 1)
    terms.push(
      joinAlternatives([firstName, firstName[0]].map((word) => buildTextTerm('au', word))),
    );
  return {
    query: `(${terms.join(' AND ')})`,
    isMatch: ({ authors }) =>
      authors.some((candidate) => 'family' in candidate && isCompatibleName(person, candidate)),
  };
}

/** Returns undefined for a name that resembles an organization's. */
function parseTypedName(text: string): Person | undefined {
  if (text.includes(',')) return parsePersonParts(text.split(',').map((part) => part.trim()));
  // A lowercase word would be read as a particle of the family name.
  const isLowerCase = text === text.toLowerCase();
  const author = readName(
    isLowerCase ? text.replace(/(?<!\S)\p{L}/gu, (letter) => letter.toUpperCase()) : text,
  );
  return 'family' in author ? author : undefined;
}

/** Compares the family names' last words, and the given names that both have, or their initials. */
export function isCompatibleName(person: Person, candidate: Person): boolean {
  if (toFoldedWords(person.family).at(-1) !== toFoldedWords(candidate.family).at(-1)) return false;
  const [givenNames, candidateNames] = [person, candidate].map(({ given, initials = '' }) =>
    toFoldedWords(given?.replaceAll('-', ' ') ?? [...initials].join(' ')),
  );
  return givenNames.every((name, index) => {
    const other = candidateNames.at(index);
    if (other === undefined) return index > 0;
    return name.length === 1 || other.length === 1 ? name[0] === other[0] : name === other;
  });
}
