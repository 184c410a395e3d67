import { expect, test } from 'vitest';
import { launchTocsin, seedLibrary } from './support';

test('the browser reaches the fake server and no other host', async () => {
  const app = await launchTocsin();
  const page = await app.context.newPage();
  await page.goto('https://doi.org/10.5555/moss.1');
  expect(await page.title()).toBe('Offline fake server');
  await expect(page.goto('https://tocsin.invalid/')).rejects.toThrow('ERR_NAME_NOT_RESOLVED');
  await expect.poll(() => app.getOpenTabUrls()).toEqual(['https://tocsin.invalid/']);
});

test('the manifest requires only the expected permissions, including unlimitedStorage', async () => {
  const app = await launchTocsin();
  expect(await app.evaluate(() => chrome.permissions.getAll())).toEqual({
    permissions: [
      'activeTab',
      'alarms',
      'contextMenus',
      'downloads',
      'unlimitedStorage',
      'webRequest',
      'scripting',
      'offscreen',
    ],
    origins: ['https://eutils.ncbi.nlm.nih.gov/*'],
  });
});

test('an optional host is granted on request, and downloads keep their names', async () => {
  const app = await launchTocsin({ prompts: 'accept' });
  const hostPermission = { origins: ['https://api.biorxiv.org/*'] };
  const isGranted = () =>
    app.evaluate((permissions) => chrome.permissions.contains(permissions), hostPermission);
  expect(await isGranted()).toBe(false);
  await app.grantPermissions(hostPermission);
  expect(await isGranted()).toBe(true);
  await app.sendRequest('refresh');
  const file = await app.profile.captureDownload(() =>
    app.evaluate(() => chrome.downloads.download({ url: 'data:,moss', filename: 'Tocsin/a.txt' })),
  );
  expect(file).toMatchObject({ name: expect.stringMatching(/^Tocsin.a\.txt$/), text: 'moss' });
});

test('a seeded library needs no efetch request and persists across worker and browser restarts', async () => {
  const app = await launchTocsin();
  const { marks } = await seedLibrary(app, {
    articleCount: 60,
    markCount: 20,
    topicCount: 2,
    dayCount: 3,
  });
  expect(app.fakeServer.getRequests('efetch')).toEqual([]);
  await app.killWorker();
  await app.sendRequest('refresh');
  await app.restart();
  const storedMarks = await app.runInExtension('@/lib/db/marks', (store) =>
    store.getTopicMarks('main'),
  );
  expect(storedMarks).toHaveLength(marks.length / 2);
});

test('the toolbar popup opens, closes and opens again', async () => {
  const app = await launchTocsin();
  for (let i = 0; i < 2; i++) {
    const popup = await app.openToolbarPopup();
    expect(await popup.evaluate(() => chrome.extension.getViews({ type: 'popup' }).length)).toBe(1);
    await popup.close();
  }
});

test('errors in pages and in the worker are recorded in app.errors', async () => {
  const app = await launchTocsin();
  await app.context.serviceWorkers()[0].evaluate(() => console.error('in the worker'));
  await app.evaluate(() => void Promise.reject(new Error('in a page')));
  await expect.poll(() => app.errors.join()).toMatch(/in the worker.*in a page/s);
  app.errors.length = 0;
});
