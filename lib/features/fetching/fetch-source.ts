import { updateFeedStates } from '@/lib/db/feeds';
import { listFeedsWithStates, type FeedWithState } from '@/lib/db/list-feeds';
import { getSourceName, type SourceName } from '@/lib/sources/origins';
import { getResumeTime } from './bulk-jobs';
import { withholdAuthorFeeds } from './author-consent';
import { getMissingHistoryRange } from './coverage';
import type { FetchDependencies } from './fetch-dependencies';
import { FetchRun } from './fetch-run';
import { NO_PERMISSION_ERROR } from './feed-error';
import { fetchPublishers } from './publisher/fetch-publishers';
import { pollCycleStore, getProgressStore } from './status';
import { updateUnfollowedJournalArticles } from './unfollowed-journals';

/**
 * Fetches all outstanding feeds of `source` and records any error in the feed's state. Safe to
 * interrupt and rerun, because a feed's coverage is extended only after its records are stored.
 */
export async function fetchSource(
  source: SourceName,
  dependencies: FetchDependencies,
): Promise<void> {
  const { hasPermission, onArticlesChanged } = dependencies;
  try {
    if (source === 'publisher') return await fetchPublishers(dependencies);
    const feedIds = (await withholdAuthorFeeds(await listOutstandingFeeds(source))).map(
      ({ feed }) => feed.id,
    );
    if (feedIds.length === 0) return;
    if (!(await hasPermission(source)))
      return await updateFeedStates(feedIds, (state) => ({
        ...state,
        problem: NO_PERMISSION_ERROR,
      }));
    await new FetchRun(source, feedIds, await pollCycleStore.get(), onArticlesChanged).run();
    if (source === 'pubmed') await updateUnfollowedJournalArticles(onArticlesChanged);
  } finally {
    if (await getProgressStore(source).get()) await getProgressStore(source).set(undefined);
  }
}

/**
 * Returns the feeds of `source` that are new, failing, behind the latest poll cycle, or missing
 * requested history that is not deferred.
 */
export async function listOutstandingFeeds(source: SourceName): Promise<FeedWithState[]> {
  const { number } = await pollCycleStore.get();
  const isHistoryDeferred = source === 'pubmed' && (await getResumeTime('history')) !== undefined;
  const isOutstanding = ({ feed, state }: FeedWithState): boolean =>
    state.round !== number ||
    Boolean(state.problem ?? (!isHistoryDeferred && getMissingHistoryRange({ feed, state })));
  return (await listFeedsWithStates()).filter(
    (feedWithState) => getSourceName(feedWithState.feed) === source && isOutstanding(feedWithState),
  );
}
