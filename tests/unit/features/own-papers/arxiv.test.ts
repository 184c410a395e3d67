import { beforeEach, expect, test, vi } from 'vitest';
import { fakeBrowser } from 'wxt/testing/fake-browser';
import { db } from '@/lib/db/database';
import { followFeeds } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { createBackup } from '@/lib/features/backup/backup';
import { lookUpMissingIdentifiers } from '@/lib/features/cites-yours/identifier-lookup';
import { lookUpCitationsIfDue } from '@/lib/features/cites-yours/weekly-lookup';
import { citationLookupEnabledStore } from '@/lib/features/cites-yours/weekly-state';
import { listAdditions } from '@/lib/features/own-papers/additions';
import { cleanUpUndoneAdditions } from '@/lib/features/own-papers/cleanup';
import { findPeople } from '@/lib/features/own-papers/find-people';
import { getOwnPaperPositives } from '@/lib/features/own-papers/implicit-positives';
import {
  listProposals,
  newPaperCheckEnabledStore,
  newPaperErrorStore,
} from '@/lib/features/own-papers/new-paper-state';
import { checkForNewPapers } from '@/lib/features/own-papers/new-papers';
import { getOwnPaperIds } from '@/lib/features/own-papers/paper-ids';
import { buildProposal } from '@/lib/features/own-papers/proposal';
import { acceptProposal, addOwnPapers } from '@/lib/features/own-papers/store';
import { undoAddition } from '@/lib/features/own-papers/undo';
import { checkNotices } from '@/lib/features/retractions/check-notices';
import { toCategoryFeed } from '@/lib/features/feeds/arxiv-feeds';
import { requireDataConsent } from '@/lib/worker/data-consent';
import { createArxivFeed } from '@/tests/support/feeds';
import { advanceDays, pollFeeds, setUpFetchFixture } from '@/tests/support/fetch-fixture';
import { createProfile, restoreFile } from '../backup/profiles';

vi.mock('@/lib/worker/data-consent', { spy: true });

let fakeServer, containsPermission;
beforeEach(async () => {
  fakeServer = await setUpFetchFixture('2026-06-01');
  containsPermission = vi.spyOn(fakeBrowser.permissions, 'contains').mockResolvedValue(true);
});

const toAuthor = (name) => ({ given: name.replace(/ \S+$/, ''), family: name.split(' ').at(-1) });
const publish = (names, categories = 'math.GT', overrides = {}) =>
  fakeServer.arxiv.add({
    authors: names.split(', ').map(toAuthor),
    categories: categories.split(' '),
    modifiedOn: '2025-03-03',
    ...overrides,
  });
const findOnArxiv = (text = 'Ona Tarwick') => findPeople({ text, source: 'arxiv' });
const listGroups = async (text) =>
  (await findOnArxiv(text)).people.map(({ papers }) =>
    papers.map(({ record }) => record.title[0]).toSorted(),
  );
const listOtherRequests = () => fakeServer.log.filter(({ service }) => service !== 'arxiv');

async function addArxivPapers(options = {}) {
  const [{ name, source, papers }] = (await findOnArxiv()).people;
  const { categories, interests } = await buildProposal(papers);
  const categoryFeeds = categories.map(({ category }) => toCategoryFeed(category));
  const author = { names: [name], source };
  await addOwnPapers({
    topicId: 'main',
    name,
    author,
    papers,
    categoryFeeds,
    interests,
    ...options,
  });
  await newPaperCheckEnabledStore.set(true);
  return (await listAdditions()).at(-1).id;
}

