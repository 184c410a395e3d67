import { uniq } from 'es-toolkit';
import { listFeedsWithStates, type FeedWithState } from '@/lib/db/list-feeds';
import { getPendingRetryIds } from '@/lib/model/feed-state';
import { formatFeeds } from '@/lib/model/format-feeds';
import { getResumeTime } from './bulk-jobs';
import { getMissingHistoryRange } from './coverage';
import { describeInactiveFeeds, describeMissedArticles } from './publisher/describe-gaps';
import { pollCycleStore } from './status';

/**
 * Providers through which other features report, from their stored state, what they have not
 * fetched. Each returns one sentence, or undefined if the feature is up to date.
 */
export const fetchGapProviders = new Set<() => Promise<string | undefined>>();

/** Returns one sentence for each reason why the stored articles are not up to date. */
export async function listFetchGaps(): Promise<string[]> {
  const [feeds, pollCycle] = await Promise.all([listFeedsWithStates(), pollCycleStore.get()]);
  function describeFeeds(
    predicate: (feed: FeedWithState) => unknown,
    formatSentence: (subject: string) => string,
  ): string | undefined {
    const matchingFeeds = feeds.filter(predicate).map(({ feed }) => feed);
    return matchingFeeds.length > 0 ? formatSentence(formatFeeds(matchingFeeds)) : undefined;
  }
  const missingCount = uniq(feeds.flatMap(({ state }) => getPendingRetryIds(state))).length;
  return [
    describeFeeds(
      ({ state }) => state.problem,
      (subject) => `Could not fetch ${subject}.`,
    ),
    describeFeeds(
      ({ state }) => !state.problem && state.round !== pollCycle.number,
      (subject) => `Still fetching ${subject}.`,
    ),
    describeFeeds(
      (feed) => !feed.state.problem && getMissingHistoryRange(feed),
      (subject) => `Older articles of ${subject} are still to come.`,
    ),
    describeMissedArticles(feeds),
    describeInactiveFeeds(feeds),
    missingCount > 0 &&
      `${missingCount} ${missingCount === 1 ? 'record is' : 'records are'} still missing.`,
    (await getResumeTime('ahead-of-print')) && 'Some issue details are still to come.',
    ...(await Promise.all([...fetchGapProviders].map((provider) => provider()))),
  ].filter((sentence) => typeof sentence === 'string');
}
