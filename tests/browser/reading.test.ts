import { expect, test } from 'vitest';
import { toPlainText } from '@/lib/model/rich-text';
import { HOUR_MS } from '@/lib/model/time/days';
import { findAxeViolations, launchTocsin, saveScreenshots, seedLibrary } from './support';
import {
  clickMenuItem,
  locateButton,
  getCurrentId,
  getFolderIds,
  getListedIds,
  pressKeys,
  locateInboxHeading,
  getVerdicts,
  revealRow,
} from './support/reading';

async function launchWithRankedInbox(options = {}) {
  const app = await launchTocsin();
  const library = await seedLibrary(app, { articleCount: 130, markCount: 45, ...options });
  const popup = await app.openPopupPage();
  await getCurrentId(popup);
  return { app, popup, ...library };
}

const locateRow = (page, id) => page.locator(`li[data-article="${id}"]`);

test('before any mark the list shows no percentages, and an undo works from any screen', async () => {
  const { app, popup } = await launchWithRankedInbox({ markCount: 0 });
  await locateButton(popup, 'View').click();
  await popup.getByText(/Newest first/).waitFor();
  await popup.keyboard.press('Escape');
  expect(await popup.getByRole('region', { name: 'Articles in Inbox' }).innerText()).not.toMatch(
    /^\d+%$/m,
  );

  // Undo opens its article even if the current list does not contain it, so that the next key
  // applies to that article.
  const firstId = await getCurrentId(popup);
  await pressKeys(popup, 'b');
  await expect.poll(() => getVerdicts(app, [firstId])).toEqual(['boring']);
  await popup.getByRole('link', { name: 'To read' }).click();
  await popup.getByRole('heading', { name: 'To read (0)' }).waitFor();
  await pressKeys(popup, 'u');
  await locateButton(popup, 'Star').waitFor();
  await pressKeys(popup, 's');
  await expect.poll(() => getListedIds(popup)).toEqual([firstId]);
  await locateButton(popup, 'Done').waitFor();
});

test('shortcuts mark and advance without reordering visible rows, and undo returns to the article', async () => {
  const { app, popup } = await launchWithRankedInbox();
  await locateInboxHeading(popup, await app.getBadgeText()).waitFor();
  const topIds = (await getListedIds(popup)).slice(0, 5);
  await pressKeys(popup, 'ibxs');
  await expect
    .poll(() => getVerdicts(app, topIds))
    .toEqual(['interesting', 'boring', 'skipped', 'starred', undefined]);
  await app.waitUntilIdle();
  expect(await getCurrentId(popup)).toBe(topIds[4]);
  expect((await getListedIds(popup)).slice(0, 5)).toEqual(topIds);
  await locateInboxHeading(popup, await app.getBadgeText()).waitFor();

  await pressKeys(popup, 'uu');
  await expect.poll(() => getCurrentId(popup)).toBe(topIds[2]);
  expect(await getVerdicts(app, topIds)).toEqual([
    'interesting',
    'boring',
    undefined,
    undefined,
    undefined,
  ]);
  await popup.keyboard.press('ArrowUp');
  expect(await getCurrentId(popup)).toBe(topIds[1]);
  await pressKeys(popup, '?');
  await popup.getByRole('dialog', { name: 'Keys' }).getByText('Copy BibTeX').waitFor();
  expect(await findAxeViolations(popup)).toEqual([]);
});

test('a mark and a partially typed tag persist when the popup closes; it reopens at the cursor within a reading session and at the top the next day', async () => {
  const { app, popup: tab } = await launchWithRankedInbox();
  const topIds = await getListedIds(tab);
  await tab.close();
  let popup = await app.openToolbarPopup();
  await getCurrentId(popup);
  await pressKeys(popup, 'jj');
  await popup.evaluate(() => addEventListener('keydown', () => setTimeout(close)));
  await pressKeys(popup, 'i').catch(() => undefined);
  await expect.poll(() => getVerdicts(app, [topIds[2]])).toEqual(['interesting']);

  popup = await app.openToolbarPopup();
  expect(await getCurrentId(popup)).toBe(topIds[3]);
  await pressKeys(popup, 'u');
  await expect.poll(() => getCurrentId(popup)).toBe(topIds[2]);
  await pressKeys(popup, 'b');
  await popup.getByLabel('Add a tag').waitFor();
  await pressKeys(popup, 'lmoss');
  await popup.evaluate(() => setTimeout(close));
  await app.waitUntilIdle();

  await app.context.addInitScript(
    `{ const now = Date.now; Date.now = () => now() + ${20 * HOUR_MS}; }`,
  );
  popup = await app.openPopupPage();
  expect(await getCurrentId(popup)).toBe((await getFolderIds(app, 'inbox'))[0]);
  await pressKeys(popup, 'u');
  await popup.getByText('Nothing to undo').waitFor();
  await expect
    .poll(() =>
      app.runInExtension(
        '@/lib/db/annotations',
        (store, id) => store.getArticleTags(id),
        topIds[3],
      ),
    )
    .toEqual(['moss']);
});

