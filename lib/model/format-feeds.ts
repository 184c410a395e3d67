import type { Feed } from './feed';

const FEED_NOUNS: [kinds: Feed['kind'][], singular: string, plural: string][] = [
  [['journal', 'crossref', 'publisher'], 'journal', 'journals'],
  [['search'], 'search', 'searches'],
  [['author'], 'author', 'authors'],
  [['preprints'], 'preprint subject', 'preprint subjects'],
  [['arxiv'], 'arXiv feed', 'arXiv feeds'],
];

/** Counts `feeds` by kind, as in "3 journals, 1 search and 2 authors". */
export function formatFeedCounts(feeds: Pick<Feed, 'kind'>[]): string {
  return new Intl.ListFormat('en-GB').format(
    FEED_NOUNS.flatMap(([kinds, singular, plural]) => {
      const count = feeds.filter(({ kind }) => kinds.includes(kind)).length;
      return count > 0 ? `${count} ${count === 1 ? singular : plural}` : [];
    }),
  );
}

/** Returns the title of a single feed, and otherwise the counts by kind. */
export function formatFeeds(feeds: Pick<Feed, 'kind' | 'title'>[]): string {
  return feeds.length === 1 ? feeds[0].title : formatFeedCounts(feeds);
}
