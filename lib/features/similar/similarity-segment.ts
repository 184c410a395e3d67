import type { LazySegment, Segment } from '@/lib/db/indexes/segment';
import type { Article } from '@/lib/model/article';
import { toPlainText } from '@/lib/model/rich-text';
import { countTermFrequencies } from '@/lib/text/term-counts';
import { hashTerm, getTermIds } from '@/lib/text/term-ids';

/** Number of hash buckets for terms. Feature hashing avoids storing a vocabulary. */
export const BUCKET_COUNT = 2 ** 20;
/** Number of low bits of a posting or a packed term that store its count and title flag. */
export const COUNT_BITS = 6;
/** The highest of the `COUNT_BITS` bits, set if the term occurs in the title. */
export const TITLE_FLAG = 2 ** (COUNT_BITS - 1);
export const MAX_TERM_FREQUENCY = TITLE_FLAG - 1;
const POSTING_LIMIT = 2 ** 16;
export const MAX_ROW_COUNT = POSTING_LIMIT >> COUNT_BITS;

/** An inverted index. The postings of `buckets[i]` are in [`starts[i]`, `starts[i + 1]`). */
export interface TermPostings {
  /** In ascending order. */
  buckets: Int32Array;
  starts: Int32Array;
  /** Each packs a row (shifted left by `COUNT_BITS`), a title flag and a count. */
  postings: Uint16Array;
}

/** The reference IDs of row `r` are in [`starts[r]`, `starts[r + 1]`). */
interface ReferenceLists {
  starts: Int32Array;
  referenceIds: Int32Array;
}

interface BuiltSimilaritySegment extends Segment {
  /** The sum of each row's term counts. */
  lengths: Int32Array;
  lazyBlocks: { terms: TermPostings; references: ReferenceLists };
}

export type SimilaritySegment = LazySegment<BuiltSimilaritySegment>;

export function getTermBucket(id: number): number {
  return (id >>> 1) % BUCKET_COUNT;
}

export function getReferenceIds({ references }: Article): Set<number> {
  return new Set(references.map(hashTerm));
}

export function buildSimilaritySegment(articles: Article[]): BuiltSimilaritySegment {
  if (articles.length > MAX_ROW_COUNT)
    throw new RangeError(`articles.length is ${articles.length}; the maximum is ${MAX_ROW_COUNT}.`);
  const lengths = new Int32Array(articles.length);
  // Packs the bucket and the posting into one number, so that the sort needs no comparator.
  const keys: number[] = [];
  articles.forEach((article, row) => {
    const titleTermIds = new Set(getTermIds(toPlainText(article.title)));
    countTermFrequencies(article).forEach((count, id) => {
      const titleFlag = titleTermIds.has(id) ? TITLE_FLAG : 0;
      const posting = (row << COUNT_BITS) | titleFlag | Math.min(count, MAX_TERM_FREQUENCY);
      keys.push(getTermBucket(id) * POSTING_LIMIT + posting);
      lengths[row] += count;
    });
  });
  return {
    ids: Int32Array.from(articles, ({ id }) => id),
    lengths,
    lazyBlocks: {
      terms: packPostings(new Float64Array(keys).sort()),
      references: packReferences(articles),
    },
  };
}

function packPostings(sortedKeys: Float64Array): TermPostings {
  const [buckets, starts]: number[][] = [[], []];
  // With an even length, the checksum reads 4 bytes at a time.
  const postings = new Uint16Array(sortedKeys.length + (sortedKeys.length % 2));
  for (let index = 0; index < sortedKeys.length; index++) {
    const bucket = Math.floor(sortedKeys[index] / POSTING_LIMIT);
    if (bucket !== buckets.at(-1)) {
      buckets.push(bucket);
      starts.push(index);
    }
    postings[index] = sortedKeys[index] - bucket * POSTING_LIMIT;
  }
  starts.push(sortedKeys.length);
  return { buckets: new Int32Array(buckets), starts: new Int32Array(starts), postings };
}

function packReferences(articles: Article[]): ReferenceLists {
  const lists = articles.map((article) => [...getReferenceIds(article)]);
  const starts = new Int32Array(lists.length + 1);
  lists.forEach((list, row) => (starts[row + 1] = starts[row] + list.length));
  return { starts, referenceIds: new Int32Array(lists.flat()) };
}
