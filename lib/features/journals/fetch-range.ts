import { browser } from 'wxt/browser';
import type { Feed } from '@/lib/model/feed';
import { addDays } from '@/lib/model/time/days';
import { listSearchResults } from '@/lib/sources/arxiv/api';
import { getArxivCategory } from '@/lib/sources/arxiv/categories';
import { buildCategoryTerm } from '@/lib/sources/arxiv/search-query';
import { getSourceName, getSourcePermission, type ServiceName } from '@/lib/sources/origins';
import type { DateRange, RecordSink } from '@/lib/sources/source';
import { SourceError } from '@/lib/sources/source-error';
import { SOURCES } from '@/lib/sources/sources';
import { hasOnlyPublisherFeeds, isPublisherFeed, type JournalWithFeeds } from './followed-journals';

/** Delivers the records of `dateRange` for a followed journal that is not in PubMed. */
export async function fetchRange(
  journal: JournalWithFeeds,
  dateRange: Required<DateRange>,
  sink: RecordSink,
): Promise<void> {
  const feeds: Feed[] = hasOnlyPublisherFeeds(journal)
    ? [{ ...journal.feeds[0].feed, kind: 'crossref', issns: journal.issns }]
    : journal.feeds.flatMap((value) => (isPublisherFeed(value) ? [] : value.feed));
  const sourceName = getSourceName(feeds[0]) as ServiceName;
  // A feed from a backup or a starter file is followed without its permission.
  if (!(await browser.permissions.contains(getSourcePermission(sourceName))))
    throw new SourceError('Allow its source under Journal options.', 'refused');
  const failedCount = journal.arxivCategory
    ? await fetchArxivWeek(journal.arxivCategory, dateRange.from, sink)
    : (await SOURCES[sourceName].fetch(feeds, dateRange, sink, [])).failedIds.length;
  if (failedCount > 0) throw new SourceError('Some records could not be read.', 'passing');
}

/**
 * Lists a week by submission date, because a feed's listing by modification date omits the papers
 * that were revised later. Returns the number of invalid records.
 */
async function fetchArxivWeek(code: string, monday: string, sink: RecordSink): Promise<number> {
  const category = getArxivCategory(code);
  if (!category) throw new SourceError('arXiv has no such category.', 'refused');
  // A week's listings hold the submissions between two Thursdays' deadlines.
  const dateRange = { from: addDays(monday, -4), to: addDays(monday, 3) };
  const options = { dateRange, priority: 'high' } as const;
  let invalidCount = 0;
  for await (const page of listSearchResults(buildCategoryTerm(category), options)) {
    await sink.deliver(
      page.records.map((record) => ({ record })),
      1,
    );
    invalidCount += page.invalidDates.length;
  }
  return invalidCount;
}
