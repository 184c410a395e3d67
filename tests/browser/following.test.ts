import { expect, test } from 'vitest';
import { STARTER_SETS } from '@/lib/features/feeds/starter-sets';
import { addDays } from '@/lib/model/time/days';
import { generateJournal, JOURNALS } from '../fake-server';
import { createFakeServer, findAxeViolations, launchTocsin, saveScreenshots } from './support';
import { locateJournalCard } from './support/journals';
import { clickMenuItem, locateButton } from './support/reading';

const [eastmere, synapse, annals, living] = JOURNALS;
const locateRows = (page) => page.locator('li[data-article]');

async function addJournal(page, text) {
  await page.getByLabel('Add a journal').fill(text);
  await page.getByLabel('Add a journal').press('Enter');
}

test('onboarding leads from an empty profile to a list ranked by the entered interests', async () => {
  const fakeServer = createFakeServer();
  const { nlmId, title, abbreviation, issns } = STARTER_SETS.find(
    ({ field }) => field === 'Neuroscience',
  ).journals[0];
  const journal = { nlmId, title, abbreviation, printIssn: issns[0] };
  fakeServer.pubmed.add({ journal, title: 'Spore drift in moss.' });
  fakeServer.pubmed.addMany(12, { journal, days: 20 });
  fakeServer.pubmed.addMany(8, { journal: synapse, days: 20 });
  const app = await launchTocsin({ fakeServer });
  const popup = await app.openPopupPage();
  const continueButton = popup.getByRole('button', { name: 'Show my articles' });
  expect(await continueButton.isDisabled()).toBe(true);
  expect((await continueButton.boundingBox()).y).toBeLessThan(545);
  await saveScreenshots(popup, 'welcome');
  const page = await app.openPage();
  await page.getByRole('button', { name: 'Import your library' }).waitFor();
  await saveScreenshots(page, 'welcome-page');
  await page.getByRole('button', { name: 'Import your library' }).click();
  expect(page.url()).toContain('#/import');
  await page.close();
  expect(fakeServer.log).toEqual([]);

  await popup.getByRole('button', { name: 'Start with a field' }).click();
  const cancerButton = popup.getByRole('button', { name: /^Cancer/ });
  await cancerButton.click();
  await popup.getByText('Following 5 journals').waitFor();
  await cancerButton.click();
  await popup.getByText(/^Following/).waitFor({ state: 'hidden' });
  await popup.getByRole('button', { name: /^Neuroscience/ }).click();

  await popup.getByLabel('Add a journal').fill('synapse');
  await popup.getByRole('button', { name: /Synapse & Circuit/ }).waitFor();
  await saveScreenshots(popup, 'welcome-matches');
  expect(await findAxeViolations(popup)).toEqual([]);
  await popup.keyboard.press('ArrowDown');
  await popup.keyboard.press('Enter');
  await popup.getByText('Following 5 journals').waitFor();
  await popup.getByLabel('What interests you?').pressSequentially('moss spores');
  await saveScreenshots(popup, 'welcome-chosen');
  await continueButton.click();

  await expect.poll(() => locateRows(popup).first().innerText()).toContain('Spore drift in moss');
  const writeCount = await app.runInExtension('@/lib/db/database', async ({ db }) =>
    (await db.changeLog.toArray()).reduce((count, { ids }) => count + ids.length, 0),
  );
  expect(writeCount).toBe(21);
});

/**
 * Pastes three journals into the welcome screen and blocks the NLM Catalog response for
 * `secondEntry` until `releaseResponse` is called.
 */
async function launchWithPendingLookup(secondEntry) {
  const fakeServer = createFakeServer();
  for (const journal of [eastmere, annals]) fakeServer.pubmed.addMany(3, { journal });
  let releaseResponse;
  const responseGate = new Promise((resolve) => (releaseResponse = resolve));
  fakeServer.onRequest = ({ params }) => /zzyzx|synapse/i.test(params.get('term')) && responseGate;
  const popup = await (await launchTocsin({ fakeServer })).openPopupPage();
  await addJournal(popup, [eastmere.printIssn, secondEntry, annals.title].join('\n'));
  await popup.getByText('Following 1 journal').waitFor();
  return {
    popup,
    releaseResponse,
    continueButton: popup.getByRole('button', { name: 'Show my articles' }),
  };
}

test('continuing during a journal lookup waits for it, and an unknown journal requires a second click', async () => {
  const { popup, releaseResponse, continueButton } = await launchWithPendingLookup('Zzyzx');
  await continueButton.click();
  await popup.getByText('Looking up the rest of your journals first').waitFor();
  releaseResponse();
  await popup.getByText('Not every journal was followed').waitFor();
  await popup.getByText('Following 2 journals').waitFor();
  const errorBox = await popup.getByText('no journal called “Zzyzx”').boundingBox();
  expect(errorBox.y + errorBox.height).toBeLessThan(500);
  await saveScreenshots(popup, 'welcome-held');
  await continueButton.click();
  await popup.getByRole('heading', { name: '6 worth a look today' }).waitFor();
});

