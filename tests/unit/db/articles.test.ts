import * as fc from 'fast-check';
import { beforeEach, expect, it } from 'vitest';
import { findArticle, getArticles, saveArticles } from '@/lib/db/articles';
import { getLogPosition } from '@/lib/db/indexes/change-log';
import { db } from '@/lib/db/database';
import { findMissingIds } from '@/lib/db/get-articles';
import { resetDatabase } from '@/tests/support/database';
import { createRecord } from '@/tests/support/records';

const title = 'Quillwort spores drift farther than expected';
const doi = '10.5555/moss.1';

const saveRecords = (...records) =>
  saveArticles(records.map((record) => ({ record: createRecord(record) })));

async function saveAndExpectMerged(...records) {
  const ids = [];
  for (const record of records) ids.push(...(await saveRecords(record)));
  expect(new Set(ids).size).toBe(1);
  return (await getArticles(ids))[0];
}

beforeEach(resetDatabase);

it.each([3, 1500])('finds the missing ids among %i', async (idCount) => {
  const [storedId] = await saveRecords({ ids: { pmid: '1' } });
  const missingIds = Array.from({ length: idCount - 1 }, (_, index) => storedId + index + 1);
  expect(await findMissingIds([storedId, ...missingIds])).toEqual(missingIds);
});

it('does not rewrite an unchanged article', async () => {
  const record = { ids: { pmid: '1', doi: undefined }, volume: undefined, otherVersions: [] };
  await saveRecords(record);
  const position = await getLogPosition();
  await saveRecords(record);
  expect(await getLogPosition()).toBe(position);
});

it('never merges two PMIDs that share a DOI', async () => {
  expect(
    await saveRecords(
      { ids: { doi }, source: 'crossref' },
      { ids: { pmid: '1', doi } },
      { ids: { pmid: '2', doi } },
    ),
  ).toEqual([1, 1, 2]);
});

it('does not let an imported record modify a fetched article', async () => {
  const article = await saveAndExpectMerged(
    { ids: { pmid: '1', doi }, title },
    { source: 'import', ids: { pmid: '1', doi: '10.5555/mistyped' }, title, pages: '3-4' },
  );
  expect(article).toMatchObject({ source: 'pubmed', ids: { pmid: '1', doi } });
  expect([article.pages, article.aliases]).toEqual([
    undefined,
    ['pmid:1', `doi:${doi}`, expect.stringMatching(/^title:/)],
  ]);
});

it('backfills only the missing abstract and identifiers from an imported record', async () => {
  const importedRecord = { source: 'import', ids: { doi }, title, abstract: 'Typed.', issue: '9' };
  const article = await saveAndExpectMerged(importedRecord, { ids: { pmid: '1' }, title });
  expect(article).toMatchObject({ ids: { pmid: '1', doi }, borrowed: ['doi', 'abstract'] });
  expect(article.issue).toBeUndefined();
  const refetchedArticle = await saveAndExpectMerged({
    ids: { pmid: '1', doi },
    title,
    abstract: 'Fetched.',
  });
  expect([refetchedArticle.abstract, refetchedArticle.borrowed]).toEqual([
    [{ text: ['Fetched.'] }],
    undefined,
  ]);
});

it('never reverts to ahead of print or loses a retraction notice', async () => {
  const detailedNotice = { type: 'retraction', pmid: '9' };
  const article = await saveAndExpectMerged(
    { ids: { pmid: '1' }, volume: '3', notices: [{ type: 'retraction' }] },
    { ids: { pmid: '1' }, aheadOfPrint: true, notices: [detailedNotice] },
    { ids: { pmid: '1' }, volume: '4' },
  );
  expect(article).toMatchObject({ volume: '4', notices: [detailedNotice] });
  expect(article.aheadOfPrint).toBeUndefined();
});

it('matches a fetched record to an entry without identifiers only if the title is distinctive', async () => {
  expect(
    await saveAndExpectMerged({ source: 'import', ids: {}, title }, { ids: { pmid: '1' }, title }),
  ).toMatchObject({ ids: { pmid: '1' } });
  expect(
    await saveRecords({ source: 'import', ids: {}, title: 'Editorial' }, { title: 'Editorial' }),
  ).toEqual([2, 3]);
});

it('merges a record into an explicitly specified target article', async () => {
  const [targetId] = await saveRecords({ source: 'import', ids: {} });
  const record = createRecord({ title: 'Spelled otherwise' });
  expect(await saveArticles([{ record, targetArticleId: targetId }])).toEqual([targetId]);
  expect(await findArticle(record)).toMatchObject({ id: targetId });
});

it('produces the same articles for a batch as for sequential saves', async () => {
  const idsArbitrary = fc.record(
    { pmid: fc.constantFrom('1', '2', '3'), doi: fc.constantFrom('10.1/a', '10.1/A', '10.1/b') },
    { requiredKeys: [], noNullPrototype: true },
  );
  const recordArbitrary = fc.record({
    ids: idsArbitrary,
    source: fc.constantFrom('pubmed', 'crossref', 'import'),
    volume: fc.constantFrom('1', '2'),
  });
  const readArticles = async () =>
    (await db.articles.toArray()).map(({ arrivedAt, id, ...article }) => article);
  await fc.assert(
    fc.asyncProperty(fc.array(recordArbitrary, { maxLength: 8 }), async (records) => {
      await resetDatabase();
      await saveRecords(...records);
      const batchResult = await readArticles();
      await resetDatabase();
      for (const record of records) await saveRecords(record);
      expect(await readArticles()).toEqual(batchResult);
    }),
    { seed: 1, numRuns: 100 },
  );
});
