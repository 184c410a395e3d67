import { memoize } from 'es-toolkit';
import { useMemo } from 'react';
import { readIndex } from '@/lib/db/indexes/stored-index';
import { SharedQuery } from '@/lib/db/shared-query';
import type { Article } from '@/lib/model/article';
import { useSharedQuery } from '@/lib/ui/kit/use-shared-query';
import { useTopic } from '@/lib/ui/topic-context';
import { getLikedIndex, createLikedLinkFinder, type LikedArticleLinks } from '../liked-index';
import { createCitationMatcher, watchListStore, type WatchedPaper } from '../watch-list';

export interface CitationLinks extends LikedArticleLinks {
  citedWatchedPapers: WatchedPaper[];
  /** Defined if the article itself is watched. */
  watchEntry?: WatchedPaper;
}

const watchQuery = new SharedQuery(async () => {
  const papers = (await watchListStore.get()) ?? [];
  return { papers, findCitedPapers: createCitationMatcher(papers) };
});

const getLikedIndexQuery = memoize(
  (topicId: string) =>
    new SharedQuery(async () =>
      createLikedLinkFinder((await readIndex(getLikedIndex(topicId)))?.state),
    ),
);

/**
 * Returns the article's links to watched and liked papers. All rendered rows share the same two
 * queries.
 */
export function useCitationLinks(article: Article): CitationLinks {
  const watchData = useSharedQuery(watchQuery);
  const findLikedLinks = useSharedQuery(getLikedIndexQuery(useTopic().id));
  return useMemo(
    () => ({
      ...(findLikedLinks?.(article) ?? { isLiked: false, citedIds: [] }),
      citedWatchedPapers: watchData?.findCitedPapers(article) ?? [],
      watchEntry: watchData?.papers.find(({ id }) => id === article.id),
    }),
    [article, watchData, findLikedLinks],
  );
}
