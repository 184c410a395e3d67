import { mean, sumBy } from 'es-toolkit';
import { beforeEach, describe, expect, test } from 'vitest';
import { getArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { followFeeds, setFeedOptions, unfollowFeeds } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { putMarks } from '@/lib/db/marks';
import { getCurrentTopic, updateTopic } from '@/lib/db/topics';
import { undoLatestStep } from '@/lib/db/undo';
import { createBackup } from '@/lib/features/backup/backup';
import { findPrunableIds, pruneArticles } from '@/tests/support/pruning';
import { getProgressStore } from '@/lib/features/fetching/status';
import { addInterest, correctBelief } from '@/lib/features/interests/commands';
import { describeBeliefs } from '@/lib/features/interests/describe-beliefs';
import { cleanUpUndoneAdditions, pendingCleanupsStore } from '@/lib/features/own-papers/cleanup';
import { explainArticle } from '@/lib/features/ranking/explain-article';
import { buildExamples } from '@/lib/features/ranking/learn/training-set';
import { getRanking } from '@/lib/features/ranking/rankings';
import { getTopicModel } from '@/lib/features/ranking/topic-model';
import { updateRankings } from '@/lib/features/ranking/update-rankings';
import { acceptStarterFile } from '@/lib/features/starter-file/accept';
import { listAcceptances } from '@/lib/features/starter-file/acceptances';
import { starterFileService } from '@/lib/features/starter-file/service';
import { undoStarterFile } from '@/lib/features/starter-file/undo';
import { resetDatabase } from '@/tests/support/database';
import { createMark, storeDocuments } from '@/tests/support/ranking';
import { generateStream } from '@/tests/support/synthetic-stream';
import { UNDO_HANDLERS } from '@/tests/support/undo-handlers';
import { createProfile, dumpAllTables, restoreFile } from '../backup/profiles';

beforeEach(async () => {
  await resetDatabase();
  starterFileService.start();
});

const [BOG, FEN, MIRE] = ['Bog', 'Fen', 'Mire'].map((title, index) => ({
  kind: 'journal',
  title,
  nlmId: String(index + 1),
  issns: [],
}));
const stream = generateStream(150);
const selectPapers = (subject) => generateStream(100, 2).filter((doc) => doc.subject === subject);
const createContent = (overrides) => ({
  feeds: [BOG, FEN],
  interests: [],
  liked: selectPapers('sleep'),
  boring: selectPapers('gut'),
  ...overrides,
});
const acceptContent = (overrides, topicId = 'main') =>
  acceptStarterFile({ content: createContent(overrides), fileName: 'starter.json', topicId });
const undoOldestFile = async (options) =>
  undoStarterFile({ contentId: (await listAcceptances())[0].contentId, ...options });
const listFeedTitles = async () => (await listFeeds()).map(({ title }) => title);
const getModel = async () => getTopicModel(await getCurrentTopic());

async function rankArticles() {
  await updateRankings();
  return getRanking('main');
}

/** Returns the mean log-odds of the articles on `subject`. */
async function getMeanScore(ids, subject) {
  const { scores } = await rankArticles();
  return mean(ids.filter((_, index) => stream[index].subject === subject).map((id) => scores[id]));
}

describe('ranking', () => {
  test('learns from both classes, and adds no article or mark', async () => {
    const ids = await storeDocuments(stream);
    await acceptContent();
    expect(await getMeanScore(ids, 'sleep')).toBeGreaterThan((await getMeanScore(ids, 'moss')) + 2);
    expect(await getMeanScore(ids, 'moss')).toBeGreaterThan(await getMeanScore(ids, 'gut'));
    const tables = [db.articles, db.marks, db.flags, db.libraryEntries, db.citationKeys];
    expect(await Promise.all(tables.map((table) => table.count()))).toEqual([150, 0, 0, 0, 0]);
    expect((await rankArticles()).scores).toHaveLength(151);
    const explanation = await explainArticle({ topicId: 'main', articleId: ids[0] });
    expect(explanation.reasons).not.toEqual([]);
    expect(explanation.likedId).toBeUndefined();
  });

  test('trains only the selected topic', async () => {
    await storeDocuments(stream);
    await acceptContent({}, 'other');
    expect((await rankArticles()).basis).toBe('date');
  });

  test('a file of the same size replaces the model of an undone one', async () => {
    const ids = await storeDocuments(stream);
    await acceptContent({ feeds: [] });
    await rankArticles();
    await undoOldestFile();
    await acceptContent({ liked: selectPapers('gut'), boring: selectPapers('sleep') });
    expect(await getMeanScore(ids, 'gut')).toBeGreaterThan(await getMeanScore(ids, 'sleep'));
  });

  test('the weight is an imported library’s, halved every ten marks, and 0 from the hundredth', () => {
    const labels = Array.from({ length: 200 }, (_, row) => ({
      row: -1 - row,
      isPositive: true,
      priorMarkCount: 0,
    }));
    const getWeight = (markCount) => {
      const marks = Array.from({ length: markCount }, (_, id) => createMark(id, 'boring'));
      return sumBy(buildExamples(marks, [], labels), ({ row, weight }) => (row < 0 ? weight : 0));
    };
    expect([0, 10, 20, 100].map(getWeight)).toEqual(
      [30, 15 / 1.1, 7.5 / 1.2, 0].map((x) => expect.closeTo(x)),
    );
  });

  test('marks that precede the file do not fade it', async () => {
    const ids = await storeDocuments(stream);
    await putMarks(ids.slice(0, 100).map((id) => createMark(id, 'boring')));
    await acceptContent();
    const { examples } = await getModel();
    expect(sumBy(examples, ({ isPositive, weight }) => (isPositive ? weight : 0))).toBeCloseTo(15);
  });

  test('a student with other preferences overrides the file', async () => {
    const ids = await storeDocuments(stream);
    await acceptContent();
    await putMarks(
      ids
        .slice(0, 40)
        .map((id, index) => createMark(id, stream[index].subject === 'gut' ? 'starred' : 'boring')),
    );
    expect(await getMeanScore(ids, 'gut')).toBeGreaterThan((await getMeanScore(ids, 'sleep')) + 2);
  });

  test('a labeled paper in the stream is offered, and its mark overrides the label without calibrating', async () => {
    const ids = await storeDocuments(stream);
    const [article] = await getArticles([ids[0]]);
    await acceptContent({ liked: [{ ...stream[0], ...article.ids }], boring: [] });
    const { scores, knownArticleIds } = await rankArticles();
    expect(scores.indexOf(Math.max(...scores.slice(1)))).toBe(article.id);
    expect(knownArticleIds).toHaveLength(0);

    const { stackedModel } = await getModel();
    const shown = { position: 0, listSize: 1, features: { text: 4 } };
    await putMarks([createMark(article.id, 'boring', { shown })]);
    expect(await getModel()).toMatchObject({
      stackedModel,
      examples: [{ row: article.id, isPositive: false }],
    });
    await putMarks([createMark(ids[1], 'boring', { shown })]);
    expect((await getModel()).stackedModel.intercept).toBeLessThan(stackedModel.intercept);
  });

  test('Interests lists what the file taught, and Remove applies to it', async () => {
    await storeDocuments(stream);
    const liked = selectPapers('sleep').map((paper) => ({
      ...paper,
      title: `Sleep spindles: ${paper.title}`,
      journal: 'Sleep Lett',
    }));
    await acceptContent({ liked, boring: [] });
    expect((await describeBeliefs('main')).learnedBeliefs).toContainEqual({
      ...{ kind: 'journal', text: 'Sleep Lett' },
      ...{ likedCount: 0, ownCount: 0, starterCount: 20 },
    });
    await correctBelief('main', { kind: 'subject', text: 'sleep spindles' }, 'removed');
    expect((await getModel()).examples).toEqual([]);
  });
});

describe('undo', () => {
  test('accepting twice writes nothing', async () => {
    await acceptContent({ interests: ['naps'] });
    await unfollowFeeds([(await listFeeds())[0]]);
    const tables = await dumpAllTables();
    await acceptContent({ interests: ['naps'] });
    expect(await dumpAllTables()).toEqual(tables);
  });

  test('an immediate undo restores the feeds, interests, settings and scores', async () => {
    await storeDocuments(stream);
    await followFeeds([BOG]);
    await updateTopic('main', { interests: 'peat' });
    const readState = async () => ({
      feeds: await db.feeds.toArray(),
      settings: await db.settings.toArray(),
      interests: (await getCurrentTopic()).interests,
      scores: (await rankArticles()).scores,
    });
    const initialState = await readState();
    await acceptContent({ interests: ['Peat', 'naps'] });
    expect(await readState()).toMatchObject({ interests: 'peat\nnaps', feeds: { length: 2 } });
    await undoLatestStep(0, UNDO_HANDLERS);
    expect(await readState()).toEqual(initialState);
  });

  test('a later undo keeps what the student has marked, edited or added', async () => {
    await acceptContent({ feeds: [BOG, FEN, MIRE], interests: ['naps', 'dreams'] });
    const [bog, fen] = await listFeeds();
    const bogIds = await storeDocuments(stream.slice(0, 5), [bog.id]);
    const fenIds = await storeDocuments(stream.slice(5, 10), [fen.id]);
    await putMarks([createMark(bogIds[0], 'starred')]);
    await setFeedOptions(fen, { mode: 'everything' });
    await updateTopic('main', { interests: 'naps' });
    await addInterest('main', 'dreams');
    await undoOldestFile();
    expect(await listFeedTitles()).toEqual(['Fen']);
    expect((await getCurrentTopic()).interests).toBe('dreams');
    expect(await db.articles.toCollection().primaryKeys()).toEqual([bogIds[0], ...fenIds]);
    expect((await getModel()).examples).toMatchObject([{ row: bogIds[0] }]);
  });

  test('a cleanup that is pending when the file is accepted again finishes, and deletes nothing', async () => {
    await acceptContent();
    await getProgressStore('pubmed').set({ share: 0, arrived: 0 });
    await undoOldestFile();
    await acceptContent();
    await storeDocuments(stream.slice(0, 5), ['journal:1']);
    await getProgressStore('pubmed').set(undefined);
    await cleanUpUndoneAdditions();
    expect([await db.articles.count(), await pendingCleanupsStore.get()]).toEqual([5, {}]);
  });

  test('deletes no article if the student has marked them all', async () => {
    await acceptContent();
    const ids = await storeDocuments(stream.slice(0, 5), ['journal:1']);
    await putMarks(ids.map((id) => createMark(id, 'boring')));
    await undoOldestFile();
    expect(await getArticles(ids)).toMatchObject(ids.map((id) => ({ id, feedIds: [] })));
  });

  test('can keep the feeds', async () => {
    await acceptContent();
    await storeDocuments(stream.slice(0, 5), ['journal:1']);
    await undoOldestFile({ shouldUnfollow: false });
    expect([await listFeedTitles(), await db.articles.count()]).toEqual([['Bog', 'Fen'], 5]);
  });

  test('what two files share trains once, and stays until both are undone', async () => {
    await acceptContent({ interests: ['naps'] });
    await acceptContent({ interests: ['naps'], feeds: [FEN, MIRE] });
    expect((await getModel()).examples).toHaveLength(40);
    await undoOldestFile();
    expect(await listFeedTitles()).toEqual(['Fen', 'Mire']);
    expect((await getCurrentTopic()).interests).toBe('naps');
    await undoOldestFile();
    expect([await listFeedTitles(), (await getCurrentTopic()).interests]).toEqual([[], '']);
  });

  test.each([
    [0, ['Bog', 'Fen']],
    [1, ['Fen']],
  ])(
    'a feed that a later file follows again belongs to that file (undo %i)',
    async (index, titles) => {
      await acceptContent();
      await unfollowFeeds([(await listFeeds())[0]]);
      await acceptContent({ boring: [] });
      await undoStarterFile((await listAcceptances())[index]);
      expect(await listFeedTitles()).toEqual(titles);
    },
  );

  test('a file survives pruning and reaches another device, as do its undo and its repetition', async () => {
    const [laptop, desktop] = [createProfile(), createProfile()];
    const readState = async () => [
      (await listAcceptances()).length,
      await listFeedTitles(),
      await db.articles.count(),
    ];
    const firstBackup = await laptop(async () => {
      await acceptContent();
      await storeDocuments(stream, ['journal:1']);
      await pruneArticles(await findPrunableIds(Infinity));
      return createBackup();
    });
    await desktop(async () => {
      await restoreFile(firstBackup);
      await storeDocuments(stream, ['journal:1']);
      expect((await getModel()).examples).toHaveLength(40);
    });

    const secondBackup = await laptop(() => undoOldestFile().then(() => createBackup()));
    await desktop(async () => {
      await restoreFile(secondBackup);
      await restoreFile(firstBackup);
      await cleanUpUndoneAdditions();
      expect(await readState()).toEqual([0, [], 0]);
      expect(JSON.stringify(await db.settings.toArray())).not.toContain('melatonin');
    });

    const thirdBackup = await laptop(() => acceptContent().then(() => createBackup()));
    await desktop(async () => {
      await restoreFile(thirdBackup);
      await storeDocuments(stream, ['journal:1']);
      await cleanUpUndoneAdditions();
      expect(await readState()).toEqual([1, ['Bog', 'Fen'], 150]);
      expect((await getModel()).examples).toHaveLength(40);
    });
  });
});
