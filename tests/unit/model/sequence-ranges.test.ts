import { range } from 'es-toolkit';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { subtractRanges } from '@/lib/model/sequence-ranges';

const rangeArbitrary = fc
  .tuple(fc.nat(20), fc.nat(8))
  .map(([after, length]) => ({ after, through: after + length }));

const listSequences = (ranges) =>
  ranges.flatMap(({ after, through }) => range(after + 1, through + 1));

it('subtracts ranges like sets of sequence numbers', async () => {
  await fc.assert(
    fc.property(rangeArbitrary, fc.array(rangeArbitrary), (minuend, excludedRanges) => {
      const excluded = listSequences(excludedRanges);
      expect(listSequences(subtractRanges(minuend, excludedRanges))).toEqual(
        listSequences([minuend]).filter((sequence) => !excluded.includes(sequence)),
      );
    }),
    { seed: 1 },
  );
});
