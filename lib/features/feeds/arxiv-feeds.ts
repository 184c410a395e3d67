import type { NewFeed } from '@/lib/db/feeds';
import type { Author } from '@/lib/model/article';
import { findArxivCategories, type ArxivCategory } from '@/lib/sources/arxiv/categories';

/** A category has up to hundreds of papers a day, and one week takes about one request. */
export const CATEGORY_HISTORY_DAYS = 7;

export function toCategoryFeed({ code, name }: ArxivCategory): NewFeed {
  return {
    kind: 'arxiv',
    scope: 'category',
    terms: code,
    title: `arXiv: ${name} (${code})`,
    historyDays: CATEGORY_HISTORY_DAYS,
  };
}

export function toArxivAuthorFeed(author: Author): NewFeed & { kind: 'arxiv'; scope: 'author' } {
  const name =
    'group' in author
      ? author.group
      : `${author.given ?? author.initials?.replace(/\p{L}/gu, '$&.') ?? ''} ${author.family}`.trim();
  return { kind: 'arxiv', scope: 'author', terms: name, title: name };
}

/** Returns whether `text` is meant for arXiv alone, as in "arXiv quantum physics". */
export function hasArxivPrefix(text: string): boolean {
  return /^arxiv\b/i.test(text);
}

/** Returns the categories whose whole name or code is `text`, or all matches after "arXiv". */
export function findNamedCategories(text: string): ArxivCategory[] {
  return findArxivCategories(text).filter(
    ({ name, code }) =>
      hasArxivPrefix(text) || [name, code].some((key) => key.toLowerCase() === text.toLowerCase()),
  );
}
