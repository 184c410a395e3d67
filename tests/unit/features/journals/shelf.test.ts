import { beforeEach, expect, test, vi } from 'vitest';
import { saveArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { followFeeds } from '@/lib/db/feeds';
import { updateTopic } from '@/lib/db/topics';
import { undoLatestStep } from '@/lib/db/undo';
import { markArticles } from '@/lib/db/user-actions';
import { getTableOfContents } from '@/lib/features/journals/contents';
import { groupIssues } from '@/lib/features/journals/group-issues';
import { recordOpenedIssue } from '@/lib/features/journals/opened-issues';
import { getShelf } from '@/lib/features/journals/shelf';
import { putRanking } from '@/lib/features/ranking/rankings';
import { resetDatabase } from '@/tests/support/database';
import { createMark, createRanking } from '@/tests/support/ranking';
import { createRecord } from '@/tests/support/records';

vi.mock('@/lib/features/journals/group-issues', { spy: true });

const { journal } = createRecord();
const journalId = journal.nlmId;

beforeEach(async () => {
  await resetDatabase();
  await followFeeds([{ kind: 'journal', ...journal }]);
});

const storeArticles = (count, fields) =>
  saveArticles(
    Array.from({ length: count }, () => ({
      record: createRecord({ title: crypto.randomUUID(), ...fields }),
      feedIds: [`journal:${journalId}`],
    })),
  );
const storeIssue = (count, issue) => storeArticles(count, { volume: '9', issue, pages: '1-9' });
const getSummary = async () => (await getShelf('main'))[journalId];

async function openIssue(issueKey) {
  const { issue, openedKey } = await getTableOfContents({ topicId: 'main', journalId, issueKey });
  await recordOpenedIssue(journalId, issue.key, openedKey);
}

test('an issue is flagged until it is opened, and later articles are new without the flag', async () => {
  await storeIssue(5, '2');
  await storeIssue(3, '3');
  await storeArticles(2, { aheadOfPrint: true });
  expect(await getSummary()).toMatchObject({ hasNewIssue: true, newCount: 5 });
  await openIssue();
  expect(await getSummary()).toMatchObject({ hasNewIssue: false, newCount: 2 });
  await openIssue('ahead');
  await storeIssue(1, '3');
  expect(await getSummary()).toMatchObject({ hasNewIssue: false, newCount: 1 });

  await storeIssue(2, '4');
  await storeIssue(4, '5');
  expect(await getSummary()).toMatchObject({
    latestIssue: { key: '9(5)' },
    hasNewIssue: true,
    newCount: 7,
  });
});

const ISSUE_FIELDS = { volume: '9', issue: '3', pages: '1-9', createdOn: '2026-05-04' };
const storeWithoutPmid = (count) =>
  storeArticles(count, { ...ISSUE_FIELDS, source: 'publisher', ids: {} });

test.each([0, 9])('an article without a PMID is new after %i others of its day', async (count) => {
  await storeArticles(1, ISSUE_FIELDS);
  await storeWithoutPmid(count);
  await openIssue();
  expect(await getSummary()).toMatchObject({ newCount: 0 });
  const [id] = await storeWithoutPmid(2);
  expect(await getSummary()).toMatchObject({ newCount: 2 });
  await markArticles([createMark(id, 'interesting')]);
  expect(await getSummary()).toMatchObject({ newCount: 1 });
  await openIssue();
  expect(await getSummary()).toMatchObject({ newCount: 0 });
});

test('an opened issue of release 2.0 covers all articles of its day', async () => {
  await storeWithoutPmid(2);
  await recordOpenedIssue(journalId, '9(3)', '2026-05-04 000000000');
  expect(await getSummary()).toMatchObject({ hasNewIssue: false, newCount: 0 });
});

test('a marked article is neither new nor a pick, and opening an issue pushes no undo step', async () => {
  const ids = await storeIssue(4, '3');
  const demotedIds = new Int32Array([ids[2]]);
  await putRanking(createRanking([0.6, 0.3, 0.5, 0.02], { demotedIds }));
  expect(await getSummary()).toMatchObject({ newCount: 4, pickCount: 2 });
  await markArticles([createMark(ids[0], 'interesting')]);
  expect(await getSummary()).toMatchObject({ newCount: 3, pickCount: 1 });
  await openIssue();
  await undoLatestStep();
  expect(await getSummary()).toMatchObject({ hasNewIssue: false, newCount: 0, pickCount: 2 });
});

test('the never list excludes a pick that is outside the ranked working set', async () => {
  await storeArticles(1, { volume: '9', issue: '3', pages: '1-9', title: 'Moss spores' });
  const [id] = await storeIssue(1, '3');
  await updateTopic('main', { never: ['moss'] });
  await putRanking(createRanking([0.6, 0.5]));
  const { picks } = await getTableOfContents({ topicId: 'main', journalId });
  expect(picks).toEqual([[id, 0.5]]);
});

test('the shelf and a table of contents read no article once the index is built', async () => {
  await storeIssue(20, '3');
  await getSummary();
  const readArticle = vi.fn((article) => article);
  db.articles.hook('reading', readArticle);
  await getSummary();
  const { sections } = await getTableOfContents({ topicId: 'main', journalId });
  db.articles.hook('reading').unsubscribe(readArticle);
  expect(sections[0].ids).toHaveLength(20);
  expect(readArticle).not.toHaveBeenCalled();
});

test('after a mark, the shelf groups no entries and makes no request for each article', async () => {
  const ids = await storeIssue(50, '3');
  await getSummary();
  await markArticles([createMark(ids[0], 'boring')]);
  groupIssues.mockClear();
  const getSpy = vi.spyOn(IDBObjectStore.prototype, 'get');
  expect(await getSummary()).toMatchObject({ newCount: 49 });
  const markStores = getSpy.mock.contexts.filter(({ name }) => name === 'marks');
  getSpy.mockRestore();
  expect(markStores).toEqual([]);
  expect(groupIssues).not.toHaveBeenCalled();
});
