import { afterAll, expect, it, vi } from 'vitest';
import { db } from '@/lib/db/database';
import { followFeeds } from '@/lib/db/feeds';
import { getTopicMarks } from '@/lib/db/marks';
import { markArticles } from '@/lib/db/user-actions';
import { clearDerived } from '@/tests/support/database';
import { findPrunableIds, pruneArticles } from '@/tests/support/pruning';
import { getHeldBackList, getInbox } from '@/lib/features/inbox/inboxes';
import { getOlderIds } from '@/lib/features/inbox/older';
import { refreshInboxes } from '@/lib/features/inbox/refresh-inboxes';
import { getFetchProgress } from '@/lib/features/fetching/status';
import { checkNotices } from '@/lib/features/retractions/check-notices';
import { getPendingRetryIds } from '@/lib/model/feed-state';
import { toPlainText } from '@/lib/model/rich-text';
import { addDays, DAY_MS } from '@/lib/model/time/days';
import { sampleItems, createSeededRandom } from '@/lib/text/seeded-random';
import {
  generateJournal,
  getRequestedIds,
  JOURNAL_OUTSIDE_PUBMED,
  JOURNALS,
} from '@/tests/fake-server';
import { corruptRecord } from '@/tests/fake-server/corrupt-record';
import { databaseFaults } from '@/tests/support/database-faults';
import {
  createArxivFeed,
  createCrossrefFeed,
  createJournalFeed,
  createPreprintFeed,
  createPublisherFeed,
  createSearchFeed,
} from '@/tests/support/feeds';
import {
  getFeedStates,
  setUpFetchFixture,
  advanceDays,
  resumeFetching,
  getStoredArticles,
  testDependencies,
  pollFeeds,
  pollAndCheckNotices,
} from '@/tests/support/fetch-fixture';

const SEED = Number(process.env.SOAK_SEED ?? 1);
const FOLLOWED_JOURNALS = JOURNALS.slice(0, 3);
const MATCHING_TITLE = 'Quillwort spores drift.';
const TIME_ZONES = ['Pacific/Kiritimati', 'Pacific/Pago_Pago', 'Europe/Berlin', 'Asia/Kathmandu'];

const random = createSeededRandom(SEED);
const sampleBernoulli = (probability) => random() < probability;
const getRandomInt = (limit) => Math.floor(random() * limit);
const pickRandom = (items) => sampleItems(items, 1, random)[0];

afterAll(() => vi.unstubAllEnvs());

function publishDailyRecords({ pubmed, biorxiv, crossref, clock }) {
  // Records can be added with a creation date up to two days in the past.
  const pickRecentDate = () => addDays(clock.getToday(), -getRandomInt(3));
  for (let i = getRandomInt(5); i > 0; i--) {
    pubmed.add({
      journal: pickRandom(JOURNALS),
      createdOn: pickRecentDate(),
      aheadOfPrint: sampleBernoulli(0.3),
      ...(sampleBernoulli(0.2) && { title: MATCHING_TITLE }),
    });
  }
  const papers = [...pubmed.papers.values()].filter(({ links }) => links.length === 0);
  const aheadOfPrintPaper = pickRandom(papers.filter(({ aheadOfPrint }) => aheadOfPrint));
  if (aheadOfPrintPaper && sampleBernoulli(0.6))
    pubmed.revise(aheadOfPrintPaper.pmid, { aheadOfPrint: false });
  if (papers.length > 0 && sampleBernoulli(0.1))
    pubmed.addNotice(pickRandom(papers).pmid, pickRandom(['retraction', 'concern', 'erratum']));
  if (sampleBernoulli(0.6))
    biorxiv.add({ date: pickRecentDate(), category: pickRandom(['neuroscience', 'ecology']) });
  const preprint = pickRandom(biorxiv.rows);
  if (preprint && sampleBernoulli(0.2))
    biorxiv.revise(preprint.doi, { title: `Revised on ${clock.getToday()}` });
  if (sampleBernoulli(0.4)) crossref.add({ createdOn: pickRecentDate(), aheadOfPrint: false });
}

