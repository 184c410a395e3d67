import type { ProgressCallback } from '@/lib/model/progress';

let progressListener: ProgressCallback | undefined;

/** Calls `listener` after each batch of an upgrade that this page or worker runs. */
export function setUpgradeListener(listener: ProgressCallback | undefined): void {
  progressListener = listener;
}

export function reportUpgradeProgress(fraction: number): void {
  progressListener?.(fraction);
}
