import { chunk, uniq, uniqBy } from 'es-toolkit';
import type { ArticleRecord, Person } from '@/lib/model/article';
import { parseArxivId } from '@/lib/model/arxiv';
import { toPlainText } from '@/lib/model/rich-text';
import { addDays } from '@/lib/model/time/days';
import type { RequestPriority } from '../http';
import { countEntries, listSearchResults, requestApiPage, type ListOptions } from './api';
import { buildAuthorQuery, buildPersonQuery, type FilteredQuery } from './author-query';
import { toArxivDate } from './oai';
import { buildSearchQuery } from './search-query';

const ID_BATCH_SIZE = 100;
const PREVIEW_WEEKS = 52;
const PREVIEW_RESULTS = 100;
const PREVIEW_TITLES = 5;

interface ArxivSearch {
  scope: 'search' | 'author';
  terms: string;
}

export interface ArxivPreview {
  /** The number of papers in the last year. An estimate for a name with over 100 results. */
  count: number;
  perWeek: number;
  /** The titles of the newest papers. */
  titles: string[];
}

export function buildFilteredQuery({ scope, terms }: ArxivSearch): FilteredQuery {
  if (scope === 'author') return buildAuthorQuery(terms);
  return { query: buildSearchQuery(terms), isMatch: () => true };
}

/** Returns the newest version of each paper in `arxivIds`. Omits unknown and malformed IDs. */
export async function fetchArxivRecords(
  arxivIds: string[],
  priority: RequestPriority = 'high',
): Promise<ArticleRecord[]> {
  // The API rejects a whole request for one malformed ID.
  const validIds = uniq(arxivIds.flatMap((id) => parseArxivId(id) ?? []));
  const records = [];
  for (const ids of chunk(validIds, ID_BATCH_SIZE)) {
    const params = { id_list: ids.join(), max_results: String(ids.length) };
    records.push(...(await requestApiPage(params, 0, priority)).records);
  }
  return records;
}

/** Describes what a feed for `search` would have delivered in the last year, in one request. */
export async function previewArxivSearch(search: ArxivSearch): Promise<ArxivPreview> {
  const { query, isMatch } = buildFilteredQuery(search);
  const to = toArxivDate(Date.now());
  const dateRange = { from: addDays(to, 1 - 7 * PREVIEW_WEEKS), to };
  const [page] = await Array.fromAsync(
    listSearchResults(query, { dateRange, maxCount: PREVIEW_RESULTS, priority: 'high' }),
  );
  const records = page.records.filter(isMatch);
  const count = Math.round((page.totalCount * records.length) / countEntries(page)) || 0;
  const titles = records.slice(0, PREVIEW_TITLES).map(({ title }) => toPlainText(title));
  return { count, perWeek: count / PREVIEW_WEEKS, titles };
}

/**
 * Returns the papers of every author who may have one of `names`, newest first. `isTruncated` is
 * true if only the newest `options.maxCount` results were read.
 */
export async function fetchArxivAuthorPapers(
  names: Person[],
  options: ListOptions & { maxCount: number },
): Promise<{ records: ArticleRecord[]; isTruncated: boolean }> {
  const queries = names.map(buildPersonQuery);
  const alternatives = uniq(queries.map(({ query }) => query));
  const pages = await Array.fromAsync(listSearchResults(`(${alternatives.join(' OR ')})`, options));
  // A paper that is announced between two requests shifts an entry onto the next page.
  const records = uniqBy(
    pages.flatMap((page) => page.records),
    ({ ids }) => ids.doi,
  );
  return {
    records: records.filter((record) => queries.some(({ isMatch }) => isMatch(record))),
    isTruncated: pages[0].totalCount > options.maxCount,
  };
}
