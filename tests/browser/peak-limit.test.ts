import { expect, test } from 'vitest';
import { DAY_MS } from '@/lib/model/time/days';
import { JOURNALS } from '../fake-server';
import { launchTocsin, saveScreenshots } from './support';
import { advanceClocks, advanceToPeakPeriod, consumePeakRequests } from './support/clock';
import { clickMenuItem, locateButton } from './support/reading';

const [journal] = JOURNALS;

test("at NCBI's peak limit, a new journal gets its last week and a look-up keeps its remainder", async () => {
  const app = await launchTocsin();
  await advanceToPeakPeriod(app);
  const { pubmed } = app.fakeServer;
  const pmids = pubmed.addMany(230, { journal, days: 23, abstract: [] }).map(({ pmid }) => pmid);
  await consumePeakRequests(app, 'history', 0);
  await consumePeakRequests(app, 'import-lookup', 1);

  const popup = await app.openPopupPage();
  await popup.getByLabel('Add a journal').fill(journal.printIssn);
  await locateButton(popup, 'Follow').click();
  await locateButton(popup, 'Show my articles').click();
  const notice = popup.getByText('Some articles over a week old will wait until');
  await notice.waitFor();
  await popup.locator('article').waitFor();
  await clickMenuItem(popup, 'More', 'Refresh');
  await popup.getByText(`Older articles of ${journal.title} are still to come.`).waitFor();
  await saveScreenshots(popup, 'history-deferred');

  const page = await app.openPage('import');
  const pasteField = page.getByLabel('PMIDs, DOIs, arXiv IDs or links');
  await pasteField.fill(pmids.join(', '));
  await locateButton(page, 'Look up').click();
  await page.getByText('30 papers are still to be looked up').waitFor();
  await saveScreenshots(page, 'lookup-deferred');
  await page.getByRole('button', { name: /^Add 200 papers/ }).click();
  await locateButton(page, 'Import more').waitFor();

  await advanceClocks(app, DAY_MS / 2);
  await app.sendRequest('refresh');
  await notice.waitFor({ state: 'detached' });
  await page.reload();
  await expect.poll(() => pasteField.inputValue()).toBe(pmids.slice(200).join('\n'));
  await saveScreenshots(page, 'lookup-remainder');
  await locateButton(page, 'Look up').click();
  await page.getByRole('button', { name: /^Add 30 papers/ }).click();
  await locateButton(page, 'Import more').click();
  await expect.poll(() => pasteField.inputValue()).toBe('');
});