/**
 * Adds a short feed whose gaps Crossref fills, a feed of a followed PubMed journal, and a feed
 * without DOIs.
 */
function addPublisherFeeds({ publishers, crossref }) {
  const journal = generateJournal(40);
  crossref.journals.add(journal);
  publishers.addRedirect('https://short.example/old', '/rss');
  return {
    shortFeed: {
      ...publishers.addFeed('https://short.example/rss', { journal, capacity: 1 }),
      url: 'https://short.example/old',
    },
    companionFeed: publishers.addFeed('https://companion.example/rss', {
      journal: FOLLOWED_JOURNALS[0],
      capacity: 2,
      validator: 'last-modified',
    }),
    feedWithoutDois: publishers.addFeed('https://plain.test/rss', { style: 'ieee', capacity: 12 }),
  };
}

function publishFeedItems({ pubmed, crossref }, { shortFeed, companionFeed, feedWithoutDois }) {
  if (sampleBernoulli(0.06))
    for (let i = getRandomInt(2); i >= 0; i--) crossref.add(shortFeed.add());
  if (sampleBernoulli(0.06)) companionFeed.add(pubmed.add({ journal: companionFeed.journal }));
  if (sampleBernoulli(0.06))
    feedWithoutDois.add(sampleBernoulli(0.3) ? { title: 'Editorial Board', authors: [] } : {});
}

/** Items without a DOI are identified by their URL. */
const getArticleKey = ({ ids, url }) => (ids.doi ?? url).toLowerCase();

/** Submits, replaces and cross-lists papers. Some are held in moderation for weeks. */
function submitArxivPapers({ arxiv, clock }) {
  if (sampleBernoulli(0.3))
    arxiv.submit(
      { categories: [pickRandom(['q-bio.NC', 'cs.LG'])] },
      getRandomInt(sampleBernoulli(0.2) ? 30 : 4),
    );
  if (sampleBernoulli(0.05))
    arxiv.submit({ categories: ['hep-th'], title: MATCHING_TITLE }, getRandomInt(4));
  const papers = arxiv.listPapers().filter(({ title }) => title !== MATCHING_TITLE);
  if (papers.length > 0 && sampleBernoulli(0.1))
    arxiv.revise(pickRandom(papers).id, { title: `Replaced on ${clock.getToday()}` });
  const recentPaper = papers.find(
    ({ submittedOn }) => submittedOn === addDays(clock.getToday(), -20),
  );
  if (recentPaper && sampleBernoulli(0.5))
    arxiv.modify(recentPaper.id, { categories: ['cs.LG', 'q-bio.NC'] });
}

/**
 * Corrupts the latest record of one service, or makes PubMed fail on it. Returns a function that
 * reverts the fault.
 */
function corruptLatestRecord(fakeServer) {
  const { pubmed, arxiv, biorxiv, crossref, failures } = fakeServer;
  const [paper, ...otherRecords] = [
    pubmed.papers.values(),
    arxiv.listPapers(),
    biorxiv.rows,
    crossref.works.values().filter(({ journal }) => journal === JOURNAL_OUTSIDE_PUBMED),
  ].map((records) => [...records].at(-1));
  if (sampleBernoulli(0.25))
    return failures.failAlways('server-error', (request) =>
      getRequestedIds(request).includes(paper.pmid),
    );
  return corruptRecord(fakeServer, pickRandom([paper, ...otherRecords].filter(Boolean)).doi);
}

/**
 * Prunes concurrently with an inbox rebuild and `concurrentAction`. Returns the DOIs of the pruned
 * articles.
 */
async function pruneConcurrently(concurrentAction) {
  const articlesBefore = await getStoredArticles();
  const rebuildInboxes = () => refreshInboxes(async () => {});
  await Promise.all([
    rebuildInboxes(),
    pruneArticles(await findPrunableIds(Date.now() - 91 * DAY_MS)),
    concurrentAction(),
  ]);
  await rebuildInboxes();
  const retainedIds = new Set(await db.articles.toCollection().primaryKeys());
  const idLists = [
    (await getInbox('main')).ids,
    (await getHeldBackList('main')).ids,
    await getOlderIds('main'),
  ];
  expect(idLists.flatMap((ids) => [...ids]).filter((id) => !retainedIds.has(id))).toEqual([]);
  return articlesBefore.filter(({ id }) => !retainedIds.has(id)).map(getArticleKey);
}

