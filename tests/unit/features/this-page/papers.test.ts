import { beforeEach, expect, test, vi } from 'vitest';
import { setFlag } from '@/lib/db/annotations';
import { getArticles, saveArticles } from '@/lib/db/articles';
import { getMarks, putMarks } from '@/lib/db/marks';
import { probableVersionsStore } from '@/lib/db/probable-versions';
import { getPicks } from '@/lib/features/export/picks';
import { getFolderArticleIds } from '@/lib/features/folders/queries';
import { lookUpPastedText } from '@/lib/features/import/look-up';
import { searchArticles } from '@/lib/features/search/search-articles';
import { lastRightClickStore } from '@/lib/features/this-page/last-right-click';
import { extractPaper } from '@/lib/features/this-page/page-paper';
import { completePaper, findPaper, markPaper } from '@/lib/features/this-page/papers';
import { addClickedPaper } from '@/lib/features/this-page/right-click';
import { toTopicFlagName } from '@/lib/model/annotations';
import { findWorks } from '@/lib/sources/pubmed/find-works';
import { FakeServer } from '@/tests/fake-server';
import { resetDatabase } from '@/tests/support/database';
import '@/tests/support/fake-timers';
import { createPublisherTags, createPubmedTags } from '@/tests/support/paper-pages';
import { createRecord } from '@/tests/support/records';

vi.mock('@/lib/features/fetching/service', () => ({
  fetchDependencies: { hasPermission: () => false },
}));

const DOI = '10.5555/naps.12';
const topicId = 'main';
const createPagePaper = (overrides?) =>
  extractPaper({ url: 'https://example.com/a', tags: createPublisherTags(overrides) });
const getArticle = async (id) => (await getArticles([id]))[0];
let fakeServer;

beforeEach(async () => {
  await resetDatabase();
  fakeServer = new FakeServer({ isRateLimited: false });
  vi.stubGlobal('fetch', fakeServer.fetch);
});

test('marking a paper from a publisher page creates a new pick without a network request', async () => {
  const [earlierId] = await saveArticles([{ record: createRecord() }]);
  await putMarks([
    { topicId, articleId: earlierId, verdict: 'interesting', how: 'single', markedAt: 1 },
  ]);
  expect((await findPaper(createPagePaper())).id).toBeUndefined();
  const id = await markPaper({ paper: createPagePaper(), topicId });
  expect(await getFolderArticleIds(topicId, 'interesting')).toEqual([id, earlierId]);
  expect((await getPicks(topicId)).newIds).toContain(id);
  expect((await findPaper(createPagePaper())).id).toBe(id);
  expect(fakeServer.log).toEqual([]);

  const { pmid } = fakeServer.pubmed.add({
    doi: DOI,
    title: 'Sleep spindles replay hippocampal memories',
  });
  expect(await completePaper({ doi: DOI })).toBe(id);
  expect(await getArticle(id)).toMatchObject({ source: 'pubmed', ids: { pmid } });
});

test('page tags do not modify a stored article, and marking restores it if deleted', async () => {
  const record = createRecord({ ids: { pmid: '7', doi: DOI }, abstract: [] });
  const [id] = await saveArticles([{ record }]);
  const originalArticle = await getArticle(id);
  await putMarks([{ topicId, articleId: id, verdict: 'starred', how: 'single', markedAt: 1 }]);
  await setFlag(toTopicFlagName('deleted', topicId), [id]);
  expect(
    await markPaper({ paper: createPagePaper({ citation_title: 'A forgery' }), topicId }),
  ).toBe(id);
  expect(await getArticle(id)).toEqual(originalArticle);
  expect(await getFolderArticleIds(topicId, 'interesting')).toEqual([id]);
  const [{ verdict, markedAt }] = await getMarks(topicId, [id]);
  expect([verdict, markedAt > 1]).toEqual(['starred', true]);
});

test('fetches the full record for a PubMed page and falls back to the tags if the request fails', async () => {
  const markAndGetSource = async ({ pmid, title }) => {
    const url = `https://pubmed.ncbi.nlm.nih.gov/${pmid}/`;
    const paper = extractPaper({ url, tags: createPubmedTags(pmid, title) });
    return (await getArticle(await markPaper({ paper, topicId }))).source;
  };
  expect(await markAndGetSource(fakeServer.pubmed.add())).toBe('pubmed');
  fakeServer.failures.failAlways('bad-request', 'efetch');
  expect(await markAndGetSource(fakeServer.pubmed.add())).toBe('import');
});

