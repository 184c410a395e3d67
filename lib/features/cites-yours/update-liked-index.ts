import { getArticles } from '@/lib/db/get-articles';
import { replaceEntries, type KeyedIds } from '@/lib/db/indexes/keyed-ids';
import { updateIndex } from '@/lib/db/indexes/update-index';
import { isLive } from '@/lib/db/user-data-rows';
import { isLiked } from '@/lib/model/mark';
import { getLikedIndex, getLikedIndexKeys } from './liked-index';
import { getWorkAliases } from './work-aliases';

/**
 * Updates the topic's liked-article index, loading only the articles whose marks have changed and
 * the liked articles that have changed, which may have gained an identifier or a version.
 */
export async function updateLikedIndex(topicId: string): Promise<KeyedIds> {
  const { state } = await updateIndex(getLikedIndex(topicId), {
    async applyChanges(index, { articleIds, rows: marks }) {
      const likes = marks.filter(
        (mark) => mark.topicId === topicId && isLive(mark) && isLiked(mark.verdict),
      );
      const articles = await getArticles(likes.map(({ articleId }) => articleId));
      const aliasLists = await getWorkAliases(articles);
      const entries = articles.map(
        (article, row) => [article.id, getLikedIndexKeys(article, aliasLists[row])] as const,
      );
      replaceEntries(index, articleIds, entries);
    },
  });
  return state;
}
