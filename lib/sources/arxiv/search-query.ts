import { deburr, uniq } from 'es-toolkit';
import { SourceError } from '../source-error';
import { getArxivCategory, type ArxivCategory } from './categories';

const MAX_SEARCH_LENGTH = 1000;
const FIELDS = new Map([
  ...['ti', 'au', 'abs', 'co', 'jr', 'cat', 'rn', 'all'].map((field) => [field, field] as const),
  ['title', 'ti'],
  ['author', 'au'],
  ['abstract', 'abs'],
  ['category', 'cat'],
]);
/** Matches a field prefix, a quoted phrase, a word or a single delimiter. */
const TOKEN_PATTERN = new RegExp(
  String.raw`(?:${[...FIELDS.keys()].join('|')}):|"[^"]*"|[^\s"()]+|\S`,
  'gi',
);
const OPERATORS = new Map([
  ['and', 'AND'],
  ['or', 'OR'],
  ['not', 'ANDNOT'],
  ['andnot', 'ANDNOT'],
]);
/** Skipped unless quoted or in a field: a required word that is not indexed matches nothing. */
const STOPWORD_PATTERN = /^(?:a|an|as|at|by|for|in|into|is|of|on|the|to|with)$/i;

/**
 * Translates a typed search to the API's syntax. All words are required, whereas the API joins them
 * with OR. Operators apply from left to right, as in PubMed. Throws a `SourceError` that names the
 * mistake in an invalid search.
 */
export function buildSearchQuery(search: string): string {
  if (search.length > MAX_SEARCH_LENGTH)
    throwSyntaxError(`An arXiv search can have at most ${MAX_SEARCH_LENGTH} characters.`);
  if (/\w ?\[[a-z/ ]+\]|Date:\[/i.test(search))
    throwSyntaxError('arXiv has no tags in square brackets. Write ti:word, abs:word or au:name.');
  const tokens = (search.replace(/[“”„]/g, '"').match(TOKEN_PATTERN) ?? [])
    .filter((token, index, all) => /[\p{L}\p{N}"()]/u.test(token) && !isStopword(all, index))
    .reverse();
  if (tokens.length === 0) throwSyntaxError('Type a search first.');
  const query = parseExpression(tokens, 'all');
  if (tokens.length > 0) throwSyntaxError('A closing parenthesis has no opening one.');
  return query;
}

/** Returns the term for the words of `text` as a phrase, both with and without diacritics. */
export function buildTextTerm(field: string, text: string): string {
  const phrase = text
    .normalize()
    .match(/[\p{L}\p{M}\p{N}]+(?:['.][\p{L}\p{N}]+)*/gu)
    ?.join(' ');
  if (!phrase) throwSyntaxError(`${text} contains no word to search for.`);
  return joinAlternatives([phrase, deburr(phrase)].map((spelling) => `${field}:"${spelling}"`));
}

export function buildCategoryTerm({ code, aliases, isArchive }: ArxivCategory): string {
  return joinAlternatives([isArchive ? `${code}.*` : code, ...aliases].map((key) => `cat:${key}`));
}

export function joinAlternatives(terms: string[]): string {
  const distinctTerms = uniq(terms);
  return distinctTerms.length > 1 ? `(${distinctTerms.join(' OR ')})` : terms[0];
}

/** A stopword beside an operator is an operand, and is kept. */
function isStopword(tokens: string[], index: number): boolean {
  const isSyntax = (token = ''): boolean =>
    OPERATORS.has(token.toLowerCase()) || token.endsWith(':');
  return (
    tokens.length > 1 &&
    STOPWORD_PATTERN.test(tokens[index]) &&
    !isSyntax(tokens[index - 1]) &&
    !isSyntax(tokens[index + 1])
  );
}

/** Consumes the stack `tokens` up to a closing parenthesis. */
function parseExpression(tokens: string[], field: string): string {
  let query = parseOperand(tokens, field);
  while (tokens.length > 0 && tokens.at(-1) !== ')') {
    let operator = popOperator(tokens) ?? 'AND';
    if (operator === 'AND' && tokens.at(-1)?.toLowerCase() === 'not')
      operator = popOperator(tokens) ?? operator;
    query = `(${query} ${operator} ${parseOperand(tokens, field)})`;
  }
  return query;
}

function popOperator(tokens: string[]): string | undefined {
  const operator = OPERATORS.get(tokens.at(-1)?.toLowerCase() ?? '');
  if (operator) tokens.pop();
  return operator;
}

function parseOperand(tokens: string[], field: string): string {
  const token = tokens.pop();
  if (!token || token === ')' || OPERATORS.has(token.toLowerCase()))
    throwSyntaxError(`A search term is missing ${token ? `before “${token}”` : 'at the end'}.`);
  if (token === '"') throwSyntaxError('A quotation mark is not closed.');
  if (token === '(') {
    const query = parseExpression(tokens, field);
    if (!tokens.pop()) throwSyntaxError('A parenthesis is not closed.');
    return query;
  }
  const prefixField = token.endsWith(':') && FIELDS.get(token.slice(0, -1).toLowerCase());
  if (prefixField) return parseOperand(tokens, prefixField);
  if (field === 'cat') {
    const category = getArxivCategory(token.replace(/"|\.?\*$/g, ''));
    return buildCategoryTerm(category ?? throwSyntaxError(`arXiv has no category “${token}”.`));
  }
  return /^[\p{L}\p{N}]+\*$/u.test(token)
    ? `${field}:${deburr(token)}`
    : buildTextTerm(field, token);
}

function throwSyntaxError(message: string): never {
  throw new SourceError(message, 'refused');
}