test('a new ranking replaces the selected article only until the user acts on it', async () => {
  const { app, popup } = await launchWithRankedInbox();
  // Stops the dwell timer, which would otherwise pin the selection after four seconds.
  await popup.evaluate(() => (performance.now = () => 0));
  const [firstId, secondId, thirdId] = await getListedIds(popup);
  async function setDeleted(ids, isDeleted, expectedTopId) {
    await app.runInExtension(
      '@/lib/db/user-actions',
      (store, [ids, isDeleted]) => store.setDeleted('main', ids, isDeleted),
      [ids, isDeleted],
    );
    await app.sendRequest('refreshInboxes');
    await expect.poll(async () => (await getListedIds(popup))[0]).toBe(expectedTopId);
  }
  await setDeleted([firstId, secondId], true, thirdId);
  await setDeleted([secondId], false, secondId);
  expect(await getCurrentId(popup)).toBe(secondId);

  await pressKeys(popup, 'o');
  await popup.getByText('Opened in a background tab').waitFor();
  await setDeleted([firstId], false, firstId);
  expect(await getCurrentId(popup)).toBe(secondId);
});

test('a tab left open for 20 hours resets to the top of the latest ranking', async () => {
  const { app, popup } = await launchWithRankedInbox();
  await pressKeys(popup, 'ibb');
  await app.waitUntilIdle();
  const [bestId] = await getFolderIds(app, 'inbox');
  await popup.evaluate((offsetMs) => {
    const now = Date.now;
    Date.now = () => now() + offsetMs;
  }, 20 * HOUR_MS);
  await popup.mouse.move(500, 300);
  await expect.poll(async () => (await getListedIds(popup))[0]).toBe(bestId);
  expect(await getCurrentId(popup)).toBe(bestId);
});

test('"Done for today" dismisses only opened articles, clears the badge, and can be undone', async () => {
  const { app, popup } = await launchWithRankedInbox();
  const [badgeText, topIds] = [await app.getBadgeText(), await getListedIds(popup)];
  const list = popup.getByRole('region', { name: 'Articles in Inbox' });
  await list.evaluate((element) => (element.scrollTop = element.scrollHeight));
  await popup.locator(`li[aria-posinset="${badgeText}"]`).waitFor();
  await list.evaluate((element) => (element.scrollTop = 0));
  await pressKeys(popup, 'jj');
  await locateButton(popup, 'Done for today').click();
  await popup.getByRole('heading', { name: 'That’s all for today' }).waitFor();
  await expect.poll(() => app.getBadgeText()).toBe('');
  expect((await getFolderIds(app, 'older')).sort()).toEqual(topIds.slice(0, 2).sort());
  await pressKeys(popup, 'u');
  await expect.poll(() => app.getBadgeText()).toBe(badgeText);
  await expect.poll(() => getListedIds(popup)).toContain(topIds[0]);
});

