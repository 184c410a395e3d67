import { chunk, intersection, mean, range } from 'es-toolkit';
import { beforeEach, expect, test, vi } from 'vitest';
import { setFlag } from '@/lib/db/annotations';
import { db } from '@/lib/db/database';
import { putMarks } from '@/lib/db/marks';
import { unmarkArticles } from '@/lib/db/user-actions';
import { addTopic, updateTopic, getCurrentTopic } from '@/lib/db/topics';
import { findPrunableIds, pruneArticles } from '@/tests/support/pruning';
import { computeAuc } from '@/lib/features/insights/roc';
import { buildCorpus } from '@/lib/features/ranking/learn/corpus';
import { trainModel } from '@/lib/features/ranking/learn/train-model';
import { explainArticle } from '@/lib/features/ranking/explain-article';
import { predictRecords } from '@/lib/features/ranking/predict-records';
import { getRanking } from '@/lib/features/ranking/rankings';
import { getTopicModel } from '@/lib/features/ranking/topic-model';
import { updateRankings } from '@/lib/features/ranking/update-rankings';
import { implicitPositiveProviders } from '@/lib/worker/contributions';
import { clearDerived, resetDatabase } from '@/tests/support/database';
import { generateStream } from '@/tests/support/synthetic-stream';
import {
  getSplitIndex,
  createExamples,
  loadLabeledStream,
  listStreamNames,
} from '@/tests/support/labeled-streams';
import { createMark, storeDocuments, toArticleRecord } from '@/tests/support/ranking';

beforeEach(resetDatabase);

const stream = generateStream(150);
const createPositiveMarks = (rows, overrides) =>
  rows.map((row) => createMark(row + 1, 'interesting', overrides));
const getTopSubject = ({ scores }) =>
  stream[scores.indexOf(Math.max(...scores.slice(51, 151))) - 1].subject;

async function updateAndGetRanking(topicId = 'main') {
  await updateRankings();
  return getRanking(topicId);
}

/** Ranks with reset module state, as after a service worker restart. */
async function rankAfterRestart() {
  vi.resetModules();
  await (await import('@/lib/features/ranking/update-rankings')).updateRankings();
  (await import('@/lib/db/database')).db.close();
  return getRanking('main');
}

test('has no scores until the topic has interests or marks', async () => {
  expect(await updateAndGetRanking()).toMatchObject({ basis: 'date', scores: { length: 0 } });
  await storeDocuments(stream);
  expect(await explainArticle({ topicId: 'main', articleId: 1 })).toBeNull();
  await updateTopic('main', { interests: 'heart valves' });
  const ranking = await updateAndGetRanking();
  expect(ranking.basis).toBe('words');
  expect(getTopSubject(ranking)).toBe('heart');
});

test('ranks each topic by its marks, and only when an input has changed', async () => {
  await storeDocuments(stream);
  const topicId = await addTopic('Moss');
  await putMarks([
    ...createPositiveMarks([0, 5, 10]),
    ...createPositiveMarks([1, 6, 11], { topicId }),
  ]);
  expect([
    getTopSubject(await updateAndGetRanking()),
    getTopSubject(await updateAndGetRanking(topicId)),
  ]).toEqual(['sleep', 'moss']);
  const onRanked = vi.fn();
  await putMarks(createPositiveMarks([15]));
  await updateRankings(onRanked);
  await updateRankings(onRanked);
  expect(onRanked).toHaveBeenCalledOnce();
});

test('excludes skips, deleted marks and deleted articles from training', async () => {
  await storeDocuments(stream);
  await putMarks([...createPositiveMarks([0, 5, 10]), createMark(2, 'boring')]);
  const loadExamples = async () => (await getTopicModel(await getCurrentTopic())).examples;
  const [previousRanking, expectedExamples] = [await updateAndGetRanking(), await loadExamples()];
  await putMarks([createMark(16, 'skipped'), ...createPositiveMarks([2, 7, 3, 8])]);
  expect((await updateAndGetRanking()).scores).not.toEqual(previousRanking.scores);
  await unmarkArticles('main', [3, 8]);
  await setFlag('deleted:main', [4, 9]);
  expect(await loadExamples()).toEqual(expectedExamples);
});

