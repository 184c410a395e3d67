import { expect, test } from 'vitest';
import { createRecord } from '../support/records';
import { findAxeViolations, launchTocsin, saveScreenshots, seedLibrary } from './support';
import { getListedIds } from './support/reading';

const saveRecords = (app, records) =>
  app.runInExtension(
    '@/lib/db/articles',
    (store, inputRecords) => store.saveArticles(inputRecords.map((record) => ({ record }))),
    records,
  );
const getLikedIds = (app) =>
  app.runInExtension('@/lib/features/folders/queries', (store) =>
    store.getFolderArticleIds('main', 'interesting'),
  );

async function launchWithSearchFixture() {
  const app = await launchTocsin();
  await seedLibrary(app, { articleCount: 60 });
  const ids = await saveRecords(app, [
    createRecord({
      title: 'IL-6 in dried tardigrades',
      abstract: 'Trehalose glass forms.',
      year: 2020,
    }),
    createRecord({ title: 'Trehalose spares a tardigrade', year: 2024 }),
  ]);
  return { app, ids };
}

test('search matches and highlights terms, explains query errors, and works after a worker restart', async () => {
  const { app, ids } = await launchWithSearchFixture();
  const page = await app.openPopupPage();
  const searchBox = page.getByRole('searchbox', { name: 'Search your articles' });
  const submitSearch = async (query) => {
    await searchBox.fill(query);
    await searchBox.press('Enter');
  };

  await submitSearch('title:tardigrade');
  await expect.poll(() => getListedIds(page)).toEqual([ids[1], ids[0]]);
  await app.killWorker();
  await submitSearch('il6 "trehalose gl*" author:tarwick year:2019-2021');
  await expect.poll(() => getListedIds(page)).toEqual([ids[0]]);
  await expect
    .poll(() => page.locator('article mark').allTextContents())
    .toEqual(expect.arrayContaining(['IL-6', 'Trehalose glass']));

  await page.keyboard.press('i');
  await expect.poll(() => getLikedIds(app)).toEqual([ids[0]]);
  await submitSearch('trehalose -folder:interesting');
  await expect.poll(() => getListedIds(page)).toEqual([ids[1]]);
  await submitSearch('trehalose not glass');
  await page.getByText('write NOT in capitals').waitFor();
  await submitSearch('year:soon');
  await page.getByText('“soon” is not a year').waitFor();
});

test('a similar article shows its shared terms, and can be marked and exported', async () => {
  const { app, ids } = await launchWithSearchFixture();
  const page = await app.openPage(`article?id=${ids[0]}`);
  await page.getByText('Similar articles').click();
  const firstResult = page
    .locator('details', { hasText: 'Similar articles' })
    .getByRole('listitem')
    .first();
  expect(await firstResult.textContent()).toMatch(/^Trehalose spares.*Shares tardigradeTrehalose$/);
  expect(await findAxeViolations(page)).toEqual([]);

  await firstResult.getByRole('button').click();
  await page.getByRole('heading', { name: 'Trehalose spares a tardigrade' }).waitFor();
  await page.keyboard.press('i');
  await expect.poll(() => getLikedIds(app)).toEqual([ids[1]]);
  await page.keyboard.press('c');
  await expect
    .poll(() =>
      app.runInExtension('@/lib/db/annotations', (store) => store.getFlaggedIds('exported')),
    )
    .toEqual([ids[1]]);

  await page.getByRole('button', { name: 'Back to the list' }).click();
  await firstResult.getByText('Interesting').waitFor();
  await saveScreenshots(page, 'similar-marked');
});

async function launchWithMap() {
  const app = await launchTocsin();
  const library = await seedLibrary(app, { articleCount: 400, markCount: 60, dayCount: 14 });
  const page = await app.openPage('map');
  await page.getByRole('gridcell').first().waitFor();
  const getNodeTitles = () => page.getByRole('grid').locator('title').allTextContents();
  return {
    app,
    page,
    getNodeTitles,
    panel: page.getByRole('complementary', { name: 'On the map' }),
    ...library,
  };
}

