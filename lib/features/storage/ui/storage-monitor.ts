import { delay } from 'es-toolkit';
import { markChangesShared } from '@/lib/db/change-sets';
import { isDatabaseOpen } from '@/lib/db/connection';
import { isStorageFullError, STORAGE_FULL_CHANNEL } from '@/lib/db/storage-errors';
import { retryFailedWrites } from '@/lib/ui/kit/storage-retry';
import { reportRejection } from '@/lib/ui/kit/toast';
import { savePendingMarks } from '@/lib/ui/reader/pending-marks';
import { sendRequest } from '@/lib/worker/messaging';
import { isQuotaExhausted, isStorageWritable } from '../free-space';

const RETRY_INTERVAL_MS = 2000;
/** Set from a failed write until the recovery, which a later page may have to perform. */
const RECOVERY_KEY = 'needsStorageRecovery';

export function requestStorageRecovery(): void {
  localStorage.setItem(RECOVERY_KEY, 'true');
}

/**
 * Calls `onChange` when the disk becomes full and when it has free space again, and then repeats the
 * writes and the fetch that failed. Returns a function that stops monitoring.
 */
export function monitorStorage(onChange: (isFull: boolean) => void): () => void {
  const channel = new BroadcastChannel(STORAGE_FULL_CHANNEL);
  let isStopped = false;
  let isRecovering = false;
  /** A fetch that is too large for the remaining space must not restart itself. */
  let hasRefetched = false;

  async function recoverStorage(): Promise<void> {
    if (isRecovering) return;
    isRecovering = true;
    let wasDatabaseClosed = false;
    try {
      requestStorageRecovery();
      while (!(await retryWrites())) {
        onChange(true);
        wasDatabaseClosed ||= !isDatabaseOpen();
        await delay(RETRY_INTERVAL_MS);
        if (isStopped) return;
      }
      localStorage.removeItem(RECOVERY_KEY);
    } finally {
      isRecovering = false;
      onChange(false);
    }
    if (!hasRefetched) {
      hasRefetched = true;
      reportRejection(Promise.all([sendRequest('notifyChange'), sendRequest('refresh')]));
    }
    // A live query that ran while the database was closed has stopped.
    if (wasDatabaseClosed) location.reload();
  }

  async function checkStorage(): Promise<void> {
    if (localStorage.getItem(RECOVERY_KEY) || (await isQuotaExhausted())) await recoverStorage();
    else await savePendingMarks();
  }

  channel.onmessage = () => reportRejection(recoverStorage());
  reportRejection(checkStorage());
  return () => {
    isStopped = true;
    channel.close();
  };
}

/** Returns true if every waiting write has been saved and there is free space for more. */
async function retryWrites(): Promise<boolean> {
  try {
    if (!(await isStorageWritable())) return false;
    // A backup made in the meantime could not record that its rows have left this device.
    await markChangesShared();
    await savePendingMarks();
    await retryFailedWrites();
    return !(await isQuotaExhausted());
  } catch (error) {
    if (isStorageFullError(error) || (await isQuotaExhausted())) return false;
    throw error;
  }
}
