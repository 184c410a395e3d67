import { mean, range } from 'es-toolkit';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { saveArticles } from '@/lib/db/articles';
import { followFeeds } from '@/lib/db/feeds';
import { putMarks } from '@/lib/db/marks';
import { getCurrentTopic, updateTopic } from '@/lib/db/topics';
import { isValidRow } from '@/lib/features/backup/schemas';
import { updateCitingArticles } from '@/lib/features/cites-yours/citing-articles';
import { getCitationFeatures } from '@/lib/features/cites-yours/link-features';
import { getFollowedAuthorFeatures } from '@/lib/features/feeds/link-features';
import { getInbox } from '@/lib/features/inbox/inboxes';
import { refreshInboxes } from '@/lib/features/inbox/refresh-inboxes';
import {
  getOwnPaperFeatures,
  getOwnPaperPositives,
} from '@/lib/features/own-papers/implicit-positives';
import { addOwnPapers } from '@/lib/features/own-papers/store';
import { explainArticle } from '@/lib/features/ranking/explain-article';
import { getRanking, getWorkingRanking } from '@/lib/features/ranking/rankings';
import { getTopicModel } from '@/lib/features/ranking/topic-model';
import { updateRankings } from '@/lib/features/ranking/update-rankings';
import { getInboxRow, toImpression } from '@/lib/model/inbox';
import { LINK_FEATURE_NAMES, unpackFeatures } from '@/lib/model/model-features';
import {
  correctionProviders,
  implicitPositiveProviders,
  linkFeatureProviders,
} from '@/lib/worker/contributions';
import { resetDatabase } from '@/tests/support/database';
import { createMark, storeDocuments, toArticleRecord } from '@/tests/support/ranking';
import { generateStream } from '@/tests/support/synthetic-stream';

const stream = generateStream(400);
let feedIds;

implicitPositiveProviders.add(getOwnPaperPositives);
for (const provider of [getOwnPaperFeatures, getCitationFeatures, getFollowedAuthorFeatures])
  linkFeatureProviders.add(provider);

beforeEach(async () => {
  await resetDatabase();
  const [{ feed }] = await followFeeds([{ kind: 'search', query: 'all[sb]', title: 'All' }]);
  feedIds = [feed.id];
  await storeDocuments(stream, feedIds);
});
afterEach(() => correctionProviders.clear());

const createDocument = (title) => ({ title, abstract: '', authors: [] });
const getSubjectIds = (name) =>
  stream.flatMap(({ subject }, row) => (subject === name ? row + 1 : []));

async function createFeatureLookup() {
  const { ids, features } = await getWorkingRanking('main');
  return (id) => unpackFeatures(features, ids.indexOf(id));
}

async function rankArticles() {
  await updateCitingArticles();
  await updateRankings();
  return getRanking('main');
}

async function listInboxRows() {
  await rankArticles();
  await refreshInboxes(async () => {});
  const inbox = await getInbox('main');
  return Array.from(inbox.ids, (_, index) => getInboxRow(inbox, index));
}

function addOwnRecords(records) {
  const papers = records.map((record) => ({ record, isLead: true }));
  return addOwnPapers({ topicId: 'main', papers });
}

test.each([
  ['own papers', addOwnRecords],
  [
    'an imported library',
    async (records) => {
      const ids = await saveArticles(records.map((record) => ({ record })));
      await putMarks(ids.map((id) => createMark(id, 'interesting', { how: 'import' })));
    },
  ],
])(
  'a named interest is offered near the top beside %s on another subject',
  async (_, addRecords) => {
    const heartPapers = generateStream(665, 2).filter(({ subject }) => subject === 'heart');
    await addRecords(heartPapers.map(toArticleRecord));
    await updateTopic('main', { interests: 'plasma biomarkers p-tau217' });
    const [starredId, newId] = await storeDocuments(
      [
        createDocument('Plasma p-tau217 and other biomarkers of amyloid'),
        {
          ...createDocument('Plasma Phospho-Tau217 Levels in Primary Care'),
          abstract: 'We measured blood biomarkers.',
        },
      ],
      feedIds,
    );
    await putMarks([createMark(starredId, 'starred')]);
    const rows = await listInboxRows();
    expect(rows.slice(0, 3).find(({ id }) => id === newId)).toMatchObject({ aboveLine: true });
  },
);

test('a named interest fades as its matches are marked Boring, and another does not', async () => {
  await updateTopic('main', { interests: 'melatonin\nlichen' });
  const [melatoninIds, lichenIds] = ['melatonin', 'lichen'].map((word) =>
    stream.flatMap(({ title }, row) => (title.includes(word) ? row + 1 : [])),
  );
  const { probabilities: before } = await rankArticles();
  const getFeatures = await createFeatureLookup();
  await putMarks(
    melatoninIds.slice(1, 11).map((id) =>
      createMark(id, 'boring', {
        shown: {
          position: 0,
          listSize: 1,
          aboveLine: true,
          features: getFeatures(id),
        },
      }),
    ),
  );
  const { probabilities: after } = await rankArticles();
  expect(before[melatoninIds[0]]).toBeGreaterThan(0.1);
  expect(after[melatoninIds[0]]).toBeLessThan(0.1);
  expect(mean(lichenIds.map((id) => after[id]))).toBeGreaterThan(0.1);
});

