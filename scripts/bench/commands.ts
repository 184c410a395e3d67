import type { Page } from 'playwright-core';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import { measureAtEachSize, type Step } from './libraries';
import type * as UserData from './library/add-user-data';
import { measureDurationMs, type Measurement } from './measurement';
import { backUpInPage, exportInPage } from './page-jobs';
import { waitForRows } from './screen-conditions';
import { clickWhenEnabled, JOB_TIMEOUT_MS, stopIdleWorker, waitForElement } from './timing';

const TAG_ROUTE = 'search?q=tag:references';
const TAGGED_COUNT = 500;
const TOAST_SELECTOR = '[role=status]';

type PageAction = (page: Page) => Promise<unknown>;

interface PageCommand {
  route: string;
  /** Runs before the timing starts. By default, waits for the rows of a list. */
  prepare?: PageAction;
  /** Performs the command and waits for its visible result. */
  run: PageAction;
  /** Reverts the command for later steps. */
  revert?: PageAction;
}

/** Returns a step that times a command in a new tab, starting with the worker idle. */
function definePageStep(name: string, limitMs: number | undefined, command: PageCommand): Step {
  const { route, prepare = waitForRows, run, revert } = command;
  return {
    name,
    limitMs,
    async measure({ app }) {
      await using page = await app.openPage(route);
      await prepare(page);
      await app.waitUntilIdle(JOB_TIMEOUT_MS);
      const durationMs = await measureDurationMs(() => run(page));
      await revert?.(page);
      return durationMs;
    },
  };
}

/** Returns an action that presses `key` and waits for an element that contains `text`. */
const pressKey =
  (key: string, selector: string, text?: string): PageAction =>
  async (page) => {
    await page.keyboard.press(key);
    await waitForElement(page, selector, text);
  };

const chainActions =
  (...actions: PageAction[]): PageAction =>
  async (page) => {
    for (const action of actions) await action(page);
  };

/** Returns an action that clicks the control `label` and waits for `text` to appear. */
const clickControl =
  (label: string, text: string): PageAction =>
  async (page) => {
    await clickWhenEnabled(page, label);
    await waitForElement(page, 'body', text);
  };

const undo = pressKey('u', TOAST_SELECTOR, 'Undone');
const selectAll = chainActions(waitForRows, pressKey('a', 'h2', 'articles selected'));
const finishDay = clickControl('Done', 'That’s all for today');
const markAll = pressKey('b', TOAST_SELECTOR, 'marked Boring');
const copyReferences = chainActions(
  pressKey('y', 'dialog button:focus'),
  pressKey('y', 'body:not(:has(dialog[open]))'),
);
const waitForStarterScreen: PageAction = (page) =>
  waitForElement(page, 'button', 'Save starter file');

/** Switches to the next topic and waits until its rows have replaced the current ones. */
async function switchTopic(page: Page): Promise<void> {
  const firstId = await page.locator('li[data-article]').first().getAttribute('data-article');
  await page.keyboard.press('t');
  await waitForElement(page, `main:not(:has([data-article="${firstId}"])) li[data-article] button`);
}

async function markStarRead(page: Page): Promise<void> {
  const [count] = /\d[\d,]*/.exec(await page.locator('h1').innerText()) ?? [];
  await pressKey('r', 'h1', `(${Number(count?.replaceAll(',', '')) - 1})`)(page);
}

const STEPS: Step[] = [
  definePageStep('Topic switch', 500, {
    route: 'inbox',
    run: switchTopic,
    revert: chainActions(switchTopic, switchTopic),
  }),
  definePageStep('Done for today', 500, { route: 'inbox', run: finishDay, revert: undo }),
  definePageStep('Undo of Done for today', 500, {
    route: 'inbox',
    prepare: chainActions(waitForRows, finishDay),
    run: chainActions(undo, waitForRows),
  }),
  definePageStep('A starred article is marked read', 200, { route: 'toRead', run: markStarRead }),
  definePageStep(`${TAGGED_COUNT} articles are marked`, 1000, {
    route: TAG_ROUTE,
    prepare: selectAll,
    run: markAll,
    revert: undo,
  }),
  definePageStep(`Undo of ${TAGGED_COUNT} marks`, 1000, {
    route: TAG_ROUTE,
    prepare: chainActions(selectAll, markAll),
    run: undo,
  }),
  definePageStep('First reference copied', 1000, { route: TAG_ROUTE, run: copyReferences }),
  definePageStep(`${TAGGED_COUNT} references copied`, 5000, {
    route: TAG_ROUTE,
    prepare: selectAll,
    run: copyReferences,
  }),
  definePageStep(`Reading list of ${TAGGED_COUNT} opens`, 500, {
    route: TAG_ROUTE,
    run: async (page) => {
      await clickWhenEnabled(page, 'Reading list');
      await waitForElement(page, 'dialog li');
    },
  }),
  definePageStep(`Export of ${TAGGED_COUNT}`, 1000, {
    route: TAG_ROUTE,
    run: (page) => exportInPage(page, TAGGED_COUNT),
  }),
  definePageStep('Backup', undefined, {
    route: 'backup',
    prepare: (page) => waitForElement(page, 'button', 'Back up now'),
    run: backUpInPage,
  }),
  definePageStep('Starter file is saved', 1000, {
    route: 'starter',
    prepare: waitForStarterScreen,
    run: clickControl('Save starter file', 'Saved tocsin-starter'),
  }),
  {
    name: 'Starter file is accepted and ranked with',
    limitMs: 4000,
    async measure({ app }) {
      await using page = await app.openPage('starter');
      const { path } = await app.profile.captureDownload(() =>
        clickWhenEnabled(page, 'Save starter file'),
      );
      const durationMs = await measureDurationMs(async () => {
        await page.locator('input[type=file]').setInputFiles(path);
        await clickControl('Use this file', 'Show my articles')(page);
        await app.sendRequest('updateRankings');
      });
      await page.getByRole('button', { name: 'Undo tocsin-starter' }).click();
      await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
      await waitForElement(page, 'body', 'Starter file removed.');
      return durationMs;
    },
  },
  {
    name: 'Why this article?, worker asleep',
    async measure({ app, ids }) {
      await stopIdleWorker(app);
      const request = { topicId: DEFAULT_TOPIC.id, articleId: ids[ids.length - 1] };
      return measureDurationMs(() => app.sendRequest('explainArticle', request));
    },
  },
  {
    name: 'Articles that cite a new own paper are found',
    async measure({ app, ids }) {
      await stopIdleWorker(app);
      return measureDurationMs(async () => {
        await app.runInExtension(
          '@/scripts/bench/library/add-user-data',
          (userData: typeof UserData, id) => userData.addPapers([id], false),
          ids[ids.length >> 1],
        );
        await app.sendRequest('matchCitations');
      });
    },
  },
];

export function runBenchmark(): AsyncGenerator<Measurement> {
  return measureAtEachSize(STEPS);
}
