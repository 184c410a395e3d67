import { sumBy } from 'es-toolkit';
import { beforeEach, expect, test, vi } from 'vitest';
import { getFlaggedIds, setTag } from '@/lib/db/annotations';
import { getArticlesByAlias } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { followFeeds, removeFeed } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { getTopic, updateTopic } from '@/lib/db/topics';
import { undoLatestStep } from '@/lib/db/undo';
import { putUserDataRows } from '@/lib/db/user-data-rows';
import { createBackup } from '@/lib/features/backup/backup';
import { findPrunableIds, pruneArticles } from '@/tests/support/pruning';
import { preselectJournals } from '@/lib/features/feeds/proposed-journal';
import { getFolderArticleIds } from '@/lib/features/folders/queries';
import { listAdditions, toAdditionKey } from '@/lib/features/own-papers/additions';
import { findPeople } from '@/lib/features/own-papers/find-people';
import { getOwnPaperPositives } from '@/lib/features/own-papers/implicit-positives';
import { buildProposal } from '@/lib/features/own-papers/proposal';
import { addOwnPapers, removeOwnPaper } from '@/lib/features/own-papers/store';
import { cleanUpUndoneAdditions } from '@/lib/features/own-papers/cleanup';
import { previewAdditionUndo, undoAddition } from '@/lib/features/own-papers/undo';
import { dismissArticles } from '@/lib/features/inbox/dismiss-articles';
import { toJournalFeed } from '@/lib/model/journal';
import { JOURNALS } from '@/tests/fake-server';
import { setUpFetchFixture, pollFeeds, getStoredArticles } from '@/tests/support/fetch-fixture';
import { createRecord } from '@/tests/support/records';
import { publishNamesakes } from '@/tests/support/researchers';
import { UNDO_HANDLERS } from '@/tests/support/undo-handlers';
import { createProfile, dumpUserData, restoreFile } from '../backup/profiles';
import { createMemoryTransport, runExchange } from '../sync/fake-transports';

const [eastmere, synapse, , living] = JOURNALS;

let fakeServer, sleepResearcher;
beforeEach(async () => {
  fakeServer = await setUpFetchFixture();
  ({ sleepResearcher } = publishNamesakes(fakeServer));
  for (const journal of [eastmere, synapse, living]) fakeServer.pubmed.addMany(26, { journal });
});

async function addCandidatePapers(index) {
  const { papers } = (await findPeople({ text: 'Ines van der Mane' })).people[index];
  const { citedRecords, journals } = await buildProposal(papers);
  await addOwnPapers({
    topicId: 'main',
    papers,
    citedRecords,
    journals: preselectJournals(journals),
  });
  return journals;
}

const findArticleId = async ({ pmid }) => (await getArticlesByAlias([`pmid:${pmid}`]))[0].id;

test('proposes journals by own and cited paper counts, with their weekly volume', async () => {
  expect(await addCandidatePapers(0)).toMatchObject([
    { title: eastmere.title, paperCount: 5, citedCount: 14, weeklyArticleCount: 1 },
    { title: synapse.title, paperCount: 4, citedCount: 13, weeklyArticleCount: 1 },
  ]);
  expect(await listFeeds()).toHaveLength(2);
});

test('weights recent and lead-author papers highest and cited works low, and marks or imports none', async () => {
  await addCandidatePapers(0);
  const weightsByArticleId = new Map(
    (await getOwnPaperPositives('main')).map((positive) => [positive.articleId, positive.weight]),
  );
  const getWeights = (papers) =>
    Promise.all(papers.map(async (paper) => weightsByArticleId.get(await findArticleId(paper))));
  const [[newestWeight, middleAuthorWeight, lastAuthorWeight, ...olderWeights], citationWeights] = [
    await getWeights(sleepResearcher.ownPapers),
    await getWeights(sleepResearcher.citedPapers),
  ];
  expect(newestWeight).toBe(1);
  expect(middleAuthorWeight).toBeLessThan(lastAuthorWeight);
  expect(olderWeights.at(-1)).toBeLessThan(lastAuthorWeight);
  expect(Math.min(...citationWeights)).toBeGreaterThan(0);
  expect(Math.max(...citationWeights)).toBeLessThanOrEqual(0.25);
  expect(await getOwnPaperPositives('another')).toEqual([]);
  for (const folder of ['interesting', 'imported']) {
    expect(await getFolderArticleIds('main', folder)).toEqual([]);
  }
  expect(await findPrunableIds(Infinity)).toEqual([]);
});

