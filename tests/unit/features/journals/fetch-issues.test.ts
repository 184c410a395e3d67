import { range } from 'es-toolkit';
import { beforeEach, expect, test, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import { getArticles, saveArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { deleteArticles } from '@/lib/db/delete-articles';
import { followFeeds } from '@/lib/db/feeds';
import { markArticles } from '@/lib/db/user-actions';
import { getInbox } from '@/lib/features/inbox/inboxes';
import { recordActiveDay } from '@/lib/features/inbox/reading-state';
import { refreshInboxes } from '@/lib/features/inbox/refresh-inboxes';
import { getTableOfContents } from '@/lib/features/journals/contents';
import {
  fetchIssue,
  findIssueByDate,
  findPreviousIssue,
} from '@/lib/features/journals/fetch-issues';
import { IssueFetcher } from '@/lib/features/journals/issue-fetcher';
import { fetchLatestIssues } from '@/lib/features/journals/latest-issues';
import { getShelf } from '@/lib/features/journals/shelf';
import { listAdditions } from '@/lib/features/own-papers/additions';
import { addOwnPapers } from '@/lib/features/own-papers/store';
import { undoAddition } from '@/lib/features/own-papers/undo';
import { parsePubmedRecord } from '@/lib/formats/pubmed/parse-xml';
import { listJournalPmids } from '@/lib/sources/pubmed/issues';
import { getRequestedIds, JOURNAL_OUTSIDE_PUBMED, JOURNALS } from '@/tests/fake-server';
import { clearDerived } from '@/tests/support/database';
import { createCrossrefFeed, createJournalFeed, createPreprintFeed } from '@/tests/support/feeds';
import {
  advanceDays,
  consumePeakRequests,
  pollFeeds,
  setUpFetchFixture,
} from '@/tests/support/fetch-fixture';
import { createMark } from '@/tests/support/ranking';
import { createRecord } from '@/tests/support/records';

const [journal, otherJournal] = JOURNALS;
const journalId = journal.nlmId;
let server;

beforeEach(async () => {
  server = await setUpFetchFixture('2026-06-10');
  fakeBrowser.permissions.contains = async () => true;
});

/** Adds one paper for each of `firstPages` to an issue, and returns their PMIDs. */
function addIssue(volume, issue, publishedOn, firstPages, overrides = {}) {
  return firstPages.map(
    (page) =>
      server.pubmed.add({
        ...{ journal, volume, issue, publishedOn, createdOn: publishedOn },
        ...{ pages: `${page}-${page + 5}`, types: ['Journal Article'], ...overrides },
      }).pmid,
  );
}

async function followJournal(feed = createJournalFeed(journal)) {
  await followFeeds([feed]);
  await pollFeeds();
}

const storeWithoutFeed = (pmid) =>
  saveArticles([{ record: parsePubmedRecord(server.pubmed.getRecord(pmid).xml) }]);

async function readIssue(issueKey, id = journalId) {
  const contents = await getTableOfContents({ topicId: 'main', journalId: id, issueKey });
  const articles = await getArticles(contents.sections.flatMap(({ ids }) => ids));
  return { ...contents, articles, pmids: articles.map(({ ids }) => ids.pmid) };
}

async function openIssue(issueKey, id = journalId) {
  return readIssue(issueKey, await fetchIssue({ journalId: id, issueKey }));
}

async function getBadgeCount() {
  let badgeCount;
  await refreshInboxes(async (count) => void (badgeCount = count));
  return badgeCount;
}

test('an article fetched ahead of print moves to its issue with the daily fetch', async () => {
  const [earlyPmid] = addIssue('29', '7', '2026-06-05', [20], { aheadOfPrint: true });
  await followJournal();
  expect((await readIssue('ahead')).pmids).toEqual([earlyPmid]);

  await advanceDays(20);
  server.pubmed.revise(earlyPmid, { aheadOfPrint: false, publishedOn: '2026-06-30' });
  const [first, last] = addIssue('29', '7', '2026-06-30', [10, 30]);
  await pollFeeds();
  expect((await readIssue()).pmids).toEqual([first, earlyPmid, last]);
  expect((await readIssue('ahead')).pmids).toEqual([]);
});

test('an issue that began before the journal was followed is completed outside the inbox', async () => {
  const [second] = addIssue('29', '6', '2026-06-01', [20]);
  const [first, third] = addIssue('29', '6', '2026-06-01', [10, 30], { createdOn: '2026-01-15' });
  addIssue('29', '6', '2026-06-01', [15], { journal: otherJournal });
  await followJournal();
  expect((await readIssue()).pmids).toEqual([second]);

  expect((await openIssue()).pmids).toEqual([first, second, third]);
  expect(await getBadgeCount()).toBe(1);
  const requestCount = server.log.length;
  await openIssue();
  expect(server.log).toHaveLength(requestCount);
});

test('the shelf finds an issue of which the feed has delivered no article', async () => {
  const pmids = addIssue('29', '6', '2026-06-01', [10, 20], { createdOn: '2025-11-01' });
  await followJournal();
  await fetchLatestIssues();
  expect((await getShelf('main'))[journalId]).toMatchObject({
    latestIssue: { key: '29(6)' },
    hasNewIssue: true,
    newCount: pmids.length,
  });
});

test('earlier issues are found across a double issue, a volume boundary and a gap', async () => {
  const issues = [
    ['29', '4', '2026-06-01'],
    ['29', '2-3', '2026-04-01'],
    ['29', '1', '2026-01-01'],
    ['28', '12', '2025-12-01'],
    ['28', '11', '2025-11-01'],
    ['20', '5', '2017-05-01'],
  ];
  const firstPages = Array.from({ length: 45 }, (_, index) => 10 * (index + 1));
  const pmidLists = issues.toReversed().map((issue) => addIssue(...issue, firstPages));
  await followJournal();
  const initialBadgeCount = await getBadgeCount();
  let issueKey = (await openIssue()).issue.key;
  for (const [volume, number] of issues) {
    expect(issueKey).toBe(`${volume}(${number})`);
    expect((await openIssue(issueKey)).pmids).toEqual(pmidLists.pop());
    issueKey = await findPreviousIssue({ journalId, issueKey });
  }
  expect(issueKey).toBeNull();
  expect(await getBadgeCount()).toBe(initialBadgeCount);
  expect(await db.articles.filter(({ feedIds }) => feedIds.length > 0).count()).toBe(45);
});

test('an older issue is found by date', async () => {
  for (const month of [2, 3, 4]) addIssue('22', String(month), `2019-0${month}-01`, [month]);
  await followJournal();
  expect(await findIssueByDate({ journalId, day: '2019-03-20' })).toBe('22(3)');
  expect(await findIssueByDate({ journalId, day: '1990-01-01' })).toBeNull();
});

test('a journal that is not followed opens at its latest issue, also by an imported name', async () => {
  addIssue('10', '1', '2007-01-01', [1]);
  const pmids = addIssue('29', '6', '2026-06-01', [10, 20]);
  const importedJournal = { title: journal.title, issns: [] };
  await saveArticles([
    { record: createRecord({ source: 'import', ids: {}, journal: importedJournal }) },
  ]);
  const contents = await openIssue(undefined, journal.title);
  expect(contents.journal).toMatchObject({ id: journalId, feeds: [] });
  expect(contents.pmids).toEqual(pmids);
  expect(await getBadgeCount()).toBe(0);
});

test('a journal outside PubMed that is not followed offers only its stored issues', async () => {
  const fields = { journal: { title: 'Bog Letters', issns: [] }, volume: '3', issue: '2' };
  await saveArticles([{ record: createRecord({ source: 'import', ids: {}, ...fields }) }]);
  expect((await openIssue(undefined, 'Bog Letters')).issues).toMatchObject([{ key: '3(2)' }]);
});

test('Ahead of print gains earlier articles, and loses those that are now in an issue', async () => {
  const options = { aheadOfPrint: true };
  const [printedPmid, waitingPmid] = addIssue('29', '3', '2026-02-01', [10, 20], options);
  await storeWithoutFeed(printedPmid);
  server.pubmed.revise(printedPmid, { aheadOfPrint: false });
  expect((await openIssue('ahead')).pmids).toEqual([waitingPmid]);
  expect((await readIssue('29(3)')).pmids).toEqual([printedPmid]);
});

test('a request for an issue does not reveal which of its articles the user has stored', async () => {
  const pmids = addIssue('22', '3', '2019-03-01', [10, 20, 30]);
  await storeWithoutFeed(pmids[1]);
  await openIssue('22(3)');
  expect(server.getRequests('efetch').flatMap(getRequestedIds).sort()).toEqual(pmids);
});

test('a failed or partial fetch is an error, and the next one completes the issue', async () => {
  addIssue('29', '6', '2026-06-01', [20]);
  const [pmid] = addIssue('29', '6', '2026-06-01', [10], { createdOn: '2026-01-15' });
  await followJournal();
  const clearFailure = server.failures.failAlways('html-page');
  await expect(openIssue()).rejects.toThrow('NCBI has blocked requests');
  clearFailure();
  server.pubmed.transformRecord = (xml, id) => (id === pmid ? '' : xml);
  await expect(openIssue()).rejects.toThrow('did not send 1 of the records');
  server.pubmed.transformRecord = (xml) => xml;
  expect((await openIssue()).pmids).toHaveLength(2);
});

test('an issue is fetched again after pruning, without disclosing the kept articles', async () => {
  const pmids = addIssue('22', '3', '2019-03-01', [10, 20, 30]);
  await followJournal();
  await deleteArticles((await openIssue()).articles.slice(1).map(({ id }) => id));
  server.log.length = 0;
  expect((await openIssue()).pmids).toEqual(pmids);
  expect(server.getRequests('efetch').flatMap(getRequestedIds).sort()).toEqual(pmids.toSorted());
});

test('undoing the papers that followed a journal deletes its fetched issues, except marks', async () => {
  addIssue('22', '3', '2019-03-01', [10, 20, 30]);
  const papers = [{ record: createRecord(), isLead: true }];
  await addOwnPapers({ topicId: 'main', papers, journals: [{ ...journal, issns: [] }] });
  const [{ id }] = (await openIssue()).articles;
  await markArticles([createMark(id, 'starred')]);
  const [addition] = await listAdditions();
  await undoAddition({ additionId: addition.id, shouldUnfollow: true });
  expect(await db.articles.toCollection().primaryKeys()).toEqual([id]);
});

test("the shelf stops at NCBI's limit for the peak period, and continues on the next day", async () => {
  for (const issueJournal of [journal, otherJournal]) {
    addIssue('29', '6', '2026-06-01', [10], { journal: issueJournal, createdOn: '2025-11-01' });
    await followJournal(createJournalFeed(issueJournal));
  }
  const countIssues = async () =>
    Object.values(await getShelf('main')).filter(({ latestIssue }) => latestIssue).length;
  await consumePeakRequests('latest-issues', 3);
  await fetchLatestIssues();
  expect(await countIssues()).toBe(1);
  await advanceDays(1);
  await fetchLatestIssues();
  expect(await countIssues()).toBe(2);
});

test('the shelf checks a journal again only for a new issue or after a week', async () => {
  async function countShelfRequests(dayCount) {
    await advanceDays(dayCount);
    await pollFeeds();
    const initialCount = server.log.length;
    await fetchLatestIssues();
    return server.log.length - initialCount;
  }
  addIssue('29', '6', '2026-06-01', [10]);
  await followJournal();
  expect(await countShelfRequests(0)).toBe(2);
  await clearDerived();
  expect(await countShelfRequests(1)).toBe(0);
  addIssue('29', '7', '2026-06-11', [20]);
  expect(await countShelfRequests(1)).toBe(2);
  expect(await countShelfRequests(6)).toBe(0);
  expect(await countShelfRequests(2)).toBe(2);
});

test.each(['vi', 'ip'])(
  'if PubMed drops [%s] without a warning, only the month of the issue is downloaded',
  async (tag) => {
    addIssue('21', '3', '2018-03-01', [10]);
    addIssue('22', '2', '2019-02-01', [10]);
    const pmids = addIssue('22', '3', '2019-03-01', [10, 20]);
    await storeWithoutFeed(pmids[0]);
    vi.stubGlobal('fetch', (url, { body, ...options }) => {
      const form = new URLSearchParams(body);
      form.set('term', form.get('term')?.replace(new RegExp(` AND "\\d+"\\[${tag}]`), ''));
      return server.fetch(url, { ...options, body: form });
    });
    const fetcher = new IssueFetcher({ ...journal, id: journalId, issns: [], feeds: [] });
    await fetcher.fetchIssue({ issue: (await readIssue()).issue, entries: [] });
    expect(server.getRequests('efetch').flatMap(getRequestedIds).sort()).toEqual(pmids);
  },
);

test('a label from a record cannot add syntax to the query', async () => {
  addIssue('22', '3', '2019-03-01', [10]);
  const volume = '22"[vi] OR hasabstract OR "22';
  expect(await listJournalPmids({ ...journal, issns: [] }, { volume })).toEqual([]);
});

test('an article that a table of contents stored is new to the inbox when its feed finds it', async () => {
  await followJournal();
  addIssue('29', '6', '2026-06-10', range(20));
  await openIssue();
  expect(await getBadgeCount()).toBe(0);
  await recordActiveDay();

  await advanceDays(1);
  await pollFeeds();
  expect(await getBadgeCount()).toBe(15);
  expect((await getInbox('main')).heldBack.count).toBe(5);
  await recordActiveDay();
  await advanceDays(1);
  await getBadgeCount();
  expect((await getInbox('main')).heldBack.count).toBe(0);
});

test('a week before the first fetch is fetched on request, from PubMed or bioRxiv', async () => {
  for (const [index, day] of ['2026-03-01', '2026-03-02', '2026-03-08', '2026-06-09'].entries()) {
    addIssue('17', '1', day, [0], { pages: String(index + 1) });
    server.biorxiv.add({ category: 'neuroscience', date: day });
  }
  await followJournal();
  await followJournal(createPreprintFeed());
  for (const id of [journalId, 'bioRxiv']) {
    expect((await openIssue(undefined, id)).issue.key).toBe('week:2026-06-08');
    expect((await openIssue('week:2026-03-02', id)).articles).toHaveLength(2);
  }
  expect(await getBadgeCount()).toBe(2);
});

test('a first issue with article numbers is recognized from earlier records', async () => {
  addIssue('28', '4', '2025-12-01', [0], { pages: 'e100' });
  const pmids = addIssue('29', '1', '2026-06-02', [0], { pages: 'e200' });
  await followJournal();
  const weekKey = (await readIssue()).issue.key;
  expect(weekKey).toBe('week:2026-06-01');
  expect(await openIssue(weekKey)).toMatchObject({ issue: { key: '29(1)' }, pmids });
});

test('an issue of a journal outside PubMed is completed from Crossref', async () => {
  const addWork = (issue, createdOn, pages) =>
    server.crossref.add({ journal: JOURNAL_OUTSIDE_PUBMED, volume: '29', issue, createdOn, pages });
  addWork('5', '2026-01-05', '1-9');
  addWork('6', '2026-02-01', '10-19');
  addWork('6', '2026-06-01', '20-29');
  await followJournal(createCrossrefFeed(JOURNAL_OUTSIDE_PUBMED));
  const [id] = Object.keys(await getShelf('main'));
  const { articles } = await openIssue(undefined, id);
  expect(articles.map(({ pages }) => pages).sort()).toEqual(['10-19', '20-29']);
  expect(await findPreviousIssue({ journalId: id, issueKey: '29(6)' })).toBe('29(5)');
  expect(await db.articles.filter(({ feedIds }) => feedIds.length > 0).count()).toBe(1);
});

test('the search for an issue of a large Crossref journal ends at a month without it', async () => {
  const addWorks = (count, issue, createdOn) =>
    range(count).map(() =>
      server.crossref.add({ journal: JOURNAL_OUTSIDE_PUBMED, volume: '29', issue, createdOn }),
    );
  addWorks(1, '1', '2026-01-05');
  addWorks(501, '4', '2026-03-15');
  addWorks(1, '6', '2026-04-20');
  addWorks(1, '6', '2026-06-01');
  await followJournal(createCrossrefFeed(JOURNAL_OUTSIDE_PUBMED));
  const [id] = Object.keys(await getShelf('main'));
  expect((await openIssue(undefined, id)).articles).toHaveLength(2);
  expect((await db.articles.toArray()).map(({ issue }) => issue).sort()).toEqual(['4', '6', '6']);
});

test('an unknown journal has no table of contents, and sends no request', async () => {
  for (const id of ['', '404', '") OR cancer']) {
    await fetchIssue({ journalId: id });
    expect(await getTableOfContents({ topicId: 'main', journalId: id })).toBeNull();
  }
  expect(server.log).toEqual([]);
});
