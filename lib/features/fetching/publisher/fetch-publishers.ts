import { delay } from 'es-toolkit';
import { updateFeedStates } from '@/lib/db/feeds';
import { listFeedsWithStates } from '@/lib/db/list-feeds';
import { findCompanionFeed } from '@/lib/model/companion-feeds';
import { parseFeedUrl } from '@/lib/model/feed-url';
import { PublisherError } from '@/lib/sources/publisher/publisher-error';
import type { HostAccess } from '@/lib/sources/publisher/request';
import { SourceError } from '@/lib/sources/source-error';
import { getMissingHistoryRange } from '../coverage';
import { toFeedError } from '../feed-error';
import type { FetchDependencies } from '../fetch-dependencies';
import { getProgressSubrange, RecordIngester } from '../ingestion';
import { pollCycleStore } from '../status';
import { fillGaps, updateNotices } from './crossref-journal';
import { CrossrefLookups } from './crossref-lookups';
import { pollFeed, type PublisherFeedWithState } from './poll-feed';
import { getMinutesUntilDue, isRateLimited, scheduleAfterFailure } from './schedule';
import { deleteUnfollowedState } from './seen-items';

/** The delay between two feeds on one host. */
const HOST_COOLDOWN_MS = 1000;
/** A feed that is due within this many minutes is polled with those that are due now. */
const DUE_TOLERANCE_MINUTES = 2;

/**
 * Polls the publishers' feeds that are due, each host independently of the others, and then
 * completes their articles from Crossref.
 */
export async function fetchPublishers({
  hostAccess,
  hasPermission,
  onArticlesChanged,
}: FetchDependencies): Promise<void> {
  const { number: round } = await pollCycleStore.get();
  const ingester = new RecordIngester('publisher', onArticlesChanged);
  const dueFeeds = [];
  for (const feedWithState of await listPublisherFeeds())
    if (await isDue(feedWithState, round, hostAccess)) dueFeeds.push(feedWithState);
  const feedCount = dueFeeds.length;
  let polledCount = 0;

  async function pollHost(feeds: PublisherFeedWithState[]): Promise<void> {
    let hostError: PublisherError | undefined;
    let needsCooldown = false;
    for (const feedWithState of feeds) {
      try {
        if (hostError) throw hostError;
        if (needsCooldown) await delay(HOST_COOLDOWN_MS);
        needsCooldown = await hostAccess.isAllowed(feedWithState.feed.url);
        const sink = ingester.createSink(getProgressSubrange([0, 0.9], polledCount++, feedCount));
        await pollFeed(feedWithState, round, hostAccess, sink);
      } catch (error) {
        if (isHostError(error)) hostError = error;
        await updateFeedStates([feedWithState.feed.id], (state) => ({
          ...state,
          round,
          problem: toFeedError(error),
          schedule: scheduleAfterFailure(state, error),
        }));
      }
    }
  }

  if (feedCount > 0) await ingester.reportProgress(0);
  const feedsByHost = Map.groupBy(dueFeeds, ({ feed }) => parseFeedUrl(feed.url)?.host);
  const hostPolls = [...feedsByHost.values()].map(pollHost);
  // The run must outlast all of its polls, even if one of them cannot record its error.
  await Promise.allSettled(hostPolls);
  await Promise.all(hostPolls);
  await completeFeeds(ingester, await hasPermission('crossref'));
  await deleteUnfollowedState();
}

/** Each further request to such a host would only wait for its timeout, or ignore its rate limit. */
function isHostError(error: unknown): error is PublisherError {
  if (!(error instanceof PublisherError)) return false;
  return error.reason === 'unreachable' || error.status === 429 || Boolean(error.retryAfterMs);
}

export async function listPublisherFeeds(): Promise<PublisherFeedWithState[]> {
  return (await listFeedsWithStates()).flatMap(({ feed, state }) =>
    feed.kind === 'publisher' ? { feed, state } : [],
  );
}

async function isDue(
  { feed, state }: PublisherFeedWithState,
  round: number,
  hostAccess: HostAccess,
): Promise<boolean> {
  if (isRateLimited(state)) return false;
  if (state.round !== round || getMinutesUntilDue(state) <= DUE_TOLERANCE_MINUTES) return true;
  if (!state.problem) return getMissingHistoryRange({ feed, state }) !== undefined;
  return state.problem.url !== undefined && hostAccess.isAllowed(state.problem.url);
}

async function completeFeeds(ingester: RecordIngester, canUseCrossref: boolean): Promise<void> {
  const allFeeds = (await listFeedsWithStates()).map(({ feed }) => feed);
  for (const { feed, state } of await listPublisherFeeds()) {
    const companion = findCompanionFeed(allFeeds, feed, state);
    // The companion feed delivers every article of the journal.
    if (companion && state.gaps?.length)
      await updateFeedStates([feed.id], (current) => ({ ...current, gaps: [] }));
    if (!canUseCrossref || !state.coverage || companion?.kind === 'crossref') continue;
    const [feedWithState, today] = [{ feed, state }, state.coverage.through];
    const sink = ingester.createSink([0.9, 0.9]);
    try {
      if (!companion) await fillGaps(feedWithState, today, sink);
      await new CrossrefLookups(feedWithState, today, sink).run();
      if (!companion) await updateNotices(feedWithState, today, sink);
    } catch (error) {
      // The feed itself was fetched. The next run repeats the requests, and a gap stays reported.
      if (!(error instanceof SourceError)) throw error;
      if (error.kind === 'unreachable') canUseCrossref = false;
    }
  }
}
