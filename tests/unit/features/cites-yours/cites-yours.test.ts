import { beforeEach, describe, expect, test } from 'vitest';
import { setFlag } from '@/lib/db/annotations';
import { getArticles, saveArticles } from '@/lib/db/articles';
import { putMarks } from '@/lib/db/marks';
import { undoLatestStep } from '@/lib/db/undo';
import { citationAlertsSetting } from '@/lib/features/cites-yours/alerts-setting';
import {
  getCitingRecommendations,
  updateCitingArticles,
} from '@/lib/features/cites-yours/citing-articles';
import { createLikedLinkFinder } from '@/lib/features/cites-yours/liked-index';
import { updateLikedIndex } from '@/lib/features/cites-yours/update-liked-index';
import { lookUpCitationsIfDue } from '@/lib/features/cites-yours/weekly-lookup';
import {
  citationLookupEnabledStore,
  citationLookupStatusStore,
} from '@/lib/features/cites-yours/weekly-state';
import { getOtherAuthorsPaperIds, listAdditions } from '@/lib/features/own-papers/additions';
import { addOwnPapers, setAdditionAuthorship } from '@/lib/features/own-papers/store';
import { addDays } from '@/lib/model/time/days';
import { otherAuthorsPaperProviders } from '@/lib/worker/contributions';
import { setUpFetchFixture, advanceDays, consumePeakRequests } from '@/tests/support/fetch-fixture';
import { createRecord } from '@/tests/support/records';

let fakeServer;
beforeEach(async () => {
  fakeServer = await setUpFetchFixture();
});

const saveRecord = async (record, feedIds = ['journal:1']) =>
  (await saveArticles([{ record, feedIds }]))[0];
const createCitingRecord = (...records) =>
  createRecord({ references: records.map(({ ids }) => `pmid:${ids.pmid}`) });

async function getRecommendedArticles() {
  await updateCitingArticles();
  return getArticles((await getCitingRecommendations()).map(({ id }) => id));
}

test('a supervisor’s paper has its own reason, unless the user also wrote it', async () => {
  otherAuthorsPaperProviders.add(getOtherAuthorsPaperIds);
  const papers = [createRecord(), createRecord()].map((record) => ({ record, isLead: true }));
  for (const { record } of papers) await saveRecord(createCitingRecord(record));
  async function getRankReasons() {
    await updateCitingArticles();
    return (await getCitingRecommendations()).map(({ placing }) => placing);
  }
  await addOwnPapers({ topicId: 'main', papers, isByOthers: true });
  expect(await getRankReasons()).toEqual(['supervisor', 'supervisor']);
  await addOwnPapers({ topicId: 'main', papers: papers.slice(1) });
  expect(await getRankReasons()).toEqual(['supervisor', 'cites']);
  await setAdditionAuthorship(
    (await listAdditions()).find(({ isByOthers }) => isByOthers),
    false,
  );
  expect(await getRankReasons()).toEqual(['cites', 'cites']);
  await undoLatestStep();
  expect(await getRankReasons()).toEqual(['supervisor', 'cites']);
});

test('recommends feed articles that cite an own or watched paper only while it is watched', async () => {
  const [ownPaper, watchedPaper] = [
    createRecord(),
    createRecord({ ids: { pmid: '7', doi: '10.5555/Pick' } }),
  ];
  const citingOwnPaper = createCitingRecord(ownPaper);
  const earlierId = await saveRecord(createRecord({ references: ['doi:10.5555/pick'] }));
  await saveRecord(citingOwnPaper);
  await saveRecord(createCitingRecord(ownPaper), []);
  const getRecommendedIds = async () => (await getRecommendedArticles()).map(({ id }) => id);
  expect(await getRecommendedIds()).toEqual([]);

  const papers = [ownPaper, citingOwnPaper].map((record) => ({ record, isLead: true }));
  await addOwnPapers({ topicId: 'main', papers });
  expect(await getRecommendedIds()).toEqual([]);
  const newId = await saveRecord(createCitingRecord(ownPaper));
  expect(await getRecommendedIds()).toEqual([newId]);
  const watchedId = await saveRecord(watchedPaper, []);
  await setFlag('watched', [watchedId]);
  expect(await getRecommendedIds()).toEqual([earlierId, newId]);
  expect(await getCitingRecommendations()).toEqual([
    { id: earlierId, placing: 'watched' },
    { id: newId, placing: 'cites' },
  ]);
  await citationAlertsSetting.set(false);
  expect(await getRecommendedIds()).toEqual([]);
  await citationAlertsSetting.set(true);
  await setFlag('watched', [watchedId], false);
  expect(await getRecommendedIds()).toEqual([newId]);
  expect(fakeServer.log).toEqual([]);
});

