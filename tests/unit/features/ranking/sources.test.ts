import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { saveArticles } from '@/lib/db/articles';
import { followFeeds } from '@/lib/db/feeds';
import { putMarks } from '@/lib/db/marks';
import { getHeldBackList, getInbox } from '@/lib/features/inbox/inboxes';
import { recordActiveDay } from '@/lib/features/inbox/reading-state';
import { refreshInboxes } from '@/lib/features/inbox/refresh-inboxes';
import { explainArticle } from '@/lib/features/ranking/explain-article';
import { getRanking } from '@/lib/features/ranking/rankings';
import { updateRankings } from '@/lib/features/ranking/update-rankings';
import { DAY_MS } from '@/lib/model/time/days';
import { resetDatabase } from '@/tests/support/database';
import { createMark, storeDocuments, toArticleRecord } from '@/tests/support/ranking';
import { generateStream } from '@/tests/support/synthetic-stream';

/** One article in 25 is on sleep. */
const stream = generateStream(600).filter(({ label }, row) => !label || row % 30 === 0);
const MARK_COUNT = 400;
let feedIds;

beforeEach(async () => {
  await resetDatabase();
  const [{ feed }] = await followFeeds([{ kind: 'search', query: 'all[sb]', title: 'All' }]);
  feedIds = [feed.id];
});
afterEach(() => vi.useRealTimers());

const saveRecords = (records) => saveArticles(records.map((record) => ({ record, feedIds })));
const markByLabel = (ids, isLiked) =>
  putMarks(ids.map((id, row) => createMark(id, isLiked(row) ? 'interesting' : 'boring')));

async function refreshLists() {
  await updateRankings();
  await refreshInboxes(async () => {});
  const [inbox, heldBack] = await Promise.all([getInbox('main'), getHeldBackList('main')]);
  return { listedIds: [...inbox.ids], heldBackIds: [...heldBack.ids] };
}

test('a topic learns one arXiv category against another, and the explanation names it', async () => {
  const toPreprint = (document, category) => ({
    ...toArticleRecord({ ...document, journal: 'arXiv' }),
    ...{ source: 'arxiv', form: 'preprint', arxivCategories: [category] },
  });
  const isLiked = (row) => row % 7 === 0;
  const ids = await saveRecords(
    stream.map((document, row) => toPreprint(document, isLiked(row) ? 'cs.LG' : 'cs.CR')),
  );
  await markByLabel(ids.slice(0, MARK_COUNT), isLiked);
  await updateRankings();

  const { probabilities } = await getRanking('main');
  const unmarkedIds = ids.slice(MARK_COUNT).sort((a, b) => probabilities[b] - probabilities[a]);
  const expectedIds = ids.filter((_, row) => row >= MARK_COUNT && isLiked(row));
  expect(unmarkedIds.slice(0, 2 * expectedIds.length)).toEqual(expect.arrayContaining(expectedIds));
  const { reasons } = await explainArticle({ topicId: 'main', articleId: expectedIds[0] });
  expect(reasons[0]).toMatchObject({ kind: 'journal', spellings: ['Machine Learning (cs.LG)'] });
});

test('a held-back article is listed when its abstract arrives, unless it is marked', async () => {
  const ids = await storeDocuments(stream, feedIds);
  await markByLabel(ids.slice(0, MARK_COUNT), (row) => stream[row].label);
  await putMarks(ids.slice(MARK_COUNT).map((id) => createMark(id, 'skipped')));
  const sleepRecords = generateStream(10, 2)
    .filter(({ label }) => label)
    .map((document, index) => ({
      ...toArticleRecord({ ...document, title: ['A new model', 'A large study'][index] }),
      ids: { doi: `10.5555/late.${index}` },
    }));
  const lateIds = await saveRecords(
    sleepRecords.map((record) => ({ ...record, source: 'publisher', abstract: [] })),
  );
  const [openId, markedId] = lateIds;
  await putMarks([createMark(markedId, 'boring')]);
  await recordActiveDay();
  vi.setSystemTime(Date.now() + 5 * DAY_MS);
  expect(await refreshLists()).toEqual({ listedIds: [], heldBackIds: [openId] });

  expect(await saveRecords(sleepRecords)).toEqual(lateIds);
  expect(await refreshLists()).toEqual({ listedIds: [openId], heldBackIds: [] });
});
