import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeBackupFile } from '@/lib/features/backup/write-file';
import { toFeedId } from '@/lib/model/feed-id';
import { DAY_MS } from '@/lib/model/time/days';
import { findAxeViolations, launchTocsin, saveScreenshots, seedLibrary } from './support';

/** Returns the PMIDs of the articles in `folder`, in list order. */
async function getFolderPmids(app, folder) {
  const ids = await app.runInExtension(
    '@/lib/features/folders/queries',
    (store, folderName) => store.getFolderArticleIds('main', folderName),
    folder,
  );
  const articles = await app.runInExtension(
    '@/lib/db/articles',
    (store, ids) => store.getArticles(ids),
    ids,
  );
  return articles.map(({ ids }) => ids.pmid);
}

async function exportInterestingBibtex(app) {
  const page = await app.openPage('interesting');
  await page.getByRole('button', { name: 'Export' }).click();
  const file = await app.profile.captureDownload(() =>
    page.getByRole('button', { name: 'Download' }).click(),
  );
  await page.close();
  return file.text;
}

test('restoring a backup into an empty profile reproduces the marks, citation keys and order', async () => {
  const sourceApp = await launchTocsin();
  // Limits arrivals to 2 days: older articles would be backlog in `sourceApp` but new in
  // `targetApp`, and so be ordered differently.
  await seedLibrary(sourceApp, { articleCount: 650, markCount: 500, dayCount: 2 });
  await sourceApp.runInExtension('@/lib/features/citation-keys/key-pattern', (store) =>
    store.keyPatternSetting.set('{id}'),
  );
  const bibtex = await exportInterestingBibtex(sourceApp);
  // Changes the key pattern, so that regenerated keys would differ from the exported ones.
  await sourceApp.runInExtension('@/lib/features/citation-keys/key-pattern', (store) =>
    store.keyPatternSetting.set('{author}'),
  );
  const sourcePage = await sourceApp.openPage('backup');
  const file = await sourceApp.profile.captureDownload(() =>
    sourcePage.getByRole('button', { name: 'Back up now' }).click(),
  );
  expect(file.name).toMatch(/^tocsin-backup-\d{4}-\d\d-\d\d\.jsonl\.gz$/);
  await sourcePage.getByText('Last backup: just now').waitFor();

  const targetApp = await launchTocsin({ fakeServer: sourceApp.fakeServer });
  const page = await targetApp.openPage('backup');
  const truncatedPath = targetApp.profile.writeFile(
    'cut.jsonl.gz',
    readFileSync(file.path).subarray(0, -500),
  );
  await page.getByLabel('Backup file').setInputFiles(truncatedPath);
  await page.getByText(/damaged.*Nothing was changed/).waitFor();
  await page.getByLabel('Backup file').setInputFiles(file.path);
  await page.getByRole('row', { name: 'Marks 500' }).waitFor();
  expect(await getFolderPmids(targetApp, 'interesting')).toEqual([]);
  expect(await findAxeViolations(page)).toEqual([]);
  await saveScreenshots(page, 'backup-preview');
  await page.getByRole('button', { name: 'Restore', exact: true }).click();
  await page.getByText('is restored').waitFor();

  for (const folder of ['interesting', 'boring', 'falseNegative']) {
    const expectedPmids = await getFolderPmids(sourceApp, folder);
    expect(expectedPmids).not.toEqual([]);
    expect(await getFolderPmids(targetApp, folder)).toEqual(expectedPmids);
  }
  expect(await exportInterestingBibtex(targetApp)).toBe(bibtex);

  // The backup includes the feeds. A refresh refetches the unmarked articles and ranks them by the
  // restored marks.
  await targetApp.sendRequest('refresh');
  await targetApp.waitUntilIdle();
  const [sourceInbox, targetInbox] = [
    await getFolderPmids(sourceApp, 'inbox'),
    await getFolderPmids(targetApp, 'inbox'),
  ];
  expect(sourceInbox).not.toEqual([]);
  expect(targetInbox.toSorted()).toEqual(sourceInbox.toSorted());
  expect(
    targetInbox.slice(0, 10).filter((pmid) => !sourceInbox.slice(0, 20).includes(pmid)),
  ).toEqual([]);
});

test('restoring an old backup asks before fetching a year, and offers the consents that are off', async () => {
  const app = await launchTocsin({ prompts: 'accept' });
  const rowVersion = { changedAt: 1, changedBy: 'a', mode: 'ranked', historyDays: 30 };
  const feed = { kind: 'preprints', server: 'biorxiv', subject: 'neuroscience', title: 'bioRxiv' };
  const row = { ...feed, ...rowVersion, id: toFeedId(feed) };
  const file = await writeBackupFile([[{ table: 'feeds', row }]], Date.now() - 730 * DAY_MS);
  const page = await app.openPage('backup');
  await page
    .getByLabel('Backup file')
    .setInputFiles(app.profile.writeFile('old.jsonl.gz', await file.bytes()));
  expect(await page.getByLabel('Also fetch 335 earlier days').isChecked()).toBe(false);
  await page.getByRole('button', { name: 'Turn on: Free copies' }).waitFor();
  expect(await findAxeViolations(page)).toEqual([]);
  await saveScreenshots(page, 'backup-consents');
  await page.getByRole('button', { name: 'Restore', exact: true }).click();
  await page.getByText('is restored').waitFor();

  for (const name of ['Turn on: Access to bioRxiv', 'Turn on: Free copies']) {
    await page.getByRole('button', { name }).click();
    await page.getByRole('button', { name }).waitFor({ state: 'hidden' });
  }
  const getFetchedDayCount = () =>
    app.runInExtension('@/lib/db/list-feeds', async (store) => {
      const { coverage } = (await store.listFeedsWithStates())[0].state;
      return coverage && (Date.parse(coverage.startedOn) - Date.parse(coverage.from)) / 86_400_000;
    });
  await app.sendRequest('refresh');
  expect(await getFetchedDayCount()).toBe(30);
});

test('an automatic backup larger than 64 MB is saved', async () => {
  const app = await launchTocsin();
  await seedLibrary(app, { articleCount: 2, markCount: 1 });
  await app.runInExtension('@/lib/db/values', async ({ defineSetting }) => {
    const generateRandomText = () =>
      btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(50_000))));
    for (let settingIndex = 0; settingIndex < 140; settingIndex++) {
      await defineSetting(`padding ${settingIndex}`, []).set(
        Array.from({ length: 10 }, generateRandomText),
      );
    }
  });
  await app.sendRequest('startAutomaticBackups');
  expect(statSync(app.profile.listBackups()[0]).size).toBeGreaterThan(64e6);
});
