import type { ArticleRecord } from '@/lib/model/article';
import type { Feed } from '@/lib/model/feed';
import type { EutilsOptions } from './pubmed/eutils';

export interface IncomingRecord {
  record: ArticleRecord;
  feedIds?: string[];
  /**
   * The ID of the article to merge `record` into, when the two are known to match but share no
   * identifier.
   */
  targetArticleId?: number;
}

/** An inclusive range of record creation dates. Without `to`, it extends to the present. */
export interface DateRange {
  from: string;
  to?: string;
}

/** The destination of the records that a source fetches. */
export interface RecordSink {
  /** Stores a batch. `progress` is the completed fraction of the source's task. */
  deliver: (incomingRecords: IncomingRecord[], progress: number) => Promise<void>;
  /** Returns the stored records with these `aliases`. */
  getStoredRecords: (aliases: string[]) => Promise<ArticleRecord[]>;
  /**
   * Returns the stored records with these `aliases` that a feed fetched on this device, which need
   * no second download.
   */
  getReusableRecords: (aliases: string[]) => Promise<ArticleRecord[]>;
}

export interface FetchResult {
  /** The last date covered, by the source's clock. */
  endDate: string;
  /**
   * Source-specific IDs of records that were listed but were missing or invalid in the response.
   */
  failedIds: string[];
}

/** A stored record that has not yet been assigned to an issue. */
export interface AheadOfPrintRecord extends Pick<ArticleRecord, 'ids'> {
  createdOn: string;
  /**
   * The ID of the record's feed, if the record precedes the feed's coverage. Such a record may be
   * stored only because the user marked it, so `createdOn` is rounded down to its month and no
   * request may single it out.
   */
  uncoveredFeedId?: string;
}

/**
 * An external service that supplies records for feeds. Every failure is reported as a rejection.
 */
export interface Source<SourceFeed extends Feed = Feed> {
  /**
   * Returns the number of days that each poll refetches, because records can be added to a past
   * date.
   */
  getOverlapDays(feed: SourceFeed): number;
  /**
   * The maximum number of days to fetch between cursor saves. Set by a source that cannot skip
   * stored records.
   */
  maxDaysPerFetch?: number;
  /**
   * Returns the source's date at the timestamp `time`. Set by a source whose content changes once a
   * day, so that a feed is polled only once for each date.
   */
  getContentDate?: (time: number) => string;
  /** Returns a key such that feeds with equal keys can share requests. */
  getGroupKey(feed: SourceFeed): string;
  /** Returns the current date by the source's clock. */
  fetchServerDate(feeds: SourceFeed[]): Promise<string>;
  /** Delivers every record of `feeds` created in `dateRange`. May skip `pendingIds`. */
  fetch(
    feeds: SourceFeed[],
    dateRange: DateRange,
    sink: RecordSink,
    pendingIds: string[],
    eutilsOptions?: EutilsOptions,
  ): Promise<FetchResult>;
  /**
   * Delivers the records with `ids`, isolating failures from each other. Returns the IDs that
   * failed again.
   */
  retry(feeds: SourceFeed[], ids: string[], sink: RecordSink): Promise<string[]>;
  /** Returns the IDs of the records created in `dateRange` that currently match a search. */
  listIds?(feeds: SourceFeed[], dateRange: DateRange): Promise<string[]>;
  /**
   * Redelivers the stored preprints that a journal published in `dateRange`, with the journal
   * version's DOI added.
   */
  linkVersions?(
    feeds: SourceFeed[],
    dateRange: Required<DateRange>,
    sink: RecordSink,
  ): Promise<void>;
  /**
   * Delivers the `aheadOfPrintRecords` that have been assigned to an issue since the date `since`.
   * Returns those that were requested but not received in updated form. `eutilsOptions`
   * applies to the downloads for uncovered records.
   */
  updateAheadOfPrint?(
    feeds: SourceFeed[],
    aheadOfPrintRecords: AheadOfPrintRecord[],
    since: string,
    sink: RecordSink,
    eutilsOptions?: EutilsOptions,
  ): Promise<AheadOfPrintRecord[]>;
}

/**
 * The source does not recognize the feeds in `feedIds`. The other feeds of the group can be fetched
 * without them.
 */
export class UnknownFeedError extends Error {
  override readonly name = 'UnknownFeedError';

  constructor(
    message: string,
    readonly feedIds: string[],
  ) {
    super(message);
  }
}
