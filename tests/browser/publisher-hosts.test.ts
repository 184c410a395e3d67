import { expect, test } from 'vitest';
import { createPublisherFeed } from '@/tests/support/feeds';
import { launchTocsin } from './support';

const allowHosts = (app, urls) =>
  app.runInExtension(
    '@/lib/ui/require-host-permission',
    (module, urls) => module.requirePublisherPermission(urls),
    urls,
  );

const readFeedStates = (app) =>
  app.runInExtension('@/lib/db/database', ({ db }) => db.feedStates.toArray());

test('follows redirects only to hosts allowed for feeds, even with access to all sites', async () => {
  const app = await launchTocsin({ prompts: 'accept' });
  const { publishers } = app.fakeServer;
  const listHosts = () => [
    ...new Set(app.fakeServer.getRequests('publisher').map(({ url }) => url.host)),
  ];
  const [feed, movedFeed] = ['https://press.example/rss', 'https://moved.example/rss'].map((url) =>
    publishers.addFeed(url),
  );
  feed.add();
  movedFeed.add();
  publishers.addRedirect('https://press.example/old', '/rss');
  publishers.addRedirect('https://press.example/away', movedFeed.url, 302);
  const listWarnings = (omittedPermission) =>
    app.evaluate((omittedPermission) => {
      const manifest = chrome.runtime.getManifest();
      const permissions = manifest.permissions.filter((name) => name !== omittedPermission);
      return chrome.management.getPermissionWarningsByManifest(
        JSON.stringify({ ...manifest, permissions }),
      );
    }, omittedPermission);
  expect(await listWarnings('')).toEqual(await listWarnings('webRequest'));
  await app.grantPermissions({ origins: ['https://*/*'] });

  expect(await app.sendRequest('lookUpFeedUrl', feed.url)).toMatchObject({
    reason: 'permission',
  });
  expect(listHosts()).toEqual([]);

  await allowHosts(app, [feed.url]);
  expect(await app.sendRequest('lookUpFeedUrl', 'http://press.example/old')).toMatchObject({
    type: 'feed',
    url: feed.url,
    itemCount: 1,
  });

  const redirectedFeed = createPublisherFeed({ ...movedFeed, url: 'https://press.example/away' });
  await app.runInExtension('@/lib/db/feeds', (module, feeds) => module.followFeeds(feeds), [
    redirectedFeed,
  ]);
  expect(await app.sendRequest('refresh')).toContain(`Could not fetch ${redirectedFeed.title}.`);
  expect(await readFeedStates(app)).toMatchObject([
    { problem: { cause: 'permission', reason: 'redirect', url: movedFeed.url } },
  ]);
  expect(listHosts()).toEqual(['press.example']);

  await allowHosts(app, [movedFeed.url]);
  await app.sendRequest('refresh');
  await app.killWorker();
  await app.sendRequest('refresh');
  expect((await readFeedStates(app))[0].problem).toBeUndefined();
  expect(await app.runInExtension('@/lib/db/database', ({ db }) => db.articles.count())).toBe(1);
  expect(app.fakeServer.getRequests('publisher').at(-1).status).toBe(304);
});
