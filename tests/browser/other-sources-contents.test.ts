import { expect, test } from 'vitest';
import { addDays, DAY_MS } from '@/lib/model/time/days';
import { createArxivFeed, createPublisherFeed } from '../support/feeds';
import { createFakeServer, findAxeViolations, launchTocsin, saveScreenshots } from './support';
import { advanceClocks } from './support/clock';
import { createBackup, restoreBackup } from './support/exchange-backups';
import { locateJournalCard } from './support/journals';
import { locateButton } from './support/reading';

async function checkScreen(page, name) {
  await saveScreenshots(page, name);
  expect(await findAxeViolations(page)).toEqual([]);
}

const locateRow = (page, title) => page.locator('li[data-article]').filter({ hasText: title });

test('an arXiv category and a publisher’s feed have tables of contents, and reach a second profile', async () => {
  const fakeServer = createFakeServer();
  const today = fakeServer.clock.getToday();
  const feed = fakeServer.publishers.addFeed('https://press.example/rss');
  const addWork = (title, issue, createdOn) =>
    fakeServer.crossref.add({ title, volume: '8', issue, createdOn, publishedOn: createdOn });
  feed.add(addWork('Limpets at the spring tide', '3', today));
  const earlierDay = addDays(today, -70);
  addWork('Barnacles of the previous issue', '2', earlierDay);
  fakeServer.arxiv.add({
    title: 'Spiking networks with $N^2$ synapses',
    categories: ['cs.LG', 'q-bio.NC'],
    modifiedOn: addDays(today, -2),
  });

  // The first profile has allowed no host.
  const leader = await launchTocsin({ fakeServer });
  await leader.runInExtension('@/lib/db/feeds', (store, feeds) => store.followFeeds(feeds), [
    createPublisherFeed(feed),
    {
      ...createPublisherFeed({ ...feed, url: 'https://private.example/rss?token=canary' }),
      title: 'Alerts',
    },
    createArxivFeed(),
    { ...createArxivFeed('canary', 'search'), historyDays: 1 },
  ]);
  await leader.sendRequest('refresh');
  const leaderPage = await leader.openPage('feeds');
  await locateJournalCard(leaderPage, feed.journal.title).getByRole('link').click();
  await leaderPage.getByText('The table of contents could not be fetched').waitFor();
  await locateButton(leaderPage, 'Allow').waitFor();
  await checkScreen(leaderPage, 'sources-not-allowed');
  const savePage = await leader.openPage('starter');
  await savePage.getByLabel('Include feed addresses that may hold a personal key').waitFor();
  await checkScreen(savePage, 'sources-starter-save');
  const file = await leader.profile.captureDownload(() =>
    locateButton(savePage, 'Save starter file').click(),
  );
  expect(file.text).not.toContain('canary');

  const student = await launchTocsin({ fakeServer, prompts: 'accept' });
  const page = await student.openPage('backup');
  await page.getByLabel('Backup file').setInputFiles(file.path);
  await page.getByText('Using it lets Tocsin contact press.example').waitFor();
  await page.getByText('1 journal and 1 arXiv feed', { exact: true }).click();
  await checkScreen(page, 'sources-starter-preview');
  for (const source of ['publisher', 'arxiv']) expect(fakeServer.getRequests(source)).toEqual([]);
  await locateButton(page, 'Use this file').click();
  await locateButton(page, 'Show my articles').click();

  // The cross-list's link leads to the followed category.
  await locateRow(page, 'Spiking networks').getByText('arXiv cs.LG').click();
  await page.getByRole('heading', { name: 'Neurons and Cognition (arXiv q-bio.NC)' }).waitFor();
  await locateRow(page, 'Spiking networks').waitFor();
  await checkScreen(page, 'sources-arxiv-contents');

  await advanceClocks(student, 2 * DAY_MS);
  feed.add(addWork('Whelks after the storm', '3', fakeServer.clock.getToday()));
  await student.sendRequest('refresh');
  await page.getByRole('link', { name: 'Journals' }).click();
  await locateJournalCard(page, feed.journal.title).getByText('new').first().waitFor();
  await checkScreen(page, 'sources-shelf');
  await locateJournalCard(page, feed.journal.title).getByRole('link').click();
  await page.getByText(/articles? from its feed/).waitFor();
  await locateRow(page, 'Whelks').waitFor();
  await page.evaluate((day) => {
    location.hash = location.hash.replace(/(&issue=.*)?$/, `&issue=week:${day}`);
  }, earlierDay);
  await page.getByText('Its feed has no more').waitFor();
  await checkScreen(page, 'sources-no-more');
  expect(fakeServer.getRequests('crossref')).toEqual([]);
  await locateButton(page, 'Ask Crossref').click();
  await locateButton(page, 'Earlier issue').waitFor();
  await page
    .getByLabel('Issue', { exact: true })
    .getByRole('option', { name: /^8\(2\)/ })
    .waitFor({ state: 'attached' });
  await checkScreen(page, 'sources-crossref');

  // A backup brings feeds, but not the consent to contact their hosts.
  await restoreBackup(student, await createBackup(leader));
  await page.getByRole('link', { name: 'Journals' }).click();
  await locateButton(page, 'Refresh').click();
  await locateJournalCard(page, 'Alerts').getByRole('button', { name: 'Allow' }).waitFor();
  expect(await locateJournalCard(page).count()).toBe(3);
  const hosts = fakeServer.getRequests('publisher').map(({ url }) => url.host);
  expect(new Set(hosts)).toEqual(new Set(['press.example']));
  expect(fakeServer.getRequests('pubmed')).toEqual([]);
});
