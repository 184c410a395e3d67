import type { Page } from 'playwright-core';
import { FOLDERS } from '@/lib/model/folders';
import { measureAtEachSize, type Step } from './libraries';
import { measureDurationMs, type Measurement } from './measurement';
import { waitForInsights, waitForMap, waitForRows } from './screen-conditions';
import { clickWhenEnabled, JOB_TIMEOUT_MS, measureScreenMs, waitForElement } from './timing';

const LOADED_JOURNAL_SELECTOR = 'li[aria-busy="false"] a';
/** Target for opening a screen, in milliseconds. */
const MAX_OPEN_MS = 1000;

type Condition = (page: Page) => Promise<unknown>;

/** Waits for a heading that contains `text`, and then until no progress bar is left. */
const waitForHeading =
  (text: string): Condition =>
  async (page) => {
    await waitForElement(page, 'main :is(h1, h2, h3)', text);
    await waitForElement(page, 'main:not(:has(progress))');
  };

const waitForFolder: Condition = (page) =>
  waitForElement(page, 'li[data-article] button, main [class*=empty] h2');

/** There may be no suggestion to show, but the Web Worker that computes them always ends. */
const waitForSuggestions: Condition = async (page) => {
  const worker = await page.waitForEvent('worker', (worker) => worker.url().includes('suggest'));
  await worker.waitForEvent('close', { timeout: JOB_TIMEOUT_MS });
};

/** Each screen's name, route and end event. */
const SCREENS: [name: string, route: string, waitUntilShown: Condition][] = [
  ...Object.entries(FOLDERS).map(([route, { name }]): [string, string, Condition] => [
    name,
    route,
    waitForFolder,
  ]),
  ['A tag', 'search?q=tag:references', waitForRows],
  ['Search results', 'search?q=microglia+receptor', waitForRows],
  ['An article', 'article?id=1000', (page) => waitForElement(page, 'article')],
  ['Journals', 'feeds', (page) => waitForElement(page, LOADED_JOURNAL_SELECTOR)],
  ['Journals with its suggestions', 'feeds', waitForSuggestions],
  ['Interests', 'interests', waitForHeading('Rules')],
  ['Settings', 'settings', waitForHeading('The line')],
  ['Sync and backup', 'backup', waitForHeading('Save a backup')],
  ['Starter file', 'starter', (page) => waitForElement(page, 'button', 'Save starter file')],
  ['Cited for', 'cited-for', waitForHeading('Key papers')],
  ['Cited for, a search', 'cited-for?q=microglia', waitForHeading('Cited for “')],
  ['Insights', 'insights', waitForInsights],
  ['Insights, again', 'insights', waitForInsights],
  ['Map', 'map', waitForMap],
  ['Map, again', 'map', waitForMap],
];

const SCREEN_STEPS: Step[] = SCREENS.map(([name, route, waitUntilShown]) => ({
  name: `${name} opens`,
  limitMs: MAX_OPEN_MS,
  measure: ({ app }) => measureScreenMs(app, route, waitUntilShown),
}));

/** Runs before the Library opens, which would do the search for duplicates in the background. */
const REVIEW_STEP: Step = {
  name: 'Review of duplicates opens',
  measure: ({ app }) =>
    measureScreenMs(app, 'library?view=review', waitForHeading('Check your library')),
};

const OTHER_STEPS: Step[] = [
  {
    name: 'A table of contents opens',
    limitMs: MAX_OPEN_MS,
    async measure({ app }) {
      await using page = await app.openPage('feeds');
      await waitForElement(page, LOADED_JOURNAL_SELECTOR);
      return await measureDurationMs(async () => {
        await page.locator(LOADED_JOURNAL_SELECTOR).first().dispatchEvent('click');
        await waitForElement(page, 'article');
      });
    },
  },
  {
    name: 'To read opens grouped by interest',
    limitMs: 1500,
    async measure({ app }) {
      await app.evaluate(() => localStorage.setItem('prefers:queueGroups', 'true'));
      return measureScreenMs(app, 'toRead', waitForRows).finally(() =>
        app.evaluate(() => localStorage.removeItem('prefers:queueGroups')),
      );
    },
  },
  {
    name: 'Every scorer is cross-validated',
    async measure({ app }) {
      await using page = await app.openPage('insights');
      await waitForInsights(page);
      await page.getByText('Scorers, and what sways you').click();
      return await measureDurationMs(async () => {
        await clickWhenEnabled(page, 'Compare the scorers');
        await waitForElement(page, 'main', 'Compared on');
      });
    },
  },
];

export function runBenchmark(): AsyncGenerator<Measurement> {
  return measureAtEachSize([REVIEW_STEP, ...SCREEN_STEPS, ...OTHER_STEPS]);
}
