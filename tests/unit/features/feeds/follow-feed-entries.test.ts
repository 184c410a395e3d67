import { beforeEach, expect, test } from 'vitest';
import { db } from '@/lib/db/database';
import { followFeeds, setFeedOptions, unfollowFeeds } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { undoLatestStep } from '@/lib/db/undo';
import { parseEntries } from '@/lib/features/feeds/feed-entries';
import { followFeedEntries } from '@/lib/features/feeds/follow-feed-entries';
import { resetDatabase } from '@/tests/support/database';

const FEED_URL = 'https://press.example/rss';
const JOURNAL = { kind: 'journal', nlmId: '1', title: 'Moss (Oslo)', issns: ['9990-005X'] };

let journal;
beforeEach(async () => {
  await resetDatabase();
  [{ feed: journal }] = await followFeeds([JOURNAL]);
});

const followText = (text, lookup, options) =>
  followFeedEntries(parseEntries(text).feedEntries, {
    lookUpUrl: async (url) => ({ type: 'feed', url, title: 'Moss', issns: [], ...lookup }),
    isArxivAllowed: true,
    ...options,
  });

test.each([
  [{ title: 'Latest articles', issns: ['9990-005X'] }, 'the feed of Moss (Oslo)'],
  [{ title: 'The MOSS' }, 'the feed of Moss (Oslo)'],
  [{ title: 'Moss', issns: ['9990-0017'] }, 'Moss'],
  [{ title: 'Moss Letters' }, 'Moss Letters'],
])('follows %j as %j', async (lookup, text) => {
  expect(await followText(FEED_URL, lookup)).toMatchObject([{ status: 'followed', text }]);
  await unfollowFeeds([journal]);
  expect(await listFeeds()).toHaveLength(text.startsWith('the feed') ? 0 : 1);
});

test('does not match a title that two journals have', async () => {
  await followFeeds([{ ...JOURNAL, nlmId: '2', title: 'Moss (Lima)', issns: ['9990-0017'] }]);
  expect(await followText(FEED_URL)).toMatchObject([{ feed: { issns: [] } }]);
});

test('a feed without an ISSN joins a journal of its title that is followed later', async () => {
  await followText(FEED_URL, { title: 'Fern & Lichen' });
  const [{ feed }] = await followFeeds([
    { ...JOURNAL, nlmId: '2', title: 'Fern and lichen', issns: ['9990-0017'] },
  ]);
  await unfollowFeeds([feed]);
  expect(await listFeeds()).toMatchObject([{ id: journal.id }]);
});

test('offers a redirect to arXiv as a category', async () => {
  const lookup = { type: 'error', url: 'https://rss.arxiv.org/rss/hep-th' };
  expect(await followText(FEED_URL, lookup)).toMatchObject([{ choices: [{ kind: 'category' }] }]);
});

test('refuses to add the feed of another journal', async () => {
  const outcomes = await followText(FEED_URL, { issns: ['9990-0017'] }, { journal });
  expect(outcomes).toMatchObject([{ status: 'feedError' }]);
  expect(await listFeeds()).toHaveLength(1);
});

test('adds an already followed feed without an ISSN to a journal, in one undo step', async () => {
  const lookup = { title: 'Latest articles' };
  await followText(FEED_URL, lookup);
  const options = { journal: { ...journal, mode: 'everything' } };
  expect(await followText(FEED_URL, lookup, options)).toMatchObject([
    { status: 'followed', text: 'the feed of Moss (Oslo)' },
  ]);
  expect(await listFeeds()).toContainEqual(
    expect.objectContaining({ url: FEED_URL, issns: JOURNAL.issns, mode: 'everything' }),
  );
  expect(await followText(FEED_URL, lookup, options)).toMatchObject([{ status: 'already' }]);
  await undoLatestStep();
  expect(await listFeeds()).toContainEqual(
    expect.objectContaining({ url: FEED_URL, issns: [], mode: 'ranked' }),
  );
});

test('a journal’s mode applies to its feed', async () => {
  await followText(FEED_URL);
  await setFeedOptions(journal, { mode: 'everything' });
  expect((await listFeeds()).map(({ mode }) => mode)).toEqual(['everything', 'everything']);
});

test('offers a choice for a feed on a host that is not allowed, or a page that advertises itself', async () => {
  for (const isAllowed of [false, true]) {
    const lookup = { type: 'page', feeds: [{ url: FEED_URL, isAllowed }] };
    expect(await followText(FEED_URL, lookup)).toMatchObject([{ status: 'feedChoice' }]);
  }
});

test('follows a list in one undo step, and a category only with the permission', async () => {
  expect(await followText('hep-th', {}, { isArxivAllowed: false })).toMatchObject([
    { status: 'feedError' },
  ]);
  await followText(`hep-th\n${FEED_URL}\nother.example`);
  expect(await listFeeds()).toHaveLength(4);
  expect(await db.undoSteps.count()).toBe(1);
});
