import { intersection, limitAsync, union } from 'es-toolkit';
import { runCommand } from '@/lib/db/commands';
import { db } from '@/lib/db/database';
import { runFollowCommand, updateFeed, type NewFeed } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { findCompanionFeed, type JournalFeed } from '@/lib/model/companion-feeds';
import type { Feed } from '@/lib/model/feed';
import type { UrlLookup } from '@/lib/sources/publisher/look-up';
import { toCategoryFeed } from './arxiv-feeds';
import { toUrlEntries, type FeedEntry } from './feed-entries';
import type { FollowOutcome } from './follow-outcome';

/** Maximum number of hosts that are contacted at once. Each host gets one request at a time. */
const MAX_CONCURRENT_HOSTS = 6;

export interface FollowFeedsOptions {
  lookUpUrl: (inputUrl: string) => Promise<UrlLookup>;
  isArxivAllowed: boolean;
  /** The journal to add the feeds to. By default it is found by ISSN or title. */
  journal?: JournalFeed;
  burstKey?: string;
}

type FeedLookup = Extract<UrlLookup, { type: 'feed' }>;
type Resolution = FollowOutcome | { newFeed: NewFeed; companion?: JournalFeed };

/** Looks up all `entries`, and then follows the valid ones in one undo step. */
export async function followFeedEntries(
  entries: FeedEntry[],
  options: FollowFeedsOptions,
): Promise<FollowOutcome[]> {
  const resolutions = new Map<FeedEntry, Resolution>();
  const resolveHostEntries = limitAsync(async (hostEntries: FeedEntry[]) => {
    for (const entry of hostEntries) resolutions.set(entry, await resolveEntry(entry, options));
  }, MAX_CONCURRENT_HOSTS);
  const entriesByHost = Map.groupBy(entries, (entry) => 'host' in entry && entry.host);
  await Promise.all(entriesByHost.values().map((hostEntries) => resolveHostEntries(hostEntries)));

  const orderedResolutions = entries.flatMap((entry) => resolutions.get(entry) ?? []);
  const resolvedFeeds = orderedResolutions.filter((resolution) => 'newFeed' in resolution);
  const results = await runFollowCommand(
    resolvedFeeds.map(({ newFeed }) => newFeed),
    { burstKey: options.burstKey },
  );
  const existingFeeds = results.filter(({ isNew }) => !isNew).map(({ feed }) => feed);
  const tiedIds = options.journal ? await tieFeeds(existingFeeds, options.journal) : [];
  return [
    ...results.map(({ feed, isNew }, index): FollowOutcome => {
      const { companion } = resolvedFeeds[index];
      const isAdded = isNew || tiedIds.includes(feed.id);
      const text = companion && isAdded ? `the feed of ${companion.title}` : feed.title;
      return { status: isAdded ? 'followed' : 'already', text, feed };
    }),
    ...orderedResolutions.filter((resolution) => 'status' in resolution),
  ];
}

/** Adds the publishers' feeds in `feeds` that have no ISSN to `journal`, and returns their IDs. */
function tieFeeds(feeds: Feed[], { title, issns, mode }: JournalFeed): Promise<string[]> {
  const ids = feeds
    .filter((feed) => feed.kind === 'publisher' && feed.issns.length === 0)
    .map(({ id }) => id);
  const label = `Feed added to ${title}`;
  return runCommand({ label, isSilent: true, tables: [db.feeds] }, async () => {
    for (const id of ids) await updateFeed(id, { issns, mode });
    return ids;
  });
}

async function resolveEntry(
  entry: FeedEntry,
  options: FollowFeedsOptions,
  isAdvertised = false,
): Promise<Resolution> {
  const { text } = entry;
  const fail = (message: string, url?: string): Resolution => ({
    status: 'feedError',
    text,
    entry,
    message,
    url,
  });
  if (entry.kind === 'invalidUrl') return fail(entry.message);
  if (entry.kind === 'category') {
    return options.isArxivAllowed
      ? { newFeed: toCategoryFeed(entry.category) }
      : fail('Tocsin needs your permission to contact arXiv.');
  }
  const lookup = await options.lookUpUrl(text);
  if (lookup.type === 'error') {
    // A redirect to arXiv is offered as its categories, never as a publisher's host.
    const choices = lookup.url ? toUrlEntries(lookup.url) : [];
    if (choices.some(({ kind }) => kind === 'category'))
      return { status: 'feedChoice', text, choices };
    return fail(lookup.message, choices.find(({ kind }) => kind === 'url')?.text);
  }
  if (lookup.type === 'page') {
    const choices = lookup.feeds.flatMap(({ url, title }) => toUrlEntries(url, title));
    const isUnambiguous = choices.length === 1 && lookup.feeds[0].isAllowed && !isAdvertised;
    return isUnambiguous
      ? resolveEntry(choices[0], options, true)
      : { status: 'feedChoice', text, choices };
  }
  const companion = options.journal ?? findCompanionFeed(await listFeeds(), lookup);
  if (companion && hasOtherIssns(lookup, companion))
    return fail(`This is the feed of another journal, ${lookup.title}.`);
  const { url, title, issns } = lookup;
  const newFeed: NewFeed = { kind: 'publisher', url, title, issns };
  if (!companion) return { newFeed };
  return {
    newFeed: { ...newFeed, issns: union(issns, companion.issns), mode: companion.mode },
    companion,
  };
}

function hasOtherIssns({ issns }: FeedLookup, journal: JournalFeed): boolean {
  return issns.length > 0 && intersection(issns, journal.issns).length === 0;
}
