import { beforeEach, expect, test } from 'vitest';
import { saveNote } from '@/lib/db/annotations';
import { followFeeds } from '@/lib/db/feeds';
import { createBackup } from '@/lib/features/backup/backup';
import { findPrunableIds } from '@/tests/support/pruning';
import { findLocalNotices } from '@/lib/features/retractions/flagged-works';
import { getUnacknowledgedWarning } from '@/lib/features/retractions/notices';
import { BIBLATEX_FORMAT, BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';
import { JOURNALS } from '@/tests/fake-server';
import { createJournalFeed } from '@/tests/support/feeds';
import {
  setUpFetchFixture,
  advanceDays,
  pollAndCheckNotices,
  getStoredArticles,
} from '@/tests/support/fetch-fixture';
import { getAllCitationKeys, importText, exportText } from '@/tests/support/library';
import { createRecord } from '@/tests/support/records';
import { markArticle, createProfile, restoreFile, storeRecord } from '../backup/profiles';

const [journal] = JOURNALS;
const doi = '10.5555/final';
const createPreprint = (overrides) =>
  createRecord({
    source: 'biorxiv',
    form: 'preprint',
    ids: { doi: '10.1101/1' },
    title: 'Quillwort spores drift farther than expected',
    journal: { title: 'bioRxiv', issns: [] },
    year: 2025,
    ...overrides,
  });
const linkedPreprint = createPreprint({ otherVersions: [`doi:${doi}`] });
const journalVersion = createRecord({ title: 'Reworded by the editors', ids: { pmid: '7', doi } });
async function expectVersionsLinked() {
  const [first, second] = await getStoredArticles();
  expect([first.versionIds, second.versionIds]).toEqual([[second.id], [first.id]]);
}

let fakeServer;
beforeEach(async () => {
  fakeServer = await setUpFetchFixture();
});

test.each([
  ['references it and is stored first', [linkedPreprint, journalVersion]],
  ['references it after both are stored', [createPreprint(), journalVersion, linkedPreprint]],
  ['is stored second', [journalVersion, linkedPreprint]],
])('links a journal version with a different title to a preprint that %s', async (_, records) => {
  for (const record of records) await storeRecord(record);
  await expectVersionsLinked();
});

test('exports a liked preprint as its journal version, under the previously exported key', async () => {
  await storeRecord(createPreprint());
  const [, key] = /@\w+\{(.+),/.exec(await exportText(BIBTEX_FORMAT, { ids: [1] }));
  await storeRecord(linkedPreprint).then(() => storeRecord(journalVersion));
  await saveNote({ id: 'n', articleId: 1, text: 'My note' }, []);
  for (const ids of [[1], [2, 1]]) {
    const text = await exportText(BIBLATEX_FORMAT, { ids, annotations: true });
    expect(text.match(/@\w+\{.+,/g)).toEqual([`@article{${key},`]);
    expect(text).toMatch(/Reworded[^]*My note/);
  }
  expect(await getAllCitationKeys()).toEqual([key]);
});

test('exports an imported preprint with the metadata from the file', async () => {
  await storeRecord(linkedPreprint).then(() => storeRecord(journalVersion));
  await importText(
    `@article{mine,title={${linkedPreprint.title}},journal={bioRxiv},doi={10.1101/1}}`,
  );
  expect(await exportText()).toMatch(/mine,[^]*bioRxiv/);
});

test('a liked preprint’s journal version is not pruned and is included in backups', async () => {
  const backup = await createProfile()(async () => {
    await markArticle(await storeRecord(linkedPreprint), 'interesting');
    await storeRecord(journalVersion).then(() => storeRecord(createRecord()));
    expect(await findPrunableIds(Infinity)).toEqual([3]);
    return createBackup();
  });
  await createProfile()(() => restoreFile(backup).then(expectVersionsLinked));
});

test.each([true, false])(
  'reports the retraction of a liked preprint’s journal version (stored: %s)',
  async (isStored) => {
    const title = isStored ? `${linkedPreprint.title}.` : 'Reworded.';
    const paper = fakeServer.pubmed.add({ journal, doi, title, authors: linkedPreprint.authors });
    const id = await storeRecord(isStored ? createPreprint() : linkedPreprint);
    await markArticle(id, 'interesting');
    if (isStored) await followFeeds([createJournalFeed(journal)]);
    await pollAndCheckNotices();
    expect(await getUnacknowledgedWarning()).toBeUndefined();
    await advanceDays(7);
    fakeServer.pubmed.addNotice(paper.pmid, 'retraction');
    await pollAndCheckNotices();
    expect((await getUnacknowledgedWarning()).articles).toMatchObject([
      { id, notices: [{ type: 'retraction', ofJournalVersion: true }] },
    ]);
  },
);

test('a notice in a followed journal flags its article immediately, whether or not it is stored', async () => {
  const id = await storeRecord(journalVersion);
  await markArticle(id, 'interesting');
  await followFeeds([createJournalFeed(journal)]);
  await pollAndCheckNotices();
  await advanceDays(1);
  const links = ['7', '8'].map((pmid) => ({ type: 'RetractionOf', pmid, citation: 'J Moss.' }));
  const { pmid } = fakeServer.pubmed.add({ journal, links });
  await pollAndCheckNotices();
  const notices = [{ type: 'retraction', pmid }];
  expect((await getUnacknowledgedWarning()).articles).toMatchObject([{ id, notices }]);
  expect(await findLocalNotices([createRecord({ ids: { pmid: '8' } }), createRecord()])).toEqual([
    notices,
    [],
  ]);
});