test('the counts previewed in Settings match the inbox, and a changed keyword rule applies immediately', async () => {
  const { app, popup, ids, records } = await launchWithRankedInbox();
  const firstId = await getCurrentId(popup);
  const page = await app.openPage('settings');
  for (const name of [/^More thorough/, /^Stricter/, /^A number/]) {
    const optionLabel = page.locator('label').filter({ hasText: name });
    const [, previewCount] = (await optionLabel.getByText(/in today’s list/).innerText()).match(
      /^(\d+)/,
    );
    await optionLabel.click();
    await locateInboxHeading(popup, previewCount).waitFor();
    await expect.poll(() => app.getBadgeText()).toBe(previewCount);
  }
  const countInput = page.getByLabel('Articles a day', { exact: true });
  const baselineCount = Number(await app.getBadgeText());
  await countInput.fill('22');
  await countInput.blur();
  await expect.poll(() => app.getBadgeText()).toBe(String(baselineCount + 2));
  await countInput.fill('');
  await countInput.pressSequentially('5000');
  await page.getByText('Until then it stays at 22 a day.').waitFor();
  await app.waitUntilIdle();
  expect(await app.getBadgeText()).toBe(String(baselineCount + 2));
  expect(await findAxeViolations(page)).toEqual([]);

  const getTitle = (id) => toPlainText(records[ids.indexOf(id)].title);
  await page.getByRole('link', { name: 'Interests' }).click();
  await page.getByLabel('Never show').fill(getTitle(firstId));
  await page.keyboard.press('Enter');
  await expect.poll(async () => (await getFolderIds(app, 'heldBack')).at(-1)).toBe(firstId);
  const worstId = (await getFolderIds(app, 'heldBack')).at(-2);
  await page.getByLabel('Always show').fill(getTitle(worstId));
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: 'Inbox', exact: true }).click();
  await expect.poll(async () => (await getFolderIds(app, 'inbox')).at(-1)).toBe(worstId);
  await revealRow(page, locateRow(page, worstId));
  await locateRow(page, worstId).getByText('Always shown').waitFor();
});

test('any list can be sorted, filtered and shown as a table, and article types can be hidden', async () => {
  const { app, popup, ids, records } = await launchWithRankedInbox({ dayCount: 10 });
  const getListedJournals = async (page) =>
    (await getListedIds(page)).map((id) => records[ids.indexOf(id)].journal.abbreviation);
  await locateButton(popup, 'View').click();
  await popup.getByRole('radio', { name: 'By journal and issue' }).click();
  await popup.getByRole('region').locator('p b').first().waitFor();
  const listedJournals = await getListedJournals(popup);
  expect(listedJournals.length).toBeGreaterThan(1);
  expect(listedJournals).toEqual(listedJournals.toSorted());
  for (const name of ['Research', 'Review', 'News', 'Comment', 'Correction']) {
    await popup.getByRole('checkbox', { name }).uncheck();
  }
  await popup.getByRole('heading', { name: '85 hidden by type' }).waitFor();
  await popup.keyboard.press('Escape');
  await locateButton(popup, 'Show every type').click();
  await getCurrentId(popup);

  const page = await app.openPage('search?q=year:2000-2100');
  const sidebar = page.getByRole('navigation', { name: 'Folders and tools' });
  expect(await sidebar.getByRole('link').count()).toBeLessThan(12);
  await locateButton(page, 'View').click();
  await page.getByLabel('Compact table').check();
  await page.keyboard.press('Escape');
  await locateButton(page, 'Sort by percentage').click();
  const getCellTexts = (selector) => page.locator(`li[data-article] ${selector}`).allInnerTexts();
  const getPercentages = async () =>
    (await getCellTexts('button')).map((text) => Number(/(\d+)%/.exec(text)?.[1]));
  await expect.poll(async () => (await getPercentages())[0]).toBeGreaterThan(50);
  await expect
    .poll(async () => (await getPercentages()).every((percentage) => percentage > 0))
    .toBe(true);
  expect(await getPercentages()).toEqual((await getPercentages()).toSorted((a, b) => b - a));
  const listBox = await page.getByRole('region', { name: /^Articles in/ }).boundingBox();
  const twentiethRowBox = await page.locator('li[aria-posinset="20"]').boundingBox();
  expect(twentiethRowBox.y + twentiethRowBox.height).toBeLessThanOrEqual(
    listBox.y + listBox.height,
  );
  await saveScreenshots(page, 'table');
  expect(await findAxeViolations(page)).toEqual([]);

  await page.getByRole('region', { name: /^Articles in/ }).press('Enter');
  await locateButton(page, 'Back to the table').click();
  await expect
    .poll(() => page.getByRole('region', { name: /^Articles in/ }).boundingBox())
    .toEqual(listBox);
  await page.locator('li[aria-posinset="3"] button').click();
  await saveScreenshots(page, 'table-and-pane');
  await locateButton(page, 'Sort by date').click();
  const creationDates = (await getListedIds(page)).map((id) => records[ids.indexOf(id)].createdOn);
  expect(new Set(creationDates).size).toBeGreaterThan(1);
  expect(creationDates).toEqual(creationDates.toSorted().toReversed());
  const journal = records[0].journal.abbreviation;
  await locateButton(page, 'View').click();
  await page.getByLabel('Journal', { exact: true }).selectOption(journal);
  const articleCount = records.filter((record) => record.journal.abbreviation === journal).length;
  await page.getByText(`Only ${journal}: ${articleCount} of`).waitFor();
  expect(new Set(await getListedJournals(page))).toEqual(new Set([journal]));
});

