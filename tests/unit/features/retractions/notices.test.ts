import { beforeEach, expect, it } from 'vitest';
import { setFlag } from '@/lib/db/annotations';
import { getArticles, saveArticles } from '@/lib/db/articles';
import { followFeeds } from '@/lib/db/feeds';
import { putMarks } from '@/lib/db/marks';
import { defineDerived } from '@/lib/db/values';
import { checkNotices, describeNoticeCheckGap } from '@/lib/features/retractions/check-notices';
import {
  acknowledgeWarning,
  noticeCheckStore,
  getUnacknowledgedWarning,
} from '@/lib/features/retractions/notices';
import { JOURNALS } from '@/tests/fake-server';
import { createJournalFeed } from '@/tests/support/feeds';
import {
  setUpFetchFixture,
  advanceDays,
  consumePeakRequests,
  testDependencies,
  pollAndCheckNotices,
} from '@/tests/support/fetch-fixture';
import { createRecord } from '@/tests/support/records';

const title = 'Quillwort spores drift farther than expected';

let fakeServer, pubmed;
beforeEach(async () => {
  fakeServer = await setUpFetchFixture();
  pubmed = fakeServer.pubmed;
});

const storeRecords = (...records) =>
  saveArticles(records.map((record) => ({ record: createRecord(record) })));
const getNoticeTypes = async (ids) =>
  (await getArticles(ids)).map(({ notices }) => notices?.map(({ type }) => type).join());
const markInteresting = (articleId) =>
  putMarks([{ topicId: 'main', articleId, verdict: 'interesting', markedAt: 1, how: 'single' }]);

it('finds new retractions, concerns and errata once a week', async () => {
  const papers = pubmed.addMany(4);
  const ids = await storeRecords(...papers.map(({ pmid }) => ({ ids: { pmid } })));
  await pollAndCheckNotices();
  await advanceDays(3);
  ['retraction', 'concern', 'erratum'].forEach((type, i) => pubmed.addNotice(papers[i].pmid, type));
  fakeServer.log.length = 0;
  await pollAndCheckNotices();
  expect(fakeServer.log).toEqual([]);
  await advanceDays(4).then(pollAndCheckNotices);
  expect(await getNoticeTypes(ids)).toEqual(['retraction', 'concern', 'erratum', undefined]);
});

it('sends no request while no article could match the lists', async () => {
  await storeRecords(
    { source: 'arxiv', form: 'preprint', ids: { doi: '10.48550/arxiv.2601.00001' } },
    { source: 'publisher', ids: { doi: '10.9990/moss.1' } },
    { source: 'crossref', ids: { doi: '10.9990/moss.2' } },
  );
  await pollAndCheckNotices();
  expect(fakeServer.log).toEqual([]);
});

it('sends the same requests regardless of the library’s contents', async () => {
  const requests = [];
  for (const storedIndex of [0, 1]) {
    const server = await setUpFetchFixture();
    const papers = server.pubmed.addMany(2);
    server.pubmed.addNotice(papers[0].pmid, 'retraction');
    await storeRecords(
      { ids: { pmid: papers[storedIndex].pmid } },
      { source: 'import', ids: { doi: papers[storedIndex].doi } },
      { source: 'import', ids: {} },
    );
    await pollAndCheckNotices();
    requests.push(server.log.map(({ params }) => String(params)));
  }
  expect(requests[0].length).toBeGreaterThan(3);
  expect(requests[0]).toEqual(requests[1]);
});

it('detects an old retraction of an entry imported later, with or without identifiers', async () => {
  const papers = [
    {},
    {},
    { title: `${title}.`, authors: [{ family: 'Tarwick', given: 'Ona' }] },
  ].map((overrides) => pubmed.add(overrides));
  for (const { pmid } of papers) pubmed.addNotice(pmid, 'retraction');
  await advanceDays(900);
  await storeRecords({});
  await pollAndCheckNotices();
  const ids = await storeRecords(
    { source: 'import', ids: { pmid: papers[0].pmid } },
    { source: 'import', ids: { doi: papers[1].doi.toUpperCase() } },
    { source: 'import', ids: {}, title },
    { source: 'import', ids: { doi: '10.5555/republished' }, title, year: 2028 },
  );
  await checkNotices(testDependencies);
  expect(await getNoticeTypes(ids)).toEqual(['retraction', 'retraction', 'retraction', undefined]);
});

