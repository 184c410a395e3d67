import { compact, uniq } from 'es-toolkit';
import { getFlaggedIds } from '@/lib/db/annotations';
import { getArticles } from '@/lib/db/articles';
import { db, type KeyValueRow } from '@/lib/db/database';
import { toPortableArticle, type PortableArticle } from '@/lib/model/merge-articles';
import { OWN_PAPER_FLAGS } from '@/lib/model/annotations';
import type { UserData } from '@/lib/model/user-data';
import { getUndoneAdditionId, toAdditionKey } from './additions';
import { queryDecisionRows } from './decisions';

/** Additions and their decisions, and all own papers and cited works. */
export interface AdditionsSnapshot {
  rows: UserData<KeyValueRow>[];
  articles: PortableArticle[];
}

/** Returns what the cleanup may delete because of the undo records among `settingKeys`, if any. */
export async function readUndoneAdditions(
  settingKeys: string[],
): Promise<AdditionsSnapshot | undefined> {
  const additionIds = compact(settingKeys.map(getUndoneAdditionId));
  const rows = compact(await db.settings.bulkGet(additionIds.map(toAdditionKey)));
  if (rows.length === 0) return undefined;
  rows.push(...(await queryDecisionRows(additionIds).toArray()));
  const ids = await Promise.all(OWN_PAPER_FLAGS.map((name) => getFlaggedIds(name)));
  return { rows, articles: (await getArticles(uniq(ids.flat()))).map(toPortableArticle) };
}