test('a large backlog is capped per day, with a link to the remaining articles', async () => {
  const { app, popup } = await launchWithRankedInbox({ articleCount: 1245, dayCount: 30 });
  const recommendedCount = Number(await app.getBadgeText());
  expect(recommendedCount).toBeLessThan(120);
  await locateInboxHeading(popup, recommendedCount).waitFor();
  await clickMenuItem(popup, 'View', /more for other days.*held back/);
  await popup.getByText('Worth a look, on another day').waitFor();
  await popup
    .locator(`li[aria-setsize="${1200 - recommendedCount}"]`)
    .first()
    .waitFor();
});

test("rows and the article pane show authors, notices and the user's annotations", async () => {
  const { app, popup } = await launchWithRankedInbox();
  // Until the user starts reading, a new ranking replaces the open article.
  await popup.locator('li[data-article] [aria-current="true"]').click();
  const id = await getCurrentId(popup);
  const title = `${'A long preamble on sleep, '.repeat(7)}shows the finding`;
  const changes = {
    title: [title],
    authors: [...'ABCDEFGHIJKL'].map((letter) => ({ family: `${letter}wick`, initials: 'O' })),
    lastAuthorAffiliation: 'Institute of Moss, Tarwick',
    notices: [{ type: 'erratum', citation: 'Moss J 2026;1:2' }],
    kind: 'review',
  };
  await app.runInExtension(
    '@/lib/db/database',
    ({ db }, input) => db.articles.update(input.id, input.changes),
    { id, changes },
  );
  const entry = { articleId: id, fields: { annote: 'Check figure 3' }, groups: ['Chapter two'] };
  await app.runInExtension(
    '@/lib/db/database',
    ({ db }, input) =>
      db.libraryEntries.put({ ...input, changedAt: 1, changedBy: '', sequence: 1 }),
    entry,
  );
  await app.sendRequest('refreshInboxes');
  const pane = popup.getByRole('article');
  await pane.getByText('Last author: Institute of Moss, Tarwick').waitFor();
  await pane.getByText('Has an erratum: Moss J 2026;1:2').waitFor();
  expect(await pane.getByRole('status').count()).toBe(0);
  await pane.getByText('Check figure 3').waitFor();
  await pane.getByText('Chapter two').waitFor();

  await pressKeys(popup, 'l');
  await popup.keyboard.insertText('w'.repeat(100));
  await popup.keyboard.press('Enter');
  await pane.getByLabel('Your note').fill('ask for the data');
  await locateRow(popup, id).getByRole('img', { name: 'Has a note' }).waitFor();
  await locateRow(popup, id).getByText('w'.repeat(100)).waitFor();
  expect((await locateRow(popup, id).innerText()).replaceAll('\u00a0', ' ')).toContain(
    'Awick O … Lwick O',
  );
  const isClipped = (element) =>
    element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight + 1;
  expect(await pane.evaluate((element) => element.scrollWidth > element.clientWidth)).toBe(false);
  await saveScreenshots(popup, 'crowded-row');
  // Only a window as low as the popup limits a title to four lines.
  await popup.setViewportSize({ width: 780, height: 700 });
  expect(
    await locateRow(popup, id)
      .getByText(title)
      .locator('xpath=ancestor-or-self::span[1]')
      .evaluate(isClipped),
  ).toBe(false);

  await pane.locator('mark').first().waitFor();
  await locateButton(popup, 'View').click();
  await popup.getByLabel('Highlight words').uncheck();
  await expect.poll(() => pane.locator('mark').count()).toBe(0);
  await popup.evaluate(() => location.assign('#/search?q=author:Iwick'));
  await locateRow(popup, id).locator('mark', { hasText: 'Iwick' }).waitFor();
});

