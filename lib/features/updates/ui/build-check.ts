import { retry, TimeoutError, withTimeout } from 'es-toolkit';
import { browser } from 'wxt/browser';
import { closeDatabase } from '@/lib/db/connection';
import { sendRequest } from '@/lib/worker/messaging';
import { BUILD_CHANNEL, getBuildId, VERIFIED_BUILD_KEY } from '../build-id';
import { saveOpenPages } from '../open-pages';

// After an unpacked extension's files are replaced, Chromium loads pages from the new files but
// runs its cached copy of the old worker until the extension is reloaded.

const RESPONSE_TIMEOUT_MS = 30_000;
/** The `localStorage` key of the build id and time of the last reload. */
const LAST_RELOAD_KEY = 'lastReload';
/** A mismatch within this time of a reload is reported, so that reloads cannot loop. */
const MIN_RELOAD_INTERVAL_MS = 60_000;

/**
 * Resolves if the background worker runs this page's build, and otherwise reloads the extension.
 * Rejects if that does not help. Call before the database is opened.
 */
export async function verifyBuild(): Promise<void> {
  const workerBuildId = await requestWorkerBuildId();
  if (workerBuildId === getBuildId()) return;
  const [reloadedBuildId, reloadedAt] = (localStorage.getItem(LAST_RELOAD_KEY) ?? '').split(' ');
  const isRecent = Math.abs(Date.now() - Number(reloadedAt)) < MIN_RELOAD_INTERVAL_MS;
  if (reloadedBuildId === getBuildId() && isRecent) throw createWorkerError();
  localStorage.setItem(LAST_RELOAD_KEY, `${getBuildId()} ${Date.now()}`);
  await saveOpenPages().catch(console.warn);
  browser.runtime.reload();
  // The reload closes this page.
  await new Promise(() => {});
}

/** Stops this page's writes and reloads it if a worker of another build runs, now or later. */
export async function monitorBuild(): Promise<void> {
  function compareBuildId(workerBuildId: string): void {
    if (workerBuildId === getBuildId()) return;
    closeDatabase();
    localStorage.removeItem(VERIFIED_BUILD_KEY);
    location.reload();
  }
  new BroadcastChannel(BUILD_CHANNEL).onmessage = ({ data }: MessageEvent<string>) =>
    compareBuildId(data);
  const workerBuildId = await requestWorkerBuildId().catch(() => undefined);
  // A worker that gives no id cannot write, so this page continues and the next one verifies.
  if (workerBuildId === undefined) localStorage.removeItem(VERIFIED_BUILD_KEY);
  else compareBuildId(workerBuildId);
}

/**
 * Returns undefined if the worker fails to start or lacks the command, as in releases 1.0 and 2.0.
 * Retries, because a worker that is being terminated fails in the same way.
 */
function requestWorkerBuildId(): Promise<string | undefined> {
  return withTimeout(
    () => retry(() => sendRequest('getBuildId'), { retries: 4, delay: 200 }),
    RESPONSE_TIMEOUT_MS,
  ).catch((error: unknown) => {
    if (error instanceof TimeoutError) throw createWorkerError();
    return undefined;
  });
}

const createWorkerError = (): Error =>
  new Error('Tocsin could not start. Restart your browser, and do not remove the extension.');
