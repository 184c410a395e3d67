import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, percentile, sumBy } from 'es-toolkit';
import type { Page } from 'playwright-core';
import type { browser } from 'wxt/browser';
import { IDLE_TIMEOUT_MS } from '@/lib/db/shared-query';
import { VERIFIED_BUILD_KEY } from '@/lib/features/updates/build-id';
import { FOLDERS } from '@/lib/model/folders';
import type { Tocsin } from '@/tests/browser/support/tocsin';
import { CHROME_BUILD_DIRECTORY } from '../launch/project';
import {
  checkMaximum,
  checkGrowthRatio,
  formatCount,
  reportValue,
  type Measurement,
} from './measurement';
import { getBenchLibrary, EMPTY_POPUP_PATH, LIBRARY_SIZES } from './libraries';
import { ROW_SELECTOR } from './screen-conditions';
import { JOB_TIMEOUT_MS, stopIdleWorker } from './timing';

declare const chrome: typeof browser;

/** Number of timed openings of each popup. */
const OPEN_TRIAL_COUNT = 11;
/** Number of timed key presses per library size. */
const KEY_PRESS_COUNT = 60;
/** Simulated reading time between key presses, in milliseconds. */
const KEY_PRESS_INTERVAL_MS = 400;

export async function runBenchmark(): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  const keyPressP95TimesMs: number[] = [];
  for (const articleCount of LIBRARY_SIZES) {
    const { app } = await getBenchLibrary(articleCount);
    const sizeLabel = `at ${formatCount(articleCount)}`;
    const { emptyPopupMs, realPopupMs } = await measureOpenTimes(app);
    const page = await app.openPopupPage();
    await page.locator(ROW_SELECTOR).first().waitFor();
    await app.waitUntilIdle(JOB_TIMEOUT_MS);
    const loadedScriptKilobytes = await measureLoadedScriptKilobytes(page);
    const keyPressTimesMs = await measureKeyPressTimes(page);
    const keyPressP95Ms = percentile(keyPressTimesMs, 95);
    keyPressP95TimesMs.push(keyPressP95Ms);
    await app.waitUntilIdle(JOB_TIMEOUT_MS);
    measurements.push(
      reportValue(`Empty React popup opens ${sizeLabel} (ms)`, emptyPopupMs),
      reportValue(`Popup opens to readable rows ${sizeLabel} (ms)`, realPopupMs),
      checkMaximum(`Popup opens ${sizeLabel} (× empty popup)`, realPopupMs / emptyPopupMs, 1.3),
      reportValue(
        `Key press to next article, mark saved, ${sizeLabel} (ms, median)`,
        median(keyPressTimesMs),
      ),
      checkMaximum(
        `Key press to next article, mark saved, ${sizeLabel} (ms, 95th percentile)`,
        keyPressP95Ms,
        50,
      ),
    );
    if (articleCount === LIBRARY_SIZES.at(-1)) {
      measurements.push(
        checkGrowthRatio(
          `Key press ${sizeLabel} (× at ${formatCount(LIBRARY_SIZES[0])})`,
          keyPressP95TimesMs[0],
          keyPressP95Ms,
          1.2,
        ),
        ...(await measureFolderOpenTimes(page, sizeLabel)),
        checkMaximum(
          `Frames dropped in 300 of scrolling ${sizeLabel}`,
          await countDroppedFrames(page),
          0,
        ),
        checkMaximum(
          'Script that the popup loads before it draws (kB)',
          measureInitialScriptKilobytes(),
          419.3,
        ),
        reportValue('Script loaded by the popup in all (kB)', loadedScriptKilobytes),
      );
    }
    await page.close();
  }
  return measurements;
}

/**
 * Returns the median milliseconds from `openPopup` to the first frame with content, for the empty
 * and the real toolbar popup, with the worker stopped.
 */
async function measureOpenTimes(
  app: Tocsin,
): Promise<{ emptyPopupMs: number; realPopupMs: number }> {
  async function timePopupOpen(popupPath: string, selector: string): Promise<number> {
    await stopIdleWorker(app);
    return app.evaluate(
      async ([popupPath, selector, retainedKey]) => {
        // Starts a new reading session, but not as the first page after an update.
        for (const key of Object.keys(localStorage))
          if (key !== retainedKey) localStorage.removeItem(key);
        await chrome.action.setPopup({ popup: popupPath });
        const startTime = performance.now();
        const openPromise = chrome.action.openPopup();
        let view: Window | undefined;
        while (!view?.document.querySelector(selector)) {
          await new Promise((resolve) => setTimeout(resolve, 2));
          view = chrome.extension.getViews({ type: 'popup' }).at(0) as Window | undefined;
        }
        await openPromise;
        await new Promise(view.requestAnimationFrame.bind(view));
        // The frame's layout and paint precede the next task.
        const setPopupTimeout = view.setTimeout.bind(view);
        await new Promise((resolve) => setPopupTimeout(resolve));
        const durationMs = performance.now() - startTime;
        await new Promise((resolve) => setTimeout(resolve, 200));
        view.close();
        return durationMs;
      },
      [popupPath, selector, VERIFIED_BUILD_KEY],
    );
  }
  const [emptyTimesMs, realTimesMs]: number[][] = [[], []];
  for (let trial = 0; trial < OPEN_TRIAL_COUNT; trial++) {
    emptyTimesMs.push(await timePopupOpen(EMPTY_POPUP_PATH, 'p'));
    realTimesMs.push(await timePopupOpen('popup.html', ROW_SELECTOR));
  }
  return { emptyPopupMs: median(emptyTimesMs), realPopupMs: median(realTimesMs) };
}

