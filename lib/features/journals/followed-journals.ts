import { partition, union } from 'es-toolkit';
import type { FeedWithState } from '@/lib/db/list-feeds';
import type { Journal } from '@/lib/model/article';
import { findCompanionFeed, getFeedIssns } from '@/lib/model/companion-feeds';
import type { Feed } from '@/lib/model/feed';
import { toFeedId } from '@/lib/model/feed-id';
import { parseFeedUrl } from '@/lib/model/feed-url';
import { getArxivCategory } from '@/lib/sources/arxiv/categories';
import { PREPRINT_SERVERS } from '@/lib/sources/biorxiv/subjects';

/** A journal, preprint server or arXiv category that has a table of contents. */
export interface JournalWithFeeds extends Journal {
  /**
   * The NLM ID, or else an ISSN, or else the title. An arXiv category has its feed's ID, and a
   * publisher's feed without an ISSN has its title and host.
   */
  id: string;
  /** The code of the arXiv category or archive. */
  arxivCategory?: string;
  /**
   * The journal's feed or a preprint server's subjects, followed by the publisher's feeds. Empty if
   * it is not followed.
   */
  feeds: FeedWithState[];
  /** True if only a publisher's feed follows the journal, and Crossref may be asked for its ISSNs. */
  canUseCrossref?: boolean;
}

type PublisherFeedWithState = FeedWithState & { feed: { kind: 'publisher' } };

export function toJournalWithFeeds(journal: Journal, feeds: FeedWithState[]): JournalWithFeeds {
  const { nlmId, issns, title, abbreviation } = journal;
  const id = nlmId ?? issns.toSorted().at(0) ?? title;
  return { id, nlmId, issns, title, abbreviation, feeds };
}

/** Returns the unfollowed journal for the arXiv category `code`, which arXiv may have retired. */
export function toArxivJournal(code: string): JournalWithFeeds {
  const category = getArxivCategory(code);
  const arxivCategory = category?.code ?? code;
  return {
    id: toFeedId({ kind: 'arxiv', scope: 'category', terms: arxivCategory }),
    title: category ? `${category.name} (arXiv ${arxivCategory})` : `arXiv ${code}`,
    ...{ issns: [], arxivCategory, feeds: [] },
  };
}

/** Returns the journal that `feed` alone follows, or undefined for a search or an author. */
export function getFeedJournal(feed: Feed): JournalWithFeeds | undefined {
  if (feed.kind === 'arxiv')
    return feed.scope === 'category' ? toArxivJournal(feed.terms) : undefined;
  if (feed.kind === 'preprints')
    return toJournalWithFeeds({ title: PREPRINT_SERVERS[feed.server], issns: [] }, []);
  if (!('issns' in feed)) return undefined;
  const journal = toJournalWithFeeds(feed, []);
  // Unrelated publishers use the same title, such as "Latest articles".
  return feed.kind === 'publisher' && feed.issns.length === 0
    ? { ...journal, id: `${feed.title} (${parseFeedUrl(feed.url)?.host})` }
    : journal;
}

export const isPublisherFeed = (value: FeedWithState): value is PublisherFeedWithState =>
  value.feed.kind === 'publisher';

export function hasOnlyPublisherFeeds({ feeds }: JournalWithFeeds): boolean {
  return feeds.length > 0 && feeds.every(isPublisherFeed);
}

/** Returns the journals, preprint servers and arXiv categories of `feeds`, in alphabetical order. */
export function listFollowedJournals(feeds: FeedWithState[]): JournalWithFeeds[] {
  const [publisherFeeds, serviceFeeds] = partition(feeds, isPublisherFeed);
  const journalsById = new Map<string, JournalWithFeeds>();
  function addFeed(
    feedWithState: FeedWithState,
    journal?: JournalWithFeeds,
    issns: string[] = [],
  ): void {
    if (!journal) return;
    const current = journalsById.get(journal.id) ?? journal;
    journalsById.set(journal.id, {
      ...current,
      issns: union(current.issns, issns),
      feeds: [...current.feeds, feedWithState],
    });
  }
  for (const feedWithState of serviceFeeds)
    addFeed(feedWithState, getFeedJournal(feedWithState.feed));

  const otherFeeds = serviceFeeds.map(({ feed }) => feed);
  for (const feedWithState of publisherFeeds) {
    const { feed, state } = feedWithState;
    const issns = getFeedIssns(feed, state);
    const companion = findCompanionFeed(otherFeeds, feed, state);
    if (companion) addFeed(feedWithState, getFeedJournal(companion));
    else {
      const journal = journalsById
        .values()
        .find((other) => other.issns.some((issn) => issns.includes(issn)));
      addFeed(feedWithState, journal ?? getFeedJournal(feed), issns);
    }
  }
  const getSortKey = ({ title }: Journal): string => title.replace(/^the /i, '');
  return [...journalsById.values()].sort((a, b) => getSortKey(a).localeCompare(getSortKey(b)));
}