/**
 * Returns one line per article that the feeds should have fetched, from the fake server's current
 * data.
 */
function getExpectedLines({ pubmed, arxiv, biorxiv, crossref }, { feedWithoutDois }) {
  const NOTICE_TYPES = {
    RetractionIn: 'retraction',
    ExpressionOfConcernIn: 'concern',
    ErratumIn: 'erratum',
  };
  const papers = [...pubmed.papers.values()]
    .filter(
      ({ journal, title }) => FOLLOWED_JOURNALS.includes(journal) || title.includes(MATCHING_TITLE),
    )
    .map(({ doi, aheadOfPrint, volume, links }) => [
      doi,
      aheadOfPrint ? '' : volume,
      ...links.flatMap(({ type }) => NOTICE_TYPES[type] ?? []),
    ]);
  const latestDateByDoi = new Map(
    biorxiv.rows
      .filter(({ category }) => category === 'neuroscience')
      .map((row) => [row.doi, row.date]),
  );
  const arxivPapers = arxiv
    .listPapers()
    .filter(({ categories, title }) => categories.includes('q-bio.NC') || title === MATCHING_TITLE)
    .map(({ doi, title }) => [doi, title]);
  const works = [...crossref.works.values()].map(({ doi, volume }) => [doi, volume]);
  const items = feedWithoutDois.papers.map(({ pmid, volume }) => [
    `https://plain.test/articles/${pmid}`,
    volume,
  ]);
  return [...papers, ...latestDateByDoi, ...arxivPapers, ...works, ...items]
    .map((line) => line.join(' ').toLowerCase())
    .sort();
}

async function getStoredLines() {
  return (await getStoredArticles())
    .map(({ ids, url, source, title, createdOn, volume = '', notices = [] }) => [
      getArticleKey({ ids, url }),
      { biorxiv: createdOn, arxiv: toPlainText(title) }[source] ?? volume,
      ...notices.map(({ type }) => type),
    ])
    .map((line) => line.join(' ').toLowerCase())
    .sort();
}