test('the map wraps around, shades nodes, highlights a selection and opens articles for marking', async () => {
  const { app, page, getNodeTitles, panel, records, ids } = await launchWithMap();
  const grid = page.getByRole('grid');
  const initialTitles = await getNodeTitles();
  expect(initialTitles).toHaveLength(225);
  const labelRects = await grid
    .locator('text')
    .evaluateAll((elements) => elements.map((element) => element.getBoundingClientRect().toJSON()));
  expect(labelRects.length).toBeGreaterThanOrEqual(10);
  for (const a of labelRects) {
    const overlappingRects = labelRects.filter(
      (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
    );
    expect(overlappingRects).toEqual([a]);
  }

  const { x, y, width } = await grid.boundingBox();
  await page.mouse.move(x + 20, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 20 + (2 * width) / 15, y + 20, { steps: 3 });
  await page.mouse.up();
  expect((await getNodeTitles()).slice(0, 15)).toEqual([
    ...initialTitles.slice(13, 15),
    ...initialTitles.slice(0, 13),
  ]);
  expect(await grid.getByRole('gridcell', { selected: true }).count()).toBe(0);

  await page.getByLabel('Shade by').selectOption('New this week');
  const newArticleCounts = (await getNodeTitles()).map((text) =>
    Number(/(\d+) new this week/.exec(text)[1]),
  );
  expect(newArticleCounts.reduce((sum, count) => sum + count)).toBe(200);
  await page.getByLabel('Shade by').selectOption('Predicted interest');
  await expect
    .poll(() => panel.getByRole('listitem').first().textContent())
    .toMatch(/sleep|circadian|hippocamp/i);

  const getSelectionStatus = () => panel.getByRole('status').textContent();
  await page.getByLabel('Pick out', { exact: true }).selectOption('Interesting');
  await expect
    .poll(getSelectionStatus)
    .toMatch(new RegExp(`^${(await getLikedIds(app)).length} articles`));
  await page.getByLabel('Pick out', { exact: true }).selectOption('A search');
  await page.getByLabel('Words to pick out').fill('year:1900-');
  await expect.poll(getSelectionStatus).toMatch(/^400 articles/);
  await page.getByLabel('Pick out', { exact: true }).selectOption('A list of PMIDs');
  await page.getByLabel('PMIDs to pick out').fill(`PMID: ${records[399].ids.pmid}\n12345`);
  await panel.getByText('1 not in Tocsin').waitFor();

  await grid.getByRole('gridcell', { name: '1 picked out' }).click();
  expect(await findAxeViolations(page)).toEqual([]);
  await panel.getByRole('listitem').getByRole('button').first().click();
  await page.getByRole('article').waitFor();
  await page.keyboard.press('i');
  await expect.poll(() => getLikedIds(app)).toContain(ids[399]);
  await page.getByRole('button', { name: 'Export or share' }).waitFor();
  await page.goBack();
  const selectedCell = grid.getByRole('gridcell', { name: '1 picked out', selected: true });
  await selectedCell.waitFor();

  await page.goForward();
  await page.getByRole('article').waitFor();
  const listedIds = await getListedIds(page);
  await page.reload();
  await expect.poll(() => getListedIds(page)).toEqual(listedIds);
  await page.getByRole('button', { name: 'Back to the map' }).click();
  await selectedCell.waitFor();
  await panel.getByRole('listitem').first().getByText('Interesting').waitFor();
  await saveScreenshots(page, 'map-reloaded');
});

test('highlighting a selection does not reduce the lightness range of the shading in either color scheme', async () => {
  const { page, panel } = await launchWithMap();
  await page.getByLabel('Shade by').selectOption('Predicted interest');
  async function measureLightnessRange(colorScheme) {
    await page.emulateMedia({ colorScheme });
    const fills = await page
      .getByRole('gridcell')
      .evaluateAll((elements) => elements.map((element) => getComputedStyle(element).fill));
    const lightness = fills.map((fill) => Number(/^oklab\(([\d.]+)/.exec(fill)[1]));
    return Math.max(...lightness) - Math.min(...lightness);
  }
  await page.getByText(/^Predicted interest: /).waitFor();
  const baselineRanges = {
    dark: await measureLightnessRange('dark'),
    light: await measureLightnessRange('light'),
  };
  await page.getByLabel('Pick out', { exact: true }).selectOption('A search');
  await page.getByLabel('Words to pick out').fill('sleep');
  await panel.getByText(/^\d+ articles in/).waitFor();
  await saveScreenshots(page, 'map-picked-out');
  for (const [scheme, range] of Object.entries(baselineRanges)) {
    expect(range).toBeGreaterThan(0);
    expect(await measureLightnessRange(scheme)).toBeGreaterThanOrEqual(range);
  }
});

test('the map layout is stable when articles are added, and supports keyboard navigation and a list view', async () => {
  const { app, page, getNodeTitles, panel, records } = await launchWithMap();
  const getLayout = async () => (await getNodeTitles()).map((text) => text.replace(/\n.*\n/, ' '));
  const initialLayout = await getLayout();
  const clonedRecords = Array.from({ length: 31 }, (_, i) => ({
    ...records[0],
    ids: { pmid: String(92_000_000 + i) },
  }));
  const [cloneId] = await saveRecords(app, clonedRecords);
  await page.getByText('431 articles').waitFor();
  expect(await getLayout()).toEqual(initialLayout);

  await page.goto(`${app.origin}/app.html#/article?id=${cloneId}`);
  await page.getByText('Similar articles').click();
  await page.getByRole('button', { name: 'Show these on the map' }).click();
  await panel.getByText(/^30 articles in/).waitFor();
  const pinnedCell = page.getByRole('gridcell', { name: 'your article is here', selected: true });
  await pinnedCell.waitFor();

  await page.getByRole('grid').press('ArrowRight');
  expect(await pinnedCell.count()).toBe(0);
  for (let step = 1; step < 15; step++) await page.keyboard.press('ArrowRight');
  expect(await pinnedCell.count()).toBe(1);
  await page.keyboard.press('Enter');
  await page.getByRole('grid', { name: 'Detail map' }).getByRole('gridcell').first().waitFor();
  expect(await getNodeTitles()).toHaveLength(25);
  await page.keyboard.press('Escape');
  await pinnedCell.waitFor();
  await page.keyboard.press('ArrowDown');
  expect(await pinnedCell.count()).toBe(0);

  await page.getByRole('button', { name: 'Show as a list' }).click();
  await page
    .getByRole('listitem')
    .filter({ hasText: 'your article is here' })
    .getByRole('button')
    .press('Enter');
  expect(await panel.evaluate((element) => element === document.activeElement)).toBe(true);
  expect(await findAxeViolations(page)).toEqual([]);

  await page.getByRole('button', { name: 'Rebuild…' }).click();
  await page.getByRole('button', { name: 'Rebuild the map' }).click();
  await page.getByRole('button', { name: 'Show as a map' }).click();
  await expect
    .poll(getLayout)
    .toSatisfy((layout) => layout.length > 0 && String(layout) !== String(initialLayout));
});

test('a large library shows its newest and liked articles on the map while the others are placed', async () => {
  const { app, page, ids } = await launchWithMap();
  await page.goto(`${app.origin}/app.html#/settings`);
  // These fill one batch, and the gap in their IDs makes that batch enough for a first result.
  await app.runInExtension('@/lib/db/database', async ({ db }) => {
    const article = await db.articles.toCollection().first();
    const newIds = [...Array.from({ length: 999 }, (_, index) => 5000 + index), 10_000];
    await db.articles.bulkAdd(newIds.map((id) => ({ ...article, id, aliases: [`pmid:${id}`] })));
    await navigator.locks.request('map', () =>
      db.derived.where('key').startsWith('index:places/').delete(),
    );
  });
  // Locks are granted in order, so the second one separates the first load from the placement.
  await page.evaluate(async () => {
    await navigator.locks.request('map', async () => {
      location.hash = '#/map';
      while (!(await navigator.locks.query()).pending.some(({ name }) => name === 'map'));
      void navigator.locks.request(
        'map',
        () => new Promise((resolve) => (globalThis.releaseMapLock = resolve)),
      );
      await navigator.locks.query();
    });
  });
  const partialCount = (1000 + (await getLikedIds(app)).length).toLocaleString('en');
  await page.getByText(`${partialCount} articles so far`).waitFor();
  await page.getByRole('progressbar').waitFor();
  const partialBounds = await page.getByRole('grid').boundingBox();
  expect(await findAxeViolations(page)).toEqual([]);
  await saveScreenshots(page, 'map-partial');

  await page.evaluate(() => globalThis.releaseMapLock());
  const totalCount = (1000 + ids.length).toLocaleString('en');
  await page.getByText(`${totalCount} articles, with like beside like`).waitFor();
  await page.getByRole('progressbar').waitFor({ state: 'detached' });
  expect(await page.getByRole('grid').boundingBox()).toEqual(partialBounds);
});
