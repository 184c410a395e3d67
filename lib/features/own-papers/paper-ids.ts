import { difference, intersection, orderBy } from 'es-toolkit';
import { getFlaggedIds } from '@/lib/db/flags';
import { getArticles } from '@/lib/db/get-articles';
import { getOtherAuthorsPaperIds } from './additions';
import { omitPublishedPreprints } from './published-versions';

export type Authorship = 'user' | 'supervisor';

/** Returns the added papers of `authorship`, newest first. A joint paper is the user's. */
export async function getOwnPaperIds(authorship: Authorship): Promise<number[]> {
  const [addedIds, supervisorIds] = await Promise.all([
    getFlaggedIds('authored'),
    getOtherAuthorsPaperIds(),
  ]);
  const ids = (authorship === 'user' ? difference : intersection)(addedIds, supervisorIds);
  return orderBy(
    omitPublishedPreprints(await getArticles(ids)),
    [({ year = 0 }) => year, ({ ids: { pmid = 0 } }) => Number(pmid), ({ month = 0 }) => month],
    ['desc'],
  ).map(({ id }) => id);
}
