import { beforeEach, describe, expect, it, vi } from 'vitest';
import { getArticleNotes, getArticleTags, saveNote, setFlag, setTag } from '@/lib/db/annotations';
import { pushUndoStep, runCommand } from '@/lib/db/commands';
import { db } from '@/lib/db/database';
import { deleteArticles } from '@/lib/db/delete-articles';
import { runFollowCommand, setFeedOptions, unfollowFeeds } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { moveUserDataRows } from '@/lib/db/move-rows';
import { getStatuses } from '@/lib/db/statuses';
import {
  addTopic,
  editTopic,
  getCurrentTopic,
  listRemovedTopics,
  listTopics,
  renameTopic,
  selectedTopicIdStore,
  setKindHidden,
  setTopicRemoved,
} from '@/lib/db/topics';
import { undoLatestStep, undoStep } from '@/lib/db/undo';
import { markArticles, setDeleted, setRead, unmarkArticles } from '@/lib/db/user-actions';
import { createBackup } from '@/lib/features/backup/backup';
import { pruneArticles } from '@/tests/support/pruning';
import { importHistoryStore } from '@/lib/features/import/history';
import { undoImport } from '@/lib/features/import/undo';
import { dismissArticles } from '@/lib/features/inbox/dismiss-articles';
import { listAdditions, putAddition } from '@/lib/features/own-papers/additions';
import { removeOwnPaper } from '@/lib/features/own-papers/store';
import { resetDatabase } from '@/tests/support/database';
import { createRecord } from '@/tests/support/records';
import {
  createProfile,
  dumpUserData,
  importRecords,
  restoreFile,
  storeRecord,
} from '../features/backup/profiles';

const createPaper = (pmid) => createRecord({ ids: { pmid }, title: [`Paper ${pmid}`] });
const getId = (pmid = '1') => storeRecord(createPaper(pmid));
const markPaper = async (verdict, pmid = '1', topicId = 'main') =>
  markArticles([
    { topicId, articleId: await getId(pmid), verdict, how: 'single', markedAt: Date.now() },
  ]);
const getStatus = async (pmid = '1', topicId = 'main') =>
  [...(await getStatuses(topicId, [await getId(pmid)])).values()][0];
const getVerdict = async (pmid, topicId) => (await getStatus(pmid, topicId)).mark?.verdict;
const deletePaper = async () => setDeleted('main', [await getId()], true);
const dismissPaper = async () => dismissArticles('main', [{ articleId: await getId() }]);
const writeNote = (note, replacedIds = []) =>
  runCommand({ label: 'Note', tables: [db.notes], burstKey: note.id }, () =>
    saveNote(note, replacedIds),
  );
const typeInterests = (interests) =>
  editTopic('main', { interests }, { label: 'Interests', burstKey: 'interests' });
const FEED = { kind: 'search', query: 'moss', title: 'Moss' };

async function exchangeBackups(a, b) {
  const [fromA, fromB] = [await a(createBackup), await b(createBackup)];
  await a(() => restoreFile(fromB));
  await b(() => restoreFile(fromA));
}

async function expectOnBoth(a, b, readValue, expected) {
  await exchangeBackups(a, b);
  expect([await a(readValue), await b(readValue)]).toEqual([expected, expected]);
  expect(await a(dumpUserData)).toEqual(await b(dumpUserData));
}

beforeEach(resetDatabase);

