import { intersection, uniq } from 'es-toolkit';
import { updateFeedStates } from '@/lib/db/feeds';
import { type FeedWithState } from '@/lib/db/list-feeds';
import type { Feed } from '@/lib/model/feed';
import { getPendingRetryIds } from '@/lib/model/feed-state';
import { addDays } from '@/lib/model/time/days';
import type { ServiceName } from '@/lib/sources/origins';
import type { EutilsOptions } from '@/lib/sources/pubmed/eutils';
import type { DateRange, Source } from '@/lib/sources/source';
import { SOURCES } from '@/lib/sources/sources';
import {
  applyFetchResult,
  createEmptyCoverage,
  getMissingHistoryRange,
  getMissingRecentRange,
  getPollStartDate,
  rewindCoverage,
  splitDateRange,
} from './coverage';
import { withAheadOfPrintRecords } from './ahead-of-print';
import { limitAtPeak } from './bulk-jobs';
import { RecordIngester, getProgressSubrange, type ProgressRange } from './ingestion';
import { getLateMatchStartDate, clearMatches, withNewMatches } from './late-matches';
import { applyRetryResult, getDueRetryIds } from './pending-retries';
import { getFeedIds, FeedRegistry } from './feed-registry';
import type { PollCycle } from './status';

type ClosedDateRange = Required<DateRange>;

/**
 * One pass over the outstanding feeds of a source. Fetches new records, then history, then pending
 * retries, and, once a day, changed records.
 */
export class FetchRun {
  private readonly source: Source;
  private readonly ingestion: RecordIngester;
  private readonly feedRegistry: FeedRegistry;
  /** For each feed polled in this run, its pending retry IDs from before the poll. */
  private readonly pendingIdsByPolledFeed = new Map<string, string[]>();

  constructor(
    private readonly sourceName: ServiceName,
    feedIds: string[],
    private readonly pollCycle: PollCycle,
    onArticles: () => void,
  ) {
    this.source = SOURCES[sourceName];
    this.ingestion = new RecordIngester(sourceName, onArticles);
    this.feedRegistry = new FeedRegistry(this.source, feedIds);
  }

  async run(): Promise<void> {
    const { feedRegistry } = this;
    await this.ingestion.reportProgress(0);
    const pollProgressEnd = (await feedRegistry.listActiveFeeds()).some(this.getPollTask) ? 0.8 : 0;
    await feedRegistry.runInGroups([0, pollProgressEnd], this.getPollTask, this.pollFeeds);
    // Poll again the feeds whose coverage the first poll rewound.
    await feedRegistry.runInGroups(
      [pollProgressEnd, pollProgressEnd],
      this.getPollTask,
      this.pollFeeds,
    );
    await feedRegistry.runInGroups(
      [pollProgressEnd, pollProgressEnd],
      ({ state }) => !state.coverage,
      this.initializeFeeds,
    );
    await feedRegistry.runInGroups(
      [pollProgressEnd, 0.95],
      getMissingHistoryRange,
      this.fetchHistory,
    );
    // If the history was deferred, every feed still gets its recent records.
    await feedRegistry.runInGroups(
      [0.95, 0.95],
      getMissingRecentRange,
      (feeds, dateRange, progressRange) => this.fetchRanges(feeds, [dateRange], progressRange),
    );
    await feedRegistry.runInGroups([0.95, 0.95], this.getRetryTask, this.retryRecords);
    await feedRegistry.runInGroups([0.95, 0.97], this.getRelistTask, this.relistMatches);
    await feedRegistry.runInGroups([0.97, 1], this.getUpdateTask, this.updateChangedRecords);
    await feedRegistry.recordSuccess(
      (await feedRegistry.listActiveFeeds()).map(({ feed }) => feed),
    );
  }

  private readonly getPollTask = ({ feed, state }: FeedWithState): string | undefined => {
    if (!state.coverage || state.round === this.pollCycle.number) return undefined;
    return getPollStartDate(state.coverage, this.source.getOverlapDays(feed));
  };

  private readonly pollFeeds = async (
    feeds: Feed[],
    from: string,
    progressRange: ProgressRange,
  ): Promise<void> => {
    const feedsBeforePoll = await this.getActiveFeeds(feeds);
    const { maxDaysPerFetch, getContentDate } = this.source;
    const isCoveredThrough = (date?: string): boolean =>
      getContentDate !== undefined &&
      feedsBeforePoll.every(({ state }) => state.coverage?.through === date);
    const skipPoll = (): Promise<void> =>
      this.feedRegistry.recordSuccess(feeds, (state) => ({
        ...state,
        round: this.pollCycle.number,
      }));
    if (isCoveredThrough(getContentDate?.(Date.now()))) return skipPoll();
    const to = maxDaysPerFetch ? await this.source.fetchServerDate(feeds) : undefined;
    if (isCoveredThrough(to)) return skipPoll();
    const ranges = to ? splitDateRange({ from, to }, maxDaysPerFetch) : [{ from }];
    const today = (await this.fetchRanges(feeds, ranges, progressRange)) ?? to;
    await this.feedRegistry.recordSuccess(
      feeds,
      (state) =>
        (today && rewindCoverage(state, today)) || { ...state, round: this.pollCycle.number },
    );
    for (const { feed, state } of feedsBeforePoll)
      this.pendingIdsByPolledFeed.set(feed.id, getPendingRetryIds(state));
  };

