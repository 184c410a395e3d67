import { expect, test } from 'vitest';
import { withCitationKeys } from '@/lib/formats/keys/unique';
import { writeBibtex } from '@/lib/formats/write/bibtex';
import { JOURNALS, stripTags } from '../fake-server';
import { createRecord } from '../support/records';
import { getRequestText } from './fetching-helpers';
import { createFakeServer, findAxeViolations, launchTocsin, saveScreenshots } from './support';

const [eastmere] = JOURNALS;
const clickButton = (page, name) => page.getByRole('button', { name }).click();
const selectFiles = (page, path) => page.locator('input[type=file]').setInputFiles(path);
const getLibraryIds = (app) =>
  app.runInExtension('@/lib/db/library', (store) => store.getImportedIds());

function toBibtexEntry(
  { title, authors: [firstAuthor], doi, publishedOn, journal },
  key,
  groups = '',
) {
  return `@article{${key}, title = {${stripTags(title)}}, author = {${firstAuthor.family ?? firstAuthor.group}},
    journal = {${journal.title}}, year = ${publishedOn.slice(0, 4)}, doi = {${doi}}, groups = {${groups}}}\n`;
}

test('a library imported in a full tab trains the ranking of the first inbox', async () => {
  const fakeServer = createFakeServer();
  const publishOldPaper = (subject, year) =>
    fakeServer.pubmed.add({
      journal: eastmere,
      subject,
      createdOn: `${year}-03-04`,
      publishedOn: `${year}-03-04`,
    });
  const libraryEntries = Array.from({ length: 30 }, (_, index) =>
    index < 20
      ? toBibtexEntry(publishOldPaper('sleep', 2020 + (index % 5)), `sleep${index}`, 'Sleep')
      : toBibtexEntry(publishOldPaper('plants', 2005 + (index % 5)), `plant${index}`, 'Thesis'),
  );
  const recentPapers = ['sleep', 'plants', 'cancer', 'optics', 'microbiome'].flatMap((subject) =>
    fakeServer.pubmed.addMany(8, { journal: eastmere, subject, days: 5 }),
  );
  const app = await launchTocsin({ fakeServer });
  const popup = await app.openPopupPage();
  const [page] = await Promise.all([
    app.context.waitForEvent('page'),
    clickButton(popup, 'Import your library'),
  ]);
  await page.getByRole('button', { name: 'Choose files' }).waitFor();
  await saveScreenshots(page, 'import-start');
  expect(await findAxeViolations(page)).toEqual([]);

  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    clickButton(page, 'Choose files'),
  ]);
  await chooser.setFiles(
    app.profile.writeFile('library.txt', `${libraryEntries.join('')}@book{open, title = {Bogs`),
  );
  await page.getByText('30 entries in BibTeX').waitFor();
  await page.getByText('At line 61: A closing brace is missing').waitFor();
  await page.getByLabel('Those of some groups').check();
  await page.getByLabel('Thesis (10)').check();
  await page.getByText('10 papers will count').waitFor();
  await page.getByLabel('Those of some years').check();
  await page.getByText('20 papers will count').waitFor();
  await saveScreenshots(page, 'import-preview');
  expect(await findAxeViolations(page)).toEqual([]);
  expect([fakeServer.log, await getLibraryIds(app)]).toEqual([[], []]);

  await page.getByLabel('Complete entries from PubMed').check();
  await clickButton(page, 'Import 30 papers');
  await page.getByText('20 marked Interesting. 30 completed from PubMed.').waitFor();
  await saveScreenshots(page, 'import-done');
  expect(await findAxeViolations(page)).toEqual([]);
  await clickButton(page, 'Follow 1 journal');
  await page.getByRole('button', { name: 'Go to your inbox' }).waitFor();
  await app.waitUntilIdle();

  const inboxPopup = await app.openPopupPage();
  const rows = inboxPopup.locator('li[data-article]');
  await rows.first().getByText(/\d%/).waitFor();
  await saveScreenshots(inboxPopup, 'import-first-morning');
  const getSubject = (row) =>
    recentPapers.find(({ title }) => row.includes(stripTags(title).slice(0, -1)))?.subject;
  const topRows = (await rows.allTextContents()).slice(0, 5);
  expect(topRows.map(getSubject)).toEqual(Array(5).fill('sleep'));
});

