// The scorers and the interest match read an absent word as evidence against an article, although a
// source that cuts or omits the abstract may only have withheld it. The feature `shortAbstract`
// lets the stacked model correct for that.

import { clamp } from 'es-toolkit';
import { sampleRowsByHash } from './class-balance';
import type { Corpus } from './corpus';
import type { FeatureExtractor } from './scorer';
import { countBodyWords } from './terms';

/** Approximate number of stream articles from which `estimateFullLength` takes its quantile. */
const SAMPLE_SIZE = 600;
/** High, so that it is the length of a complete abstract even if most of the stream has none. */
const FULL_LENGTH_QUANTILE = 0.9;
/** The fractions of the full length between which the feature falls from 1 to 0. */
const LENGTH_FRACTIONS = { short: 0.2, complete: 0.4 };

/**
 * Returns the word count of a long abstract in the stream. Lengths are relative to it, because text
 * scores are standardized over the stream: if every abstract is short, none is at a disadvantage.
 */
export function estimateFullLength({ rows, streamIds }: Corpus): number {
  const wordCounts = Uint32Array.from(sampleRowsByHash(streamIds, SAMPLE_SIZE), (id) =>
    countBodyWords(rows[id].terms),
  ).sort();
  return wordCounts.at(FULL_LENGTH_QUANTILE * wordCounts.length) ?? 0;
}

/** Creates an extractor that is 1 for a missing or cut abstract, and 0 for a complete one. */
export function createShortAbstractExtractor(fullLength: number): FeatureExtractor {
  const { short, complete } = LENGTH_FRACTIONS;
  return ({ terms }) =>
    clamp((complete - countBodyWords(terms) / fullLength) / (complete - short), 0, 1);
}