// On the test screen the toolbar popup is narrower than the 780 pixels of the popup page in a tab.
test.each(['openPopupPage', 'openToolbarPopup'])(
  'with a wide font the action bar is one row, the heading is not clipped and toasts cover no buttons: %s',
  async (openMethod) => {
    const { app, popup: tab } = await launchWithRankedInbox();
    const bestId = await getCurrentId(tab);
    await tab.close();
    async function setBestDeleted(isDeleted) {
      await app.runInExtension(
        '@/lib/db/user-actions',
        (store, input) => store.setDeleted('main', [input.bestId], input.isDeleted),
        { bestId, isDeleted },
      );
      await app.sendRequest('refreshInboxes');
    }
    await setBestDeleted(true);
    const popup = await app[openMethod]();
    await getCurrentId(popup);
    await pressKeys(popup, 'x');
    await expect.poll(() => popup.getByRole('img', { name: 'Skipped' }).count()).toBe(1);
    // Restoring the best article guarantees that the visible rows are out of order.
    await setBestDeleted(false);
    await locateButton(popup, 'Re-sort').waitFor();
    await pressKeys(popup, 'u');
    const toast = popup.getByText(/^Undone/);
    await toast.evaluate((element) => element.append(', and a long message after it'.repeat(3)));
    const getBoundingRects = (locator) =>
      locator.evaluateAll((elements) =>
        elements.map((element) => element.getBoundingClientRect().toJSON()),
      );
    const [toastRect] = await getBoundingRects(toast);
    await saveScreenshots(popup, `wide-font-${openMethod}`);

    for (const font of ['system-ui', 'Verdana, "DejaVu Sans"', 'monospace']) {
      await popup.evaluate(
        (font) => document.documentElement.style.setProperty('--font-ui', font),
        font,
      );
      const buttonRects = await getBoundingRects(
        popup.getByRole('group', { name: 'Actions' }).getByRole('button'),
      );
      expect(new Set(buttonRects.map(({ top }) => top)).size).toBe(1);
      expect(buttonRects.at(-1).right).toBeLessThanOrEqual(await popup.evaluate(() => innerWidth));
      expect(toastRect.bottom).toBeLessThan(buttonRects[0].top);
      expect(toastRect.left).toBeGreaterThan(
        (await getBoundingRects(popup.getByRole('region', { name: /^Articles in/ })))[0].right,
      );
      const clippedTexts = await popup
        .locator('h1, [aria-label="Actions"] button')
        .evaluateAll((elements) =>
          elements
            .filter(
              (element) =>
                element.scrollWidth > element.clientWidth ||
                element.scrollHeight > element.clientHeight + 1,
            )
            .map((element) => element.textContent),
        );
      expect(clippedTexts).toEqual([]);
    }
  },
);

test('articles in folders can be re-marked, selected, tagged, annotated, deleted and restored', async () => {
  const { app, popup } = await launchWithRankedInbox();
  const starredId = await getCurrentId(popup);
  await pressKeys(popup, 's');
  await popup.getByRole('link', { name: 'To read' }).click();
  await expect.poll(() => getListedIds(popup)).toEqual([starredId]);
  // The field is read-only until the stored note has loaded.
  await expect.poll(() => popup.getByLabel('Your note').isEditable()).toBe(true);
  await popup.getByLabel('Your note').pressSequentially('bring to journal club');
  await popup.getByRole('region', { name: /^Articles in/ }).focus();
  await pressKeys(popup, 'r');
  await popup.getByRole('heading', { name: 'To read (0)' }).waitFor();

  const page = await app.openPage('boring');
  await getCurrentId(page);
  const [firstId, secondId, thirdId] = await getListedIds(page);
  await pressKeys(page, 'vjv');
  await page.getByRole('heading', { name: '2 articles selected' }).waitFor();
  await page.getByLabel('Add a tag').fill('second look');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await pressKeys(page, 'i');
  await expect
    .poll(() => getVerdicts(app, [firstId, secondId]))
    .toEqual(['interesting', 'interesting']);
  await expect.poll(async () => (await getListedIds(page))[0]).toBe(thirdId);
  await page.locator(`li[data-article="${thirdId}"] button`).click();
  await pressKeys(page, 'd');
  await page.getByRole('link', { name: 'Deleted', exact: true }).click();
  await expect.poll(() => getListedIds(page)).toEqual([thirdId]);
  await locateButton(page, 'Actions').click();
  await locateButton(page, 'Restore').click();
  await expect.poll(() => getFolderIds(app, 'boring')).toContain(thirdId);

  await page.getByRole('link', { name: 'second look' }).click();
  await expect
    .poll(async () => (await getListedIds(page)).sort())
    .toEqual([firstId, secondId].sort());
  await page.getByRole('link', { name: 'Library', exact: true }).click();
  await page.getByRole('link', { name: 'Interesting' }).click();
  await page.locator(`li[data-article="${starredId}"] button`).click();
  await expect.poll(() => page.getByLabel('Your note').inputValue()).toBe('bring to journal club');
  await page.getByLabel('Marked').selectOption('Over 30 days ago');
  await page.getByRole('heading', { name: 'Interesting (0)' }).waitFor();
  expect(await findAxeViolations(page)).toEqual([]);
});