describe('the undo stack', () => {
  it('undoes the last action of any kind and topic, and ignores automatic writes', async () => {
    await markPaper('boring', '1', 'thesis');
    await setRead('main', [await getId('2')], true);
    await setFlag('exported', [await getId('2')]);
    expect((await undoLatestStep()).step.label).toBe('{articles} marked as read');
    expect((await getStatus('2')).isRead).toBe(false);
    expect(await getVerdict('1', 'thesis')).toBe('boring');
    expect((await undoLatestStep()).step.topicId).toBe('thesis');
    expect(await getVerdict('1', 'thesis')).toBeUndefined();
  });

  it('applies every one of several concurrent changes to the hidden types', async () => {
    await Promise.all(['review', 'news'].map((kind) => setKindHidden('main', kind, true, kind)));
    expect((await getCurrentTopic()).hiddenKinds).toEqual(['review', 'news']);
    await undoLatestStep();
    expect((await getCurrentTopic()).hiddenKinds).toEqual(['review']);
  });

  it('undoes a step once by id, but one step for each request without an id', async () => {
    for (const pmid of ['1', '2', '3', '4']) await markPaper('boring', pmid);
    const { id } = await db.undoSteps.toCollection().last();
    await Promise.all([undoStep(id), undoStep(id)]);
    expect(await db.undoSteps.count()).toBe(3);
    await Promise.all([undoLatestStep(), undoLatestStep()]);
    expect([await getVerdict('1'), await getVerdict('2')]).toEqual(['boring', undefined]);
  });

  it('makes one step of nested commands, and none of a failed one', async () => {
    const id = await getId();
    const options = { label: 'Both', tables: [db.flags, db.tags] };
    const writeRows = () => setRead('main', [id], true).then(() => setTag('moss', [id]));
    await expect(
      runCommand(options, () => writeRows().then(() => Promise.reject(new Error('Failed')))),
    ).rejects.toThrow('Failed');
    expect(await db.undoSteps.count()).toBe(0);
    await runCommand(options, writeRows);
    expect(await db.undoSteps.count()).toBe(1);
    await undoLatestStep();
    expect([(await getStatus()).isRead, await getArticleTags(id)]).toEqual([false, []]);
  });

  it('runs a custom inverse once, and only after confirmation', async () => {
    const handler = { confirm: vi.fn(), undo: vi.fn(async () => '2 papers stay.') };
    const handlers = { import: async () => handler };
    const id = await pushUndoStep({ label: 'Import', inverse: { kind: 'import', payload: 7 } });
    handler.confirm.mockResolvedValueOnce(false).mockResolvedValue(true);
    expect(await undoStep(id, handlers)).toEqual({ status: 'canceled' });
    expect(await Promise.all([undoStep(id, handlers), undoStep(id, handlers)])).toMatchObject([
      { status: 'undone', detail: '2 papers stay.' },
      { status: 'missing' },
    ]);
    expect(handler.undo.mock.calls).toEqual([[7]]);
  });

  it('follows merged articles and writes no row for a deleted one', async () => {
    await markPaper('interesting', '1');
    await markPaper('boring', '2');
    await markPaper('boring', '4');
    const ids = [await getId('1'), await getId('2'), await getId('3'), await getId('4')];
    await moveUserDataRows(ids[1], ids[0]);
    await moveUserDataRows(ids[0], ids[2]);
    await deleteArticles([ids[3]]);
    await undoLatestStep();
    expect(await db.marks.where({ articleId: ids[3] }).count()).toBe(0);
    expect((await undoLatestStep()).step.articleIds).toEqual([ids[2]]);
    expect(await getVerdict('3')).toBe('interesting');
    await undoLatestStep();
    expect(await getVerdict('3')).toBeUndefined();
  });

  it('lets an article be pruned after its only mark was undone before being shared', async () => {
    await markPaper('starred');
    await undoLatestStep();
    expect(await pruneArticles([await getId()])).toBe(1);
  });

  it('undoes a burst of keystrokes at once, and stores none of its prefixes', async () => {
    await editTopic('main', { interests: 'moss' }, { label: 'Interests' });
    for (const text of ['moss\nf', 'moss\nfe', 'moss\nfen']) await typeInterests(text);
    expect(Object.keys((await db.topics.get('main')).versions).sort()).toEqual([
      'interests:fen',
      'interests:moss',
      'interestsLayout',
    ]);
    await undoLatestStep();
    expect((await getCurrentTopic()).interests).toBe('moss');
  });
});

