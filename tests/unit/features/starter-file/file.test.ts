import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { saveNote, setFlag, setTag } from '@/lib/db/annotations';
import { saveArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { followFeeds } from '@/lib/db/feeds';
import { putMarks } from '@/lib/db/marks';
import { getCurrentTopic, updateTopic } from '@/lib/db/topics';
import { putUserDataRows } from '@/lib/db/user-data-rows';
import { defineLocal, defineSetting } from '@/lib/db/values';
import { createBackup } from '@/lib/features/backup/backup';
import { correctBelief } from '@/lib/features/interests/commands';
import { addOwnPapers } from '@/lib/features/own-papers/store';
import { collectStarterContent } from '@/lib/features/starter-file/collect-content';
import {
  computeContentId,
  MAX_PAPER_COUNT,
  readStarterFile,
  serializeStarterFile,
} from '@/lib/features/starter-file/format';
import { selectFeeds } from '@/lib/features/starter-file/optional-feeds';
import { describeUnknownFormat, detectFormat } from '@/lib/formats/read/formats';
import { detectTocsinFormat } from '@/lib/formats/read/starter-signature';
import { resetDatabase } from '@/tests/support/database';
import { createMark } from '@/tests/support/ranking';
import { createRecord } from '@/tests/support/records';
import { importRecords } from '../backup/profiles';

beforeEach(resetDatabase);

const JOURNAL = { kind: 'journal', title: 'Bog Letters', nlmId: '9990001', issns: ['1234-5679'] };
const PAPER = {
  pmid: '1',
  title: 'β-Amyloid in Göttingen',
  abstract: '“a”',
  authors: ['Müller É'],
};
const CONTENT = { feeds: [JOURNAL], interests: ['café'], liked: [PAPER], boring: [] };

const collectContent = async () => collectStarterContent(await getCurrentTopic());
const saveText = async (includedKinds = []) =>
  serializeStarterFile(selectFeeds(await collectContent(), includedKinds)).text();
const listTitles = (papers) => papers.map(({ title }) => title);

describe('saving', () => {
  const records = ['Fen', 'Bog', 'Mire', 'Peat', 'Moor'].map((title) =>
    createRecord({ title: `${title} sedges`, abstract: `About ${title}.` }),
  );

  test('the file is independent of all private data', async () => {
    const privateData = fc.record({
      secret: fc.stringMatching(/^[a-z]{8}$/),
      storageOrder: fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 5 }),
      ownIndexes: fc.subarray([0, 1, 2, 3, 4]),
      times: fc.array(fc.nat(2e9), { minLength: 5, maxLength: 5 }),
      like: fc.constantFrom('interesting', 'starred'),
      how: fc.constantFrom('single', 'bulk', 'import'),
    });
    const texts = new Set();
    const property = fc.asyncProperty(privateData, async (input) => {
      const { secret, storageOrder, ownIndexes, times, like, how } = input;
      await resetDatabase();
      const ids = [];
      for (const index of storageOrder) {
        const record = { ...records[index], keywords: [secret], url: `file:///${secret}.pdf` };
        [ids[index]] = await saveArticles([{ record, feedIds: [secret] }]);
      }
      const shown = { position: times[0], listSize: 1, probability: 0.5 };
      await putMarks(
        [like, 'interesting', 'boring', 'skipped'].map((verdict, index) =>
          createMark(ids[index], verdict, { markedAt: times[index], how, shown }),
        ),
      );
      const papers = ownIndexes.map((index) => ({ record: records[index], isLead: true }));
      await addOwnPapers({ topicId: 'main', name: secret, papers });
      await setTag(secret, ids);
      await saveNote({ id: secret, articleId: ids[0], text: secret }, []);
      await putUserDataRows(db.libraryEntries, [
        { articleId: ids[0], key: secret, fields: { note: secret }, groups: [secret] },
      ]);
      await putUserDataRows(db.citationKeys, [
        { id: secret, key: secret, lowerCaseKey: secret, articleId: ids[0], claimedAt: 1 },
      ]);
      await defineSetting('proxy', '').set(secret);
      await defineLocal('apiKey', '').set(secret);
      await updateTopic('main', { name: secret, interests: 'sedges', never: [secret] });
      await followFeeds([
        { ...JOURNAL, historyDays: times[0], futureField: secret },
        { kind: 'search', query: secret, title: secret },
        { kind: 'author', query: `${secret}[au]`, title: secret },
      ]);
      texts.add(await saveText());
      expect(texts.size).toBe(1);
    });
    await fc.assert(property, { numRuns: 15, seed: 1 });

    const toPaper = (index, name) => ({
      pmid: records[index].ids.pmid,
      title: `${name} sedges`,
      abstract: `About ${name}.`,
      authors: ['Tarwick O'],
      journal: 'J Moss',
    });
    expect(JSON.parse([...texts][0])).toEqual({
      format: 'tocsin-starter',
      version: 1,
      feeds: [JOURNAL],
      interests: ['sedges'],
      liked: [toPaper(1, 'Bog'), toPaper(0, 'Fen')],
      boring: [toPaper(2, 'Mire')],
    });
  });

  test('includes an imported paper only if it has an identifier, and never its keywords', async () => {
    await importRecords([
      createRecord({ source: 'import', title: 'Published', keywords: ['canary'] }),
      createRecord({ source: 'import', title: 'A canary grant proposal', ids: {} }),
    ]);
    expect(listTitles((await collectContent()).liked)).toEqual(['Published']);
    expect(await saveText()).not.toContain('canary');
  });

  test('includes searches and authors only on request', async () => {
    await followFeeds(['search', 'author'].map((kind) => ({ kind, query: kind, title: kind })));
    for (const kinds of [[], ['search'], ['author'], ['author', 'search']])
      expect(listTitles(JSON.parse(await saveText(kinds)).feeds)).toEqual(kinds);
  });

  test('omits other topics, deleted articles and the likes on a removed subject', async () => {
    const ids = await saveArticles(records.map((record) => ({ record })));
    await putMarks(ids.slice(0, 3).map((id) => createMark(id, 'interesting')));
    await putMarks([createMark(ids[3], 'interesting', { topicId: 'other' })]);
    await setFlag('deleted:main', [ids[0]]);
    await correctBelief('main', { kind: 'subject', text: 'bog' }, 'removed');
    expect(listTitles((await collectContent()).liked)).toEqual(['Mire sedges']);
  });

  test('keeps the latest marks, and truncates a record to what the reader accepts', async () => {
    const authors = Array.from({ length: 50 }, () => ({ group: 'x'.repeat(400) }));
    const ids = await saveArticles([
      ...Array.from({ length: MAX_PAPER_COUNT }, (_, index) => ({
        record: createRecord({ title: `Paper ${index}` }),
      })),
      { record: createRecord({ title: 'Long', abstract: 'word '.repeat(5000), authors }) },
    ]);
    await putMarks(ids.map((id) => createMark(id, 'boring', { markedAt: id })));
    const { boring } = await readStarterFile(new Blob([await saveText()]));
    expect(boring).toHaveLength(MAX_PAPER_COUNT);
    expect(listTitles(boring).slice(0, 2)).toEqual(['Long', 'Paper 1']);
  });
});

