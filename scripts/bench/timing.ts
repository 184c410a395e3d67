import { delay, median } from 'es-toolkit';
import type { Page } from 'playwright-core';
import type { Tocsin } from '@/tests/browser/support/tocsin';
import { measureDurationMs } from './measurement';

/** Timeout for the worker's jobs, in milliseconds. */
export const JOB_TIMEOUT_MS = 1_800_000;
const PAGE_WAIT_OPTIONS = { timeout: 180_000 };
/** Exceeds the delay from a change to the articles until the worker updates its indexes. */
const INDEXING_DELAY_MS = 10_500;
/** The time for a stopped worker's process to exit, in milliseconds. */
const WORKER_EXIT_MS = 300;

/** Waits until the worker has finished its jobs, including those that they defer. */
export async function waitUntilIndexed(app: Tocsin): Promise<void> {
  await app.waitUntilIdle(JOB_TIMEOUT_MS);
  await delay(INDEXING_DELAY_MS);
  await app.waitUntilIdle(JOB_TIMEOUT_MS);
}

/** Stops the worker once it is idle, as the browser does after 30 seconds. */
export async function stopIdleWorker(app: Tocsin): Promise<void> {
  await app.waitUntilIdle(JOB_TIMEOUT_MS);
  await app.killWorker();
  await delay(WORKER_EXIT_MS);
}

/**
 * Waits for an element that matches `selector` and contains `text`. Polls on every frame, whereas
 * a locator's retries back off by up to half a second.
 */
export async function waitForElement(page: Page, selector: string, text = ''): Promise<void> {
  await page.waitForFunction(
    ([selector, text]) =>
      [...document.querySelectorAll(selector)].some(({ textContent }) =>
        textContent.includes(text),
      ),
    [selector, text],
    PAGE_WAIT_OPTIONS,
  );
}

/** Clicks the button whose label starts with `text`, in the first frame in which it is enabled. */
export async function clickWhenEnabled(page: Page, text: string): Promise<void> {
  await page.waitForFunction(
    (text) => {
      const button = [
        ...document.querySelectorAll<HTMLElement>('button:enabled:not([aria-disabled=true])'),
      ].find((button) => button.textContent.trim().startsWith(text) && button.checkVisibility());
      button?.click();
      return button !== undefined;
    },
    text,
    PAGE_WAIT_OPTIONS,
  );
}

/**
 * Returns the milliseconds from the navigation to `route` until `waitUntilShown` resolves, in a new
 * tab that has opened on a static screen with the worker stopped.
 */
export async function measureScreenMs(
  app: Tocsin,
  route: string,
  waitUntilShown: (page: Page) => Promise<unknown>,
): Promise<number> {
  await stopIdleWorker(app);
  await using page = await app.openPage('import');
  await waitForElement(page, 'h1', 'Import');
  await app.waitUntilIdle(JOB_TIMEOUT_MS);
  return await measureDurationMs(async () => {
    await page.evaluate((route) => location.assign(`#/${route}`), route);
    await waitUntilShown(page);
  });
}

/** Returns the median of the results of `trialCount` sequential calls of `runTrial`. */
export async function measureMedian(
  trialCount: number,
  runTrial: (trial: number) => Promise<number>,
): Promise<number> {
  const results: number[] = [];
  while (results.length < trialCount) results.push(await runTrial(results.length));
  return median(results);
}

/** Runs `job` and returns its duration and that of the longest main-thread task in `page`. */
export async function timePageJob(
  page: Page,
  job: () => Promise<void>,
): Promise<{ durationMs: number; longestTaskMs: number }> {
  const durationsHandle = await page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((tasks) => {
      durations.push(...tasks.getEntries().map(({ duration }) => duration));
    }).observe({ type: 'longtask' });
    return durations;
  });
  const durationMs = await measureDurationMs(job);
  return { durationMs, longestTaskMs: Math.max(0, ...(await durationsHandle.jsonValue())) };
}
