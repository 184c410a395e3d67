import { expect, test } from 'vitest';
import { createMark } from '@/tests/support/ranking';
import { findAxeViolations, launchTocsin, saveScreenshots, seedLibrary } from './support';
import { getCurrentId, getListedIds, pressKeys } from './support/reading';
import { generateRecords } from './support/seed-library';

const SEED_STORE_MODULE = '@/tests/browser/support/seed-store';

test("the article pane explains the top-ranked article's score after a worker restart", async () => {
  const app = await launchTocsin();
  const { ids, records, isLiked } = await seedLibrary(app, {
    articleCount: 400,
    markCount: 150,
    dayCount: 5,
    useRealRecords: true,
  });
  await app.killWorker();
  const page = await app.openPopupPage();
  const firstId = await getCurrentId(page);
  const topIds = (await getListedIds(page)).slice(0, 3);
  expect(topIds.map((id) => isLiked(records[ids.indexOf(id)]))).toEqual([true, true, true]);

  const explanationRegion = page.getByRole('region', { name: 'Why this article?' });
  await explanationRegion.getByText('Closest you liked').waitFor();
  const { reasons, likedId } = await app.sendRequest('explainArticle', {
    topicId: 'main',
    articleId: firstId,
  });
  const [word] = reasons.find(({ kind, effect }) => kind === 'word' && effect > 0).spellings;
  expect(await explanationRegion.innerText()).toContain(word);
  expect(await page.locator('article mark').allInnerTexts()).toContain(word);
  expect(isLiked(records[ids.indexOf(likedId)])).toBe(true);

  await explanationRegion.scrollIntoViewIfNeeded();
  await saveScreenshots(page, 'why-this-article');
  expect(await findAxeViolations(page)).toEqual([]);
});

test('a named interest leads the list of an author on other subjects, and its mark records why', async () => {
  const app = await launchTocsin();
  const records = generateRecords(app.fakeServer, 260, 1);
  const [match, ...otherArrivals] = records.slice(60);
  await app.runInExtension(
    '@/lib/features/own-papers/store',
    (store, json) => store.addOwnPapers({ topicId: 'main', papers: JSON.parse(json) }),
    JSON.stringify(records.slice(0, 60).map((record) => ({ record, isLead: true }))),
  );
  await app.runInExtension('@/lib/db/topics', (store) =>
    store.updateTopic('main', { interests: 'plasma p-tau217' }),
  );
  const feedIds = await app.runInExtension(
    SEED_STORE_MODULE,
    (store, today) =>
      store.followFeedsAsFetched([{ kind: 'search', query: 'tau', title: 'A search' }], today),
    app.fakeServer.clock.getToday(),
  );
  const arrivals = [
    { ...match, kind: 'research', title: ['Plasma Phospho-Tau217 Levels in Primary Care'] },
    ...otherArrivals,
  ];
  const [matchId] = await app.runInExtension(
    SEED_STORE_MODULE,
    (store, json) => store.saveArticlesAt(Date.now(), json),
    JSON.stringify(arrivals.map((record) => ({ record, feedIds }))),
  );
  await app.sendRequest('notifyChange', ['articles']);
  await app.waitUntilIdle();

  const page = await app.openPopupPage();
  expect(await getCurrentId(page)).toBe(matchId);
  await pressKeys(page, 'i');
  const readImpression = () =>
    app.runInExtension(
      '@/lib/db/marks',
      async (store, id) => (await store.getMarks('main', [id]))[0]?.shown,
      matchId,
    );
  await expect.poll(readImpression).toMatchObject({ aboveLine: true, features: { interest: 1 } });
});

test('the explanation of an arXiv paper names the category that the topic has learned', async () => {
  const app = await launchTocsin();
  const feedIds = await app.runInExtension(
    SEED_STORE_MODULE,
    (store, today) =>
      store.followFeedsAsFetched([{ kind: 'search', query: 'tau', title: 'A search' }], today),
    app.fakeServer.clock.getToday(),
  );
  const isLiked = (index) => index % 7 === 0;
  const arrivals = generateRecords(app.fakeServer, 200, 1).map((record, index) => ({
    feedIds,
    record: {
      ...record,
      ...{ source: 'arxiv', form: 'preprint', journal: { title: 'arXiv', issns: [] } },
      arxivCategories: [isLiked(index) ? 'cs.LG' : 'cs.CR'],
    },
  }));
  const ids = await app.runInExtension(
    SEED_STORE_MODULE,
    (store, json) => store.saveArticlesAt(Date.now(), json),
    JSON.stringify(arrivals),
  );
  await app.runInExtension(
    SEED_STORE_MODULE,
    (store, marks) => store.putMarks(marks),
    ids.slice(0, 150).map((id, index) => createMark(id, isLiked(index) ? 'interesting' : 'boring')),
  );
  await app.sendRequest('notifyChange', ['articles', 'marks']);
  await app.waitUntilIdle();

  const page = await app.openPopupPage();
  const chip = page.getByRole('button', { name: 'in Machine Learning (cs.LG)' });
  await chip.scrollIntoViewIfNeeded();
  expect(await chip.getAttribute('data-raising')).toBe('true');
  await saveScreenshots(page, 'why-this-category');
});
