import { keyBy, partition } from 'es-toolkit';
import type { ArxivRecords } from '@/lib/formats/arxiv/record';
import { toDoiAlias } from '@/lib/model/aliases';
import type { ArticleRecord } from '@/lib/model/article';
import type { Feed } from '@/lib/model/feed';
import { addDays, DAY_MS } from '@/lib/model/time/days';
import { retryDateRanges, toDateRangeId } from '../retry-ranges';
import { UnknownFeedError, type DateRange, type RecordSink, type Source } from '../source';
import { listSearchResults, type ListOptions } from './api';
import type { FilteredQuery } from './author-query';
import { getArxivCategory, type ArxivCategory } from './categories';
import { buildFilteredQuery } from './lookup';
import { fetchArxivDate, listModifiedRecords, toArxivDate } from './oai';
import { buildCategoryTerm } from './search-query';

type ArxivFeed = Extract<Feed, { kind: 'arxiv' }>;

/** Records to store. Those announced before the month of `announcedFrom` only update articles. */
interface RecordBatch extends ArxivRecords {
  announcedFrom?: string;
}

const CATEGORY_OVERLAP_DAYS = 2;
/** Covers a weekend and the usual moderation of up to four days. */
const SEARCH_OVERLAP_DAYS = 7;
/**
 * A modified paper is new to a category if it was announced at most this many days earlier, rounded
 * down to a month. The sum is less than the minimum age for pruning, so no paper is offered twice.
 */
const NEW_PAPER_WINDOW_DAYS = 50;
const RELIST_WINDOW_DAYS = 365;
const MAX_RELIST_COUNT = 5000;

/**
 * A category is harvested through OAI-PMH by modification date, which lists a paper when it is
 * announced, cross-listed, replaced or given a journal DOI. Searches and authors need the API, whose
 * only date filter is the submission date, so their earlier results are listed again weekly.
 */
export const arxivSource: Source<ArxivFeed> = {
  getOverlapDays: ({ scope }) =>
    scope === 'category' ? CATEGORY_OVERLAP_DAYS : SEARCH_OVERLAP_DAYS,
  maxDaysPerFetch: 10,
  getContentDate: toArxivDate,
  getGroupKey: ({ scope, id }) => (scope === 'category' ? scope : id),
  fetchServerDate: fetchArxivDate,

  async fetch(feeds, { from, to }, sink) {
    const dateRange = { from, to: to ?? (await fetchArxivDate()) };
    // Only the days of a daily poll are listed several times, so that one false result is harmless.
    const confirmsEmpty = from < addDays(toArxivDate(Date.now()), -SEARCH_OVERLAP_DAYS - 1);
    const failedRangeIds = new Set<string>();
    for (const [index, feed] of feeds.entries()) {
      const batches =
        feed.scope === 'category'
          ? listCategory(requireCategory(feed), dateRange)
          : listMatches(buildFilteredQuery({ ...feed, scope: feed.scope }), {
              dateRange,
              confirmsEmpty,
            });
      let batchCount = 0;
      for await (const batch of batches) {
        for (const day of batch.invalidDates)
          failedRangeIds.add(toDateRangeId(day ? { from: day, to: day } : dateRange));
        // OAI-PMH reports no total, so each batch halves the feed's remaining progress.
        await deliverBatch(batch, feed, sink, (index + 1 - 0.5 ** ++batchCount) / feeds.length);
      }
    }
    return { endDate: dateRange.to, failedIds: [...failedRangeIds] };
  },

  retry(feeds, rangeIds, sink) {
    return retryDateRanges(rangeIds, (dateRange) => this.fetch(feeds, dateRange, sink, []));
  },

  /** Also delivers new versions, and the papers that moderation held for longer than the overlap. */
  async linkVersions([feed], { from, to }, sink) {
    const previousCallDate = addDays(from, SEARCH_OVERLAP_DAYS);
    if (feed.scope === 'category' || getWeekNumber(previousCallDate) === getWeekNumber(to)) return;
    const query = buildFilteredQuery({ ...feed, scope: feed.scope });
    const dateRange = { from: addDays(from, -RELIST_WINDOW_DAYS), to: from };
    for await (const batch of listMatches(query, {
      dateRange,
      maxCount: MAX_RELIST_COUNT,
      confirmsEmpty: true,
    }))
      await deliverBatch({ ...batch, announcedFrom: from }, feed, sink, 1);
  },
};

const getWeekNumber = (date: string): number => Math.floor(Date.parse(date) / (7 * DAY_MS));

function requireCategory({ id, terms }: ArxivFeed): ArxivCategory {
  const category = getArxivCategory(terms);
  if (!category) throw new UnknownFeedError('arXiv has no such category.', [id]);
  return category;
}

async function* listCategory(
  category: ArxivCategory,
  dateRange: Required<DateRange>,
): AsyncGenerator<RecordBatch> {
  const announcedFrom = addDays(dateRange.from, -NEW_PAPER_WINDOW_DAYS);
  let today = dateRange.to;
  for await (const page of listModifiedRecords(category.oaiSet, dateRange)) {
    today = page.today;
    yield { ...page, announcedFrom };
  }
  // A paper from an old range may have been modified since, too late to count as new at that date.
  if (dateRange.from < addDays(today, -NEW_PAPER_WINDOW_DAYS))
    yield* listSearchResults(buildCategoryTerm(category), { dateRange, confirmsEmpty: true });
}

async function* listMatches(
  { query, isMatch }: FilteredQuery,
  options: ListOptions,
): AsyncGenerator<RecordBatch> {
  for await (const page of listSearchResults(query, options))
    yield { ...page, records: page.records.filter(isMatch) };
}

async function deliverBatch(
  { records, announcedFrom = '' }: RecordBatch,
  feed: ArxivFeed,
  sink: RecordSink,
  progress: number,
): Promise<void> {
  const getAlias = ({ ids }: ArticleRecord): string => toDoiAlias(ids.doi ?? '');
  const [newRecords, oldRecords] = partition(
    records,
    ({ year, month }) => `${year}-${String(month).padStart(2, '0')}` >= announcedFrom.slice(0, 7),
  );
  const storedByAlias = keyBy(await sink.getStoredRecords(oldRecords.map(getAlias)), getAlias);
  // An update keeps `createdOn`, so that an old paper is not dated by a change of its metadata.
  const updates = oldRecords
    .filter((record) => getAlias(record) in storedByAlias)
    .map((record) => ({ ...record, createdOn: storedByAlias[getAlias(record)].createdOn }));
  await sink.deliver(
    [
      ...newRecords.map((record) => ({ record, feedIds: [feed.id] })),
      ...updates.map((record) => ({ record })),
    ],
    progress,
  );
}