it(
  'stores exactly the expected articles after 365 days of injected faults',
  { tags: 'slow' },
  async () => {
    const fakeServer = await setUpFetchFixture('2026-01-01', SEED);
    const publisherFeeds = addPublisherFeeds(fakeServer);
    const feeds = [
      ...Object.values(publisherFeeds).map((feed) => createPublisherFeed(feed)),
      ...FOLLOWED_JOURNALS.map(createJournalFeed),
      createSearchFeed('quillwort[ti]'),
      createPreprintFeed(),
      createArxivFeed(),
      createArxivFeed('ti:quillwort', 'search'),
      createCrossrefFeed(JOURNAL_OUTSIDE_PUBMED),
    ];
    await followFeeds(feeds);
    fakeServer.pubmed.add({ journal: JOURNALS[4], title: MATCHING_TITLE });
    await pollAndCheckNotices();

    fakeServer.failures.failRandomly(SEED, 0.12);
    const expectedVerdicts = new Map();
    const faultCounts = {
      kills: 0,
      fullDisks: 0,
      offlineDays: 0,
      errorDays: 0,
      pendingRetryDays: 0,
      wrongDates: 0,
    };
    const restoreDayByCallback = new Map();
    const prunedDois = new Set();
    let reconnectDay = 0;

    async function markRandomArticle() {
      const articleId = pickRandom(await db.articles.toCollection().primaryKeys());
      const verdict = pickRandom(['interesting', 'boring']);
      await markArticles([
        { topicId: 'main', articleId, verdict, markedAt: Date.now(), how: 'single' },
      ]);
      // The article may have been pruned concurrently.
      if (await db.articles.get(articleId)) expectedVerdicts.set(articleId, verdict);
    }

    for (let dayIndex = 0; dayIndex < 365; dayIndex++) {
      await advanceDays(1);
      publishDailyRecords(fakeServer);
      submitArxivPapers(fakeServer);
      publishFeedItems(fakeServer, publisherFeeds);
      if (sampleBernoulli(0.02)) reconnectDay = dayIndex + 1 + getRandomInt(21);
      if (sampleBernoulli(0.05))
        vi.setSystemTime(fakeServer.clock.now() + (getRandomInt(800) - 400) * DAY_MS);
      if (sampleBernoulli(0.05)) vi.stubEnv('TZ', pickRandom(TIME_ZONES));
      if (sampleBernoulli(0.02)) await clearDerived();
      if (sampleBernoulli(0.1))
        restoreDayByCallback.set(corruptLatestRecord(fakeServer), dayIndex + getRandomInt(20));
      for (const [restoreRecord, restoreDay] of restoreDayByCallback)
        if (restoreDay === dayIndex) restoreRecord();
      if (sampleBernoulli(0.03))
        for (const doi of await pruneConcurrently(markRandomArticle)) prunedDois.add(doi);
      // On 3% of days every `Date` header is off by a year; on other days 3% of them are.
      const [wrongDateRate, yearOffsetMs] = [
        sampleBernoulli(0.03) ? 1 : 0.03,
        pickRandom([365, -365]) * DAY_MS,
      ];
      fakeServer.getResponseTime = () =>
        fakeServer.clock.now() + (sampleBernoulli(wrongDateRate) ? yearOffsetMs : 0);
      const reconnect =
        dayIndex < reconnectDay ? fakeServer.failures.failAlways('offline') : undefined;
      databaseFaults.isDiskFull = sampleBernoulli(0.05);
      databaseFaults.remainingWrites = sampleBernoulli(0.25) ? getRandomInt(25) : Infinity;

      await Promise.allSettled([pollFeeds({ byHand: sampleBernoulli(0.1) }), markRandomArticle()]);
      await resumeFetching();
      await checkNotices(testDependencies).catch(() => {});

      faultCounts.kills += Number(databaseFaults.remainingWrites < 0);
      faultCounts.fullDisks += Number(databaseFaults.isDiskFull);
      faultCounts.offlineDays += Number(reconnect !== undefined);
      faultCounts.errorDays += Number((await getFeedStates()).some(({ problem }) => problem));
      faultCounts.pendingRetryDays += Number(
        (await getFeedStates()).some((state) => getPendingRetryIds(state).length > 0),
      );
      faultCounts.wrongDates += Number(wrongDateRate === 1);
      databaseFaults.clear();
      reconnect?.();
    }

    fakeServer.failures.clear();
    fakeServer.getResponseTime = () => fakeServer.clock.now();
    for (const restoreRecord of restoreDayByCallback.keys()) restoreRecord();
    vi.setSystemTime(fakeServer.clock.now() + 1000 * DAY_MS);
    await advanceDays(1).then(pollAndCheckNotices);

    expect(Math.min(...Object.values(faultCounts))).toBeGreaterThan(5);
    expect(prunedDois.size).toBeGreaterThan(100);
    // A pruned article may have been fetched again because of a new version or a notice.
    const [storedLines, getDoi] = [await getStoredLines(), (line) => line.split(' ')[0]];
    for (const line of storedLines) prunedDois.delete(getDoi(line));
    expect(storedLines).toEqual(
      getExpectedLines(fakeServer, publisherFeeds).filter((line) => !prunedDois.has(getDoi(line))),
    );
    expect(
      new Map((await getTopicMarks('main')).map(({ articleId, verdict }) => [articleId, verdict])),
    ).toEqual(expectedVerdicts);
    expect(
      (await getFeedStates()).filter(
        (state) => state.problem ?? getPendingRetryIds(state).length > 0,
      ),
    ).toEqual([]);
    expect(await getFetchProgress()).toBeUndefined();
  },
);