test.each([
  [{ linkUrl: `https://doi.org/${DOI}` }],
  [{ linkUrl: `https://journals.example.com/doi/full/${DOI}`, selectionText: 'Full text' }],
  [{ selectionText: `Tarwick O. Naps. 2026;12:101. doi: ${DOI}.` }],
  [{ linkUrl: 'https://example.com/out?id=7', linkText: DOI }],
])('a context menu click on %j adds the paper', async (clickInfo) => {
  const { pmid } = fakeServer.pubmed.add({ doi: DOI });
  await addClickedPaper(clickInfo, 7);
  const { articleId, tabId } = await lastRightClickStore.get();
  expect([(await getArticle(articleId)).ids.pmid, tabId]).toEqual([pmid, 7]);
  expect(await getFolderArticleIds(topicId, 'interesting')).toEqual([articleId]);
});

test.each([
  [{ linkUrl: 'https://example.com/a', linkText: '[12]' }, /link shows no DOI/],
  [{ selectionText: '2024' }, /holds no DOI/],
  [{ selectionText: '10.5555/a and 10.5555/b' }, /several papers/],
  [{ selectionText: DOI }, /PubMed has no record of DOI 10.5555/],
])(
  'a context menu click on %j stores an error and adds nothing',
  async (clickInfo, expectedError) => {
    await addClickedPaper(clickInfo);
    expect((await lastRightClickStore.get()).problem).toMatch(expectedError);
    expect(await getFolderArticleIds(topicId, 'interesting')).toEqual([]);
  },
);

test.each([DOI, `DOI ${DOI}`, `doi: ${DOI}`, `https://journals.example.com/doi/pdf/${DOI}?a=1`])(
  'searching for %s suggests a lookup, then finds the stored article',
  async (query) => {
    expect(await searchArticles({ query, topicId })).toMatchObject({
      ids: [],
      missingPaperIds: { doi: DOI },
    });
    expect(fakeServer.log).toEqual([]);
    const id = await markPaper({ paper: createPagePaper(), topicId });
    expect(await searchArticles({ query, topicId })).toMatchObject({
      ids: [id],
      missingPaperIds: undefined,
    });
  },
);

test.each([[['10.5555/naps.12']], [['10.5555/naps.12/3', '10.5555/naps.12']]])(
  'resolves a link to the longest of the DOIs %j, wherever it is entered',
  async (dois) => {
    const url = 'https://press.example.org/doi/10.5555/naps.12/3/metrics';
    for (const doi of dois) fakeServer.pubmed.add({ doi });
    const { references } = await lookUpPastedText(url, findWorks, () => {});
    expect(references).toMatchObject([{ record: { ids: { doi: dois[0] } } }]);
    await addClickedPaper({ linkUrl: url });
    const { articleId } = await lastRightClickStore.get();
    expect((await getArticle(articleId)).ids.doi).toBe(dois[0]);
    expect((await findPaper(extractPaper({ url, tags: [] }))).id).toBe(articleId);
    expect((await searchArticles({ query: url, topicId })).ids).toEqual([articleId]);
  },
);

test('the DOI of a journal version finds the marked preprint', async () => {
  const record = createRecord({ form: 'preprint', otherVersions: [`doi:${DOI}`] });
  const [articleId] = await saveArticles([{ record }]);
  await putMarks([{ topicId, articleId, verdict: 'starred', how: 'single', markedAt: 1 }]);
  expect(await findPaper(createPagePaper())).toMatchObject({
    id: undefined,
    markedVersion: { isPreprint: true, verdict: 'starred' },
  });
  expect((await searchArticles({ query: DOI, topicId })).ids).toEqual([articleId]);
});

test('a marked preprint that names no journal version is found by title, or as a probable version', async () => {
  const paper = createPagePaper();
  const record = {
    ...paper.record,
    source: 'biorxiv',
    form: 'preprint',
    ids: { doi: '10.1101/7' },
  };
  const [articleId, rewordedId] = await saveArticles([{ record }, { record: createRecord() }]);
  await putMarks([{ topicId, articleId, verdict: 'starred', how: 'single', markedAt: 1 }]);
  const expected = { isPreprint: true, isProbable: false, verdict: 'starred' };
  expect(await findPaper(paper)).toEqual({ markedVersion: expected });

  const links = new Map([[rewordedId, { ids: [articleId], isPreprint: false }]]);
  await probableVersionsStore.set({ position: 2, links });
  const { markedVersion } = await findPaper({ ids: (await getArticle(rewordedId)).ids });
  expect(markedVersion).toEqual({ ...expected, isProbable: true });
});

test('a right click on an arXiv link sends no request without the permission for arXiv', async () => {
  await addClickedPaper({ linkUrl: 'https://arxiv.org/pdf/2401.01234v2' });
  expect(await lastRightClickStore.get()).toMatchObject({
    ids: { doi: '10.48550/arXiv.2401.01234' },
    problem: 'Tocsin needs your permission to contact arXiv.',
  });
  expect(fakeServer.log).toEqual([]);
});
