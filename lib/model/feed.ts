/** The query that a feed sends to its source. */
export type FeedRequest =
  | { kind: 'journal'; nlmId: string; abbreviation?: string; issns: string[] }
  | { kind: 'search' | 'author'; query: string }
  | { kind: 'preprints'; server: 'biorxiv' | 'medrxiv'; subject: string }
  | { kind: 'crossref'; issns: string[] }
  /** `terms` is a category code, a search as the user typed it, or an author's name. */
  | { kind: 'arxiv'; scope: 'category' | 'search' | 'author'; terms: string }
  /** A publisher's RSS or Atom feed. */
  | { kind: 'publisher'; url: string; issns: string[] };

export type Feed = FeedRequest & {
  /** Derived from the request, so it is identical on all devices. */
  id: string;
  title: string;
  /** Articles of an `everything` feed are shown even if they are below the threshold. */
  mode: 'ranked' | 'everything';
  /**
   * The number of past days that the first fetch covers. Increasing it backfills the earlier days.
   */
  historyDays: number;
};

export function isAuthorFeed(feed: FeedRequest): boolean {
  return (feed.kind === 'arxiv' ? feed.scope : feed.kind) === 'author';
}