test('continuing during a journal lookup needs no second click if every journal is found', async () => {
  const { popup, releaseResponse, continueButton } = await launchWithPendingLookup(synapse.title);
  await continueButton.click();
  releaseResponse();
  await popup.getByRole('heading', { name: '6 worth a look today' }).waitFor();
});

test('an unknown journal is reported after the user navigates to another screen', async () => {
  const { popup, releaseResponse } = await launchWithPendingLookup('Zzyzx');
  await clickMenuItem(popup, 'More', 'Library');
  await popup.getByRole('heading', { name: 'Library (0)' }).waitFor();
  releaseResponse();
  await popup.getByText('Not followed: Zzyzx.').waitFor();
});

test('a journal is added by any ISSN format or from a list, and errors are reported', async () => {
  const fakeServer = createFakeServer();
  fakeServer.pubmed.addMany(9, { journal: eastmere, days: 28 });
  fakeServer.pubmed.addMany(9, { journal: { ...eastmere, printIssn: undefined }, days: 28 });
  fakeServer.pubmed.addMany(9, { journal: { ...eastmere, electronicIssn: undefined }, days: 28 });
  const app = await launchTocsin({ fakeServer });
  const page = await app.openPage('feeds');
  const journalCards = locateJournalCard(page);

  await addJournal(page, '9990-005x');
  await page.getByText(`Now following ${eastmere.title}`).waitFor();
  for (const issnVariant of [' 9990005X ', '9990-0017']) {
    await addJournal(page, issnVariant);
    await expect.poll(() => page.getByLabel('Add a journal').inputValue()).toBe('');
    await page.getByText(`You already follow ${eastmere.title}`).waitFor();
  }
  expect(await journalCards.getByRole('link').allInnerTexts()).toEqual([eastmere.title]);
  await journalCards.click();
  await locateButton(page, 'Journal options').click();
  await page.getByText('ISSN 9990-005X, 9990-0017 · 6 a week · last fetched: just now').waitFor();
  await page.keyboard.press('Escape');
  await page.getByRole('link', { name: 'Journals' }).click();

  await addJournal(page, '9990-0018');
  await page.getByText('its check digit does not fit').waitFor();
  expect(await page.getByLabel('Add a journal').inputValue()).toBe('9990-0018');

  const clearFailure = fakeServer.failures.failAlways('html-page');
  await addJournal(page, synapse.printIssn);
  await page.getByText('NCBI has blocked requests').waitFor();
  clearFailure();

  const unknownIssn = generateJournal(77).printIssn;
  await addJournal(
    page,
    [
      synapse.printIssn,
      synapse.electronicIssn,
      'Ann. Bench Bedside',
      'Living Systems',
      'Zzyzx',
      unknownIssn,
    ].join('\n'),
  );
  await page.getByText('no journal called “Zzyzx”').waitFor();
  await page.getByText(`Now following ${synapse.title}; ${annals.title}.`).waitFor();
  await page.getByText(`PubMed knows no journal with the ISSN ${unknownIssn}`).waitFor();
  await saveScreenshots(page, 'my-journals');
  expect(await findAxeViolations(page)).toEqual([]);
  await page.getByRole('button', { name: 'Show matches' }).click();
  await page.getByRole('button', { name: living.title }).click();
  await expect.poll(() => journalCards.count()).toBe(4);
  await page.getByText('no journal called “Zzyzx”').waitFor();
});

test("a journal's history range and display mode can be changed, and removing it retains the marks", async () => {
  const fakeServer = createFakeServer();
  fakeServer.pubmed.addMany(3, { journal: eastmere });
  fakeServer.pubmed.add({
    journal: eastmere,
    createdOn: addDays(fakeServer.clock.getToday(), -80),
  });
  const app = await launchTocsin({ fakeServer });
  const page = await app.openPage('feeds');
  await addJournal(page, eastmere.printIssn);
  const popup = await app.openPopupPage();
  await locateJournalCard(page).click();
  await locateButton(page, 'Journal options').click();
  await page.getByText('last fetched: just now').waitFor();
  await popup.reload();
  await expect.poll(() => locateRows(popup).count()).toBe(3);

  await page.getByLabel('How far back').selectOption('3 months');
  await page.getByLabel('What to show').selectOption('Show me everything');
  await app.waitUntilIdle();
  await popup.reload();
  await expect.poll(() => locateRows(popup).count()).toBe(4);
  await popup.keyboard.press('i');
  await app.waitUntilIdle();

  await locateButton(page, 'Unfollow').click();
  await locateButton(page, 'Follow').waitFor();
  const interestingPage = await app.openPage('interesting');
  await expect.poll(() => locateRows(interestingPage).count()).toBe(1);
  await page.keyboard.press('u');
  await locateButton(page, 'Journal options').click();
  expect(await page.getByLabel('What to show').inputValue()).toBe('everything');
  expect(await page.getByLabel('How far back').inputValue()).toBe('91');
});