test('two topics rank the same articles differently, and one shortcut switches between them', async () => {
  const { popup, ids, records, isLiked } = await launchWithRankedInbox({
    articleCount: 260,
    markCount: 140,
    topicCount: 2,
  });
  const countLikedInTopFive = async (topicIndex) =>
    (await getListedIds(popup))
      .slice(0, 5)
      .filter((id) => isLiked(records[ids.indexOf(id)], topicIndex)).length;
  expect([await countLikedInTopFive(0), await countLikedInTopFive(1)]).toEqual([5, 0]);
  await locateButton(popup, 'My reading').waitFor();
  await pressKeys(popup, 't');
  await locateButton(popup, 'Imaging').waitFor();
  await expect.poll(() => countLikedInTopFive(1)).toBe(5);
  expect(await countLikedInTopFive(0)).toBe(0);
});

test('a second topic can be added and renamed, and removing a topic deletes no marks', async () => {
  const { app, popup } = await launchWithRankedInbox();
  expect(await popup.getByText(/topic/i).count()).toBe(0);
  const page = await app.openPage('settings');
  await page.getByLabel('Name of a new topic').fill('Thesis');
  await page.keyboard.press('Enter');
  const badgeText = await app.getBadgeText();
  await page.getByLabel('Name of the topic Thesis').fill('my READING');
  await page.keyboard.press('Enter');
  await page.getByText('You already have “My reading”.').waitFor();
  await page.getByLabel('Name of the topic Thesis').fill('Grant');
  await page.keyboard.press('Enter');
  await locateButton(page, 'Remove Grant').waitFor();
  await page.reload();
  await locateButton(page, 'Remove Grant').waitFor();

  const countPercentages = () => popup.locator('li[data-article] [data-above-line]').count();
  await locateButton(page, 'Remove My reading').click();
  await expect.poll(() => countPercentages()).toBe(0);
  await page.getByRole('button', { name: /Bring back/ }).click();
  await expect.poll(() => countPercentages()).toBeGreaterThan(0);
  await locateInboxHeading(popup, badgeText).waitFor();
});

test('markup in a title is rendered as text, and a zoomed popup uses a single column', async () => {
  const app = await launchTocsin();
  await seedLibrary(app, { articleCount: 1 });
  const title = '<img src=x onerror=alert(1)> <a href="javascript:alert(1)">moss</a>';
  await app.runInExtension(
    '@/lib/db/database',
    ({ db }, title) => db.articles.update(1, { title: [title] }),
    title,
  );
  const popup = await app.openPopupPage();
  await popup.setViewportSize({ width: 400, height: 300 });
  const heading = popup.getByRole('heading', { name: title });
  await heading.waitFor();
  const [paneBox, rowBox] = [
    await heading.boundingBox(),
    await popup.locator('li[data-article]').boundingBox(),
  ];
  expect(paneBox.y).toBeGreaterThan(rowBox.y + rowBox.height);
  expect(paneBox.x + paneBox.width).toBeLessThanOrEqual(400);
  expect(await findAxeViolations(popup)).toEqual([]);
});
