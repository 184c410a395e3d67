import { afterEach, beforeEach, expect, test } from 'vitest';
import { setFlag } from '@/lib/db/annotations';
import { saveArticles } from '@/lib/db/articles';
import { followFeeds } from '@/lib/db/feeds';
import { putMarks } from '@/lib/db/marks';
import { refreshInboxes } from '@/lib/features/inbox/refresh-inboxes';
import { listOutsideIds } from '@/lib/features/suggestions/outside-ids';
import { suggestFeeds } from '@/lib/features/suggestions/suggest';
import { declineSuggestion } from '@/lib/features/suggestions/suggestion';
import { recommendationProviders } from '@/lib/worker/contributions';
import { setUpFetchFixture, advanceDays } from '@/tests/support/fetch-fixture';
import { createRecord } from '@/tests/support/records';

let fakeServer;
beforeEach(async () => {
  fakeServer = await setUpFetchFixture();
  await followFeeds(['Moss', 'Fen'].map((title) => ({ kind: 'journal', ...createJournal(title) })));
});
afterEach(() => recommendationProviders.clear());

const createJournal = (title) => ({ title, nlmId: title, issns: [] });

async function seedArticles(count, title, { verdict, shown, ...overrides } = {}) {
  const ids = await saveArticles(
    Array.from({ length: count }, () => ({
      record: createRecord({ journal: createJournal(title), authors: [], ...overrides }),
      feedIds: ['Moss', 'Fen'].includes(title) ? [`journal:${title}`] : [],
    })),
  );
  const mark = { topicId: 'main', verdict, shown, markedAt: Date.now(), how: 'single' };
  if (verdict) await putMarks(ids.map((articleId) => ({ ...mark, articleId })));
  return ids;
}

async function refreshAndSuggest() {
  await refreshInboxes(() => {});
  return suggestFeeds(await listOutsideIds());
}

const getSuggestedTitles = async () =>
  (await refreshAndSuggest()).followSuggestions.map(({ request }) => request.title);

test('suggests a journal from likes and outside recommendations unless it is followed or declined', async () => {
  await seedArticles(5, 'Moss', { verdict: 'interesting' });
  await seedArticles(1, 'Once', { verdict: 'starred' });
  await seedArticles(3, 'Long Ago', { verdict: 'interesting', year: 2001 });
  const likedIds = await seedArticles(3, 'Bog', { verdict: 'interesting' });
  const clearedIds = await seedArticles(5, 'Kelp', {
    verdict: 'cleared',
    shown: { placing: 'outside' },
  });
  const todayIds = [
    ...(await seedArticles(1, 'Kelp')),
    ...(await seedArticles(6, 'Dull', { verdict: 'boring' })),
  ];
  recommendationProviders.add(async () => todayIds.map((id) => ({ id, placing: 'outside' })));

  const [bog, kelp, ...otherSuggestions] = (await refreshAndSuggest()).followSuggestions;
  expect([bog.request.title, bog.likedIds.sort()]).toEqual(['Bog', likedIds]);
  expect([kelp.request.title, kelp.recommendedIds.sort()]).toEqual([
    'Kelp',
    [...clearedIds, todayIds[0]],
  ]);
  expect(otherSuggestions).toEqual([]);
  await declineSuggestion(bog.id);
  expect(await getSuggestedTitles()).toEqual(['Kelp']);
  expect(fakeServer.log).toEqual([]);
});

test('suggests authors by full name, adds the affiliation for common names and excludes the user', async () => {
  const createAuthorOptions = (givenName, family, overrides) => ({
    verdict: 'interesting',
    authors: [{ given: givenName, family }],
    ...overrides,
  });
  await seedArticles(4, 'Moss', createAuthorOptions('Ona', 'Tarwick'));
  await seedArticles(
    3,
    'Moss',
    createAuthorOptions('Yan', 'Wang', { lastAuthorAffiliation: 'Xishan University, China' }),
  );
  await seedArticles(3, 'Moss', createAuthorOptions('O', 'Bellwater'));
  await setFlag('authored', await seedArticles(3, 'Moss', createAuthorOptions('Inés', 'Måne')));
  expect((await refreshAndSuggest()).followSuggestions.map(({ request }) => request.query)).toEqual(
    ['Tarwick, Ona[fau]', 'Wang, Yan[fau] AND xishan[ad]'],
  );
});

test('suggests a search for a phrase that occurs only in liked articles', async () => {
  await seedArticles(60, 'Moss', { title: 'Spore drift in moss', keywords: ['moss'] });
  await seedArticles(5, 'Moss', {
    verdict: 'interesting',
    title: 'Peat fires in moss',
    keywords: ['moss', 'Peat "fires"', 'peat'],
  });
  expect((await refreshAndSuggest()).followSuggestions).toMatchObject([
    { request: { kind: 'search', query: '"peat fires"[tiab]' }, likedIds: { length: 5 } },
  ]);
});

test('narrows a single-word search with a co-occurring term', async () => {
  await seedArticles(60, 'Moss', { title: 'Spore drift in moss', keywords: ['moss'] });
  await seedArticles(5, 'Moss', {
    verdict: 'starred',
    title: 'Frost in moss',
    keywords: ['frost'],
  });
  expect(await getSuggestedTitles()).toEqual(['frost and moss']);
});

test('suggests unfollowing a journal only after the grace period and with no liked article', async () => {
  await seedArticles(30, 'Fen');
  await seedArticles(18, 'Moss');
  await seedArticles(12, 'Moss', { verdict: 'interesting' });
  expect((await refreshAndSuggest()).unfollowSuggestions).toEqual([]);
  await advanceDays(30);
  expect((await refreshAndSuggest()).unfollowSuggestions).toMatchObject([
    { feed: { title: 'Fen' }, articleCount: 30 },
  ]);
  await seedArticles(1, 'Fen', { verdict: 'starred' });
  expect((await refreshAndSuggest()).unfollowSuggestions).toEqual([]);
});

test('suggests no journal that a publisher’s feed follows, and an arXiv author on arXiv', async () => {
  const issns = ['1234-5679'];
  await followFeeds([{ kind: 'publisher', title: 'Bog', url: 'https://press.example/rss', issns }]);
  await seedArticles(3, 'Bog', {
    verdict: 'interesting',
    journal: { ...createJournal('Bog'), issns },
  });
  for (const number of [1, 2, 3])
    await seedArticles(1, 'arXiv', {
      ...{ verdict: 'interesting', source: 'arxiv', form: 'preprint' },
      ids: { doi: `10.48550/arXiv.2605.0000${number}` },
      authors: [{ family: 'Tarwick', given: 'Ona' }],
    });
  expect((await refreshAndSuggest()).followSuggestions).toMatchObject([
    { request: { kind: 'arxiv', scope: 'author', terms: 'Ona Tarwick' } },
  ]);
});