describe('links to liked articles', () => {
  const markArticle = (articleId, verdict) =>
    putMarks([{ topicId: 'main', articleId, verdict, markedAt: 1, how: 'single' }]);
  async function findLikedLinks(record) {
    const [article] = await getArticles([await saveRecord(record)]);
    return createLikedLinkFinder(await updateLikedIndex('main'))(article);
  }

  test('include only the references that are currently liked', async () => {
    const records = [createRecord(), createRecord(), createRecord()];
    const ids = await saveArticles(records.map((record) => ({ record })));
    await Promise.all(
      ['starred', 'interesting', 'boring'].map((verdict, index) =>
        markArticle(ids[index], verdict),
      ),
    );
    const article = createCitingRecord(...records);
    expect((await findLikedLinks(article)).citedIds).toEqual(ids.slice(0, 2));
    await markArticle(ids[0], 'boring');
    expect((await findLikedLinks(article)).citedIds).toEqual([ids[1]]);
  });

  test.each([
    ['Ona Brännlund', 'Ona J Brannlund', true],
    ['Ona Brännlund', 'Otto Brännlund', false],
    ['O Brännlund', 'O Brännlund', false],
    ['Yan Wang', 'Yan Wang', false],
    ['Yan Wang @Xishan University', 'Yan Wang @Beiling University', false],
    ['Yan Wang @Xishan University', 'Yan Wang @Optics, Xishan University, China', true],
  ])('treat %s and %s as the same author: %s', async (likedAuthor, otherAuthor, isSame) => {
    const createRecordByAuthor = (text) => {
      const [name, lastAuthorAffiliation] = text.split(' @');
      const [givenName, family] = name.split(/ (?=\S+$)/);
      return createRecord({ authors: [{ given: givenName, family }], lastAuthorAffiliation });
    };
    const likedRecord = createRecordByAuthor(likedAuthor);
    await markArticle(await saveRecord(likedRecord), 'interesting');
    expect((await findLikedLinks(likedRecord)).author).toBeUndefined();
    expect((await findLikedLinks(createRecordByAuthor(otherAuthor))).author !== undefined).toBe(
      isSame,
    );
  });
});

