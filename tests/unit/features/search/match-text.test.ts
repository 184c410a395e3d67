import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toLazySegment } from '@/lib/db/indexes/segment';
import { matchText } from '@/lib/features/search/match-text';
import { buildTextSegment } from '@/lib/features/search/text-segment';

const wordArbitrary = fc.constantFrom('moss', 'mould', 'mote', 'moth', 'fern', 'spore');
const itemArbitrary = fc.array(wordArbitrary, { maxLength: 4 });
const rowArbitrary = fc.record({
  title: itemArbitrary,
  body: fc.array(itemArbitrary, { maxLength: 2 }),
});
const alternativesArbitrary = fc.array(fc.oneof(wordArbitrary, fc.constantFrom('mo*', 'mot*')), {
  minLength: 1,
});
const patternArbitrary = fc.array(alternativesArbitrary, { minLength: 1, maxLength: 2 });

const matchesWord = (queryWord, textWord = '') =>
  queryWord.endsWith('*') ? textWord.startsWith(queryWord.slice(0, -1)) : textWord === queryWord;
const containsPhrase = (words, phrase) =>
  words.some((_, offset) =>
    phrase.every((alternatives, i) =>
      alternatives.some((alternative) => matchesWord(alternative, words[offset + i])),
    ),
  );

test('a phrase matches exactly the articles that contain it within one item', async () => {
  const property = fc.asyncProperty(
    fc.array(rowArbitrary),
    patternArbitrary,
    async (rows, pattern) => {
      const segment = buildTextSegment(
        rows.map(({ title, body }, id) => ({
          id,
          title: [title.join(' ')],
          body: body.map((words) => words.join(' ')),
        })),
      );
      const allIds = new Uint8Array(rows.length).fill(1);
      const clause = { kind: 'text', field: 'any', pattern };
      expect([...(await matchText([toLazySegment(segment)], clause, allIds))]).toEqual(
        rows.map(({ title, body }) =>
          Number([title, ...body].some((words) => containsPhrase(words, pattern))),
        ),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