test('removing an own paper removes it and the works that only it cites from the positives', async () => {
  const [sharedReference, exclusiveReference] = [createRecord(), createRecord()];
  const createCitingRecord = (...works) =>
    createRecord({ references: works.map(({ ids }) => `pmid:${ids.pmid}`) });
  const [ownRecord, misattributedRecord] = [
    createCitingRecord(sharedReference),
    createCitingRecord(sharedReference, exclusiveReference),
  ];
  const papers = [ownRecord, misattributedRecord].map((record) => ({ record, isLead: true }));
  await addOwnPapers({
    topicId: 'main',
    papers,
    citedRecords: [sharedReference, exclusiveReference],
  });
  expect(await getOwnPaperPositives('main')).toHaveLength(4);
  await removeOwnPaper([`pmid:${misattributedRecord.ids.pmid}`]);
  expect((await getOwnPaperPositives('main')).map(({ articleId }) => articleId)).toEqual([
    await findArticleId(ownRecord.ids),
    await findArticleId(sharedReference.ids),
  ]);
});

test('papers added on two devices are positives on both, and undo propagates', async () => {
  const [desk, laptop] = [createProfile(), createProfile()];
  const getWeights = async () =>
    (await getOwnPaperPositives('main')).map(({ weight }) => weight).sort();
  const transferBackup = async (sourceDevice, targetDevice) => {
    const file = await sourceDevice(createBackup);
    await targetDevice(() => restoreFile(file).then(cleanUpUndoneAdditions));
  };
  await desk(() => addCandidatePapers(0));
  await laptop(() => addCandidatePapers(1));
  const weightsBefore = await laptop(getWeights);
  await transferBackup(desk, laptop);
  await transferBackup(laptop, desk);
  expect(await laptop(getWeights)).toHaveLength(9 + 27 + 4);
  expect(await laptop(getWeights)).toEqual(await desk(getWeights));

  await desk(async () => undoAddition({ additionId: (await listAdditions())[0].id }));
  await transferBackup(laptop, desk);
  await transferBackup(desk, laptop);
  for (const device of [desk, laptop]) {
    expect(await device(getWeights)).toEqual(weightsBefore);
    expect(await device(() => getFlaggedIds('authored'))).toHaveLength(4);
    expect(await device(getStoredArticles)).toHaveLength(4);
  }
});

test('undo retains preexisting data and articles used since the addition', async () => {
  await followFeeds([toJournalFeed({ ...eastmere, issns: [] })]);
  await addCandidatePapers(1);
  await pollFeeds();
  const getState = async () => ({
    articles: await getStoredArticles(),
    feeds: await listFeeds(),
    implicitPositives: await getOwnPaperPositives('main'),
    authored: await getFlaggedIds('authored'),
  });
  const stateBefore = await getState();
  await addCandidatePapers(0);
  await pollFeeds();
  expect(sumBy(await getStoredArticles(), ({ feedIds }) => feedIds.length)).toBe(78);
  const taggedId = await findArticleId(sleepResearcher.citedPapers[0]);
  await setTag('keep', [taggedId]);

  const request = { additionId: (await listAdditions())[1].id };
  const { deletedCount, retainedCount } = await previewAdditionUndo(request);
  const articleCount = await db.articles.count();
  await undoAddition(request);
  expect([deletedCount, retainedCount]).toEqual([articleCount - (await db.articles.count()), 1]);
  const stateAfter = await getState();
  expect(stateAfter.articles.pop().id).toBe(taggedId);
  expect(stateAfter).toEqual(stateBefore);
});

const undoFirstAddition = async () => undoAddition({ additionId: (await listAdditions())[0].id });
const countLeftovers = () => Promise.all([db.articles.count(), db.feedStates.count()]);

async function countRefetchedArticles() {
  await followFeeds([toJournalFeed({ ...eastmere, issns: [] })]);
  await pollFeeds();
  return db.articles.count();
}

test('an addition is one undo step that leaves no row, and its journal can be followed again', async () => {
  await addCandidatePapers(0);
  await pollFeeds();
  expect(await db.undoSteps.count()).toBe(1);
  expect(await undoLatestStep(0, UNDO_HANDLERS)).toMatchObject({ status: 'undone' });
  expect([await dumpUserData(), await countLeftovers()]).toEqual([[], [0, 0]]);
  expect(await countRefetchedArticles()).toBe(26);
});

