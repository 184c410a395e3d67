import { sumBy } from 'es-toolkit';
import type { Corpus } from './corpus';
import type { Example, Model } from './scorer';
import { getIdf } from './lsa-model';
import { getInverseNorm } from './tf-idf-vectorizer';
import { COUNT_BITS, COUNT_MASK, getLinksStart, type TermCounts } from './terms';
import type { FeatureSpec } from './feature-spec';

// Local copies avoid the lookup of an imported binding on each iteration of the inner loops.
const [LOCAL_COUNT_BITS, LOCAL_COUNT_MASK] = [COUNT_BITS, COUNT_MASK];

/**
 * Number of positive examples compared. Those with the highest weights are used, which are usually
 * the most recent.
 */
const MAX_POSITIVES = 100;
/**
 * Terms in more than this fraction of the sampled articles are not indexed: they carry little
 * information and would dominate the run time.
 */
const MAX_DOCUMENT_FRACTION = 0.08;
/**
 * Cosine similarities that map to scores 0 and 1. Unrelated articles reach `min`, and values above
 * `max` add no information.
 */
const COSINE_RANGE = { min: 0.035, max: 0.18 };

/**
 * Returns a 1-nearest-neighbor scorer: the similarity, in [0, 1], of an article to its closest
 * positive example. It lets a minority interest rank highly, which a linear model dominated by
 * another subject would suppress.
 */
export function fitNearestPositive(
  corpus: Corpus,
  spec: FeatureSpec,
  examples: Example[],
): Model['scoreFeatures'] {
  const positives = examples
    .filter(({ isPositive }) => isPositive)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MAX_POSITIVES);
  const { columnBits, firstSlots, starts, positiveIndexes, values } = buildInvertedIndex(
    corpus,
    spec,
    positives,
  );
  const idf = getIdf(corpus.lsaModel);
  const dotProducts = new Float32Array(positives.length);
  return (features) => {
    const { terms } = features;
    for (const { kind, weights } of spec.weightings) {
      for (let index = terms[kind], end = terms[kind + 1]; index < end; index++) {
        const slot = findSlot(columnBits, firstSlots, terms[index] >>> LOCAL_COUNT_BITS);
        if (slot < 0) continue;
        const weight = weights[terms[index] & LOCAL_COUNT_MASK];
        for (let posting = starts[slot], end = starts[slot + 1]; posting < end; posting++)
          dotProducts[positiveIndexes[posting]] += weight * values[posting];
      }
    }
    const scale = getInverseNorm(spec, idf, features);
    let maxSimilarity = 0;
    for (let positiveIndex = 0; positiveIndex < positives.length; positiveIndex++) {
      const cosine = scale * dotProducts[positiveIndex];
      dotProducts[positiveIndex] = 0;
      if (cosine <= COSINE_RANGE.min) continue;
      const similarity = (cosine - COSINE_RANGE.min) / (COSINE_RANGE.max - COSINE_RANGE.min);
      // Excludes self-matches, because the positives are in the stream over which scores are
      // standardized.
      if (
        similarity <= maxSimilarity ||
        areTermCountsEqual(terms, corpus.rows[positives[positiveIndex].row].terms)
      )
        continue;
      maxSimilarity = Math.max(
        maxSimilarity,
        Math.min(1, similarity) * Math.min(1, positives[positiveIndex].weight),
      );
    }
    return maxSimilarity;
  };
}

function areTermCountsEqual(left: TermCounts, right: TermCounts): boolean {
  const end = getLinksStart(left);
  return (
    end === getLinksStart(right) &&
    left.subarray(0, end).every((entry, index) => entry === right[index])
  );
}

/**
 * The positive examples that have each column. Columns are numbered by their rank in a bit set,
 * which fits in the CPU cache, unlike a table with an element per column.
 */
interface InvertedIndex {
  columnBits: Int32Array;
  /** For each word of `columnBits`, the number of set bits in the preceding words. */
  firstSlots: Int32Array;
  /** The postings of slot `s` are at [`starts[s]`, `starts[s + 1]`). */
  starts: Int32Array;
  positiveIndexes: Uint8Array;
  values: Float32Array;
}

/** Returns the rank of `column` among the indexed columns, or -1 if it is not indexed. */
function findSlot(columnBits: Int32Array, firstSlots: Int32Array, column: number): number {
  const word = columnBits[column >>> 5];
  const bit = 1 << column;
  return (word & bit) === 0 ? -1 : firstSlots[column >>> 5] + countBits(word & (bit - 1));
}

function countBits(word: number): number {
  const pairCounts = word - ((word >>> 1) & 0x55555555);
  const nibbleCounts = (pairCounts & 0x33333333) + ((pairCounts >>> 2) & 0x33333333);
  return Math.imul((nibbleCounts + (nibbleCounts >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function buildInvertedIndex(
  { rows, lsaModel }: Corpus,
  spec: FeatureSpec,
  positives: Example[],
): InvertedIndex {
  const capacity = sumBy(positives, ({ row }) => rows[row].terms.length);
  const [columns, entryValues] = [new Int32Array(capacity), new Float32Array(capacity)];
  const entryPositives = new Uint8Array(capacity);
  const columnBits = new Int32Array(Math.ceil(spec.width / 32));
  const idf = getIdf(lsaModel);
  let entryCount = 0;
  positives.forEach(({ row }, positiveIndex) => {
    const { terms } = rows[row];
    const scale = getInverseNorm(spec, idf, rows[row]);
    for (const { kind, weights } of spec.weightings) {
      for (let index = terms[kind], end = terms[kind + 1]; index < end; index++) {
        const column = terms[index] >>> LOCAL_COUNT_BITS;
        if (lsaModel.documentFrequencies[column] > MAX_DOCUMENT_FRACTION * lsaModel.sampleSize)
          continue;
        columnBits[column >>> 5] |= 1 << column;
        columns[entryCount] = column;
        entryPositives[entryCount] = positiveIndex;
        entryValues[entryCount++] = scale * weights[terms[index] & LOCAL_COUNT_MASK] * idf[column];
      }
    }
  });

  const firstSlots = new Int32Array(columnBits.length);
  for (let word = 1; word < firstSlots.length; word++)
    firstSlots[word] = firstSlots[word - 1] + countBits(columnBits[word - 1]);
  // A counting sort of the entries by slot.
  const starts = new Int32Array(entryCount + 1);
  for (let entry = 0; entry < entryCount; entry++)
    starts[findSlot(columnBits, firstSlots, columns[entry])]++;
  for (let slot = 1; slot <= entryCount; slot++) starts[slot] += starts[slot - 1];
  const [positiveIndexes, values] = [new Uint8Array(entryCount), new Float32Array(entryCount)];
  for (let entry = 0; entry < entryCount; entry++) {
    const posting = --starts[findSlot(columnBits, firstSlots, columns[entry])];
    positiveIndexes[posting] = entryPositives[entry];
    values[posting] = entryValues[entry];
  }
  return { columnBits, firstSlots, starts, positiveIndexes, values };
}
