import { beforeEach, describe, expect, it } from 'vitest';
import { followFeeds } from '@/lib/db/feeds';
import { getTopicMarks } from '@/lib/db/marks';
import { markArticles } from '@/lib/db/user-actions';
import { getAbstractText } from '@/lib/model/article';
import { getIssns, JOURNALS, stripTags } from '@/tests/fake-server';
import { createJournalFeed, createPublisherFeed } from '@/tests/support/feeds';
import {
  advanceDays,
  getStoredArticles,
  pollFeeds,
  setUpFetchFixture,
} from '@/tests/support/fetch-fixture';
import { pruneArticles } from '@/tests/support/pruning';

const [journal] = JOURNALS;
const title = 'Quillwort spores drift farther than expected.';
const ORDERS = [
  ['feed', 'crossref', 'pubmed'],
  ['feed', 'pubmed', 'crossref'],
  ['crossref', 'feed', 'pubmed'],
  ['pubmed', 'feed', 'crossref'],
];

let fakeServer;
beforeEach(async () => {
  fakeServer = await setUpFetchFixture();
  fakeServer.crossref.journals.add(journal);
});

async function followFakeFeed(style) {
  const feed = fakeServer.publishers.addFeed('https://press.example/rss', { style, journal });
  await followFeeds([createPublisherFeed(feed, getIssns(journal))]);
  await pollFeeds();
  return feed;
}

const pollNextDay = () => advanceDays(1).then(pollFeeds);
const listDoiFilters = () =>
  fakeServer
    .getRequests('crossref')
    .filter(({ url }) => url.pathname === '/works')
    .map(({ params }) => params.get('filter').split(','));

describe.each(['nature', 'sciencedirect', 'ieee'])('an item of %s', (style) => {
  it.each(ORDERS)('is one article in the order %s, %s, %s', async (...order) => {
    const feed = await followFakeFeed(style);
    await followFeeds([createJournalFeed(journal)]);
    const paper = fakeServer.publishers
      .addFeed('https://unfollowed.example/rss', { journal })
      .add({ title });
    const publishers = {
      feed: () => feed.add(paper),
      crossref: () => fakeServer.crossref.add({ ...paper, abstract: [] }),
      pubmed: () => fakeServer.pubmed.add({ ...paper, createdOn: fakeServer.clock.getToday() }),
    };
    let firstArticle;
    for (const source of order) {
      publishers[source]();
      await pollNextDay();
      firstArticle ??= (await getStoredArticles())[0];
    }
    const articles = await getStoredArticles();
    expect(articles).toMatchObject([
      {
        id: firstArticle.id,
        arrivedAt: firstArticle.arrivedAt,
        source: 'pubmed',
        ids: { pmid: paper.pmid, doi: paper.doi },
      },
    ]);
    expect(getAbstractText(articles[0])).toBe(
      paper.abstract.map(({ text }) => stripTags(text)).join(' '),
    );
  });

  it('is completed when Crossref registers it and assigns its issue', async () => {
    const paper = (await followFakeFeed(style)).add({ title });
    await pollNextDay();
    const [item] = await getStoredArticles();
    fakeServer.crossref.add({ ...paper, abstract: [], aheadOfPrint: true });
    fakeServer.crossref.add({ journal, createdOn: '2026-06-20' });
    await pollNextDay();
    fakeServer.crossref.add({ ...paper, abstract: [] });
    await pollNextDay();
    const { doi, volume, pages } = paper;
    expect(await getStoredArticles()).toMatchObject([
      { id: item.id, source: 'crossref', ids: { doi }, volume, pages, abstract: item.abstract },
    ]);
  });
});

it('requests DOIs in batches that do not depend on marks or pruning', async () => {
  const feed = await followFakeFeed('nature');
  await advanceDays(10).then(pollFeeds);
  const papers = Array.from({ length: 30 }, () => feed.add());
  await pollNextDay();
  const firstFilters = listDoiFilters();
  expect(firstFilters.map(({ length }) => length)).toEqual([25, 5]);

  const [markedId, ...otherIds] = (await getStoredArticles()).map(({ id }) => id);
  const mark = { topicId: 'main', articleId: markedId, verdict: 'interesting' };
  await markArticles([{ ...mark, markedAt: Date.now(), how: 'single' }]);
  await pruneArticles(otherIds);
  for (const paper of papers) fakeServer.crossref.add(paper);
  for (let i = 0; i < 3; i++) await pollNextDay();
  expect(listDoiFilters()).toEqual([...firstFilters, ...firstFilters]);
  expect(await getStoredArticles()).toMatchObject([{ id: markedId, source: 'crossref' }]);
  expect(await getTopicMarks('main')).toMatchObject([mark]);
});

it.each([
  ['the feed', 1],
  ['only Crossref', 7],
])('flags an item whose retraction notice %s lists', async (lister, dayCount) => {
  const feed = await followFakeFeed('nature');
  await advanceDays(10).then(pollFeeds);
  const paper = feed.add({ title });
  await pollNextDay();
  const notice = fakeServer.crossref.add({ journal, title: `Retraction Note: ${title}` });
  if (lister === 'the feed') feed.add(notice);
  const update = { 'update-to': [{ type: 'retraction', DOI: paper.doi }] };
  fakeServer.crossref.transformRecord = (work) => ({ ...work, ...update });
  await advanceDays(dayCount).then(pollFeeds);
  expect((await getStoredArticles())[0].notices).toEqual([
    { type: 'retraction', citation: `doi: ${notice.doi}` },
  ]);
});
