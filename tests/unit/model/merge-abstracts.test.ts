import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { repairArticle } from '@/lib/features/backup/schemas';
import { getAbstractText } from '@/lib/model/article';
import { mergeArticles, removeBackfilledFields } from '@/lib/model/merge-articles';

const FULL_TEXT = 'Spores drift. They travel far, and most of them germinate.';

const createArticle = (source, text) => ({
  ...{ source, form: 'article', kind: 'research', ids: { doi: '10.5555/1' }, title: ['Spores'] },
  ...{ authors: [], keywords: [], mesh: [], references: [], aliases: [], feedIds: [] },
  abstract: text ? [{ text: [text] }] : [],
  arrivedAt: 0,
});

it.each(['pubmed', 'crossref', 'publisher', 'import'])(
  'keeps the full abstract from %s in every order of arrival',
  async (source) => {
    const articles = [
      createArticle(source, FULL_TEXT),
      createArticle('publisher', 'Spores drift.'),
      createArticle('publisher', 'Spores drift. They…'),
      ...['publisher', 'crossref', 'pubmed'].map((otherSource) => createArticle(otherSource)),
    ];
    const orders = fc.shuffledSubarray(articles, { minLength: articles.length });
    await fc.assert(
      fc.asyncProperty(orders, fc.boolean(), async (order, isStale) => {
        const merged = order.reduce((left, right) => mergeArticles(left, right, isStale));
        expect(getAbstractText(merged)).toBe(FULL_TEXT);
      }),
      { seed: 1 },
    );
  },
);

it('prefers the abstract of a service to a longer one from a feed', () => {
  const [item, work] = [createArticle('publisher', FULL_TEXT), createArticle('crossref', 'Short.')];
  expect(getAbstractText(mergeArticles(item, work))).toBe('Short.');
});

it('restores the abstract of a feed when the imported one is removed', () => {
  const item = createArticle('publisher', 'Spores…');
  const merged = mergeArticles(item, createArticle('import', FULL_TEXT));
  expect(removeBackfilledFields(merged).abstract).toEqual(item.abstract);
});

it('retains a replaced feed abstract in a backup, and drops a malformed one', () => {
  const article = [
    createArticle('publisher', 'Spores drift.'),
    createArticle('crossref'),
    createArticle('import', FULL_TEXT),
  ].reduce((merged, other) => mergeArticles(merged, other));
  const restoredArticle = repairArticle(JSON.parse(JSON.stringify(article)));
  expect(restoredArticle).toEqual(article);
  expect(removeBackfilledFields(restoredArticle)).toMatchObject({
    abstract: [{ text: ['Spores drift.'] }],
    isAbstractFromFeed: true,
  });
  const repairedArticle = repairArticle({ ...article, replacedAbstract: 'Spores drift.' });
  expect(removeBackfilledFields(repairedArticle).abstract).toEqual([]);
});