describe('on two devices', () => {
  let a, b;
  beforeEach(() => void ([a, b] = [createProfile(), createProfile()]));

  it.for(
    ['starred', 'interesting', 'boring'].flatMap((verdict) =>
      [false, true].map((isExchanged) => [verdict, isExchanged]),
    ),
  )('an undo restores the concurrent %s mark (exchanged: %s)', async ([verdict, isExchanged]) => {
    await a(() => markPaper(verdict));
    await b(() => markPaper(verdict === 'boring' ? 'starred' : 'boring'));
    if (isExchanged) await exchangeBackups(a, b);
    await b(undoLatestStep);
    await expectOnBoth(a, b, getVerdict, verdict);
  });

  it.each([
    ['Skip', () => markPaper('skipped')],
    ['Boring', () => markPaper('boring')],
    ['Done for today', dismissPaper],
    ['Delete', deletePaper],
    [
      'Remove mark',
      () => markPaper('boring').then(async () => unmarkArticles('main', [await getId()])),
    ],
  ])('a star survives an earlier or later concurrent %s', async (_, runAction) => {
    for (const isStarFirst of [true, false]) {
      [a, b] = [createProfile(), createProfile()];
      if (!isStarFirst) await b(runAction);
      await a(() => markPaper('starred'));
      if (isStarFirst) await b(runAction);
      const expected = { mark: expect.objectContaining({ verdict: 'starred' }), isDeleted: false };
      await expectOnBoth(a, b, getStatus, expect.objectContaining(expected));
    }
  });

  it('a change made after seeing a star wins', async () => {
    await a(() => markPaper('starred'));
    await exchangeBackups(a, b);
    await b(() => markPaper('skipped').then(deletePaper));
    await expectOnBoth(a, b, getVerdict, 'skipped');
    expect((await a(getStatus)).isDeleted).toBe(true);
  });

  it('a rating survives a concurrent Skip, and undoing a star restores the deletion', async () => {
    await a(() => markPaper('interesting', '2'));
    await b(() => markPaper('skipped', '2').then(deletePaper));
    await a(() => markPaper('starred'));
    await expectOnBoth(a, b, () => getVerdict('2'), 'interesting');
    await a(undoLatestStep);
    await expectOnBoth(a, b, async () => (await getStatus()).isDeleted, true);
  });

  it.each([true, false])(
    'a mark and its import stay undone (mark first: %s)',
    async (isMarkFirst) => {
      await a(() => importRecords([createPaper('1')]));
      await a(() => markPaper('boring'));
      await exchangeBackups(a, b);
      if (isMarkFirst) await a(undoLatestStep);
      await a(async () => undoImport((await importHistoryStore.get())[0]));
      if (!isMarkFirst) await a(undoLatestStep);
      expect(await a(getVerdict)).toBeUndefined();
      await exchangeBackups(a, b);
      await expectOnBoth(a, b, getVerdict, undefined);
    },
  );

  it('an undone note edit restores the text, and no row retains replaced text', async () => {
    const getTexts = async () => (await getArticleNotes(await getId())).map(({ text }) => text);
    await a(async () => writeNote({ id: 'x', articleId: await getId(), text: 'first' }));
    await a(async () => writeNote({ id: 'y', articleId: await getId(), text: 'second' }, ['x']));
    await expectOnBoth(a, b, getTexts, ['second']);
    expect((await b(dumpUserData)).join()).not.toContain('first');
    await a(undoLatestStep);
    await expectOnBoth(a, b, getTexts, ['first']);
    expect((await b(dumpUserData)).join()).not.toContain('second');
  });

  it('a note survives when both devices undo their concurrent edits', async () => {
    const getTexts = async () => (await getArticleNotes(await getId())).map(({ text }) => text);
    const editNote = async (id) => writeNote({ id, articleId: await getId(), text: id }, ['x']);
    await a(async () => writeNote({ id: 'x', articleId: await getId(), text: 'first' }));
    await exchangeBackups(a, b);
    await a(() => editNote('y'));
    await b(() => editNote('z'));
    await exchangeBackups(a, b);
    for (const device of [a, b]) await device(undoLatestStep);
    await expectOnBoth(a, b, getTexts, ['first']);
  });

  it('an undone unfollow restores a concurrent change of options', async () => {
    const [{ feed }] = await a(() => runFollowCommand([FEED]));
    await exchangeBackups(a, b);
    await a(() => setFeedOptions(feed, { mode: 'everything' }));
    await b(() => unfollowFeeds([feed]));
    await expectOnBoth(a, b, listFeeds, []);
    await b(undoLatestStep);
    await expectOnBoth(a, b, listFeeds, [expect.objectContaining({ mode: 'everything' })]);
  });

  it('own papers removed on each are both removed, until one removal is undone', async () => {
    const papers = ['pmid:1', 'pmid:2', 'pmid:3'].map((alias) => ({ alias, isLead: true }));
    const getAliases = async () => (await listAdditions())[0].papers.map(({ alias }) => alias);
    await a(() => putAddition({ id: 'x', topicId: 'main', addedAt: 1, papers, feedIds: [] }));
    await exchangeBackups(a, b);
    await a(() => removeOwnPaper(['pmid:1']));
    await b(() => removeOwnPaper(['pmid:2']));
    await expectOnBoth(a, b, getAliases, ['pmid:3']);
    await a(undoLatestStep);
    await expectOnBoth(a, b, getAliases, ['pmid:1', 'pmid:3']);
  });

  it('interests merge, without the prefixes that were shared while typing', async () => {
    await a(() => typeInterests('mo'));
    await exchangeBackups(a, b);
    await a(() => typeInterests('mos').then(() => typeInterests('moss')));
    await b(() => typeInterests('mo\nfen'));
    await expectOnBoth(a, b, async () => (await getCurrentTopic()).interests, 'fen\nmoss');
  });

  describe('a topic added on each', () => {
    const getNames = async () => (await listTopics()).map(({ name }) => name.toLowerCase());
    const getVerdicts = async () => {
      const { id } = (await listTopics())[1];
      return [await getVerdict('1', id), await getVerdict('2', id)];
    };
    async function addMarkedTopic(name, pmid) {
      const id = await addTopic(name);
      await selectedTopicIdStore.set(id);
      await editTopic(id, { interests: `interest ${pmid}` }, { label: 'Interests' });
      await markPaper('starred', pmid, id);
      return id;
    }

    it('becomes one, also when it is renamed or removed later', async () => {
      await a(() => addMarkedTopic('Grant', '1'));
      await b(() => addMarkedTopic('grant', '2'));
      await expectOnBoth(a, b, getVerdicts, ['starred', 'starred']);
      const topic = await a(getCurrentTopic);
      expect(await b(getCurrentTopic)).toMatchObject({ id: topic.id });
      expect(topic.interests.split('\n').sort()).toEqual(['interest 1', 'interest 2']);
      await a(() => renameTopic(topic.id, 'R01'));
      await expectOnBoth(a, b, getNames, ['my reading', 'r01']);
      await b(() => setTopicRemoved(topic, true));
      await expectOnBoth(a, b, getNames, ['my reading']);
      expect(await a(listRemovedTopics)).toHaveLength(1);
    });

    it.each([0, 1])('retains the other part if device %i undoes its own', async (index) => {
      await a(() => addMarkedTopic('Grant', '1'));
      await b(() => addMarkedTopic('Grant', '2'));
      await exchangeBackups(a, b);
      for (let count = 0; count < 3; count++) await [a, b][index](undoLatestStep);
      await expectOnBoth(a, b, getVerdicts, ['starred', 'starred'].with(index, undefined));
      expect((await a(getCurrentTopic)).interests).not.toContain(`interest ${index + 1}`);
      expect(await a(listRemovedTopics)).toEqual([]);
    });

    it('is two again if the rename that made the names equal is undone', async () => {
      const id = await a(() => addMarkedTopic('Thesis', '1'));
      await a(() => renameTopic(id, 'Grant'));
      await b(() => addMarkedTopic('Grant', '2'));
      await expectOnBoth(a, b, getNames, ['my reading', 'grant']);
      await a(undoLatestStep);
      await expectOnBoth(a, b, getNames, ['my reading', 'grant', 'thesis']);
      expect(await a(() => getVerdict('1', id))).toBe('starred');
    });
  });
});
