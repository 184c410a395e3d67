import { beforeEach, describe, expect, test } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import { getArticles, saveArticles } from '@/lib/db/articles';
import { followFeeds } from '@/lib/db/feeds';
import { listFeedsWithStates } from '@/lib/db/list-feeds';
import { getTableOfContents } from '@/lib/features/journals/contents';
import { fetchIssue, findPreviousIssue } from '@/lib/features/journals/fetch-issues';
import { listFollowedJournals } from '@/lib/features/journals/followed-journals';
import { getShelf } from '@/lib/features/journals/shelf';
import { estimateListingDate } from '@/lib/formats/arxiv/schedule';
import { toPlainText } from '@/lib/model/rich-text';
import { getIssns, JOURNAL_OUTSIDE_PUBMED, JOURNALS } from '@/tests/fake-server';
import { createArxivFeed, createJournalFeed, createPublisherFeed } from '@/tests/support/feeds';
import { advanceDays, pollFeeds, setUpFetchFixture } from '@/tests/support/fetch-fixture';
import { createRecord } from '@/tests/support/records';

const FEED_URL = 'https://press.example/rss';
let server;
let isAllowed;

beforeEach(async () => {
  server = await setUpFetchFixture('2026-06-10');
  isAllowed = true;
  fakeBrowser.permissions.contains = async () => isAllowed;
});

const listJournals = async () => listFollowedJournals(await listFeedsWithStates());

async function followAndPoll(...feeds) {
  await followFeeds(feeds);
  await pollFeeds();
  return listJournals();
}

async function openIssue(journalId, issueKey?) {
  await fetchIssue({ journalId, issueKey });
  const contents = await getTableOfContents({ topicId: 'main', journalId, issueKey });
  const articles = await getArticles(contents.sections.flatMap(({ ids }) => ids));
  return { ...contents, titles: articles.map(({ title }) => toPlainText(title)).sort() };
}

describe('arXiv', () => {
  test('each category lists its own papers and cross-lists, and an archive all of them', async () => {
    server.arxiv.add({ title: 'Primary', categories: ['q-bio.NC'], modifiedOn: '2026-06-09' });
    server.arxiv.add({
      title: 'Both',
      categories: ['cs.LG', 'q-bio.NC'],
      modifiedOn: '2026-06-09',
    });
    server.arxiv.add({ title: 'Other', categories: ['cs.AI'], modifiedOn: '2026-06-09' });
    await followAndPoll(...['q-bio.NC', 'cs.LG', 'cs'].map((code) => createArxivFeed(code)));
    expect(await getShelf('main')).toMatchObject({
      'arxiv:category:q-bio.nc': { newCount: 2, latestIssue: { key: 'week:2026-06-08' } },
      'arxiv:category:cs.lg': { newCount: 1 },
    });
    expect((await openIssue('arxiv:category:cs')).titles).toEqual(['Both', 'Other']);
    const unfollowed = await openIssue('arxiv:category:cs.ai');
    expect(unfollowed).toMatchObject({ titles: ['Other'], journal: { feeds: [] } });
    await openIssue('arXiv');
    expect(server.getRequests('pubmed')).toEqual([]);
  });

  test('a new version stays in the week of its announcement', async () => {
    const { id } = server.arxiv.add({ title: 'First', modifiedOn: '2026-06-02' });
    const [journal] = await followAndPoll(createArxivFeed());
    server.arxiv.revise(id, { title: 'Second' });
    await advanceDays(2);
    await pollFeeds();
    expect(await openIssue(journal.id)).toMatchObject({
      issue: { key: 'week:2026-06-01' },
      titles: ['Second'],
    });
  });

  test('an earlier week is fetched only with permission, and includes papers revised since', async () => {
    server.arxiv.add({ title: 'Friday', id: '2602.00001', submittedOn: '2026-02-06' });
    server.arxiv.add({ title: 'Next week', id: '2602.00002', submittedOn: '2026-02-13' });
    const [journal] = await followAndPoll(createArxivFeed());
    const requestCount = server.getRequests('arxiv').length;
    isAllowed = false;
    await expect(openIssue(journal.id, 'week:2026-02-09')).rejects.toThrow('Allow');
    isAllowed = true;
    expect((await openIssue(journal.id, 'week:2026-02-09')).titles).toEqual(['Friday']);
    expect(server.getRequests('arxiv')).toHaveLength(requestCount + 1);
  });

  test.each([
    ['2026-02-02T18:00Z', '2026-02-03'],
    ['2026-02-05T18:00Z', '2026-02-06'],
    ['2026-02-05T20:00Z', '2026-02-09'],
    ['2026-02-06T20:00Z', '2026-02-10'],
    ['2026-02-08T12:00Z', '2026-02-10'],
  ])('a submission at %s is listed on %s', (time, date) => {
    expect(estimateListingDate(Date.parse(time))).toBe(date);
  });
});