test('counts citations, shared references, co-authors and followed authors', async () => {
  const createRecord = (title, fields) => ({
    ...toArticleRecord(createDocument(title)),
    ...fields,
  });
  const coauthor = { family: 'Quill', initials: 'Z' };
  await addOwnRecords([
    createRecord('My paper', {
      ids: { pmid: '11' },
      authors: [coauthor],
      references: ['pmid:21', 'pmid:22', 'pmid:23'],
    }),
  ]);
  const [{ feed }] = await followFeeds([{ kind: 'author', query: 'Ishii A[au]', title: 'Ishii' }]);
  const [likedId, linkedId] = await saveArticles([
    { record: createRecord('A liked paper', { ids: { pmid: '12' } }) },
    {
      record: createRecord('A linked paper', {
        authors: [coauthor],
        references: ['pmid:11', 'pmid:12', 'pmid:21', 'pmid:22', 'pmid:23', 'pmid:99'],
      }),
      feedIds: [feed.id],
    },
  ]);
  await putMarks([createMark(likedId, 'interesting')]);
  await rankArticles();
  const getFeatures = await createFeatureLookup();
  expect(getFeatures(linkedId)).toMatchObject({
    citesOwn: 0.7,
    citesLiked: 0.7,
    sharedReferences: 1.4,
    coauthors: 0.7,
    followedAuthor: 0.7,
  });
  expect(Object.keys(getFeatures(1))).not.toContain('citesOwn');
  const getLinks = async (articleId) =>
    (await explainArticle({ topicId: 'main', articleId })).links;
  expect(await getLinks(linkedId)).toEqual(LINK_FEATURE_NAMES);
  expect(await getLinks(1)).toEqual([]);
});

test('a correction adds its log-odds to matching articles only, until it is removed', async () => {
  await putMarks([1, 6, 11].map((id) => createMark(id, 'interesting')));
  const { scores: baseline } = await rankArticles();
  const correction = { kind: 'journal', text: 'J Moss', logOdds: -2 };
  correctionProviders.add(async () => [correction]);
  const { scores } = await rankArticles();
  stream.forEach(({ journal }, row) =>
    expect(scores[row + 1] - baseline[row + 1]).toBeCloseTo(journal === 'J Moss' ? -2 : 0, 3),
  );
  correctionProviders.clear();
  expect((await rankArticles()).scores).toEqual(baseline);
});

test('a mark refits only the text score, and naive Bayes once per batch of marks', async () => {
  await addOwnRecords(generateStream(3, 2).map(toArticleRecord));
  await updateTopic('main', { interests: 'lichen' });
  await putMarks(range(1, 35).map((id) => createMark(id, 'boring')));
  async function listRefittedFeatures(articleId) {
    const { extractors: before } = await getTopicModel(await getCurrentTopic());
    await putMarks([createMark(articleId, 'boring')]);
    const { extractors: after } = await getTopicModel(await getCurrentTopic());
    return Object.keys(after).filter((name) => after[name] !== before[name]);
  }
  expect(await listRefittedFeatures(35)).toEqual(['text']);
  expect(await listRefittedFeatures(36)).toEqual(['text', 'bayes']);
});

test('an impression records the features in a few bytes, and a backup validates them', async () => {
  await updateTopic('main', { interests: 'lichen' });
  const [row] = await listInboxRows();
  const shown = toImpression(row, 0, 1);
  expect(Object.keys(shown.features)).toEqual(['text', 'bayes', 'interest']);
  expect(JSON.stringify(shown.features).length).toBeLessThan(50);
  const { articleId, ...mark } = createMark(row.id, 'boring');
  const isValid = (features) =>
    isValidRow('marks', {
      ...{ ...mark, article: 'pmid:1', changedAt: 1, changedBy: 'device' },
      shown: { ...shown, features },
    });
  expect([shown.features, { text: 'high' }, { text: 1e300 }, 7].map(isValid)).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test('marks from release 2.0, which recorded only a score, calibrate the probabilities', async () => {
  const likedIds = new Set(getSubjectIds('sleep'));
  await putMarks(
    range(1, 201).map((id) =>
      createMark(id, likedIds.has(id) ? 'interesting' : 'boring', {
        markedAt: id,
        shown: { position: 0, listSize: 9, aboveLine: true, score: likedIds.has(id) ? 2 : 0.3 },
      }),
    ),
  );
  const { probabilities } = await rankArticles();
  const computeMeanProbability = (subject) =>
    mean(getSubjectIds(subject).flatMap((id) => (id > 200 ? probabilities[id] : [])));
  expect(computeMeanProbability('sleep')).toBeGreaterThan(0.5);
  expect(computeMeanProbability('gut')).toBeLessThan(0.03);
});
