import { expect, test } from 'vitest';
import { generateJournal, JOURNALS } from '../fake-server';
import { findAxeViolations, launchTocsin, saveScreenshots } from './support';
import { createBackup, restoreBackup } from './support/exchange-backups';
import { locateJournalCard } from './support/journals';
import { locateButton } from './support/reading';

const [eastmere] = JOURNALS;

const listFeedIds = (app) =>
  app.runInExtension('@/lib/db/list-feeds', async ({ listFeeds }) =>
    (await listFeeds()).map(({ id }) => id),
  );
const listContactedHosts = (app) =>
  [...new Set(app.fakeServer.getRequests('publisher').map(({ url }) => url.host))].sort();

async function addJournal(page, text) {
  await page.getByLabel('Add a journal').fill(text);
  await page.getByLabel('Add a journal').press('Enter');
}

function buildOpml(urlsByTitle) {
  const outlines = Object.entries(urlsByTitle).map(
    ([title, url]) => `<outline type="rss" text="${title}" xmlUrl="${url}"/>`,
  );
  return `<?xml version="1.0"?><opml version="2.0"><head/><body>${outlines.join('')}</body></opml>`;
}

test('an OPML file follows the chosen feeds in one step, and reports each failure', async () => {
  const app = await launchTocsin({ prompts: 'accept' });
  const { publishers } = app.fakeServer;
  const [feed, movedFeed] = ['https://press.example/rss', 'https://moved.example/rss'].map(
    (url, index) => publishers.addFeed(url, { journal: generateJournal(20 + index) }),
  );
  feed.add();
  movedFeed.add();
  publishers.addChallenge('https://guarded.example/rss');
  publishers.addRedirect('https://old.example/rss', movedFeed.url);
  const opml = buildOpml({
    Notes: feed.url,
    'Guarded Letters': 'https://guarded.example/rss',
    'Moved Letters': 'http://old.example/rss',
    'Cooking blog': 'https://blog.example/rss',
    Economics: 'http://export.arxiv.org/rss/econ.TH',
  });
  const page = await app.openPage('import');
  const file = { name: 'reader.opml', mimeType: 'text/xml', buffer: Buffer.from(opml) };
  await page.locator('input[type=file]').setInputFiles(file);
  await page.getByLabel('Cooking blog').uncheck();
  await saveScreenshots(page, 'opml-preview');
  expect(await findAxeViolations(page)).toEqual([]);
  expect(app.fakeServer.log).toEqual([]);
  await page.evaluate(() => {
    const { request } = chrome.permissions;
    window.requestedOrigins = [];
    chrome.permissions.request = (permissions, ...args) => {
      window.requestedOrigins.push(permissions.origins.map((origin) => origin.split('/')[2]));
      return request(permissions, ...args);
    };
  });
  await locateButton(page, 'Follow 4 feeds on 4 sites').click();

  await page.getByText(`Now following ${feed.journal.title}; arXiv: Theoretical`).waitFor();
  await page.getByText(/Guarded Letters.*asks for a browser check/).waitFor();
  await page.getByText(/Moved Letters.*redirects to moved.example/).waitFor();
  await saveScreenshots(page, 'opml-outcomes');
  expect(await page.evaluate(() => window.requestedOrigins)).toEqual([
    ['export.arxiv.org', 'oaipmh.arxiv.org', 'press.example', 'guarded.example', 'old.example'],
  ]);
  expect(listContactedHosts(app)).toEqual(['guarded.example', 'old.example', 'press.example']);
  expect(await listFeedIds(app)).toHaveLength(2);
  await page.getByRole('heading', { name: 'Journals' }).click();
  await page.keyboard.press('u');
  await expect.poll(() => listFeedIds(app)).toEqual([]);

  await locateButton(page, 'Allow').click();
  await locateJournalCard(page, movedFeed.journal.title).waitFor();
  await page.getByText(/Guarded Letters.*asks for a browser check/).waitFor();
  expect(await listFeedIds(app)).toEqual([`publisher:${movedFeed.url}`]);

  // `refresh` resolves after its poll, so the second poll shares no item with the first.
  expect(String(await app.sendRequest('refresh'))).not.toContain('may have been missed');
  movedFeed.papers.length = 0;
  movedFeed.add({ issue: undefined });
  expect(String(await app.sendRequest('refresh'))).toContain('may have been missed');
  await locateJournalCard(page, 'Articles may have been missed').waitFor();
  await saveScreenshots(page, 'feed-gap');
});

test('a feed joins its PubMed journal, and another profile waits for its own permission', async () => {
  const app = await launchTocsin({ prompts: 'accept' });
  const { publishers, pubmed } = app.fakeServer;
  const feed = publishers.addFeed('https://press.example/rss', { journal: eastmere });
  feed.add(pubmed.add({ journal: eastmere }));
  feed.add();
  publishers.addHomePage('https://press.example/', ['/rss', 'https://news.example/rss']);
  const page = await app.openPage('feeds');
  const clearFailure = app.fakeServer.failures.failAlways('html-page');
  await page.getByLabel('Add a journal').fill('quantum');
  await page.getByText('NCBI has blocked requests').waitFor();
  await page.getByRole('button', { name: 'Quantum Physics arXiv' }).waitFor();
  await saveScreenshots(page, 'category-matches');
  clearFailure();

  await addJournal(page, `https://press.example/\n${eastmere.printIssn}`);
  await page.getByText('news.example', { exact: true }).waitFor();
  await saveScreenshots(page, 'feed-choice');
  await locateButton(page, 'Feed 1').click();
  await page.getByText(`Now following the feed of ${eastmere.title}`).waitFor();
  await locateButton(page, 'Allow Crossref').waitFor();
  await app.waitUntilIdle();
  expect(await locateJournalCard(page).count()).toBe(1);
  const popup = await app.openPopupPage();
  await expect.poll(() => popup.locator('li[data-article]').count()).toBe(2);
  await popup.close();

  await locateJournalCard(page).click();
  await locateButton(page, 'Journal options').click();
  await locateButton(page, 'Remove feed').click();
  await page.getByLabel('Its feed or home page').fill(feed.url);
  await saveScreenshots(page, 'journal-options-add-feed');
  await locateButton(page, 'Add feed').click();
  await page.getByText('Also from its feed on press.example').waitFor();
  await saveScreenshots(page, 'journal-options-feed');
  expect(await findAxeViolations(page)).toEqual([]);
  await locateButton(page, 'Unfollow').click();
  await locateButton(page, 'Follow').waitFor();
  expect(await listFeedIds(app)).toEqual([]);
  await page.keyboard.press('u');
  await expect.poll(() => listFeedIds(app)).toHaveLength(2);
  expect(listContactedHosts(app)).toEqual(['press.example']);

  const otherApp = await launchTocsin({ prompts: 'accept' });
  otherApp.fakeServer.publishers.addFeed(feed.url, { journal: eastmere }).add();
  await restoreBackup(otherApp, await createBackup(app));
  await otherApp.sendRequest('refresh');
  const otherPage = await otherApp.openPage('feeds');
  await otherPage.getByText('permission to contact press.example').waitFor();
  await saveScreenshots(otherPage, 'feed-awaiting-permission');
  expect(listContactedHosts(otherApp)).toEqual([]);
  await locateButton(otherPage, 'Allow').click();
  await expect.poll(() => listContactedHosts(otherApp)).toEqual(['press.example']);
});
