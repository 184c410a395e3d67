import { union } from 'es-toolkit';
import type { Feed } from './feed';
import type { FeedState } from './feed-state';

type PublisherFeed = Extract<Feed, { kind: 'publisher' }>;

/** Returns the ISSNs that `feed` was added with, and those that it states itself. */
export function getFeedIssns(feed: Pick<PublisherFeed, 'issns'>, state?: FeedState): string[] {
  return union(feed.issns, state?.publisher?.issns ?? []);
}

export type JournalFeed = Extract<Feed, { kind: 'journal' | 'crossref' }>;

/**
 * Returns the feed in `feeds` that follows the journal of `publisherFeed` through PubMed or Crossref.
 * They are tied by a shared ISSN. A feed without an ISSN is tied by a title that only one journal has.
 */
export function findCompanionFeed(
  feeds: Feed[],
  publisherFeed: Pick<PublisherFeed, 'title' | 'issns'>,
  state?: FeedState,
): JournalFeed | undefined {
  const journals = feeds.filter((feed) => feed.kind === 'journal' || feed.kind === 'crossref');
  const issns = getFeedIssns(publisherFeed, state);
  if (issns.length > 0)
    return journals.find((journal) => journal.issns.some((issn) => issns.includes(issn)));
  const titleKey = toTitleKey(publisherFeed.title);
  // The NLM Catalog appends a location, as in "Science (New York, N.Y.)".
  const matches = journals.filter(({ title }) =>
    [title, title.split(' (')[0]].map(toTitleKey).includes(titleKey),
  );
  return matches.length === 1 ? matches[0] : undefined;
}

/** Returns the publishers' feeds in `rows` whose companion in `rows` is one of `journalFeeds`. */
export function filterTiedFeeds<Row extends { feed: Feed; state?: FeedState }>(
  rows: Row[],
  journalFeeds: Feed[],
): Row[] {
  const feeds = rows.map(({ feed }) => feed);
  return rows.filter(({ feed, state }) => {
    const companion = feed.kind === 'publisher' && findCompanionFeed(feeds, feed, state);
    return companion && journalFeeds.some(({ id }) => id === companion.id);
  });
}

function toTitleKey(title: string): string {
  return (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])
    .filter((word) => word !== 'the' && word !== 'and')
    .join(' ');
}