test('undo deletes the articles that were only passed over', async () => {
  await addCandidatePapers(0);
  await pollFeeds();
  const { id: articleId } = await db.articles.toCollection().last();
  await dismissArticles('main', [{ articleId, shown: { position: 0, score: 1 } }]);
  await undoFirstAddition();
  expect([await dumpUserData(), await countLeftovers()]).toEqual([[], [0, 0]]);
});

test('undo during the first fetch deletes the articles that arrive after it', async () => {
  await addCandidatePapers(0);
  let undoPromise;
  const fetchFromServer = globalThis.fetch;
  vi.stubGlobal('fetch', async (input, options) => {
    if (String(input.url ?? input).includes('efetch')) await (undoPromise ??= undoFirstAddition());
    return fetchFromServer(input, options);
  });
  await pollFeeds();
  expect(await db.articles.count()).toBeGreaterThan(0);
  await cleanUpUndoneAdditions();
  expect(await countLeftovers()).toEqual([0, 0]);
  expect(await countRefetchedArticles()).toBe(26);
});

test('a paper added again on one device stays an own paper where the first addition was undone', async () => {
  const [desk, laptop, remote] = [createProfile(), createProfile(), createMemoryTransport()];
  const syncDevice = (device) => device(() => runExchange(remote).then(cleanUpUndoneAdditions));
  const addPaper = () =>
    addOwnPapers({
      topicId: 'main',
      papers: [{ record: createRecord({ ids: { pmid: '7' } }), isLead: true }],
    });
  await desk(addPaper);
  for (const device of [desk, laptop, desk]) await syncDevice(device);
  await desk(undoFirstAddition);
  await laptop(addPaper);
  for (const device of [desk, laptop, desk]) await syncDevice(device);
  for (const device of [desk, laptop])
    expect(await device(() => getFlaggedIds('authored'))).toHaveLength(1);
});

test('a shared addition leaves no name, paper or article on either device, even after a concurrent edit', async () => {
  const [desk, laptop] = [createProfile(), createProfile()];
  const mergeFile = (file) => restoreFile(file).then(cleanUpUndoneAdditions);
  await desk(() => addCandidatePapers(0));
  const oldFile = await desk(createBackup);
  await laptop(() => mergeFile(oldFile).then(() => pollFeeds()));
  await desk(undoFirstAddition);
  await laptop(() => removeOwnPaper([`pmid:${sleepResearcher.ownPapers[0].pmid}`]));
  const [deskFile, laptopFile] = [await desk(createBackup), await laptop(createBackup)];
  for (const device of [desk, laptop]) {
    for (const file of [deskFile, laptopFile, oldFile]) await device(() => mergeFile(file));
    expect(await device(countLeftovers)).toEqual([0, 0]);
    expect(String(await device(dumpUserData))).not.toMatch(/Your papers|pmid/);
  }
  expect(await laptop(dumpUserData)).toEqual(await desk(dumpUserData));
  expect(await laptop(countRefetchedArticles)).toBe(26);
});

test('an addition that release 2.0 undid loses its name and papers', async () => {
  await addCandidatePapers(0);
  const [addition] = await listAdditions();
  const value = { ...addition, isUndone: true };
  await putUserDataRows(db.settings, [{ key: toAdditionKey(addition.id), value }]);
  await cleanUpUndoneAdditions();
  expect(String(await dumpUserData())).not.toMatch(/Your papers|pmid/);
});

test('pruning the articles of an unfollowed journal resets its fetch state', async () => {
  await countRefetchedArticles();
  await removeFeed((await listFeeds())[0].id);
  await pruneArticles(await db.articles.toCollection().primaryKeys());
  expect(await countRefetchedArticles()).toBe(26);
});

test('undoing an addition removes only the interests that it named', async () => {
  await updateTopic('main', { interests: 'Moss' });
  const papers = [{ record: createRecord(), isLead: true }];
  await addOwnPapers({ topicId: 'main', papers, interests: ['moss', ' peat bogs ', '', 'ferns'] });
  expect((await getTopic('main')).interests).toBe('Moss\npeat bogs\nferns');
  await updateTopic('main', { interests: 'Moss\npeat bogs\nferns\nkelp' });
  await undoAddition({ additionId: (await listAdditions())[0].id });
  expect((await getTopic('main')).interests).toBe('Moss\nkelp');
});
