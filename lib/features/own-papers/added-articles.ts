import { chunk } from 'es-toolkit';
import { iterateAllArticles } from '@/lib/db/indexes/cursor';
import { BATCH_SIZE } from '@/lib/db/user-data-tables';
import {
  filterUnreferencedIds,
  shouldRetainArticle,
  type RetentionPredicate,
} from '@/lib/features/retention/references';
import {
  CITING_FEED_ID,
  createCitationMatcher,
  getWatchedArticles,
} from '@/lib/features/cites-yours/watch-list';
import { OWN_PAPER_FLAGS } from '@/lib/model/annotations';
import type { Article } from '@/lib/model/article';
import { toFeedId } from '@/lib/model/feed-id';
import { toJournalFeed } from '@/lib/model/journal';
import type { UndoScope } from './additions';
import type { FlagRemovalPlan } from './flags';

/**
 * Returns the IDs of the articles that are stored only because of the additions in `scopes`: their
 * papers, the works that those cite, the articles that cite them, and their journals' articles.
 */
export async function findAddedArticleIds(
  scopes: UndoScope[],
  { obsoleteFlags, retainedIds }: FlagRemovalPlan,
): Promise<number[]> {
  const unflaggedIds = new Set(obsoleteFlags.map(([, articleId]) => articleId));
  const findCitedPapers = createCitationMatcher(
    (await getWatchedArticles()).flatMap(({ article: { id, aliases }, isOwn }) =>
      isOwn && unflaggedIds.has(id) ? [] : { id, aliases, isOwn },
    ),
  );
  const isAddedByFeed = (article: Article, feedId: string): boolean =>
    scopes.some(
      ({ addedAt, feedIds }) =>
        article.arrivedAt >= addedAt &&
        (feedId === CITING_FEED_ID
          ? findCitedPapers(article).length === 0
          : feedIds.includes(feedId)),
    );
  // A table of contents stores a journal's articles without its feed, as a publisher's feed does its old items.
  const isAddedByJournal = (article: Article): boolean => {
    const { journal, source, publisherFeedId } = article;
    if (publisherFeedId && isAddedByFeed(article, publisherFeedId)) return true;
    const nlmId = source === 'pubmed' && journal?.nlmId;
    return !!nlmId && isAddedByFeed(article, toFeedId(toJournalFeed({ ...journal, nlmId })));
  };
  const isAdded = (article: Article): boolean =>
    !retainedIds.has(article.id) &&
    (article.feedIds.length > 0 || unflaggedIds.has(article.id) || isAddedByJournal(article)) &&
    article.feedIds.every((feedId) => isAddedByFeed(article, feedId));
  const addedIds: number[] = [];
  for await (const articles of iterateAllArticles())
    addedIds.push(...articles.filter(isAdded).map(({ id }) => id));
  return addedIds;
}

/** Passing over an article, as "Done for today" does, is not use. Nor are these flags. */
const isUsageRow: RetentionPredicate = (row, table) =>
  table === 'flags' && [...OWN_PAPER_FLAGS, 'opened'].some((name) => name === row.name)
    ? false
    : shouldRetainArticle({ ...row, shown: undefined }, table);

/** Returns the `ids` that the user has not marked, tagged, annotated, imported or cited. */
export async function findUnusedIds(ids: number[]): Promise<number[]> {
  const unusedIds: number[] = [];
  for (const batch of chunk(ids, BATCH_SIZE))
    unusedIds.push(...(await filterUnreferencedIds(batch, isUsageRow)));
  return unusedIds;
}
