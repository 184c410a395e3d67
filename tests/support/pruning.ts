import { db } from '@/lib/db/database';
import { probableVersionsStore } from '@/lib/db/probable-versions';
import { createExpiryCheck } from '@/lib/features/retention/expiry';

export { pruneArticles } from '@/lib/features/retention/pruning';

/** Returns the ids of the articles that have expired at `cutoffTime`, by checking all of them. */
export async function findPrunableIds(cutoffTime) {
  const checkExpiry = await createExpiryCheck(
    cutoffTime,
    (await probableVersionsStore.get())?.links,
  );
  return (await checkExpiry(await db.articles.toArray())).expiredIds;
}