test('separates namesakes by category, coauthor and given name', async () => {
  publish('Ona Tarwick', 'math.GT', { title: 'Knots' });
  publish('Ona Tarwick, Bram Ostrewick', 'math.GT', { title: 'Braids' });
  publish('O. Tarwick, Bram Ostrewick', 'math.GT math.CO', { title: 'Tangles' });
  publish('Ona Tarwick', 'astro-ph.GA', { title: 'Quasars' });
  publish('Otto Tarwick, Bram Ostrewick', 'math.GT', { title: 'Links' });
  publish('Ona Pellworth, Lucia Tarwick', 'math.GT', { title: 'Surfaces' });
  expect(await listGroups('Ona Tarwick')).toEqual([['Braids', 'Knots', 'Tangles'], ['Quasars']]);
  expect(listOtherRequests()).toEqual([]);
});

test('a category alone does not merge authors with a common surname', async () => {
  publish('Wei Wang, Li Zhang', 'cs.CV', { title: 'Faces' });
  publish('Wei Wang, Li Zhang', 'cs.CV', { title: 'Roads' });
  expect(await listGroups('Wei Wang')).toHaveLength(2);
});

test.each([
  'ona tarwick',
  'Tarwick OJ',
  'Tarwick, Ona',
  'Tarwick Ona',
  'Dr Ona Bell (née Tarwick)',
])('finds the papers of "%s" in one request', async (text) => {
  publish('Ona J. Tarwick', 'math.GT', { title: 'Knots' });
  expect(await listGroups(text)).toEqual([['Knots']]);
  expect(fakeServer.log).toHaveLength(1);
});

test('reads a name in reverse order only if the given name is spelled out', async () => {
  publish('T. Ona');
  publish('Tarwick Ona', 'math.GT', { title: 'Knots' });
  expect(await listGroups('Ona Tarwick')).toEqual([['Knots']]);
});

test('reports an unknown name and a truncated result', async () => {
  expect(await findOnArxiv()).toEqual({ status: 'none', of: 'arxivName' });
  const { id, doi, ...paper } = publish('Ona Pellworth, Lucia Tarwick');
  const papers = Array.from({ length: 2000 }, (_, index) => ({
    ...paper,
    id: `2503.${10000 + index}`,
  }));
  papers.push(publish('Ona Tarwick', 'math.GT', { modifiedOn: '2026-01-05' }));
  vi.spyOn(fakeServer.arxiv, 'listPapers').mockReturnValue(papers);
  expect(await findOnArxiv()).toMatchObject({ people: [{}], omitted: { afterResult: 2000 } });
});

test('sends nothing without a name, the consent or the host permission', async () => {
  await expect(findOnArxiv('0000-0002-1825-0097')).rejects.toThrow('Type a name');
  vi.mocked(requireDataConsent).mockRejectedValueOnce(new Error('No consent'));
  await expect(findOnArxiv()).rejects.toThrow('No consent');
  containsPermission.mockResolvedValue(false);
  await expect(findOnArxiv()).rejects.toThrow('permission to contact arXiv');
  expect(fakeServer.log).toEqual([]);
});

test('a middle author of an alphabetical list counts as a lead author', async () => {
  publish('Bram Ostrewick, Ona Tarwick, Ida Vellmar', 'math.GT', { modifiedOn: '2026-01-05' });
  publish('Ida Vellmar, Ona Tarwick, Bram Ostrewick');
  const [{ papers }] = (await findOnArxiv()).people;
  expect(papers.map(({ isLead }) => isLead)).toEqual([true, false]);
});

test('proposes the unfollowed primary categories by frequency', async () => {
  for (const codes of [
    'math.CO cs.DM',
    'math.GT cs.DM',
    'math.GT',
    'math.AT',
    'math.AT',
    'math.AT',
  ])
    publish('Ona Tarwick, Bram Ostrewick', codes);
  await followFeeds([createArxivFeed('math.AT')]);
  const { categories } = await buildProposal((await findOnArxiv()).people[0].papers);
  expect(categories).toMatchObject([
    { category: { code: 'math.GT' }, paperCount: 2, isPreselected: true },
    { category: { code: 'math.CO' }, paperCount: 1, isPreselected: false },
  ]);
});