it('flags entries with a PMID at once and the others next morning if the check is deferred', async () => {
  const papers = pubmed.addMany(2);
  for (const { pmid } of papers) pubmed.addNotice(pmid, 'retraction');
  const ids = await storeRecords(
    { ids: { pmid: papers[0].pmid } },
    { source: 'import', ids: { doi: papers[1].doi } },
  );
  await consumePeakRequests('notices', 0);
  await pollAndCheckNotices();
  expect(await getNoticeTypes(ids)).toEqual(['retraction', undefined]);
  expect((await noticeCheckStore.get()).failure).toBeUndefined();
  await advanceDays(1).then(pollAndCheckNotices);
  expect(await getNoticeTypes(ids)).toEqual(['retraction', 'retraction']);
});

it('alerts once, only for an article with user data, even after the stored scan is corrupted', async () => {
  const papers = pubmed.addMany(2);
  const [likedId] = await storeRecords(...papers.map(({ pmid }) => ({ ids: { pmid } })));
  await markInteresting(likedId);
  for (const { pmid } of papers) pubmed.addNotice(pmid, 'retraction');
  await pollAndCheckNotices();
  await defineDerived('index:retractions/header').set({ value: 'damaged' });
  await defineDerived('index:retractions/state').update((stored) => {
    stored.value.state.flaggedIds = [];
    return stored;
  });
  await checkNotices(testDependencies);
  expect((await getUnacknowledgedWarning()).articles).toMatchObject([{ id: likedId }]);
  await acknowledgeWarning(await getUnacknowledgedWarning());
  await advanceDays(7).then(pollAndCheckNotices);
  expect(await getUnacknowledgedWarning()).toBeUndefined();
});

it('alerts for retractions before concerns, and again when a dismissed concern becomes a retraction', async () => {
  const papers = pubmed.addMany(4);
  const ids = await storeRecords(...papers.map(({ pmid }) => ({ ids: { pmid } })));
  for (const id of ids.slice(0, 3)) await markInteresting(id);
  for (const [index, type] of ['concern', 'retraction', 'erratum', 'concern'].entries())
    pubmed.addNotice(papers[index].pmid, type);
  async function dismissWarning(type, id) {
    const warning = await getUnacknowledgedWarning();
    expect(warning).toMatchObject({ type, articles: [{ id }] });
    await acknowledgeWarning(warning);
  }
  await pollAndCheckNotices();
  await dismissWarning('retraction', ids[1]);
  await dismissWarning('concern', ids[0]);
  expect(await getUnacknowledgedWarning()).toBeUndefined();
  await advanceDays(7);
  pubmed.addNotice(papers[0].pmid, 'retraction');
  await pollAndCheckNotices();
  await dismissWarning('retraction', ids[0]);
  expect(await getUnacknowledgedWarning()).toBeUndefined();
});

it('alerts for authored, cited and watched papers, but not for papers that were only read', async () => {
  const flags = ['authored', 'citedByOwn', 'watched', 'read:main'];
  const papers = pubmed.addMany(flags.length);
  const ids = await storeRecords(...papers.map(({ pmid }) => ({ ids: { pmid } })));
  for (const [index, name] of flags.entries()) await setFlag(name, [ids[index]]);
  for (const { pmid } of papers) pubmed.addNotice(pmid, 'retraction');
  await pollAndCheckNotices();
  expect((await getUnacknowledgedWarning()).articles.map(({ id }) => id).sort()).toEqual(
    ids.slice(0, 3),
  );
});

it('records a failed check and retries it in the next poll cycle', async () => {
  const { pmid } = pubmed.add({ journal: JOURNALS[0] });
  await followFeeds([createJournalFeed(JOURNALS[0])]);
  await pollAndCheckNotices();
  await advanceDays(1);
  pubmed.addNotice(pmid, 'concern');
  await advanceDays(20);
  const stopFailing = fakeServer.failures.failAlways('error-in-200');
  await pollAndCheckNotices();
  expect((await noticeCheckStore.get()).failure.message).toMatch(/error/);
  expect(await describeNoticeCheckGap()).toBe('The check for retractions failed.');
  stopFailing();
  await pollAndCheckNotices();
  expect((await noticeCheckStore.get()).failure).toBeUndefined();
  expect(await describeNoticeCheckGap()).toBeUndefined();
  expect(await getNoticeTypes([1])).toEqual(['concern']);
});
