import type { ArticleMetadata } from '@/lib/features/ranking/recent-articles';
import { updateProbableVersions } from '@/lib/features/versions/update-probable-versions';

interface VersionContext {
  isProcessed: (id: number) => boolean;
  isFollowed: (id: number) => boolean;
  citingIds: Set<number>;
}

/** Returns `articles` by ID, with the probable links added to their `versionIds`. */
export async function withProbableVersions(
  articles: readonly ArticleMetadata[],
): Promise<Map<number, ArticleMetadata>> {
  const articlesById = new Map<number, ArticleMetadata>();
  for (const article of articles) articlesById.set(article.id, article);
  for (const [id, link] of await updateProbableVersions()) {
    const article = articlesById.get(id);
    if (article)
      articlesById.set(id, { ...article, versionIds: [...article.versionIds, ...link.ids] });
  }
  return articlesById;
}

/**
 * Returns whether to exclude an article so that each work is recommended once: it has another
 * version that `isProcessed`, or is a preprint whose journal version `isFollowed`. Of the articles
 * in `citingIds`, excludes only a preprint whose journal version reports the citation instead.
 */
export function isSuperseded(
  { id: articleId, versionIds, isPreprint }: ArticleMetadata,
  { isProcessed, isFollowed, citingIds }: VersionContext,
): boolean {
  return versionIds.some((id) =>
    citingIds.has(articleId)
      ? isPreprint && citingIds.has(id)
      : isProcessed(id) || (isPreprint && isFollowed(id)),
  );
}