test('trains on title-only imports', async () => {
  await storeDocuments(stream);
  const library = generateStream(200, 2).filter(({ subject }) => subject === 'gut');
  const ids = await storeDocuments(
    library.map((entry) => ({ ...entry, abstract: '' })),
    [],
  );
  await putMarks(ids.map((id) => createMark(id, 'interesting', { how: 'import' })));
  const { scores } = await updateAndGetRanking();
  expect(
    computeAuc(
      scores.slice(1, 151),
      stream.map(({ subject }) => +(subject === 'gut')),
    ),
  ).toBeGreaterThan(0.9);
  expect(ids).toContain((await explainArticle({ topicId: 'main', articleId: 4 })).likedId);
});

test('scores a few new articles without refitting the model', async () => {
  await storeDocuments(generateStream(400));
  await putMarks(createPositiveMarks([0, 5, 10]));
  const previousRanking = await updateAndGetRanking();
  const [sleepId, mossId] = await storeDocuments(generateStream(2, 2));
  const { scores } = await updateAndGetRanking();
  expect(scores.slice(0, sleepId)).toEqual(previousRanking.scores);
  expect(scores[sleepId]).toBeGreaterThan(scores[mossId] + 1);
});

test('trains on implicit positives and reverts when they are removed', async () => {
  await storeDocuments(stream);
  const [articleId] = await storeDocuments([generateStream(3, 2)[2]], []);
  const getImplicitPositives = async () => [{ articleId, weight: 1 }];
  implicitPositiveProviders.add(getImplicitPositives);
  const ranking = await updateAndGetRanking();
  implicitPositiveProviders.delete(getImplicitPositives);
  expect([getTopSubject(ranking), [...ranking.knownArticleIds]]).toEqual(['optics', [articleId]]);
  expect((await updateAndGetRanking()).basis).toBe('date');
});

test('predicts the same probability for an unstored record as for the stored article', async () => {
  await storeDocuments(stream);
  expect(
    await predictRecords(await getCurrentTopic(), [toArticleRecord(stream[15])]),
  ).toBeUndefined();
  await putMarks(createPositiveMarks([0, 5, 10]));
  const [{ probability }] = await predictRecords(await getCurrentTopic(), [
    toArticleRecord(stream[15]),
  ]);
  expect(probability).toBeCloseTo((await updateAndGetRanking()).probabilities[16], 4);
});

test('calibrates probabilities from release 1.0 marks, which have no score', async () => {
  const longStream = generateStream(600);
  await storeDocuments(longStream);
  const impression = { probability: 0.5, aboveLine: true, position: 0, listSize: 99 };
  await putMarks(
    range(300).map((row) =>
      createMark(row + 1, longStream[row].label ? 'interesting' : 'boring', { shown: impression }),
    ),
  );
  const { basis, probabilities } = await updateAndGetRanking();
  const computeMeanProbability = (label) =>
    mean(
      range(300, 600).flatMap((row) =>
        longStream[row].label === label ? probabilities[row + 1] : [],
      ),
    );
  expect(basis).toBe('marks');
  expect(computeMeanProbability(1)).toBeGreaterThan(0.75);
  expect(computeMeanProbability(0)).toBeLessThan(0.06);
});

test('pruning does not change probabilities', { tags: 'slow' }, async () => {
  const longStream = generateStream(2000);
  vi.setSystemTime(new Date(2027, 0, 1));
  await storeDocuments(longStream.slice(0, 1000));
  vi.setSystemTime(new Date(2027, 5, 1));
  await storeDocuments(longStream.slice(1000));
  await putMarks(createPositiveMarks(range(0, 1000, 5)));
  const previousRanking = await updateAndGetRanking();
  const prunedCount = await pruneArticles(await findPrunableIds(new Date(2027, 2, 1).getTime()));
  const updatedRanking = await updateAndGetRanking();
  vi.useRealTimers();
  expect(prunedCount).toBe(800);
  expect(updatedRanking.probabilities.slice(1001)).toEqual(
    previousRanking.probabilities.slice(1001),
  );
});

