import { delay } from 'es-toolkit';
import { HttpClient, type RequestOptions } from '../http';

/**
 * arXiv allows one connection and one request every three seconds, across all of its hosts. The
 * margin is for timers that fire early.
 */
const COOLDOWN_MS = 3050;

const client = new HttpClient('arXiv', { concurrency: 1, cooldownMs: COOLDOWN_MS });
const loadedAt = performance.now();

/** A terminated worker may have sent a request just before this module was loaded. */
async function waitForInitialCooldown(): Promise<void> {
  const remainingMs = Math.min(loadedAt + COOLDOWN_MS - performance.now(), COOLDOWN_MS);
  if (remainingMs > 0) await delay(remainingMs);
}

/** Sends a request through the one queue for arXiv. Call it only in the service worker. */
export function requestArxiv<Result>(
  endpoint: string,
  params: Record<string, string>,
  options: Pick<RequestOptions<Result>, 'parse' | 'priority'>,
): Promise<Result> {
  return client.request(`${endpoint}?${new URLSearchParams(params)}`, {
    ...options,
    beforeAttempt: waitForInitialCooldown,
  });
}
