import { beforeEach, expect, test } from 'vitest';
import { getArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { getImportedIds } from '@/lib/db/library';
import { updateTombstoneIndex } from '@/lib/features/folders/update-tombstone-index';
import { addTopic, listTopics } from '@/lib/db/topics';
import { setDeleted } from '@/lib/db/user-actions';
import { putUserDataRows, removeUserDataRows } from '@/lib/db/user-data-rows';
import { findPrunableIds } from '@/tests/support/pruning';
import { buildAutoExportFile } from '@/lib/features/export/auto-export';
import { getFolderArticleIds, getLibraryIdsOfAllTopics } from '@/lib/features/folders/queries';
import { listAdditions } from '@/lib/features/own-papers/additions';
import { addOwnPapers } from '@/lib/features/own-papers/store';
import { previewAdditionUndo, undoAddition } from '@/lib/features/own-papers/undo';
import { getAutoSendIds } from '@/lib/features/zotero/auto-send';
import { resetDatabase } from '@/tests/support/database';
import { createRecord } from '@/tests/support/records';
import { markArticle, storeRecord } from '../backup/profiles';

const toEntry = (articleId) => ({ articleId, fields: {}, groups: [] });
const getTitles = async (ids) => (await getArticles(ids)).map(({ title }) => title[0]);
const getFolderTitles = async (folder) => getTitles(await getFolderArticleIds('main', folder));
const addPapers = (records, options) =>
  addOwnPapers({
    topicId: 'main',
    papers: records.map((record) => ({ record, isLead: true })),
    ...options,
  });
const getFileKeys = async () =>
  (await (await buildAutoExportFile()).file.text()).match(/(?<=^@\w+\{).*(?=,)/gm);

beforeEach(resetDatabase);

test('the Library is the union of its filters, of which only Interesting goes to Zotero', async () => {
  const [liked, imported, mine, joint, theirs, cited] = [
    'Liked',
    'Imported',
    'Mine',
    'Joint',
    'Theirs',
    'Cited',
  ].map((title) => createRecord({ title }));
  mine.references = [`pmid:${cited.ids.pmid}`];
  const [likedId, importedId] = [await storeRecord(liked), await storeRecord(imported)];
  await markArticle(likedId, 'interesting');
  await putUserDataRows(db.libraryEntries, [importedId, likedId].map(toEntry));
  await addPapers([mine, joint], { citedRecords: [cited] });
  await addPapers([joint, theirs], { isByOthers: true });

  expect(await getFolderTitles('myPapers')).toEqual(['Joint', 'Mine']);
  expect(await getFolderTitles('supervisorPapers')).toEqual(['Theirs']);
  expect(await getFolderTitles('library')).toEqual([
    'Liked',
    'Imported',
    'Joint',
    'Mine',
    'Theirs',
  ]);
  expect(await getFileKeys()).toHaveLength(5);
  expect([await getAutoSendIds('interesting'), await findPrunableIds(Infinity)]).toEqual([
    [likedId],
    [],
  ]);

  await addTopic('Grant');
  await setDeleted('main', [importedId], true);
  expect(await getFolderTitles('library')).not.toContain('Imported');
  expect(await getLibraryIdsOfAllTopics()).toContain(importedId);
  await setDeleted((await listTopics())[1].id, [importedId], true);
  expect(await getLibraryIdsOfAllTopics()).not.toContain(importedId);
});

test('own papers change no key in tocsin.bib, and their keys outlast an undo', async () => {
  const ownRecord = createRecord({ title: 'Spores of ferns', volume: '2' });
  await addPapers([ownRecord]);
  await undoAddition({ additionId: (await listAdditions())[0].id });
  await markArticle(await storeRecord(createRecord({ title: 'Spores of moss' })), 'interesting');
  expect(await getFileKeys()).toEqual(['tarwick2026spores']);

  await addPapers([ownRecord]);
  const keys = await getFileKeys();
  expect(keys).toEqual(['tarwick2026spores', expect.stringMatching(/^tarwick2026spores./)]);
  const request = { additionId: (await listAdditions())[0].id };
  expect(await previewAdditionUndo(request)).toEqual({
    deletedCount: 0,
    retainedCount: 1,
    keyedCount: 1,
  });
  await undoAddition(request);
  expect([await getFolderTitles('library'), await getFileKeys()]).toEqual([
    ['Spores of moss'],
    keys,
  ]);
  await addPapers([ownRecord]);
  expect(await getFileKeys()).toEqual(keys);
});

test('lists the imported articles whether or not the tombstone index is current', async () => {
  await putUserDataRows(db.libraryEntries, [1, 2, 3].map(toEntry));
  await removeUserDataRows(db.libraryEntries, [toEntry(1)]);
  expect(await getImportedIds()).toEqual([2, 3]);
  await updateTombstoneIndex();
  expect(await getImportedIds()).toEqual([2, 3]);
  await putUserDataRows(db.libraryEntries, [toEntry(1)]);
  await removeUserDataRows(db.libraryEntries, [toEntry(3)]);
  expect(await getImportedIds()).toEqual([1, 2]);
});