/**
 * Returns the milliseconds from each key press until the pane shows the next article and the mark
 * is committed. The worker retrains concurrently.
 */
async function measureKeyPressTimes(page: Page): Promise<number[]> {
  const timesMs: number[] = [];
  for (let trial = 0; trial < KEY_PRESS_COUNT; trial++) {
    await openHeldBackIfAtListEnd(page);
    const timer = await page.evaluateHandle(() => {
      const keydownPromise = new Promise<Event>((resolve) =>
        addEventListener('keydown', resolve, { once: true, capture: true }),
      );
      const pane = document.querySelector('article');
      const paneChangePromise = new Promise<void>((resolve) => {
        new MutationObserver((_, observer) => {
          if ((document.querySelector('article') ?? pane) === pane) return;
          observer.disconnect();
          resolve();
        }).observe(document.body, { childList: true, subtree: true });
      });
      const commitPromise = new Promise((resolve) => {
        // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its own `this`
        const { put } = IDBObjectStore.prototype;
        IDBObjectStore.prototype.put = function (...args) {
          if (this.name === 'marks') {
            this.transaction.addEventListener('complete', resolve);
            IDBObjectStore.prototype.put = put;
          }
          return put.apply(this, args);
        };
      });
      const durationMs = Promise.all([keydownPromise, paneChangePromise, commitPromise]).then(
        ([{ timeStamp }]) => performance.now() - timeStamp,
      );
      return { durationMs };
    });
    await page.keyboard.press(trial % 3 === 0 ? 'i' : 'b');
    timesMs.push(await timer.evaluate(({ durationMs }) => durationMs));
    await sleep(KEY_PRESS_INTERVAL_MS);
  }
  return timesMs;
}

async function openHeldBackIfAtListEnd(page: Page): Promise<void> {
  if (await page.locator('li:has([aria-current="true"]) + li[data-article]').count()) return;
  await page.evaluate(() => location.assign('#/heldBack'));
  await page.getByRole('heading', { name: /^Held back/ }).waitFor();
  await page.locator('article').waitFor();
}

async function measureFolderOpenTimes(page: Page, sizeLabel: string): Promise<Measurement[]> {
  const measurements: Measurement[] = [];
  for (const folder of ['interesting', 'boring', 'trueNegative', 'inbox', 'heldBack'] as const) {
    const timesMs: number[] = [];
    for (let trial = 0; trial < 5; trial++) {
      await page.evaluate(() => location.assign('#/deleted'));
      // Waits for the page's cached queries to expire.
      await sleep(IDLE_TIMEOUT_MS + 300);
      timesMs.push(
        await page.evaluate(async (folder) => {
          const startTime = performance.now();
          location.assign(`#/${folder}`);
          for (;;) {
            await new Promise((resolve) => setTimeout(resolve));
            const title = document.querySelector('h1')?.textContent ?? 'Deleted';
            const isRendered =
              document.querySelector('li[data-article] button, [aria-label="End of the list"]') ??
              title.endsWith('(0)');
            if (isRendered && !title.startsWith('Deleted')) return performance.now() - startTime;
          }
        }, folder),
      );
    }
    measurements.push(
      checkMaximum(`Opening ${FOLDERS[folder].name} ${sizeLabel} (ms)`, median(timesMs), 100),
    );
  }
  return measurements;
}

/**
 * Counts dropped frames while scrolling at 2,400 pixels per second. A frame counts as dropped if
 * the interval exceeds 25 ms.
 */
async function countDroppedFrames(page: Page): Promise<number> {
  await sleep(3000);
  return page.getByRole('region', { name: /^Articles in/ }).evaluate(async (list) => {
    let [droppedCount, previousFrameTime] = [0, await new Promise<number>(requestAnimationFrame)];
    for (let frame = 0; frame < 300; frame++) {
      list.scrollTop += 40;
      const frameTime = await new Promise<number>(requestAnimationFrame);
      if (frameTime - previousFrameTime > 25) droppedCount++;
      previousFrameTime = frameTime;
    }
    return droppedCount;
  });
}

function measureInitialScriptKilobytes(): number {
  const paths = readFileSync(join(CHROME_BUILD_DIRECTORY, 'popup.html'), 'utf8').match(
    /chunks\/[^"]+\.js/g,
  );
  return sumBy(paths ?? [], (path) => statSync(join(CHROME_BUILD_DIRECTORY, path)).size) / 1000;
}

async function measureLoadedScriptKilobytes(page: Page): Promise<number> {
  const devtools = await page.context().newCDPSession(page);
  const urls = new Set<string>();
  devtools.on(
    'Debugger.scriptParsed',
    ({ url }) => url.startsWith('chrome-extension:') && urls.add(url),
  );
  await devtools.send('Debugger.enable');
  await devtools.detach();
  return (
    sumBy([...urls], (url) => statSync(join(CHROME_BUILD_DIRECTORY, new URL(url).pathname)).size) /
    1000
  );
}
