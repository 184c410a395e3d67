import { readArxivDoi } from '@/lib/formats/read/identifiers';
import { toDoiAlias, toPmidAlias } from '@/lib/model/aliases';
import { getNumberInflections } from '@/lib/text/plurals';
import { tokenizeForSearch } from '@/lib/text/search-words';
import { toVenueKey } from './journal-names';

/** The alternative words for each position in a phrase. A word ending in * is a prefix. */
type PhrasePattern = string[][];

export interface TextClause {
  kind: 'text';
  field: 'any' | 'title' | 'author' | 'journal';
  pattern: PhrasePattern;
}

/** A clause resolved by looking up `name` in the database. */
export interface NamedClause {
  kind: 'tag' | 'folder' | 'alias' | 'key';
  name: string;
}

export type Query =
  | TextClause
  | NamedClause
  | { kind: 'venue'; key: string }
  | { kind: 'year'; from: number; to: number }
  | { kind: 'and' | 'or'; parts: Query[] }
  | { kind: 'not'; part: Query };

export const SEARCH_FIELDS = [
  'title',
  'author',
  'journal',
  'year',
  'tag',
  'folder',
  'pmid',
  'doi',
  'arxiv',
] as const;
export type SearchField = (typeof SEARCH_FIELDS)[number];

const DOI = /^(?:https?:\/\/(?:dx\.)?doi\.org\/)?(10\.\d{4,9}\/\S+)$/i;
const PMID = /^(?:https?:\/\/pubmed\.ncbi\.nlm\.nih\.gov\/)?(\d{5,9})\/?$/;
const YEAR_RANGE = /^(\d{4})?(?:[-–:]|\.\.)(\d{4})?$/;
const YEAR_BOUND = /^([<>]?)(=?)(\d{4})$/;

/**
 * Parses one query term into a clause. Returns `undefined` if a text term contains only
 * punctuation.
 */
export function parseClause(
  field: SearchField | 'any',
  value: string,
  isQuoted: boolean,
): Query | undefined {
  switch (field) {
    case 'year':
      return parseYearClause(value);
    case 'tag':
    case 'folder':
      return { kind: field, name: value };
    case 'pmid':
      return { kind: 'alias', name: toPmidAlias(value) };
    case 'doi':
    case 'arxiv':
      return { kind: 'alias', name: toDoiAlias(parseDoi(value) ?? value) };
    case 'author':
      return createTextClause(field, tokenizeAuthorName(value), value, true);
    case 'journal':
      // Only a prefix matches part of a name: Science is not Science Advances.
      if (!value.endsWith('*')) return { kind: 'venue', key: toVenueKey(value) };
  }
  const clause = createTextClause(field, tokenizeForSearch(value), value, isQuoted);
  const alias = field === 'any' && parseAlias(value);
  return clause && alias ? { kind: 'or', parts: [{ kind: 'alias', name: alias }, clause] } : clause;
}

function createTextClause(
  field: TextClause['field'],
  words: string[],
  input: string,
  isExact: boolean,
): TextClause | undefined {
  const lastWord = words.at(-1);
  if (lastWord === undefined) return undefined;
  const lastWordForms = input.endsWith('*')
    ? [`${lastWord}*`]
    : isExact
      ? [lastWord]
      : getNumberInflections(lastWord);
  return {
    kind: 'text',
    field,
    pattern: [...words.slice(0, -1).map((word) => [word]), lastWordForms],
  };
}

/**
 * Splits `name` into words. Joins spaced initials ("J. A." becomes JA) and removes a middle
 * initial, which records often omit.
 */
function tokenizeAuthorName(name: string): string[] {
  const normalizedName = tokenizeForSearch(name)
    .join(' ')
    .replace(/(?<=(?:^| )[a-z]) (?=[a-z](?: |$))/g, '');
  const words = normalizedName.split(' ').filter(Boolean);
  return words.filter((word, i) => word.length > 1 || i === 0 || i === words.length - 1);
}

export function parseAlias(value: string): string | undefined {
  const [doi, pmid] = [parseDoi(value), PMID.exec(value)?.[1]];
  return doi ? toDoiAlias(doi) : pmid && toPmidAlias(pmid);
}

function parseDoi(value: string): string | undefined {
  return readArxivDoi(value) ?? DOI.exec(value)?.[1];
}

function parseYearClause(value: string): Query {
  const boundMatch = YEAR_BOUND.exec(value);
  if (boundMatch) {
    const [, sign, orEqual, digits] = boundMatch;
    const year = Number(digits);
    const offset = orEqual ? 0 : 1;
    if (sign === '>') return { kind: 'year', from: year + offset, to: Infinity };
    if (sign === '<') return { kind: 'year', from: 1, to: year - offset };
    return { kind: 'year', from: year, to: year };
  }
  const [, from, to] = YEAR_RANGE.exec(value) ?? [];
  if (!from && !to) {
    throw new Error(`“${value}” is not a year. Write year:2024, year:2020-2024 or year:>2020.`);
  }
  const bounds = [Number(from ?? 1), Number(to ?? Infinity)];
  return { kind: 'year', from: Math.min(...bounds), to: Math.max(...bounds) };
}
