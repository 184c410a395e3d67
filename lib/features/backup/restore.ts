import { chunk, partition, sumBy } from 'es-toolkit';
import type { AliasFilter } from '@/lib/db/alias-filter';
import { recordReceivedRows, repairUnsharedRowVersions } from '@/lib/db/change-sets';
import { db, USER_DATA_TABLES, type UserDataTableName } from '@/lib/db/database';
import { mergeDuplicateTopics } from '@/lib/db/duplicate-topics';
import { planMerge, type RowChange, type RowChangeListener } from '@/lib/db/merge-rows';
import { withUserDataTransaction, isLive, rewriteRows } from '@/lib/db/user-data-rows';
import {
  BATCH_SIZE,
  getUserDataTable,
  getUserDataTables,
  type UserDataRow,
} from '@/lib/db/user-data-tables';
import { getArticleMergeTables } from '@/lib/db/write-drafts';
import {
  reconcileKeyClaims,
  type KeyConflict,
} from '@/lib/features/citation-keys/reconcile-claims';
import { restoreDecisions } from '@/lib/features/identity/restore-decisions';
import type { MergeRecord } from '@/lib/features/identity/snapshots';
import { detachSharedRecords } from '@/lib/features/identity/shared-records';
import { isUndoRecord, reconcileLibrary } from '@/lib/features/import/revert-imports';
import { requireRetentionConsent } from '@/lib/features/retention/state';
import type { CitationKey } from '@/lib/model/citation-key';
import type { UserData } from '@/lib/model/user-data';
import type { ProgressCallback } from '@/lib/model/progress';
import { requestFeedBackfill } from './feed-backfill';
import { mapUserDataTables, type Backup, type PortableRow } from './format';
import { matchArticles, restoreArticles } from './restore-articles';

export type ChangeCounts = Record<'added' | 'changed' | 'removed', number>;

export interface RestoreSummary {
  createdAt: number;
  newArticleCount: number;
  changeCounts: Record<UserDataTableName, ChangeCounts>;
  keyConflicts: KeyConflict[];
}

/** What a restore has written. */
export interface RestoredChanges {
  /** In the order of the writes. */
  rows: [tableName: string, RowChange[]][];
  addedIds: Set<number>;
  /** The stored articles that the file's identity decisions merged. */
  mergedWorks: MergeRecord[];
}

interface RestoreOptions {
  onProgress?: ProgressCallback;
  /**
   * True if the rows are from another device's file on the sync remote, so they need not be
   * uploaded again.
   */
  isFromSync?: boolean;
  /** Whether to fetch the feeds' articles since the backup was created. */
  shouldBackfill?: boolean;
  /** False if the caller has run `repairUnsharedRowVersions`, once for a series of files. */
  shouldRepairVersions?: boolean;
  aliasFilter?: AliasFilter;
  /** Runs at the end of the transaction. */
  onMerged?: (changes: RestoredChanges) => Promise<void>;
}

/** Returns the summary that `restoreBackup` would produce now, without writing. */
export function previewRestore(
  backup: Backup,
  onProgress?: ProgressCallback,
): Promise<RestoreSummary> {
  return db.transaction('r', [...getUserDataTables(), db.articles], async () => {
    const matches = await matchArticles(backup);
    onProgress?.(0.5);
    const ids = matches.map((id, index) => id ?? -1 - index);
    return (
      await planRestore(
        backup,
        ids,
        ids.filter((id) => id < 0),
      )
    ).summary;
  });
}

