import { beforeEach, expect, test, vi } from 'vitest';
import { getArticleNotes, saveNote, setTag, getArticleTags } from '@/lib/db/annotations';
import { saveArticles } from '@/lib/db/articles';
import { getLogPosition } from '@/lib/db/indexes/change-log';
import { db } from '@/lib/db/database';
import { getImportedIds } from '@/lib/db/library';
import { getTopicMarks } from '@/lib/db/marks';
import { putUserDataRows } from '@/lib/db/user-data-rows';
import { createBackup } from '@/lib/features/backup/backup';
import { reserveKeys } from '@/lib/features/citation-keys/reserve-keys';
import { mergeDuplicates } from '@/lib/features/identity/merge-duplicates';
import { addPapers } from '@/lib/features/import/add-papers';
import { getPrimaryAliases } from '@/lib/model/aliases';
import { FakeServer } from '@/tests/fake-server';
import { resetDatabase } from '@/tests/support/database';
import { getAllCitationKeys, importText, exportText } from '@/tests/support/library';
import { createRecord } from '@/tests/support/records';
import { markArticle, createProfile, restoreFile, storeRecord } from '../backup/profiles';

const title = 'Secreted spores are involved in the growth regulation of quillworts';
const ids = { pmid: '7', doi: '10.5555/a' };
const volumeAndPages = { volume: '58', pages: '615-22' };
const pubmedRecord = createRecord({ title, ids, abstract: 'From PubMed.', ...volumeAndPages });
const scholarEntry = `@article{gs0,title={${title}},author={Tarwick, O and others},journal={Journal of Moss},volume={58},pages={615--622},year={2026}}`;

beforeEach(resetDatabase);

test.each(['entry', 'record'])(
  'merges an imported entry and its fetched record into one article (%s first)',
  async (firstSource) => {
    if (firstSource === 'record') await storeRecord(pubmedRecord);
    await importText(scholarEntry);
    await storeRecord(pubmedRecord);
    expect(await db.articles.toArray()).toMatchObject([{ id: 1, ids, feedIds: ['moss'] }]);
    expect(await exportText(undefined, { abstracts: true })).toMatch(
      /@article\{gs0,[^@]*From PubMed/,
    );
  },
);

test.each([
  ['fetched', () => storeRecord(pubmedRecord)],
  ['imported', () => importText(`@article{key1,title={${title}},pmid={7},doi={10.5555/a}}`)],
  [
    'found by completion',
    () =>
      importText(`@article{a,title={${title}},doi={10.5555/a}}`, {
        complete: async () => [pubmedRecord],
      }),
  ],
  ['restored from a backup', (backup) => restoreFile(backup)],
])('a record with both identifiers merges two articles when it is %s', async (_, addRecord) => {
  const backup = await createProfile()(async () => {
    await setTag('tag0', [await storeRecord(pubmedRecord)]);
    return createBackup();
  });
  await createProfile()(async () => {
    // The metadata of these two records differs too much for them to match each other.
    const duplicateIds = [
      await storeRecord(createRecord({ title, ids: { pmid: '7' }, year: 2020 })),
      await storeRecord(
        createRecord({ title, ids: { doi: ids.doi }, source: 'import', ...volumeAndPages }),
      ),
    ];
    for (const [index, articleId] of duplicateIds.entries()) {
      await setTag(`tag${index}`, [articleId]);
      await saveNote({ id: `n${index}`, articleId, text: `Note ${index}` }, []);
      await reserveKeys([{ articleId, key: `key${index}` }]);
    }
    const [id, duplicateId] = duplicateIds;
    await markArticle(duplicateId, 'starred');
    await addRecord(backup);
    expect(await db.articles.toArray()).toMatchObject([{ id, ids }]);
    expect(await getTopicMarks('main')).toMatchObject([{ articleId: id, verdict: 'starred' }]);
    expect([await getArticleTags(id), (await getArticleNotes(id)).length]).toEqual([
      ['tag0', 'tag1'],
      2,
    ]);
    expect(await getAllCitationKeys()).toEqual(expect.arrayContaining(['key0', 'key1']));
  });
});

test('an imported record with the identifiers of two different papers does not merge them', async () => {
  await storeRecord(createRecord({ title, ids: { pmid: '7' } }));
  const otherMetadata = { title: 'Tides of the inner ear', authors: [{ family: 'Brell' }] };
  await storeRecord(createRecord({ ...otherMetadata, ids: { doi: ids.doi }, source: 'crossref' }));
  await saveArticles([{ record: createRecord({ source: 'import', ids, title: [], authors: [] }) }]);
  expect(await db.articles.count()).toBe(2);
});

test('merges duplicates stored by release 1.0 once, and links their versions', async () => {
  const importedRecord = createRecord({
    title,
    ids: {},
    source: 'import',
    volume: '58',
    pages: '615-622',
  });
  const preprint = createRecord({ title, ids: { doi: '10.1101/1' }, form: 'preprint' });
  const legacyArticles = [importedRecord, createRecord(), preprint, pubmedRecord].map(
    (record, index) => ({
      ...record,
      aliases: getPrimaryAliases(record),
      feedIds: record === importedRecord ? [] : ['moss'],
      arrivedAt: 1,
      revision: index + 1,
    }),
  );
  await db.articles.bulkAdd(legacyArticles);
  await putUserDataRows(db.libraryEntries, [
    { articleId: 1, fields: {}, groups: [], asImported: {} },
  ]);
  await reserveKeys([{ articleId: 1, key: 'gs0' }]);
  await markArticle(4, 'starred');
  const onArticles = vi.fn();
  await mergeDuplicates(onArticles);
  expect(await db.articles.toArray()).toMatchObject([
    { id: 2 },
    { id: 3, versionIds: [4] },
    { id: 4, versionIds: [3] },
  ]);
  expect([await getImportedIds(), await getAllCitationKeys()]).toEqual([[4], ['gs0']]);
  const position = await getLogPosition();
  await mergeDuplicates(onArticles);
  expect([await getLogPosition(), onArticles.mock.calls.length]).toEqual([position, 1]);
});

test('addPapers requests only the identifiers that are not stored', async () => {
  const fakeServer = new FakeServer({ isRateLimited: false });
  vi.stubGlobal('fetch', fakeServer.fetch);
  const { doi } = fakeServer.pubmed.add();
  await storeRecord(pubmedRecord);
  expect(await addPapers([{ doi }, { doi: '10.5555/A' }, { pmid: '5' }])).toEqual([
    2,
    1,
    undefined,
  ]);
  const sentText = fakeServer.log
    .flatMap(({ params }) => [...params.values()])
    .join()
    .toLowerCase();
  expect(sentText).toContain(`"${doi.toLowerCase()}"`);
  expect(sentText).not.toContain('"10.5555/a"');
});