  private readonly initializeFeeds = async (feeds: Feed[]): Promise<void> => {
    const today = await this.source.fetchServerDate(feeds);
    for (const feed of feeds) if ('query' in feed) await clearMatches(feed.id);
    const initialState = {
      coverage: createEmptyCoverage(today),
      updatedOn: today,
      round: this.pollCycle.number,
    };
    await updateFeedStates(getFeedIds(feeds), (state) => ({ ...state, ...initialState }));
  };

  private readonly fetchHistory = async (
    feeds: Feed[],
    dateRange: ClosedDateRange,
    progressRange: ProgressRange,
  ): Promise<void> => {
    await this.fetchRanges(
      feeds,
      splitDateRange(dateRange, this.source.maxDaysPerFetch).reverse(),
      progressRange,
      limitAtPeak('history'),
    );
  };

  private readonly getRetryTask = ({ feed, state }: FeedWithState): string[] | undefined => {
    const pendingIds = intersection(
      this.pendingIdsByPolledFeed.get(feed.id) ?? [],
      this.isManualRefresh(feed) ? getPendingRetryIds(state) : getDueRetryIds(state),
    );
    return pendingIds.length > 0 ? pendingIds : undefined;
  };

  private readonly retryRecords = async (
    feeds: Feed[],
    ids: string[],
    progressRange: ProgressRange,
  ): Promise<void> => {
    const failedIds = await this.source.retry(feeds, ids, this.ingestion.createSink(progressRange));
    await this.feedRegistry.recordSuccess(feeds, (state) =>
      applyRetryResult(state, ids, failedIds),
    );
  };

  private readonly getRelistTask = (feedWithState: FeedWithState): ClosedDateRange | undefined => {
    const { coverage, relistedOn } = feedWithState.state;
    if (!('query' in feedWithState.feed) || !coverage) return undefined;
    if (relistedOn === coverage.through && !this.isManualRefresh(feedWithState.feed))
      return undefined;
    return { from: getLateMatchStartDate(coverage), to: coverage.through };
  };

  private readonly relistMatches = async (
    feeds: Feed[],
    dateRange: ClosedDateRange,
    progressRange: ProgressRange,
  ): Promise<void> => {
    const matchingIds = (await this.source.listIds?.(feeds, dateRange)) ?? [];
    await withNewMatches(feeds[0].id, matchingIds, (ids) =>
      this.retryRecords(feeds, ids, progressRange),
    );
    await this.feedRegistry.recordSuccess(feeds, (state) => ({
      ...state,
      relistedOn: dateRange.to,
    }));
  };

  private readonly getUpdateTask = ({
    feed,
    state,
  }: FeedWithState): ClosedDateRange | undefined => {
    const { coverage, updatedOn } = state;
    if (!coverage || !updatedOn) return undefined;
    if (updatedOn >= coverage.through && !this.isManualRefresh(feed)) return undefined;
    return { from: addDays(updatedOn, -this.source.getOverlapDays(feed)), to: coverage.through };
  };

  private readonly updateChangedRecords = async (
    feeds: Feed[],
    dateRange: ClosedDateRange,
    progressRange: ProgressRange,
  ): Promise<void> => {
    const sink = this.ingestion.createSink(progressRange);
    const options = limitAtPeak('ahead-of-print');
    if (this.source.updateAheadOfPrint)
      await withAheadOfPrintRecords(
        this.sourceName,
        await this.getActiveFeeds(feeds),
        dateRange,
        async (records, since) =>
          (await this.source.updateAheadOfPrint?.(feeds, records, since, sink, options)) ?? [],
      );
    await this.source.linkVersions?.(feeds, dateRange, sink);
    await this.feedRegistry.recordSuccess(feeds, (state) => ({
      ...state,
      updatedOn: dateRange.to,
    }));
  };

  /** Returns whether `feed` was polled by a manual refresh, which also runs the daily tasks. */
  private isManualRefresh(feed: Feed): boolean {
    return this.pollCycle.byHand && this.pendingIdsByPolledFeed.has(feed.id);
  }

  /**
   * Returns the `feeds` that have a coverage and have neither failed nor been removed during this
   * run.
   */
  private async getActiveFeeds(feeds: Feed[]): Promise<FeedWithState[]> {
    const ids = getFeedIds(feeds);
    return (await this.feedRegistry.listActiveFeeds()).filter(
      ({ feed, state }) => state.coverage && ids.includes(feed.id),
    );
  }

  /** Fetches `ranges` in order and returns the end date covered by the last one. */
  private async fetchRanges(
    group: Feed[],
    ranges: DateRange[],
    progressRange: ProgressRange,
    eutilsOptions?: EutilsOptions,
  ): Promise<string | undefined> {
    let endDate;
    for (const [index, dateRange] of ranges.entries()) {
      const activeFeeds = await this.getActiveFeeds(group);
      if (activeFeeds.length === 0) return undefined;
      const feeds = activeFeeds.map(({ feed }) => feed);
      const pendingIds = uniq(activeFeeds.flatMap(({ state }) => getPendingRetryIds(state)));
      const sink = this.ingestion.createSink(
        getProgressSubrange(progressRange, index, ranges.length),
      );
      const fetchResult = await this.source.fetch(
        feeds,
        dateRange,
        sink,
        pendingIds,
        eutilsOptions,
      );
      await this.feedRegistry.recordSuccess(feeds, (state) =>
        applyFetchResult(state, dateRange.from, fetchResult, sink.getDailyCounts(state.feedId)),
      );
      endDate = fetchResult.endDate;
    }
    return endDate;
  }
}