describe('a publisher’s feed', () => {
  const storeItems = (feedId, ...overrides) =>
    saveArticles(
      overrides.map((fields) => ({
        record: createRecord({ createdOn: '2026-06-09', publisherFeedId: feedId, ...fields }),
      })),
    );

  test('without issues or Crossref, is listed by week and requests nothing', async () => {
    const feed = server.publishers.addFeed(FEED_URL);
    feed.add({ title: 'Recent tides' });
    feed.add({ title: 'Tides before the history', createdOn: '2026-03-03' });
    const [journal] = await followAndPoll({
      ...createPublisherFeed(feed),
      title: 'My name for it',
    });
    const requestCount = server.getRequests().length;
    isAllowed = false;
    expect(await openIssue(journal.id)).toMatchObject({
      issue: { key: 'week:2026-06-08' },
      journal: { canUseCrossref: false },
      titles: ['Recent tides'],
    });
    expect((await openIssue(journal.id, 'week:2026-03-02')).titles).toHaveLength(1);
    expect(await openIssue(journal.id, 'week:2026-01-05')).toMatchObject({ isFromFeeds: false });
    expect(server.getRequests()).toHaveLength(requestCount);
  });

  test('reaches earlier issues through Crossref', async () => {
    const feed = server.publishers.addFeed(FEED_URL);
    const addWork = (title, issue, createdOn) =>
      server.crossref.add({ title, volume: '8', issue, createdOn, publishedOn: createdOn });
    feed.add(addWork('Listed tides', '3', '2026-06-09'));
    addWork('Earlier tides', '2', '2026-03-09');
    const [{ id }] = await followAndPoll(createPublisherFeed(feed));
    expect(await openIssue(id)).toMatchObject({ issue: { key: '8(3)' }, titles: ['Listed tides'] });
    expect(await findPreviousIssue({ journalId: id, issueKey: '8(3)' })).toBe('8(2)');
    expect((await openIssue(id, '8(2)')).titles).toEqual(['Earlier tides']);
  });

  test('is one journal with its PubMed feed, by ISSN or else by title', async () => {
    const [journal] = JOURNALS;
    const request = { kind: 'publisher', title: journal.title, url: FEED_URL, issns: [] };
    await followFeeds([
      request,
      { ...request, title: 'Early view', url: `${FEED_URL}/early`, issns: getIssns(journal) },
      { ...request, title: 'Latest articles', url: 'https://a.example/rss' },
      { ...request, title: 'Latest articles', url: 'https://b.example/rss' },
      createJournalFeed(journal),
    ]);
    expect((await listJournals()).map(({ id, feeds }) => [id, feeds.length])).toEqual([
      [journal.nlmId, 3],
      ['Latest articles (a.example)', 1],
      ['Latest articles (b.example)', 1],
    ]);
  });

  test('without an ISSN, is one journal under its own title and Crossref’s', async () => {
    isAllowed = false;
    const issns = getIssns(JOURNAL_OUTSIDE_PUBMED);
    const [{ feed }] = await followFeeds([
      { kind: 'publisher', title: 'SEQ', url: FEED_URL, issns: [] },
    ]);
    const issue = { volume: '8', issue: '3' };
    await storeItems(
      feed.id,
      { ...issue, title: 'A', source: 'publisher', journal: { title: 'Shor. Ecol.', issns: [] } },
      { ...issue, title: 'B', source: 'crossref', journal: { title: 'Shoreline Ecology', issns } },
    );
    for (const id of ['SEQ (press.example)', 'Shor. Ecol.', issns[0]])
      expect(await openIssue(id)).toMatchObject({
        journal: { id: 'SEQ (press.example)', issns },
        issue: { key: '8(3)' },
        titles: ['A', 'B'],
      });
  });

  test('that covers several journals is listed by week, and stands for none of them', async () => {
    const [{ feed }] = await followFeeds([
      { kind: 'publisher', title: 'Tides', url: FEED_URL, issns: [] },
    ]);
    const journals = JOURNALS.slice(0, 2).map((journal) => ({
      title: journal.title,
      issns: getIssns(journal),
    }));
    await storeItems(feed.id, ...journals.map((journal) => ({ journal, volume: '8', issue: '3' })));
    expect(await openIssue('Tides (press.example)')).toMatchObject({
      journal: { issns: [] },
      issue: { type: 'week' },
      titles: { length: 2 },
    });
    const contents = await getTableOfContents({ topicId: 'main', journalId: journals[0].issns[0] });
    expect(contents.journal.feeds).toEqual([]);
  });
});
