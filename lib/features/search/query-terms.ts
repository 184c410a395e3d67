import { uniq } from 'es-toolkit';
import { getTermBucket } from '@/lib/features/similar/similarity-segment';
import type { TermIndex, TermWeights } from '@/lib/features/similar/term-index';
import { isStopTerm } from '@/lib/text/stop-words';
import { getContentTermIds, hashTerm } from '@/lib/text/term-ids';
import { toTerm, tokenizeWords } from '@/lib/text/words';
import { findWordsWithPrefix } from './match-text';
import { computeIdf } from './relevance';
import type { TextSegment } from './text-segment';

/**
 * A stem is expanded to the words that start with it, after removing its last `suffixLength`
 * characters. `weight` scales their IDF.
 */
const PREFIX_EXPANSION = { minPrefixLength: 5, suffixLength: 2, weight: 0.5 };
/** Queries with more terms than this are specific enough and are not expanded. */
const MAX_EXPANDABLE_TERM_COUNT = 8;

export function computeQueryWeights(index: TermIndex, text: string): TermWeights {
  return new Map(
    getContentTermIds(text)
      .map(getTermBucket)
      .map((bucket) => [bucket, computeIdf(index, bucket)]),
  );
}

/**
 * Returns the query weights plus indexed words with a common prefix that the stemmer does not
 * conflate, e.g. "epileptic" for "epilepsy".
 */
export async function computeExpandedQueryWeights(
  index: TermIndex,
  segments: TextSegment[],
  text: string,
): Promise<TermWeights> {
  const queryWeights = computeQueryWeights(index, text);
  if (queryWeights.size > MAX_EXPANDABLE_TERM_COUNT) return queryWeights;
  const expansionWeights: TermWeights = new Map();
  for (const term of uniq(tokenizeWords(text).map(({ term }) => term))) {
    if (term.length < PREFIX_EXPANSION.minPrefixLength || isStopTerm(term)) continue;
    const prefix = term.slice(
      0,
      Math.max(PREFIX_EXPANSION.minPrefixLength, term.length - PREFIX_EXPANSION.suffixLength),
    );
    for (const word of await findWordsWithPrefix(segments, prefix)) {
      const buckets = [toTerm(word), term].map((stem) => getTermBucket(hashTerm(stem)));
      expansionWeights.set(
        buckets[0],
        PREFIX_EXPANSION.weight * Math.min(...buckets.map((bucket) => computeIdf(index, bucket))),
      );
    }
  }
  return new Map([...expansionWeights, ...queryWeights]);
}
