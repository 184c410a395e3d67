import { beforeEach, expect, test } from 'vitest';
import { db } from '@/lib/db/database';
import { followFeeds } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { getCurrentTopic } from '@/lib/db/topics';
import { acceptStarterFile } from '@/lib/features/starter-file/accept';
import { collectStarterContent } from '@/lib/features/starter-file/collect-content';
import {
  computeContentId,
  readStarterFile,
  serializeStarterFile,
} from '@/lib/features/starter-file/format';
import { getOptionalGroup, selectFeeds } from '@/lib/features/starter-file/optional-feeds';
import { undoStarterFile } from '@/lib/features/starter-file/undo';
import { createArxivRecord } from '@/tests/support/arxiv-records';
import { createArxivFeed, createPublisherFeed } from '@/tests/support/feeds';
import { pollFeeds, setUpFetchFixture } from '@/tests/support/fetch-fixture';
import { markArticle, storeRecord } from '../backup/profiles';

let server;

beforeEach(async () => void (server = await setUpFetchFixture('2026-06-10')));

const createFeed = (url) => ({ kind: 'publisher', title: 'Bog Letters', url, issns: [] });
const createContent = (feeds) => ({ feeds, interests: [], liked: [], boring: [] });

test('a file has categories and public addresses, and other feeds only on request', async () => {
  const publicFeeds = [createFeed('https://press.example/rss'), createArxivFeed()];
  await followFeeds([
    ...publicFeeds,
    createArxivFeed('canary', 'search'),
    createArxivFeed('Ona Canary', 'author'),
    createFeed('https://press.example/rss?token=canary'),
  ]);
  const content = await collectStarterContent(await getCurrentTopic());
  const file = serializeStarterFile(selectFeeds(content, []));
  expect((await readStarterFile(file)).feeds).toEqual(publicFeeds);
  const fullFile = serializeStarterFile(selectFeeds(content, ['search', 'author', 'personalUrl']));
  expect((await readStarterFile(fullFile)).feeds).toHaveLength(5);
});

test('a liked arXiv paper keeps its DOI and categories', async () => {
  const record = createArxivRecord({ arxivCategories: ['cs.LG'] });
  await markArticle(await storeRecord(record), 'interesting');
  const file = serializeStarterFile(await collectStarterContent(await getCurrentTopic()));
  expect((await readStarterFile(file)).liked).toMatchObject([
    { doi: record.ids.doi, categories: ['Machine Learning (cs.LG)'] },
  ]);
});

test.each([
  ['/bogl.rss', false],
  ['/action/showFeed?type=etoc&feed=rss&jc=bogl', false],
  ['/feed/15550001/most-recent', false],
  ['/rss/TOC5550001.XML', false],
  ['/rss/site_5555/advanceAccess_3333.xml', false],
  ['/action/showFeed?ui=0&mi=5x7&type=search', true],
  ['/rss?q=unpublished+idea', true],
  ['/rss/1kQz-8Hc_Vb3/', true],
  ['/feed/3f2b8c1e-0a4d-4e6f-9b7a-5c1d2e3f4a5b.xml', true],
  ['/users/tarwick/rss', true],
  ['/rss;jsessionid=abc', true],
  ['/rss?feed=9f86d081884c7d65', true],
])('the address %s may be personal: %s', (path, isPersonal) => {
  const group = getOptionalGroup(createFeed(`https://press.example${path}`));
  expect(group === 'personalUrl').toBe(isPersonal);
});

test.each(['file:///feed.xml', 'https://user:pass@press.example/', 'https://*.example/rss', ''])(
  'a file with the address “%s” is refused',
  async (url) => {
    const text = await serializeStarterFile(
      createContent([createFeed('https://press.example/rss')]),
    ).text();
    const file = new Blob([text.replace('https://press.example/rss', url)]);
    await expect(readStarterFile(file)).rejects.toThrow('“feeds.0.url” is invalid');
  },
);

test('undoing a file removes its feeds and all that they stored', async () => {
  const feed = server.publishers.addFeed('https://press.example/rss');
  feed.add();
  feed.add({ createdOn: '2026-01-05' });
  server.arxiv.add({ modifiedOn: '2026-06-09' });
  const content = createContent([createPublisherFeed(feed), createArxivFeed()]);
  await acceptStarterFile({ content, fileName: 'starter.json', topicId: 'main' });
  await pollFeeds();
  expect(await db.articles.count()).toBe(3);
  await undoStarterFile({ contentId: await computeContentId(content) });
  expect([await listFeeds(), await db.articles.count()]).toEqual([[], 0]);
});
