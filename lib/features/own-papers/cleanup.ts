import { chunk, isEqual, omit } from 'es-toolkit';
import { getArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { deleteArticles } from '@/lib/db/delete-articles';
import { deleteUnfollowedFeedStates } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { putUserDataRows, withUserDataTransaction } from '@/lib/db/user-data-rows';
import { BATCH_SIZE } from '@/lib/db/user-data-tables';
import { defineLocal } from '@/lib/db/values';
import { requestRescan } from '@/lib/features/all-pubmed/rescan';
import { resetCitationLookup } from '@/lib/features/cites-yours/weekly-lookup';
import { getFetchProgress } from '@/lib/features/fetching/status';
import { findAddedArticleIds, findUnusedIds } from './added-articles';
import {
  getUndoScopes,
  listAdditions,
  listUndoneAdditions,
  toAdditionKey,
  toUndoRecord,
  withAdditionsLock,
  type UndoScope,
} from './additions';
import { queryDecisionRows } from './decisions';
import { countFlagRows, planFlagRemoval } from './flags';
import { newPaperChecksStore } from './new-paper-state';

// An undo is synced as one row without names or identifiers, and each device deletes the addition,
// its flags and its articles itself. Tombstones would retain every paper in every backup.

/** The undone additions whose articles this device has yet to delete, by addition ID. */
export const pendingCleanupsStore = defineLocal<Record<string, UndoScope>>('ownPapers:pending', {});

/** The state at the last cleanup, which shows whether a merge has delivered rows to delete. */
const lastCleanupStore = defineLocal('ownPapers:lastCleanup', {
  undoneIds: [] as string[],
  flagCounts: [] as number[],
});

/** Applies the undos that a merge delivered, and finishes those that a fetch was overlapping. */
export async function cleanUpUndoneAdditions(): Promise<void> {
  await deleteUndoneAdditionRows();
  await deleteProposalData(Object.keys(await getUndoScopes()));
  if (!(await getFetchProgress())) await runPendingCleanups();
}

/** Also converts the undone additions of release 2.0, which retained their name and papers. */
async function deleteUndoneAdditionRows(): Promise<void> {
  const additions = await listUndoneAdditions();
  if (additions.length === 0) return;
  await withUserDataTransaction([db.settings], async () => {
    const scopes = await getUndoScopes();
    await putUserDataRows(
      db.settings,
      additions.flatMap(({ id, addedAt, feedIds }) =>
        id in scopes ? [] : toUndoRecord(id, { addedAt, feedIds }),
      ),
    );
    await db.settings.bulkDelete(additions.map(({ id }) => toAdditionKey(id)));
  });
}

/** Deletes the proposals and decisions of the undone `additionIds`, which name papers. */
export async function deleteProposalData(additionIds: string[]): Promise<void> {
  const decisionKeys = await queryDecisionRows(additionIds).primaryKeys();
  if (decisionKeys.length > 0) await db.settings.bulkDelete(decisionKeys);
  const checks = await newPaperChecksStore.get();
  if (additionIds.some((id) => id in checks))
    await newPaperChecksStore.update((latestChecks) => omit(latestChecks, additionIds));
}

/** A cleanup that overlaps a fetch stays pending, because that fetch may store more articles. */
export function runPendingCleanups(): Promise<void> {
  return withAdditionsLock(async () => {
    const [syncedScopes, lastCleanup] = [await getUndoScopes(), await lastCleanupStore.get()];
    const undoneIds = Object.keys(syncedScopes);
    const scopes = {
      ...omit(syncedScopes, lastCleanup.undoneIds),
      ...(await pendingCleanupsStore.get()),
    };
    const hasScopes = Object.keys(scopes).length > 0;
    const flagCounts = undoneIds.length > 0 ? await countFlagRows() : lastCleanup.flagCounts;
    if (!hasScopes && isEqual(flagCounts, lastCleanup.flagCounts)) return;

    const isFetching = (await getFetchProgress()) !== undefined;
    await deleteAddedData(Object.values(scopes));
    if (isFetching) return;
    await lastCleanupStore.set({ undoneIds, flagCounts: await countFlagRows() });
    await pendingCleanupsStore.update((pendingScopes) => omit(pendingScopes, Object.keys(scopes)));
  });
}

/** Deletes the flags last, because they identify the articles if the cleanup is interrupted. */
async function deleteAddedData(scopes: UndoScope[]): Promise<void> {
  const flagPlan = await planFlagRemoval(await listAdditions());
  if (scopes.length + flagPlan.obsoleteFlags.length === 0) return;
  await deleteUnfollowedFeedStates(scopes.flatMap(({ feedIds }) => feedIds));
  await resetCitationLookup();
  for (const { addedAt } of scopes) await requestRescan(addedAt);
  for (const batch of chunk(await findAddedArticleIds(scopes, flagPlan), BATCH_SIZE))
    await db.transaction('rw', db.tables, () => deleteAddedArticles(batch));
  await db.flags.bulkDelete(flagPlan.obsoleteFlags);
}

/**
 * Skips the articles of a feed that is followed again. Detaches those in use from their feeds, so
 * that they are as if the feeds had never delivered them.
 */
async function deleteAddedArticles(candidateIds: number[]): Promise<void> {
  const followedFeedIds = (await listFeeds()).map(({ id }) => id);
  const ids = (await getArticles(candidateIds))
    .filter(({ feedIds }) => !feedIds.some((feedId) => followedFeedIds.includes(feedId)))
    .map(({ id }) => id);
  // Dexie loses the transaction after consecutive awaits that make no request.
  if (ids.length === 0) return;
  await deleteArticles(await findUnusedIds(ids));
  await db.articles.bulkPut(
    (await getArticles(ids))
      .filter(({ feedIds }) => feedIds.length > 0)
      .map((article) => ({ ...article, feedIds: [] })),
  );
}
