import { retry } from 'es-toolkit';
import { browser } from 'wxt/browser';
import { waitForDatabase } from '@/lib/db/connection';
import { emitEvent } from '@/lib/worker/events';
import { defineJob } from '@/lib/worker/job';
import { onExtensionLoad } from '@/lib/worker/lifecycle';
import type { Service } from '@/lib/worker/service';
import { BUILD_CHANNEL, getBuildId } from './build-id';
import { reopenPages } from './open-pages';

/** Keeps the worker alive during an upgrade, and resumes one that was interrupted. */
const upgradeJob = defineJob('upgrade', async () => {
  await retry(waitForDatabase, { retries: 20, delay: 500 });
  // If the first attempt failed, so did the jobs that build the rankings and inboxes.
  emitEvent('recommendations');
});

export const updatesService = {
  // Must not open the database, because a page calls it before the database may be upgraded.
  commands: { getBuildId },
  start(): void {
    // A page of another build stops writing when it receives this.
    const channel = new BroadcastChannel(BUILD_CHANNEL);
    channel.postMessage(getBuildId());
    channel.close();
    onExtensionLoad(upgradeJob.request);
    browser.runtime.onInstalled.addListener(() => void reopenPages().catch(console.warn));
  },
} satisfies Service;