describe('weekly citation lookup', () => {
  let watchedPapers;
  const getDateDaysAgo = (days) => addDays(fakeServer.clock.getToday(), -days);
  const publishCitingPaper = (citedPaper, overrides) =>
    fakeServer.pubmed.add({ references: [citedPaper.pmid], ...overrides });
  const getRecommendedPmids = async () =>
    (await getRecommendedArticles()).map(({ ids }) => ids.pmid).sort();

  beforeEach(async () => {
    watchedPapers = fakeServer.pubmed.addMany(5, { references: [] });
    const records = watchedPapers.map(({ pmid }) => ({ record: createRecord({ ids: { pmid } }) }));
    await setFlag('watched', await saveArticles(records));
  });

  test('runs only if enabled, once per week, and stores only recent citing records', async () => {
    publishCitingPaper(watchedPapers[0], { createdOn: getDateDaysAgo(60) });
    const recentPaper = publishCitingPaper(watchedPapers[1]);
    await lookUpCitationsIfDue();
    expect(fakeServer.log).toEqual([]);

    await citationLookupEnabledStore.set(true);
    await lookUpCitationsIfDue();
    expect(await getRecommendedPmids()).toEqual([recentPaper.pmid]);
    const lateLinkedPaper = publishCitingPaper(watchedPapers[2], {
      createdOn: getDateDaysAgo(200),
    });
    await advanceDays(6);
    expect(await lookUpCitationsIfDue()).toBe(0);
    await advanceDays(1);
    expect(await lookUpCitationsIfDue()).toBe(1);
    expect(await getRecommendedPmids()).toEqual([recentPaper.pmid, lateLinkedPaper.pmid]);
  });

  test('defers records beyond the weekly limit to the next lookup, with their original age limit', async () => {
    publishCitingPaper(watchedPapers[0], { createdOn: getDateDaysAgo(60) });
    const recentPmids = Array.from(
      { length: 260 },
      () => publishCitingPaper(watchedPapers[0], { createdOn: getDateDaysAgo(28) }).pmid,
    );
    await citationLookupEnabledStore.set(true);
    expect(await lookUpCitationsIfDue()).toBe(250);
    await advanceDays(7);
    expect(await lookUpCitationsIfDue()).toBe(10);
    expect(await getRecommendedPmids()).toEqual(recentPmids.toSorted());
    const requestCount = fakeServer.getRequests('efetch').length;
    await advanceDays(7);
    expect(await lookUpCitationsIfDue()).toBe(0);
    expect(fakeServer.getRequests('efetch')).toHaveLength(requestCount);
  });

  test('requests a record again if NCBI sent it with invalid XML', async () => {
    const { pmid } = publishCitingPaper(watchedPapers[0]);
    const record = fakeServer.pubmed.getRecord(pmid);
    const validXml = record.xml;
    record.xml = validXml.replace(/<MedlineCitation.*<\/MedlineCitation>/s, '');
    await citationLookupEnabledStore.set(true);
    expect(await lookUpCitationsIfDue()).toBe(0);
    record.xml = validXml;
    await advanceDays(7);
    await lookUpCitationsIfDue();
    expect(await getRecommendedPmids()).toEqual([pmid]);
  });

  test('identifies the cited paper of a record without a reference list', async () => {
    const { pmid } = publishCitingPaper(watchedPapers[3]);
    const record = fakeServer.pubmed.getRecord(pmid);
    record.xml = record.xml.replace(/<ReferenceList>.*<\/ReferenceList>/s, '');
    await citationLookupEnabledStore.set(true);
    await lookUpCitationsIfDue();
    expect(await getRecommendedArticles()).toMatchObject([
      { references: [`pmid:${watchedPapers[3].pmid}`] },
    ]);
    expect(fakeServer.getRequests('elink').length).toBeGreaterThan(1);
  });

  test('completes a deferred lookup over several days', async () => {
    const record = fakeServer.pubmed.getRecord(publishCitingPaper(watchedPapers[0]).pmid);
    record.xml = record.xml.replace(/<ReferenceList>.*<\/ReferenceList>/s, '');
    await citationLookupEnabledStore.set(true);
    const foundCounts = [];
    for (let day = 0; day < 5; day++) {
      await consumePeakRequests('citation-lookup', day === 0 ? 2 : 3);
      foundCounts.push(await lookUpCitationsIfDue());
      expect((await citationLookupStatusStore.get()).problem).toBeUndefined();
      await advanceDays(1);
    }
    expect(foundCounts).toEqual([0, 0, 0, 1, 0]);
  });

  test('reports a failure and stores the records on retry', async () => {
    const { pmid } = publishCitingPaper(watchedPapers[0]);
    await citationLookupEnabledStore.set(true);
    const clearFailure = fakeServer.failures.failAlways('html-page', 'efetch');
    await lookUpCitationsIfDue();
    expect((await citationLookupStatusStore.get()).problem).toContain('NCBI');
    clearFailure();
    await lookUpCitationsIfDue();
    expect(await getRecommendedPmids()).toEqual([pmid]);
    expect((await citationLookupStatusStore.get()).problem).toBeUndefined();
  });
});