test('updates always and never matches when articles or lists change', async () => {
  const createDocument = (title) => ({ title, abstract: '', authors: [] });
  await storeDocuments(['Moss in bogs', 'A case report'].map(createDocument));
  await updateTopic('main', { always: ['bog'], never: ['case reports'] });
  await updateAndGetRanking();
  await storeDocuments([createDocument('Bog bodies')]);
  expect(await updateAndGetRanking()).toMatchObject({
    promotedIds: Int32Array.of(1, 3),
    demotedIds: Int32Array.of(2),
  });
  await updateTopic('main', { always: [] });
  expect(await updateAndGetRanking()).toMatchObject({
    promotedIds: Int32Array.of(),
    demotedIds: Int32Array.of(2),
  });
});

test('rebuilds any deleted or corrupted derived value', { tags: 'slow' }, async () => {
  await storeDocuments(stream);
  await putMarks([...createPositiveMarks([0, 5, 10]), createMark(2, 'boring')]);
  await updateTopic('main', { always: ['insomnia'] });
  const expectedRanking = await updateAndGetRanking();
  await clearDerived();
  expect(await updateAndGetRanking()).toEqual(expectedRanking);

  const corruptValue = (value) => {
    if (ArrayBuffer.isView(value)) return value.fill(0, value.length >> 1);
    if (typeof value === 'object') Object.values(value).forEach(corruptValue);
    return value;
  };
  const derivedRows = await db.derived.toArray();
  expect(derivedRows.length).toBeGreaterThan(1);
  for (const { key, value } of derivedRows) {
    for (const corruptedValue of ['rubbish', corruptValue(value)]) {
      await clearDerived('ranking:');
      await db.derived.put({ key, value: corruptedValue });
      expect(await rankAfterRestart(), key).toEqual(expectedRanking);
    }
  }
});

test(
  'incremental daily ranking has an AUC comparable to batch training',
  { tags: 'slow' },
  async () => {
    const fullStream =
      listStreamNames().length > 0 ? loadLabeledStream('epijc_2021') : generateStream(1100);
    const splitIndex = getSplitIndex(fullStream);
    const dailyBatches = chunk(range(fullStream.length), 110);
    const [incrementalScores, batchScores, labels] = [[], [], []];
    const corpus = buildCorpus(fullStream);
    for (const rows of dailyBatches) {
      const ids = await storeDocuments(rows.map((row) => fullStream[row]));
      const { scores } = await updateAndGetRanking();
      if (rows[0] >= splitIndex) {
        const examples = createExamples(fullStream, range(rows[0]));
        incrementalScores.push(...ids.map((id) => scores[id]));
        batchScores.push(...trainModel(corpus, examples).score(rows));
        labels.push(...rows.map((row) => fullStream[row].label));
      }
      await putMarks(
        ids.map((id, i) => createMark(id, fullStream[rows[i]].label ? 'interesting' : 'boring')),
      );
    }
    expect(computeAuc(incrementalScores, labels)).toBeGreaterThan(
      Math.max(0.8, computeAuc(batchScores, labels) - 0.015),
    );
  },
);

test.runIf(listStreamNames().length > 0)(
  'the top 40 articles are nearly independent of insertion order',
  { tags: 'slow' },
  async () => {
    const articles = loadLabeledStream('epijc_2021');
    const examples = createExamples(articles, range(100));
    async function storeAndGetTopRows(rows) {
      await resetDatabase();
      const ids = await storeDocuments(rows.map((row) => articles[row]));
      const getArticleId = (row) => ids[rows.indexOf(row)];
      await putMarks(
        examples.map(({ row, isPositive }) =>
          createMark(getArticleId(row), isPositive ? 'interesting' : 'boring'),
        ),
      );
      const { scores } = await updateAndGetRanking();
      const unlabeledScores = range(100, articles.length).map((row) => [
        row,
        scores[getArticleId(row)],
      ]);
      return unlabeledScores
        .sort((a, b) => b[1] - a[1])
        .slice(0, 40)
        .map(([row]) => row);
    }
    const rows = range(articles.length);
    const commonRows = intersection(
      await storeAndGetTopRows(rows),
      await storeAndGetTopRows(rows.toReversed()),
    );
    expect(commonRows.length).toBeGreaterThanOrEqual(37);
  },
);
