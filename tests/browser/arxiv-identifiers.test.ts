import { expect, test } from 'vitest';
import { launchTocsin, saveScreenshots } from './support';
import { readClipboard } from './support/clipboard';
import { waitUntil } from './support/wait';

const clickButton = (page, name) => page.getByRole('button', { name, exact: true }).click();

test('arXiv papers are added by ID or link after consent, and open and export as eprints', async () => {
  const app = await launchTocsin({ prompts: 'accept' });
  const { arxiv } = app.fakeServer;
  const [pastedPaper, searchedPaper, ownPaper] = ['Spore drift', 'Moss knots', 'Fern tilings'].map(
    (title) => arxiv.add({ title, categories: ['math.GT', 'q-bio.PE'] }),
  );

  const importPage = await app.openPage('import');
  await importPage.getByLabel('PMIDs, DOIs, arXiv IDs or links').fill(`arXiv:${pastedPaper.id}v1`);
  await clickButton(importPage, 'Look up');
  await importPage.getByText('1 paper is on arXiv').waitFor();
  await saveScreenshots(importPage, 'import-arxiv-id');
  expect(app.fakeServer.getRequests('arxiv')).toEqual([]);
  await clickButton(importPage, 'Ask arXiv');
  await clickButton(importPage, 'Import 1 paper');
  await importPage.getByText('1 paper added').waitFor();

  const query = new URLSearchParams({ q: `https://arxiv.org/pdf/${searchedPaper.id}v1.pdf` });
  const page = await app.openPage(`search?${query}`);
  await page.getByText(`Tocsin can ask arXiv for arXiv:${searchedPaper.id}`).waitFor();
  await saveScreenshots(page, 'search-arxiv-id');
  await clickButton(page, 'Look it up and add it');
  await page.getByRole('heading', { name: 'Moss knots' }).waitFor();
  await page.getByRole('link', { name: 'arXiv page' }).waitFor();
  await page.getByText('Listed in math.GT').waitFor();
  await saveScreenshots(page, 'arxiv-article');

  await page.keyboard.press('c');
  await page.getByText('Copied 1 BibTeX entry').waitFor();
  expect(await readClipboard(page)).toContain(
    `eprint = {${searchedPaper.id}},\n  archivePrefix = {arXiv},\n  primaryClass = {math.GT}`,
  );
  await page.keyboard.press('o');
  await waitUntil('the PDF tab', async () =>
    (await app.getOpenTabUrls()).includes(`https://arxiv.org/pdf/${searchedPaper.id}`),
  );

  const { people } = await app.sendRequest('findPeople', {
    text: `${ownPaper.doi} ${pastedPaper.id}`,
  });
  expect(people[0].papers.map(({ record }) => record.title)).toEqual([
    ['Fern tilings'],
    ['Spore drift'],
  ]);

  const otherRequests = app.fakeServer.log.filter(
    ({ service }) => !['arxiv', 'page'].includes(service),
  );
  expect(otherRequests.map(({ url, params }) => `${url} ${params}`).join()).not.toMatch(
    /48550|arxiv/i,
  );
});