test("an offline import adds only new entries, resolves a key conflict by the user's choice, and can be undone", async () => {
  const app = await launchTocsin();
  const title = '=1+1 <img src=x onerror=alert(1)> in moss';
  const firstBibtex = `@article{old, title = {${title}}, doi = {10.5555/a}, url = {javascript:alert(1)}}\n`;
  const page = await app.openPage('import');
  await selectFiles(page, app.profile.writeFile('first.bib', firstBibtex));
  await clickButton(page, 'Import 1 paper');
  await clickButton(page, 'Import more');

  const extendedBibtex = `${firstBibtex.replace('old', 'new')}@book{fens, title = {Fens}}`;
  await selectFiles(page, [
    app.profile.writeFile('grown.bib', extendedBibtex),
    app.profile.writeFile('notes.txt', 'Dear Ona'),
  ]);
  await page.getByText('1 already in your library').waitFor();
  await page.getByText('notes.txt could not be read').waitFor();
  await page.getByRole('group', { name: title }).getByLabel('from the file').check();
  await saveScreenshots(page, 'import-conflict');
  expect(await findAxeViolations(page)).toEqual([]);
  await clickButton(page, 'Import 1 paper');
  await page.getByText('1 paper added').waitFor();
  const getCitationKeys = async () =>
    app.runInExtension(
      '@/lib/features/citation-keys/queries',
      async (store, ids) => [...(await store.getCitationKeys(ids)).values()],
      await getLibraryIds(app),
    );
  expect(await getCitationKeys()).toEqual([['new', 'old'], ['fens']]);

  await page.reload();
  await clickButton(page, 'Undo this import');
  await clickButton(page, 'Undo the import');
  await page.getByText('The import is undone.').waitFor();
  expect(await getCitationKeys()).toEqual([['old']]);
  const libraryPage = await app.openPage('imported');
  await libraryPage.locator('article').getByText(title).waitFor();
  expect(await libraryPage.locator('img[src=x], a[href^=javascript]').count()).toBe(0);
  await app.waitUntilIdle();
  expect(getRequestText(app.fakeServer)).not.toMatch(/10\.5555|moss|fens/i);
});

test('reimporting a Tocsin export reports its papers as already stored', async () => {
  const app = await launchTocsin();
  const records = ['Fens', 'Bogs'].map((title) => ({ record: createRecord({ title }) }));
  const ids = await app.runInExtension(
    '@/lib/db/articles',
    (store, arrivals) => store.saveArticles(arrivals),
    records,
  );
  await app.runInExtension(
    '@/lib/db/marks',
    (store, marks) => store.putMarks(marks),
    ids.map((articleId) => ({
      topicId: 'main',
      articleId,
      verdict: 'interesting',
      how: 'single',
      markedAt: Date.now(),
    })),
  );
  const exportedBibtex = writeBibtex(
    withCitationKeys(records.map((arrival) => ({ ...arrival, fields: {}, groups: [] }))),
  );
  const page = await app.openPage('import');
  await selectFiles(page, app.profile.writeFile('picks.bib', exportedBibtex));
  await page.getByText('2 already in Tocsin, but not yet in your library').waitFor();
  await page.getByRole('button', { name: 'Add 2 papers to your library' }).waitFor();
  expect(await page.getByText('new paper').count()).toBe(0);

  await clickButton(page, 'Cancel');
  await selectFiles(
    page,
    app.profile.writeFile('more.bib', `${exportedBibtex}@book{kelp, title = {Kelp}}`),
  );
  await page.getByText('1 new paper').waitFor();
  await page.getByText('1 paper will count as Interesting. 2 others are marked already.').waitFor();
  await saveScreenshots(page, 'import-own-export');
  await clickButton(page, 'Add 3 papers to your library');
  await page.getByText('3 papers added to your library. 1 marked Interesting.').waitFor();
});

test('looks up pasted PMIDs and DOIs in PubMed, and in Crossref after consent', async () => {
  const app = await launchTocsin({ prompts: 'accept' });
  const [firstPaper, secondPaper] = app.fakeServer.pubmed.addMany(2);
  const crossrefPaper = app.fakeServer.crossref.add();
  const page = await app.openPage('import');
  await page
    .getByLabel('PMIDs, DOIs, arXiv IDs or links')
    .fill(
      `https://pubmed.ncbi.nlm.nih.gov/${firstPaper.pmid}/\ndoi:${secondPaper.doi}\n${crossrefPaper.doi}`,
    );
  await clickButton(page, 'Look up');
  await page.getByText('At line 3: No single record').waitFor();
  await clickButton(page, 'Ask Crossref');
  await clickButton(page, 'Import 3 papers');
  await page.getByText('3 papers added').waitFor();
  expect(await getLibraryIds(app)).toHaveLength(3);
});

test('an import sends journal names to NCBI only after the user requests journal suggestions', async () => {
  const fakeServer = createFakeServer();
  const papers = fakeServer.pubmed.addMany(6, { journal: eastmere, days: 20 });
  const app = await launchTocsin({ fakeServer });
  const page = await app.openPage('import');
  const text = papers.map((paper, index) => toBibtexEntry(paper, `key${index}`, 'All')).join('');
  await page.locator('input[type=file]').setInputFiles(app.profile.writeFile('library.bib', text));
  await clickButton(page, 'Import 6 papers');
  await page.getByText('6 papers added').waitFor();
  expect(getRequestText(fakeServer)).not.toMatch(/eastmere/i);
  await clickButton(page, 'Propose journals');
  await clickButton(page, 'Follow 1 journal');
  await page.getByText('Now following 1 journal').waitFor();
  expect(getRequestText(fakeServer)).toMatch(/eastmere/i);
});
