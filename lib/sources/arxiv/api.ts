import { parseArxivAtom, type ArxivApiPage } from '@/lib/formats/arxiv/atom';
import { addDays } from '@/lib/model/time/days';
import type { RequestPriority } from '../http';
import { API_ORIGINS } from '../origins';
import type { DateRange } from '../source';
import { SourceError } from '../source-error';
import { requestArxiv } from './client';

/** The API allows 2,000, but builds large pages slowly. */
const PAGE_SIZE = 500;

export interface ListOptions {
  /** Restricts the results to papers whose first version was submitted in this range, in UTC. */
  dateRange?: Required<DateRange>;
  maxCount?: number;
  /** Asks a second time if there is no result, which the API sporadically reports in error. */
  confirmsEmpty?: boolean;
  priority?: RequestPriority;
}

/** Yields the pages of the papers that match `query`, the last submitted first. */
export async function* listSearchResults(
  query: string,
  { dateRange, maxCount = Infinity, confirmsEmpty, priority }: ListOptions,
): AsyncGenerator<ArxivApiPage> {
  const params = {
    search_query: dateRange ? `${query} AND ${buildDateTerm(dateRange)}` : query,
    sortBy: 'submittedDate',
    sortOrder: 'descending',
    max_results: String(Math.min(PAGE_SIZE, maxCount)),
  };
  for (let start = 0, totalCount = 1; start < Math.min(totalCount, maxCount);) {
    let page = await requestApiPage(params, start, priority);
    // A different page size keeps a cache from repeating the first response.
    if (confirmsEmpty && page.totalCount === 0)
      page = await requestApiPage({ ...params, max_results: '1' }, start, priority);
    yield page;
    start += countEntries(page);
    totalCount = page.totalCount;
  }
}

/** Retries a page that is empty although results remain, which the API sends sporadically. */
export function requestApiPage(
  params: Record<string, string>,
  start: number,
  priority?: RequestPriority,
): Promise<ArxivApiPage> {
  const parse = ({ text }: { text: string }): ArxivApiPage => {
    const page = parseArxivAtom(text);
    if (countEntries(page) === 0 && (start > 0 || page.totalCount > 0))
      throw new SourceError('arXiv sent an empty page of results.', 'passing');
    return page;
  };
  const pageParams = { ...params, start: String(start) };
  return requestArxiv(`${API_ORIGINS.arxiv}/api/query`, pageParams, { parse, priority });
}

export function countEntries({ records, invalidDates }: ArxivApiPage): number {
  return records.length + invalidDates.length;
}

/** The range ends at the next midnight, because 23:59 might exclude the last minute's seconds. */
function buildDateTerm({ from, to }: Required<DateRange>): string {
  const [start, end] = [from, addDays(to, 1)].map((date) => `${date.replaceAll('-', '')}0000`);
  return `submittedDate:[${start} TO ${end}]`;
}
