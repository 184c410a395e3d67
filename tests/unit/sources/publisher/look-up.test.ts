import { beforeEach, expect, it, vi } from 'vitest';
import { MAX_FEED_BYTES } from '@/lib/formats/feed/limits';
import { parseFeedUrl } from '@/lib/model/feed-url';
import { lookUpUrl } from '@/lib/sources/publisher/look-up';
import { getIssns } from '@/tests/fake-server';
import { createHtmlResponse } from '@/tests/fake-server/responses';
import { setUpFetchFixture } from '@/tests/support/fetch-fixture';

const ORIGIN = 'https://press.example';
const URL_WITH_TOKEN = `${ORIGIN}/rss?token=secret`;
const access = {
  isAllowed: async (url) => new URL(url).origin === ORIGIN,
  observeRedirect: async () => undefined,
};
const lookUp = (address) => lookUpUrl(address, access);
const listRequestedUrls = () => fakeServer.log.map(({ url }) => url.href);

let fakeServer, publishers;
beforeEach(async () => {
  fakeServer = await setUpFetchFixture();
  ({ publishers } = fakeServer);
});

it.each([
  ['http://press.example/rss#top', `${ORIGIN}/rss`],
  ['feed://press.example/rss', `${ORIGIN}/rss`],
  ['feed:https://press.example/rss', `${ORIGIN}/rss`],
  [' press.example/rss?a=B ', `${ORIGIN}/rss?a=B`],
  ['https://*/rss', undefined],
  ['https://*.example/rss', undefined],
  ['https://user:password@press.example/rss', undefined],
  ['file:///feed.xml', undefined],
])('parses the address %j', (text, expected) => {
  expect(parseFeedUrl(text)?.href).toBe(expected);
});

it('returns a feed under the last address before a temporary redirect', async () => {
  const feed = publishers.addFeed(`${ORIGIN}/rss`);
  feed.add();
  publishers.addRedirect(`${ORIGIN}/old`, 'http://press.example/current');
  publishers.addRedirect(`${ORIGIN}/current`, '/rss', 302);
  expect(await lookUp(`${ORIGIN}/old`)).toEqual({
    type: 'feed',
    url: `${ORIGIN}/current`,
    title: feed.journal.title,
    issns: [getIssns(feed.journal).at(-1)],
    itemCount: 1,
  });
});

it('lists the feeds that a page advertises without requesting them', async () => {
  publishers.addHomePage(`${ORIGIN}/`, ['/rss', 'http://feeds.example/rss']);
  expect(await lookUp(ORIGIN)).toEqual({
    type: 'page',
    feeds: [
      { url: `${ORIGIN}/rss`, title: 'Feed 1', isAllowed: true },
      { url: 'https://feeds.example/rss', title: 'Feed 2', isAllowed: false },
    ],
  });
  expect(listRequestedUrls()).toEqual([`${ORIGIN}/`]);
});

it('contacts no host that is not allowed', async () => {
  publishers.addRedirect(`${ORIGIN}/rss`, 'https://other.example/rss');
  const url = 'https://other.example/rss';
  expect(await lookUp(url)).toMatchObject({ reason: 'permission', url });
  expect(await lookUp(`${ORIGIN}/rss`)).toMatchObject({ reason: 'redirect', url });
  expect(listRequestedUrls()).toEqual([`${ORIGIN}/rss`]);
});

const respondWith = (status) => (url) =>
  publishers.setRoute(url, () => createHtmlResponse('Error', 'Sorry.', status));

it.each([
  [
    'a challenge with 403',
    (url) => publishers.addChallenge(url, 403),
    'challenge',
    /browser check/,
  ],
  [
    'a challenge with 503',
    (url) => publishers.addChallenge(url, 503),
    'challenge',
    /browser check/,
  ],
  [
    'a challenge with 200',
    (url) => publishers.addChallenge(url, 200),
    'challenge',
    /browser check/,
  ],
  ['404', respondWith(404), 'gone', /error 404/],
  ['410', respondWith(410), 'gone', /error 410/],
  ['403', respondWith(403), 'status', /sign-in/],
  ['500', respondWith(500), 'status', /out of order/],
  ['an error document', (url) => publishers.addErrorXml(url), 'format', /error reply/],
  ['a page without feeds', (url) => publishers.addHomePage(url, []), 'format', /web page/],
  ['a redirect loop', (url) => publishers.addRedirect(url, url), 'redirect', /more than 5/],
  ['no response', () => fakeServer.failures.failAlways('offline'), 'unreachable', /reached/],
])('names the cause of %s, but not the address', async (_, setUp, reason, pattern) => {
  setUp(URL_WITH_TOKEN);
  const result = await lookUp(URL_WITH_TOKEN);
  expect(result).toMatchObject({ type: 'error', reason, message: expect.stringMatching(pattern) });
  expect(result.message).not.toContain('secret');
});

it('does not follow a redirect whose target cannot be observed', async () => {
  const fetchMock = vi.fn(async () => ({ type: 'opaqueredirect', headers: new Headers() }));
  vi.stubGlobal('fetch', fetchMock);
  expect((await lookUp(ORIGIN)).message).toMatch(/Open the address in a tab/);
  expect(fetchMock.mock.calls).toMatchObject([
    [`${ORIGIN}/`, { redirect: 'manual', credentials: 'omit' }],
  ]);
});

it('cancels an endless download at the byte limit', async () => {
  const bytes = new Uint8Array(1_000_000);
  let byteCount = 0;
  const pull = (controller) => {
    byteCount += bytes.length;
    controller.enqueue(bytes);
  };
  publishers.setRoute(ORIGIN, () => new Response(new ReadableStream({ pull })));
  expect(await lookUp(ORIGIN)).toMatchObject({ reason: 'size' });
  expect(byteCount).toBeLessThan(MAX_FEED_BYTES + 5 * bytes.length);
});
