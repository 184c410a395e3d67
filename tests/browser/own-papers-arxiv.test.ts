import { expect, test } from 'vitest';
import { addDays } from '@/lib/model/time/days';
import { createFakeServer, findAxeViolations, launchTocsin, saveScreenshots } from './support';
import { waitUntil } from './support/wait';

const AUTHOR = { given: 'Isolde', family: 'Quennick' };
const COAUTHOR = { given: 'Bram', family: 'Ostrewick' };
const clickButton = (page, name) => page.getByRole('button', { name }).click();

test('a name that PubMed lacks leads through arXiv to a ranked inbox', async () => {
  const fakeServer = createFakeServer();
  const { arxiv, clock } = fakeServer;
  const addPapers = (count, ageDays, overrides) =>
    Array.from({ length: count }, () =>
      arxiv.add({ modifiedOn: addDays(clock.getToday(), -ageDays), ...overrides }),
    );
  addPapers(8, 400, { authors: [AUTHOR, COAUTHOR] });
  addPapers(1, 800, { authors: [COAUTHOR, AUTHOR], categories: ['cs.NE'] });
  addPapers(2, 500, { authors: [AUTHOR], subject: 'optics', categories: ['astro-ph.IM'] });
  const [sleepPapers] = ['sleep', 'dementia', 'optics', 'cancer'].map((subject) =>
    addPapers(15, 2, { subject }),
  );
  const app = await launchTocsin({ fakeServer, prompts: 'accept' });

  const popup = await app.openPopupPage();
  await popup.getByLabel('Your name or ORCID').fill('Isolde Quennick');
  await clickButton(popup, 'Find papers');
  await popup.getByText('PubMed has no paper under that name').waitFor();
  await saveScreenshots(popup, 'own-papers-arxiv-offer');
  const pubmedRequestCount = fakeServer.log.length;
  await clickButton(popup, 'Look on arXiv');

  const page = await waitUntil('the full page', async () =>
    popup
      .context()
      .pages()
      .find((candidate) => candidate.url().includes('author=')),
  );
  expect(await page.getByLabel('Your name or ORCID').inputValue()).toBe('Isolde Quennick');
  await saveScreenshots(page, 'own-papers-arxiv-permission');
  expect(fakeServer.getRequests('arxiv')).toEqual([]);
  await clickButton(page, 'Continue');
  await page.getByRole('checkbox', { name: /2 papers.*astro-ph\.IM/ }).waitFor();
  await page.getByRole('checkbox', { name: /9 papers.*q-bio\.NC, cs\.NE/ }).click();
  await page.getByRole('checkbox', { name: /q-bio\.NC · 8 papers/, checked: true }).waitFor();
  await page.getByRole('checkbox', { name: /cs\.NE · 1 paper/, checked: false }).waitFor();
  await page.getByLabel('Proposed interest 1').waitFor();
  await saveScreenshots(page, 'own-papers-arxiv');
  expect(await findAxeViolations(page)).toEqual([]);
  await clickButton(page, 'Show my articles');

  const rows = page.locator('li[data-article]');
  await rows.nth(4).waitFor();
  const isSleepRow = (row) => sleepPapers.some(({ title }) => row.includes(title));
  expect((await rows.allInnerTexts()).slice(0, 5).map(isSleepRow)).toEqual(Array(5).fill(true));

  const settings = await app.openPage('settings?show=papers');
  await settings.getByLabel('Propose new papers as they appear in arXiv').waitFor();
  await clickButton(settings, 'Undo…');
  await settings.getByText('Also stop following the 1 arXiv').waitFor();
  await saveScreenshots(settings, 'own-papers-arxiv-undo');
  const services = fakeServer.log.slice(pubmedRequestCount).map(({ service }) => service);
  expect([...new Set(services)]).toEqual(['arxiv']);
});
