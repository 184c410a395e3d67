import { expose } from 'comlink';
import type { ProgressCallback } from '@/lib/model/progress';
import { createBackup, serializeDatabase } from '../backup';
import { previewFetching, type FetchPreview } from '../feed-backfill';
import type { Backup } from '../format';
import { readBackupFile } from '../read-file';
import { previewRestore, restoreBackup, type RestoreSummary } from '../restore';

/**
 * Cached in the worker between preview and restore, because it is too large to copy to the page and
 * back.
 */
let previewedBackup: Backup | undefined;

const backupApi = {
  createBackup,
  serializeDatabase,
  async preview(
    file: Blob,
    onProgress: ProgressCallback,
  ): Promise<RestoreSummary & FetchPreview & Pick<Backup, 'damagedRowCount'>> {
    previewedBackup = undefined;
    const backup = await readBackupFile(file, {
      onProgress: (fraction) => onProgress(0.5 * fraction),
    });
    const summary = await previewRestore(backup, (fraction) => onProgress(0.5 + 0.5 * fraction));
    previewedBackup = backup;
    return {
      ...summary,
      ...(await previewFetching(backup)),
      damagedRowCount: backup.damagedRowCount,
    };
  },
  async restore(shouldBackfill: boolean, onProgress: ProgressCallback): Promise<RestoreSummary> {
    if (!previewedBackup) throw new Error('Choose the backup file again.');
    const summary = await restoreBackup(previewedBackup, { onProgress, shouldBackfill });
    previewedBackup = undefined;
    return summary;
  },
};

export type BackupApi = typeof backupApi;

expose(backupApi);