/** Atomically merges `file` into the user data. Rows retain their row versions. */
export function restoreBackup(file: Backup, options: RestoreOptions = {}): Promise<RestoreSummary> {
  const { onProgress, onMerged, aliasFilter, isFromSync = false } = options;
  const { shouldBackfill = !isFromSync, shouldRepairVersions = true } = options;
  const tables = [...getArticleMergeTables(), db.feeds, db.topics];
  return withUserDataTransaction(shouldBackfill ? [...tables, db.feedStates] : tables, async () => {
    if (shouldRepairVersions) await repairUnsharedRowVersions();
    await requireRetentionConsent();
    const writtenChanges: Parameters<RowChangeListener>[] = [];
    const recordChanges: RowChangeListener = (...change) => void writtenChanges.push(change);
    let mergedWorks: MergeRecord[] = [];
    const backup = await restoreDecisions(
      file,
      recordChanges,
      (records) => (mergedWorks = records),
    );
    const { ids, addedIds } = await restoreArticles(backup, {
      aliasFilter,
      onProgress: (fraction) => onProgress?.(0.7 * fraction),
    });
    const { changes, summary } = await planRestore(backup, ids, [...addedIds]);
    const totalCount = sumBy(USER_DATA_TABLES, (table) => changes[table].length);
    let writtenCount = 0;
    for (const table of USER_DATA_TABLES) {
      recordChanges(table, changes[table]);
      const [syncedChanges, otherChanges] = partition(
        changes[table],
        ({ isIncomingVersion }) => isFromSync && isIncomingVersion,
      );
      for (const batch of [
        ...chunk(syncedChanges, BATCH_SIZE),
        ...chunk(otherChanges, BATCH_SIZE),
      ]) {
        const rows = batch.map(({ row }) => row);
        const isSynced = isFromSync && batch[0].isIncomingVersion;
        await rewriteRows(getUserDataTable(table), rows, { isSynced });
        if (isSynced) await recordReceivedRows(rows.length);
        onProgress?.(0.7 + (0.3 * (writtenCount += batch.length)) / totalCount);
      }
    }
    await reconcileLibrary(changes, addedIds);
    await detachSharedRecords();
    await mergeDuplicateTopics(recordChanges);
    await onMerged?.({ rows: writtenChanges, addedIds, mergedWorks });
    const feedIds = backup.rows.feeds.map(({ id }) => id as string);
    if (shouldBackfill) await requestFeedBackfill(feedIds, backup.createdAt);
    return summary;
  });
}

async function planRestore(
  backup: Backup,
  ids: number[],
  addedIds: number[],
): Promise<{ changes: Record<UserDataTableName, RowChange[]>; summary: RestoreSummary }> {
  const addedIdSet = new Set<number | undefined>(addedIds);
  const toLocalRow = ({ article, ...row }: PortableRow): UserDataRow =>
    Object.assign(row, { sequence: 0 }, article !== undefined && { articleId: ids[article] });
  const changes = mapUserDataTables<RowChange[]>(() => []);
  for (const name of USER_DATA_TABLES) {
    const table = getUserDataTable(name);
    const isKeyedByArticle = table.schema.primKey.name.includes('articleId');
    const isNew = ({ articleId }: UserDataRow): boolean =>
      isKeyedByArticle && addedIdSet.has(articleId);
    changes[name] = await planMerge(table, backup.rows[name].map(toLocalRow), isNew);
  }
  const changeCounts = mapUserDataTables((table) => countChanges(changes[table]));
  const { claims, keyConflicts } = await reconcileKeyClaims(
    changes.citationKeys.map(({ row }) => row as UserData<CitationKey>),
    async (id) => ((await db.articles.get(id)) ?? backup.articles[ids.indexOf(id)]).title,
  );
  const storedClaims = await db.citationKeys.bulkGet(claims.map(({ id }) => id));
  changes.citationKeys.push(
    ...claims.map((row, index) => ({
      row,
      storedRow: storedClaims[index],
      isIncomingVersion: false,
    })),
  );
  const { createdAt } = backup;
  return {
    changes,
    summary: { createdAt, newArticleCount: addedIdSet.size, changeCounts, keyConflicts },
  };
}

function countChanges(changes: RowChange[]): ChangeCounts {
  const counts = { added: 0, changed: 0, removed: 0 };
  for (const { row, storedRow } of changes) {
    if (isUndoRecord(row)) continue;
    if (isLive(row)) counts[isLive(storedRow) ? 'changed' : 'added']++;
    else if (isLive(storedRow)) counts.removed++;
  }
  return counts;
}
