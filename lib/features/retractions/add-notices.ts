import { isEqual } from 'es-toolkit';
import { db } from '@/lib/db/database';
import { getArticles } from '@/lib/db/get-articles';
import type { Notice } from '@/lib/model/article';
import { mergeNotices } from '@/lib/model/merge-records';

/** Adds the notices to their articles and returns the number of articles changed. */
export function addNotices(noticesById: Map<number, Notice[]>): Promise<number> {
  return db.transaction('rw', db.articles, async () => {
    const changedArticles = (await getArticles([...noticesById.keys()])).flatMap((article) => {
      const notices = mergeNotices(article.notices, noticesById.get(article.id));
      return isEqual(notices, article.notices) ? [] : { ...article, notices };
    });
    if (changedArticles.length > 0) await db.articles.bulkPut(changedArticles);
    return changedArticles.length;
  });
}