describe('reading', async () => {
  const text = await serializeStarterFile(CONTENT).text();
  const parsed = JSON.parse(text);
  const editFile = (changes) => JSON.stringify({ ...parsed, ...changes });
  const readContent = (data) => readStarterFile(new Blob([data]));

  test.each([
    ['unchanged', text],
    ['with CRLF and a BOM', `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['with no-break spaces', text.replaceAll(' ', '\u00a0')],
    ['gzipped', gzipSync(text)],
    ['minified, in NFD', JSON.stringify(parsed).normalize('NFD')],
    ['with its header last', JSON.stringify({ unknown: 'x'.repeat(5000), ...CONTENT, ...parsed })],
  ])('a file %s has the same content and ID', async (_, data) => {
    expect(await detectTocsinFormat(new Blob([data]))).toBe('starter');
    expect(await readContent(data)).toEqual(CONTENT);
    expect(await computeContentId(await readContent(data))).toBe(
      await computeContentId(await readContent(text)),
    );
  });

  test.each([
    ['empty', '', 'is empty'],
    ['BibTeX', '@article{a, title={A}}', 'not a starter file'],
    ['ZIP', 'PK\x03\x04', 'Unpack it first'],
    ['truncated gzip', gzipSync(text).subarray(0, 100), 'damaged or cut off'],
    ['later-format', editFile({ version: 2, liked: 'other' }), 'newer Tocsin'],
    ['unversioned', editFile({ version: undefined }), 'no version'],
    ['contentless', editFile({ feeds: [], interests: [], liked: [] }), 'holds no journals'],
    ['mistyped', editFile({ liked: [{ ...PAPER, title: 1 }] }), '“liked.0.title” is invalid'],
    ['query-injecting', editFile({ feeds: [{ ...JOURNAL, nlmId: '1 OR a' }] }), 'feeds.0.nlmId'],
    ['overlong', editFile({ liked: Array(301).fill(PAPER) }), 'over the limit of 300'],
    ['oversized', text + ' '.repeat(1e7), 'over 10 MB'],
    ['oversized gzip', gzipSync(text + ' '.repeat(1e7)), 'over 10 MB'],
  ])('rejects the %s file', async (_, data, message) => {
    await expect(readContent(data)).rejects.toThrow(message);
  });

  test('rejects a file truncated at any offset, and still recognizes it', async () => {
    for (let length = 30; length < text.trim().length; length++) {
      const file = new Blob([text.slice(0, length)]);
      expect(await detectTocsinFormat(file)).toBe('starter');
      await expect(readStarterFile(file)).rejects.toThrow('cut short');
    }
  });

  test('distinguishes a starter file from a backup and from references that quote one', async () => {
    await defineSetting('quoted', {}).set(parsed);
    const backup = await createBackup();
    expect(await detectTocsinFormat(backup)).toBe('backup');
    await expect(readStarterFile(backup)).rejects.toThrow('not a starter file');
    for (const other of [`@misc{a, note={${text}}}`, JSON.stringify({ title: 'A', note: text })])
      expect(await detectTocsinFormat(new Blob([other]))).toBeUndefined();
    expect(detectFormat(text)).toBeUndefined();
    expect(describeUnknownFormat(text)).toContain('starter file');
  });
});