test.each(['DOI', 'title'])(
  'a paper in PubMed and on arXiv counts once, by its %s',
  async (link) => {
    const title = 'Knotted filaments in the cytoskeleton of mosses';
    const { pmid, doi } = fakeServer.pubmed.add({
      types: ['Journal Article'],
      title,
      authors: [toAuthor('Ona Tarwick')],
    });
    publish('Ona Tarwick', 'math.GT', link === 'DOI' ? { journalDoi: doi } : { title });
    publish('Ona Tarwick');
    await addArxivPapers();
    await addOwnPapers({ topicId: 'main', ...(await findPeople({ text: pmid })).people[0] });
    const listSources = async () => {
      const positiveIds = (await getOwnPaperPositives('main')).map(({ articleId }) => articleId);
      expect((await getOwnPaperIds('user')).toSorted()).toEqual(positiveIds);
      return (await db.articles.bulkGet(positiveIds)).map(({ source }) => source);
    };
    expect(await listSources()).toEqual(['arxiv', 'pubmed']);
    const { id } = (await listAdditions()).find(({ author }) => !author);
    await undoAddition({ additionId: id });
    expect(await listSources()).toEqual(['arxiv', 'arxiv']);
  },
);

test('checks arXiv once a day for new papers, including one that moderation held', async () => {
  publish('Ona Tarwick, Bram Ostrewick');
  await addArxivPapers({ isByOthers: true });
  const authors = ['Ona Tarwick', 'Bram Ostrewick'].map(toAuthor);
  const { doi } = fakeServer.arxiv.submit({ authors, categories: ['math.GT'] }, 10);
  const checkAfter = async (dayCount) => {
    await advanceDays(dayCount);
    await checkForNewPapers();
    await checkForNewPapers();
    return (await listProposals()).map(({ record, isLinked }) => [record.ids.doi, isLinked]);
  };
  expect(await checkAfter(1)).toEqual([]);
  expect(await checkAfter(14)).toEqual([[doi, true]]);
  expect(await checkAfter(1)).toEqual([[doi, true]]);
  await acceptProposal((await listProposals())[0]);
  expect(await getOwnPaperIds('supervisor')).toHaveLength(2);

  containsPermission.mockResolvedValue(false);
  expect(await checkAfter(1)).toEqual([]);
  expect(await newPaperErrorStore.get()).toContain('permission to contact arXiv');
  expect(fakeServer.log.map(({ service }) => service)).toEqual(Array(4).fill('arxiv'));
});

test('PubMed gets no request until the weekly citation lookup is turned on', async () => {
  publish('Ona Tarwick', 'math.GT', { journalDoi: '10.5555/knots.1' });
  await addArxivPapers();
  await lookUpMissingIdentifiers();
  await lookUpCitationsIfDue();
  await checkNotices({ hasPermission: async () => true, onArticlesChanged() {} });
  expect(listOtherRequests()).toEqual([]);
  await citationLookupEnabledStore.set(true);
  await lookUpMissingIdentifiers();
  expect(listOtherRequests()[0].params.get('term')).toContain('10.5555/knots.1');
});

test('an undo removes the papers, categories and articles, also on another device', async () => {
  publish('Ona Tarwick');
  publish('Lucia Pellworth', 'math.GT', { modifiedOn: '2026-05-28' });
  const additionId = await addArxivPapers();
  await pollFeeds();
  const countRows = async () => [
    await db.articles.count(),
    await db.flags.count(),
    (await listFeeds()).length,
  ];
  expect(await countRows()).toEqual([2, 1, 1]);
  const fileBeforeUndo = await createBackup();
  await undoAddition({ additionId });
  expect(await countRows()).toEqual([0, 0, 0]);
  const fileAfterUndo = await createBackup();

  await createProfile()(async () => {
    await restoreFile(fileBeforeUndo);
    expect((await listAdditions())[0].author.source).toBe('arxiv');
    await restoreFile(fileAfterUndo);
    await cleanUpUndoneAdditions();
    expect([await countRows(), await listAdditions()]).toEqual([[0, 0, 0], []]);
  });
});
