import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { getArticleNotes, getFlaggedIds, saveNote, setTag } from '@/lib/db/annotations';
import { getArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { followFeeds } from '@/lib/db/feeds';
import { getMarks, getTopicMarks } from '@/lib/db/marks';
import { addTopic, listTopics, updateTopic } from '@/lib/db/topics';
import { undoLatestStep } from '@/lib/db/undo';
import { markArticles, unmarkArticles } from '@/lib/db/user-actions';
import { getDeviceId } from '@/lib/db/user-data-rows';
import { assignKeys } from '@/lib/features/citation-keys/assign-keys';
import { getKeyOwners } from '@/lib/features/citation-keys/queries';
import { flagAsExported } from '@/lib/features/export/exported-flag';
import { keepWorksApart, mergeWorks } from '@/lib/features/identity/commands';
import { importHistoryStore } from '@/lib/features/import/history';
import { undoImport } from '@/lib/features/import/undo';
import { listAdditions } from '@/lib/features/own-papers/additions';
import { cleanUpUndoneAdditions } from '@/lib/features/own-papers/cleanup';
import { addOwnPapers } from '@/lib/features/own-papers/store';
import { undoAddition } from '@/lib/features/own-papers/undo';
import { loadMarkSummaries } from '@/lib/features/ranking/mark-index';
import { getDeviceNameSetting } from '@/lib/features/sync/devices';
import { acceptJoin, checkJoinConsent } from '@/lib/features/sync/join/consent';
import { reverseJoin } from '@/lib/features/sync/join/joins';
import { joinStateStore, listReversibleJoins } from '@/lib/features/sync/join/state';
import { requestDeviceRemoval } from '@/lib/features/sync/remove-device';
import { setRemote, syncRemoteStore, syncStatusStore } from '@/lib/features/sync/state';
import { DAY_MS } from '@/lib/model/time/days';
import { createRecord } from '@/tests/support/records';
import {
  createProfile,
  dumpUserData,
  importRecords,
  markArticle,
  storeRecord,
} from '../backup/profiles';
import { cloneProfile, countMarks } from './devices';
import { createMemoryTransport, runExchange } from './fake-transports';

// The first two papers generate the same citation key.
const PAPERS = [
  'Spore drift in the mosses of northern bogs',
  'Spore walls of liverworts under ultraviolet light',
  'Water storage by hyaline cells during drought',
].map((title, index) =>
  createRecord({ title, ids: { pmid: String(700 + index), doi: `10.5555/moss.${index}` } }),
);

let remote, office, home, stranger;
beforeEach(() => resetDevices());
afterEach(() => vi.restoreAllMocks());

function resetDevices() {
  remote = createMemoryTransport();
  [office, home, stranger] = [createProfile(), createProfile(), createProfile()];
}

const storePaper = (index) => storeRecord(PAPERS[index]);
const markPaper = async (index, verdict, topicId = 'main') =>
  markArticles([
    { topicId, articleId: await storePaper(index), verdict, markedAt: Date.now(), how: 'single' },
  ]);

async function editNote(index, text) {
  const articleId = await storePaper(index);
  const replacedIds = (await getArticleNotes(articleId)).map(({ id }) => id);
  await saveNote({ id: crypto.randomUUID(), articleId, text }, replacedIds);
}

async function exportPaper(index) {
  const articleId = await storePaper(index);
  const [key] = (await assignKeys(await getArticles([articleId]))).get(articleId);
  await flagAsExported([articleId]);
  return key;
}

async function addInterest(word) {
  const [{ interests, always }] = await listTopics();
  await updateTopic('main', {
    interests: `${interests}\n${word}`.trim(),
    always: [...always, word],
  });
}

const ACTIONS = {
  star: (index) => markPaper(index, 'starred'),
  reject: (index) => markPaper(index, 'boring'),
  unmark: async (index) => unmarkArticles('main', [await storePaper(index)]),
  tag: async (index, word) => setTag(word, [await storePaper(index)]),
  editNote,
  exportPaper,
  addInterest: (_, word) => addInterest(word),
  addTopic: async (index, word) => markPaper(index, 'starred', await addTopic(word)),
  addCommonTopic: async (index) => markPaper(index, 'interesting', await addTopic('Grant')),
  follow: (_, word) => followFeeds([{ kind: 'search', query: word, title: word }]),
  import: (index, word) => importRecords([{ ...PAPERS[index], source: 'import' }], [word]),
};

/** Does what `syncOnce` does, with the in-memory transport. */
const syncDevice = (device) =>
  device(async () => {
    if (!(await syncRemoteStore.get()) || !(await checkJoinConsent(remote))) return;
    if ((await runExchange(remote)).hasLeft) await setRemote(undefined);
  });

async function syncDevices(...devices) {
  for (const device of devices) await syncDevice(device);
}

async function connectDevice(device) {
  await device(() => setRemote({ kind: 'folder', handle: { name: 'Dropbox' } }));
  await syncDevice(device);
  return (await device(syncStatusStore.get)).joinPreview;
}

async function joinRemote(device) {
  await connectDevice(device);
  await device(acceptJoin);
  await syncDevice(device);
}

const reverseOwnJoin = async () => reverseJoin(await getDeviceId());
const listVerdicts = async () =>
  (await db.marks.toArray()).flatMap(({ verdict, removed }) => (removed ? [] : verdict)).sort();
const listNoteTexts = async () =>
  (await db.notes.toArray()).flatMap(({ text, removed }) => (removed ? [] : text)).sort();

it('previews both directions and changes nothing before the user agrees', async () => {
  await office(async () => {
    await getDeviceNameSetting(await getDeviceId()).set('Office');
    for (const index of [0, 1]) await markPaper(index, 'interesting');
    await editNote(0, 'Private');
  });
  expect(await connectDevice(office)).toBeUndefined();
  await stranger(async () => {
    await markPaper(0, 'boring');
    await markPaper(1, 'interesting');
    await markPaper(2, 'starred');
  });
  const [names, userData] = [[...remote.files.keys()], await stranger(dumpUserData)];
  const unchanged = { added: 0, changed: 0, removed: 0 };
  expect(await connectDevice(stranger)).toMatchObject({
    devices: [{ name: 'Office' }],
    incoming: { marks: unchanged, notes: { ...unchanged, added: 1 }, settings: unchanged },
    outgoing: { marks: { added: 1, changed: 1, removed: 0 }, notes: unchanged },
    isIncomplete: false,
  });
  remote.bytes = 0;
  await syncDevice(stranger);
  expect([remote.bytes, [...remote.files.keys()], await stranger(dumpUserData)]).toEqual([
    0,
    names,
    userData,
  ]);
});

it('previews topics with the same name as one', async () => {
  await office(() => updateTopic('a', { name: 'Grant' }).then(() => markPaper(0, 'boring', 'a')));
  await joinRemote(office);
  await home(() => updateTopic('b', { name: 'Grant' }).then(() => markPaper(0, 'starred', 'b')));
  const unchanged = { added: 0, changed: 0, removed: 0 };
  expect(await connectDevice(home)).toMatchObject({
    incoming: { topics: unchanged, marks: unchanged },
    outgoing: { topics: unchanged, marks: { ...unchanged, changed: 1 } },
  });
});

it('does not ask again on reconnecting, or on a connection from release 2.0', async () => {
  await office(() => markPaper(0, 'starred'));
  for (const device of [office, home]) await joinRemote(device);
  await home(() => setRemote(undefined));
  expect(await connectDevice(home)).toBeUndefined();
  await stranger(() => syncRemoteStore.set({ kind: 'folder', handle: { name: 'Dropbox' } }));
  await syncDevice(stranger);
  expect([await countMarks(stranger), await stranger(listReversibleJoins)]).toEqual([1, []]);
});

it(
  'restores every device exactly, whichever side reverses the join',
  { tags: 'slow' },
  async () => {
    const actionsArbitrary = fc.array(
      fc.tuple(fc.constantFrom(...Object.keys(ACTIONS)), fc.nat(PAPERS.length - 1)),
      { minLength: 2, maxLength: 6 },
    );
    const orderArbitrary = fc.array(fc.nat(2), { maxLength: 4 });
    await fc.assert(
      fc.asyncProperty(
        fc.record({
          ownerActions: actionsArbitrary,
          strangerActions: actionsArbitrary,
          orders: fc.tuple(orderArbitrary, orderArbitrary),
          isReversedByOwner: fc.boolean(),
        }),
        async ({ ownerActions, strangerActions, orders, isReversedByOwner }) => {
          resetDevices();
          const devices = [office, home, stranger];
          const dumpDevices = async () => [
            await office(dumpUserData),
            await home(dumpUserData),
            await stranger(dumpUserData),
          ];
          for (const [step, [name, index]] of ownerActions.entries())
            await office(() => ACTIONS[name](index, `owner${step}`));
          for (const device of [office, home]) await joinRemote(device);
          await syncDevice(office);
          for (const [step, [name, index]] of strangerActions.entries())
            await stranger(() => ACTIONS[name](index, `stranger${step}`));
          const expectedData = await dumpDevices();

          await joinRemote(stranger);
          await syncDevices(office, ...orders[0].map((index) => devices[index]));
          const strangerId = await stranger(getDeviceId);
          const initiator = isReversedByOwner ? office : stranger;
          await initiator(() => reverseJoin(strangerId));
          await syncDevices(...orders[1].map((index) => devices[index]), ...devices, ...devices);
          expect(await dumpDevices()).toEqual(expectedData);

          const newDevice = createProfile();
          await joinRemote(newDevice);
          expect(await newDevice(dumpUserData)).toEqual(expectedData[0]);
          expect([...remote.files.keys()].filter((name) => name.startsWith(strangerId))).toEqual([
            `${strangerId}_undone.json`,
          ]);
        },
      ),
      { seed: 1, numRuns: Number(process.env.SEEDS ?? 15) },
    );
  },
);

it('removes the received marks from an index without clearing derived data', async () => {
  await office(() => markPaper(0, 'starred'));
  await stranger(() => ACTIONS.tag(0, 'peat'));
  for (const device of [office, stranger]) await joinRemote(device);
  await stranger(async () => {
    expect(await loadMarkSummaries('main')).toHaveLength(1);
    await db.derived.put({ key: 'unrelated', value: 1 });
    await reverseOwnJoin();
    expect(await loadMarkSummaries('main')).toEqual([]);
    expect(await db.derived.get('unrelated')).toBeDefined();
  });
});

it('retains what each side did since, and deletes the received articles', async () => {
  await office(async () => {
    await markPaper(0, 'starred');
    await editNote(0, 'Private');
    await addInterest('peat');
    await importRecords([{ ...createRecord({ title: 'An unpublished draft' }), source: 'import' }]);
  });
  await stranger(() => addInterest('ferns'));
  for (const device of [office, stranger]) await joinRemote(device);
  await stranger(async () => {
    await markPaper(0, 'boring');
    await editNote(0, 'Overwritten');
    await addInterest('lichens');
  });
  await syncDevices(stranger, office);
  expect(await office(listNoteTexts)).toEqual(['Overwritten']);
  await office(() => markPaper(1, 'interesting').then(() => addInterest('bogs')));
  await syncDevices(office, stranger);

  await stranger(reverseOwnJoin);
  await syncDevices(stranger, office);
  const readState = async () => [
    await listVerdicts(),
    await listNoteTexts(),
    (await listTopics())[0].always,
  ];
  expect(await office(readState)).toEqual([
    ['interesting', 'interesting', 'starred'],
    ['Private'],
    ['peat', 'bogs'],
  ]);
  expect(await stranger(readState)).toEqual([['boring'], ['Overwritten'], ['ferns', 'lichens']]);
  expect(await stranger(async () => JSON.stringify(await db.articles.toArray()))).not.toContain(
    'unpublished',
  );
  expect((await stranger(listTopics))[0].interests).toBe('ferns\nlichens');
});

it('retains the meaning of a received key that the user has cited since', async () => {
  await office(() => importRecords([{ ...PAPERS[0], source: 'import' }], ['theirs']));
  for (const device of [office, stranger]) await joinRemote(device);
  expect(await stranger(() => exportPaper(0))).toBe('theirs');
  await stranger(reverseOwnJoin);
  expect((await stranger(() => getKeyOwners(['theirs']))).get('theirs')).toBe(
    await stranger(() => storePaper(0)),
  );
});

it('retains the owner of a conflicting key after the user has cited the other paper', async () => {
  const key = await office(() => exportPaper(1));
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  expect(await stranger(() => exportPaper(0))).toBe(key);
  for (const device of [office, stranger]) await joinRemote(device);
  await stranger(async () => {
    const keys = [key, await exportPaper(1)].map((paperKey) => paperKey.toLowerCase());
    await reverseOwnJoin();
    const owners = await getKeyOwners(keys);
    expect(keys.map((paperKey) => owners.get(paperKey))).toEqual([
      await storePaper(0),
      await storePaper(1),
    ]);
  });
});

it('retains a key that both devices have cited when the join and its import are undone', async () => {
  await stranger(() => importRecords([{ ...PAPERS[0], source: 'import' }], ['mine']));
  for (const device of [office, stranger]) await joinRemote(device);
  await syncDevice(office);
  expect(await office(() => exportPaper(0))).toBe('mine');
  await syncDevices(office, stranger);
  await stranger(async () => {
    expect(await exportPaper(0)).toBe('mine');
    await reverseOwnJoin();
    await undoImport((await importHistoryStore.get())[0]);
    expect((await getKeyOwners(['mine'])).get('mine')).toBe(await storePaper(0));
  });
});

const importEntryPair = () =>
  importRecords(
    PAPERS.slice(0, 2).map((paper) => ({ ...paper, source: 'import', ids: {} })),
    ['drift', 'walls'],
  );
const listArticleIds = () => db.articles.toCollection().primaryKeys();

it.each([false, true])(
  'restores two own entries that a received decision had merged (kept apart: %s)',
  async (isKeptApart) => {
    for (const device of [office, stranger]) await device(importEntryPair);
    await stranger(async () => {
      const ids = await listArticleIds();
      if (isKeptApart) await keepWorksApart(ids);
      await markArticle(ids[0], 'boring');
      await markArticle(ids[1], 'starred');
    });
    await office(async () => mergeWorks(await listArticleIds()));
    const readState = async () => {
      const ownerIds = await getKeyOwners(['drift', 'walls']);
      const ids = [ownerIds.get('drift'), ownerIds.get('walls')];
      return [(await getArticles(ids)).map(({ title }) => title), await getMarks('main', ids)].map(
        (items) => items.map((item) => item.verdict ?? item),
      );
    };
    const expectedState = await stranger(readState);
    for (const device of [office, stranger]) await joinRemote(device);
    expect(await stranger(listArticleIds)).toHaveLength(1);
    await stranger(reverseOwnJoin);
    expect(await stranger(readState)).toEqual(expectedState);
  },
);

it('merges two own entries again that a received decision had split', async () => {
  for (const device of [office, stranger]) await device(importEntryPair);
  await stranger(async () => mergeWorks(await listArticleIds()));
  await office(async () => keepWorksApart(await listArticleIds()));
  for (const device of [office, stranger]) await joinRemote(device);
  expect(await stranger(listArticleIds)).toHaveLength(2);
  await stranger(reverseOwnJoin);
  expect(await stranger(listArticleIds)).toHaveLength(1);
});

it('retains own changes to a topic that both sides had, but no received interest', async () => {
  const addGrantTopic = (id, word) => updateTopic(id, { name: 'Grant', always: [word] });
  await office(() => addGrantTopic('a', 'peat'));
  await stranger(() => addGrantTopic('b', 'ferns').then(() => markPaper(0, 'starred', 'b')));
  for (const device of [office, stranger]) await joinRemote(device);
  await stranger(async () => unmarkArticles('a', [await storePaper(0)]));
  await stranger(reverseOwnJoin);
  const [, topic] = await stranger(listTopics);
  expect([topic.always, await stranger(() => getTopicMarks(topic.id))]).toEqual([['ferns'], []]);
});

it('retains only the name and the own edits of a received topic', async () => {
  await office(() => updateTopic('a', { name: 'Grant', interests: 'peat' }));
  for (const device of [office, stranger]) await joinRemote(device);
  await stranger(() => updateTopic('a', { always: ['ferns'] }));
  await stranger(reverseOwnJoin);
  expect((await stranger(listTopics))[1]).toMatchObject({
    name: 'Grant',
    interests: '',
    always: ['ferns'],
  });
});

const addOwnPaper = (name, topicId = 'main') =>
  addOwnPapers({
    name,
    topicId,
    papers: [{ record: PAPERS[0], isLead: true }],
  });
const readOwnPapers = async () => [
  (await listAdditions()).map(({ name }) => name),
  (await getArticles(await getFlaggedIds('authored'))).map(({ title }) => title),
];

it('retains an own paper that was added after a co-author’s had been received', async () => {
  await office(() => updateTopic('a', { name: 'Grant' }).then(() => addOwnPaper('Lind')));
  for (const device of [office, stranger]) await joinRemote(device);
  await stranger(() => addOwnPaper('Berg', 'a'));
  await stranger(reverseOwnJoin);
  expect(await stranger(readOwnPapers)).toEqual([['Berg'], [PAPERS[0].title]]);
  expect(await stranger(listTopics)).toHaveLength(2);
});

it('restores the own papers that the other side had removed', async () => {
  await office(() => addOwnPaper('Lind'));
  for (const device of [office, stranger]) await joinRemote(device);
  await stranger(async () => undoAddition({ additionId: (await listAdditions())[0].id }));
  await syncDevices(stranger, office);
  await office(cleanUpUndoneAdditions);
  expect(await office(readOwnPapers)).toEqual([[], []]);
  await stranger(reverseOwnJoin);
  await syncDevices(stranger, office);
  await office(cleanUpUndoneAdditions);
  expect(await office(readOwnPapers)).toEqual([['Lind'], [PAPERS[0].title]]);
});

it('undoes an import whose marks were copied to a topic with the same name', async () => {
  await office(() => updateTopic('main', { name: 'Grant' }));
  await home(async () => {
    await updateTopic('b', { name: 'Grant' });
    await importRecords([{ ...PAPERS[0], source: 'import' }], [], 'b');
  });
  for (const device of [office, home]) await joinRemote(device);
  await syncDevice(office);
  expect(await office(() => getTopicMarks('main'))).toHaveLength(1);
  await home(async () => undoImport((await importHistoryStore.get())[0]));
  await syncDevices(home, office, home);
  for (const device of [office, home])
    expect([await device(listVerdicts), await device(listArticleIds)]).toEqual([[], []]);
});

it('does not offer to reverse the new device ID of a copied profile', async () => {
  for (const device of [office, home]) await joinRemote(device);
  await syncDevice(office);
  const copy = await cloneProfile(home);
  await home(() => markPaper(0, 'starred'));
  const homeId = await home(getDeviceId);
  await syncDevices(home, copy, office, home);
  expect(await copy(getDeviceId)).not.toBe(homeId);
  for (const device of [office, home])
    expect(await device(listReversibleJoins)).toMatchObject([{ deviceId: homeId }]);
});

it('is a step on the undo stack, and can be repeated after its undo', async () => {
  await office(() => markPaper(0, 'starred'));
  await stranger(() => markPaper(1, 'boring'));
  const handlers = { syncJoin: async () => ({ undo: reverseJoin }) };
  for (const device of [office, stranger]) await joinRemote(device);
  await syncDevice(office);
  await stranger(() => markPaper(0, 'interesting'));
  for (let count = 0; count < 2; count++) await stranger(() => undoLatestStep(0, handlers));
  await syncDevices(stranger, office);
  expect([await stranger(listVerdicts), await office(listVerdicts)]).toEqual([
    ['boring'],
    ['starred'],
  ]);
  expect(await stranger(syncRemoteStore.get)).toBeUndefined();

  await joinRemote(stranger);
  await joinRemote(home);
  await syncDevices(office, stranger);
  for (const device of [office, home, stranger])
    expect(await device(listVerdicts)).toEqual(['boring', 'starred']);
});

it('can be reversed after disconnecting, and finishes on reconnecting', async () => {
  await office(() => markPaper(0, 'starred'));
  await stranger(() => markPaper(1, 'boring'));
  for (const device of [office, stranger]) await joinRemote(device);
  await syncDevice(office);
  await stranger(() => setRemote(undefined).then(reverseOwnJoin));
  expect(await stranger(listVerdicts)).toEqual(['boring']);
  await connectDevice(stranger);
  await syncDevice(office);
  expect(await office(listVerdicts)).toEqual(['starred']);
});

it('removes the rows from a device that joined later, and tells the excluded device', async () => {
  await office(() => markPaper(0, 'starred'));
  await stranger(() => markPaper(1, 'boring'));
  for (const device of [office, stranger, home]) await joinRemote(device);
  await syncDevice(office);
  const strangerId = await stranger(getDeviceId);
  await office(() => reverseJoin(strangerId));
  await syncDevices(office, home, stranger, office);
  expect([await office(listVerdicts), await home(listVerdicts)]).toEqual([
    ['starred'],
    ['starred'],
  ]);
  expect(await stranger(joinStateStore.get)).toMatchObject({ wasExcluded: true });
});

it.each([
  ['after 30 days', async () => vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 31 * DAY_MS)],
  [
    'once its files are the only copy',
    async () => {
      const officeId = await office(getDeviceId);
      await home(() => requestDeviceRemoval(officeId));
    },
  ],
])('becomes final and deletes its journal %s', async (_, prepare) => {
  await office(() => markPaper(0, 'starred'));
  for (const device of [office, home]) await joinRemote(device);
  const countJournalEntries = () =>
    home(() => db.local.where('key').startsWith('syncJournal').count());
  expect(await countJournalEntries()).toBe(1);
  await prepare();
  await syncDevice(home);
  await home(reverseOwnJoin);
  expect([
    await countJournalEntries(),
    await home(() => db.undoSteps.count()),
    await countMarks(home),
  ]).toEqual([0, 0, 1]);
});
