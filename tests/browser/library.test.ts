import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parsePubmedXml } from '@/lib/formats/pubmed/parse-xml';
import { DAY_MS } from '@/lib/model/time/days';
import { JOURNALS } from '../fake-server';
import { splitRecords } from '../fake-server/pubmed/record';
import { createRecord } from '../support/records';
import { publishAuthorPapers } from '../support/researchers';
import { getSharedPath, hasSharedData, readCorpusXml } from '../support/shared-data';
import { createFakeServer, findAxeViolations, launchTocsin, saveScreenshots } from './support';
import { advanceClocks } from './support/clock';
import { exchangeBackups } from './support/exchange-backups';
import { clickMenuItem, getListedIds, locateButton } from './support/reading';

const OWN_TITLE = 'Gamma frequency entrainment attenuates amyloid load and modifies microglia.';
const OWN_SENTENCE = 'Entrainment at gamma frequency modifies microglia and attenuates amyloid';
const SCIENCE_JOURNAL = /^Science( \(|$)/;

/** Publishes the papers of a researcher and a supervisor, and withholds two of the first. */
function publishRealPapers({ pubmed }) {
  const corpus = [...readCorpusXml()].flatMap(splitRecords);
  const select = (pattern) => corpus.filter((xml) => pattern.test(xml));
  const ownXml = select(/<LastName>Tsai<\/LastName>\s*<ForeName>Li-Huei/);
  const newXml = ownXml.splice(-2);
  const toDocument = (records) => `<PubmedArticleSet>${records.join('\n')}</PubmedArticleSet>`;
  pubmed.addXml([toDocument([...ownXml, ...select(/<LastName>Mucke</).slice(0, 12)])]);
  const recentXml = select(/microglia/).filter((xml) => !/<LastName>(Tsai|Mucke)</.test(xml));
  pubmed.addXml([toDocument(recentXml.slice(-120))], (index) => index % 14);
  return {
    publishNewPapers: () => pubmed.addXml([toDocument(newXml)], () => 0),
    otherRecords: parsePubmedXml(toDocument(select(/<Title>Science/).slice(-80))),
    bibtexFiles: ['mendeley', 'zotero', 'bibdesk'].map((name) =>
      readFileSync(getSharedPath('library-files', `${name}.bib`)),
    ),
  };
}

function publishGeneratedPapers(fakeServer) {
  const career = { affiliation: 'University of Eastmarch, UK.', subject: 'sleep', paperCount: 6 };
  const colleagues = ['Bram Ostrewick', 'Lucia Pellworth'];
  publishAuthorPapers(fakeServer, { ...career, colleagues, name: 'Lennart Mucke' });
  const { ownPapers } = publishAuthorPapers(fakeServer, {
    ...career,
    colleagues,
    name: 'Li-Huei Tsai',
  });
  for (const journal of JOURNALS) fakeServer.pubmed.addMany(6, { journal, days: 14 });
  fakeServer.pubmed.revise(ownPapers[0].pmid, { title: OWN_TITLE });
  const { authors, types } = ownPapers[0];
  return {
    publishNewPapers: () => fakeServer.pubmed.addMany(2, { authors, types }),
    otherRecords: ['Science', 'Science advances'].map((title) =>
      createRecord({ title: `Microglia in ${title}`, journal: { title, issns: [] } }),
    ),
    bibtexFiles: [
      `@article{Labrie2016, author = {Labrie, V}, year = 2016, title = {Lactase nonpersistence is directed by epigenetic aging in voles}}
      @article{Orm2020, author = {Orm, A}, year = 2020, title = {Aging bogs}}`,
    ],
  };
}

const locateFilter = (page, name) =>
  page.getByRole('navigation', { name: 'Library' }).getByRole('link', { name, exact: true });
const waitForHeading = (page, name) => page.getByRole('heading', { level: 1, name }).waitFor();

async function openFilter(page, name, heading = name) {
  await locateFilter(page, name).click();
  await waitForHeading(page, heading);
  return Number((await page.locator('h1').textContent()).match(/\d+/)[0]);
}

async function checkScreen(page, name) {
  await saveScreenshots(page, name);
  expect(await findAxeViolations(page)).toEqual([]);
}

async function selectFirstPerson(page, name) {
  await page.getByLabel('Your name or ORCID').fill(name);
  await locateButton(page, 'Find papers').click();
  await page
    .getByRole('checkbox', { name: /\d+ papers/ })
    .first()
    .check();
  await page.getByText(/journals? ticked|no further journal/).waitFor();
}

async function search(page, query) {
  await page.getByRole('searchbox').fill(query);
  await page.getByRole('searchbox').press('Enter');
}

async function copySuggestedKeys(page, sentence) {
  await search(page, sentence);
  await page.locator('q').getByText(sentence.slice(0, 20)).waitFor();
  await page.evaluate(() => {
    window.copied = undefined;
    navigator.clipboard.writeText = async (text) => void (window.copied = text);
  });
  await page.getByRole('button', { name: /^Copy keys?$/ }).click();
  const command = await (await page.waitForFunction(() => window.copied)).jsonValue();
  return command.slice('\\cite{'.length, -1).split(',');
}

test('own, imported and a supervisor’s papers are one Library to cite from, on two profiles', async () => {
  const fakeServer = createFakeServer();
  const { publishNewPapers, otherRecords, bibtexFiles } = (
    hasSharedData ? publishRealPapers : publishGeneratedPapers
  )(fakeServer);
  const desk = await launchTocsin({ fakeServer });
  const popup = await desk.openPopupPage();
  await selectFirstPerson(popup, 'Li-Huei Tsai');
  await checkScreen(popup, 'library-welcome');
  await locateButton(popup, 'Show my articles').click();
  await popup.getByLabel('Your name or ORCID').waitFor({ state: 'detached' });
  await desk.runInExtension(
    '@/lib/db/articles',
    (store, records) => store.saveArticles(records.map((record) => ({ record }))),
    otherRecords,
  );

  const page = await desk.openPage('imported');
  await locateButton(page, 'Import references').waitFor();
  await saveScreenshots(page, 'library-empty');
  await locateFilter(page, 'Import').click();
  await page
    .locator('input[type=file]')
    .setInputFiles(bibtexFiles.map((text, index) => desk.profile.writeFile(`${index}.bib`, text)));
  await page.getByRole('button', { name: /^Import \d+ papers/ }).click();
  await locateButton(page, 'Open your library').click();
  const importedCount = await openFilter(page, 'Imported');
  const ownCount = await openFilter(page, 'My papers');
  expect(Math.min(importedCount, ownCount)).toBeGreaterThan(1);
  expect(await openFilter(page, 'All', 'Library')).toBe(importedCount + ownCount);
  await saveScreenshots(page, 'library-all');

  expect(
    await copySuggestedKeys(page, 'Lactase nonpersistence is directed by epigenetic aging.'),
  ).toEqual(['Labrie2016']);
  const [ownKey] = await copySuggestedKeys(page, `${OWN_SENTENCE} (OR 1.5; 95% CI 1.1-2.0)`);
  await page.locator('li[data-article]').first().getByText(OWN_TITLE.slice(0, -1)).waitFor();
  await saveScreenshots(page, 'library-own-suggestion');
  await search(page, 'journal:Science');
  await waitForHeading(page, /articles? found/);
  const journalTitles = await desk.runInExtension(
    '@/lib/db/articles',
    async (store, ids) => (await store.getArticles(ids)).map(({ journal }) => journal.title),
    await getListedIds(page),
  );
  expect(journalTitles.length).toBeGreaterThan(0);
  expect(journalTitles.filter((title) => !SCIENCE_JOURNAL.test(title))).toEqual([]);

  await page.getByRole('link', { name: 'Settings' }).click();
  await selectFirstPerson(page, 'Lennart Mucke');
  await page.getByLabel('Someone else’s papers').last().check();
  await page.getByRole('button', { name: /^Add \d+ papers/ }).click();
  await page.getByRole('heading', { name: 'Your and your supervisor’s papers' }).click();
  await checkScreen(page, 'library-settings');
  await page.getByRole('link', { name: 'Library', exact: true }).click();
  const supervisorCount = await openFilter(page, 'Supervisor’s papers');
  await page.locator('li[data-article]').first().getByText('Supervisor’s paper').waitFor();
  await page.getByRole('article').getByText('Supervisor’s paper').waitFor();
  await checkScreen(page, 'library-supervisor');
  expect(await openFilter(page, 'My papers')).toBe(ownCount);

  await advanceClocks(desk, 2 * DAY_MS);
  publishNewPapers();
  await desk.sendRequest('refresh');
  await popup.bringToFront();
  await popup.getByText('Is this your new paper? (1 of 2)').waitFor();
  await saveScreenshots(popup, 'library-proposal-inbox');
  await clickMenuItem(popup, 'More', 'Library');
  await openFilter(popup, 'My papers');
  await checkScreen(popup, 'library-proposal-popup');
  await page.bringToFront();
  await saveScreenshots(page, 'library-proposal');
  await locateButton(page, 'Mine').click();
  await waitForHeading(page, `My papers (${ownCount + 1})`);
  await page.keyboard.press('u');
  await page.getByText('(1 of 2)').waitFor();
  await waitForHeading(page, `My papers (${ownCount})`);
  await locateButton(page, 'Mine').click();
  await page.getByText('(1 of 2)').waitFor({ state: 'detached' });
  await locateButton(page, 'Not mine').click();
  await page.getByText('Is this your new paper?').waitFor({ state: 'detached' });

  await locateButton(page, 'Export or share').click();
  const file = await desk.profile.captureDownload(() => locateButton(page, 'Download').click());
  expect([file.name, file.text.match(/^@/gm).length]).toEqual([
    'tocsin-my-papers.bib',
    ownCount + 1,
  ]);
  expect(file.text).toContain(`{${ownKey},`);
  await page.keyboard.press('Escape');

  // The second profile asks PubMed only once the user agrees there, and knows the refusal.
  const laptop = await launchTocsin({ fakeServer });
  await exchangeBackups(desk, laptop);
  const laptopPage = await laptop.openPage('myPapers');
  await waitForHeading(laptopPage, `My papers (${ownCount + 1})`);
  await locateButton(laptopPage, 'Propose new papers').click();
  await laptopPage.getByText('PubMed checked just now').waitFor();
  expect(
    await laptop.runInExtension('@/lib/features/own-papers/new-paper-state', (state) =>
      state.listProposals(),
    ),
  ).toEqual([]);
  await laptopPage.getByRole('link', { name: 'Settings' }).click();
  const bibFile = await laptop.profile.captureDownload(() =>
    laptopPage.getByLabel('Keep tocsin.bib up to date').click(),
  );
  expect(bibFile.text).toContain(`{${ownKey},`);
  expect(bibFile.text.match(/^@/gm).length).toBeGreaterThanOrEqual(
    importedCount + ownCount + 1 + supervisorCount,
  );

  await page.getByRole('link', { name: 'Settings' }).click();
  await locateButton(page, 'Undo…').first().click();
  await page.getByText(/\d+ citation keys will keep working/).waitFor();
  await saveScreenshots(page, 'library-undo');
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
  await page.getByRole('heading', { name: 'Your supervisor’s papers', exact: true }).waitFor();
  await exchangeBackups(desk, laptop);
  await laptopPage.getByRole('link', { name: 'Library', exact: true }).click();
  await openFilter(laptopPage, 'My papers', 'My papers (0)');
  const bibtex = await laptop.runInExtension('@/lib/features/export/auto-export', async (module) =>
    (await module.buildAutoExportFile()).file.text(),
  );
  expect(bibtex).toBe(bibFile.text);
});
