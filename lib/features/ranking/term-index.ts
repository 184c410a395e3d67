import type { Segment } from '@/lib/db/indexes/segment';
import { definePartialIndex } from '@/lib/db/indexes/partial-index';
import type { Article, ArticleRecord } from '@/lib/model/article';
import { toDocument, type ArticleDocument } from './learn/document';
import { hashRecordLinks } from './learn/links';
import { countTerms, type TermCounts } from './learn/terms';

/** Concatenated term counts. Row `r` has the `entries` in [`starts[r]`, `starts[r + 1]`). */
interface PackedTerms {
  starts: Int32Array;
  entries: Uint32Array;
}

export interface TermSegment extends Segment, PackedTerms {
  /** A unique ID of the segment's content, used as a cache key for derived data. */
  key: string;
}

/** Must be raised by any change to the result of `countRecordTerms`. */
export const TERMS_VERSION = 3;

/**
 * The term counts of the working set. Counts are independent of the corpus, so they are not
 * recomputed when it changes.
 */
export const termIndex = definePartialIndex<TermSegment>('terms', {
  version: TERMS_VERSION,
  build: buildTermSegment,
});

export function toLinkedDocument(record: ArticleRecord): ArticleDocument {
  return { ...toDocument(record), links: hashRecordLinks(record) };
}

export function countRecordTerms(record: ArticleRecord): TermCounts {
  return countTerms(toLinkedDocument(record));
}

function packTerms(rows: TermCounts[]): PackedTerms {
  const starts = new Int32Array(rows.length + 1);
  rows.forEach((terms, row) => (starts[row + 1] = starts[row] + terms.length));
  const entries = new Uint32Array(starts[rows.length]);
  rows.forEach((terms, row) => entries.set(terms, starts[row]));
  return { starts, entries };
}

export function unpackTerms({ starts, entries }: PackedTerms): TermCounts[] {
  return Array.from(starts.subarray(1), (end, row) => entries.subarray(starts[row], end));
}

function buildTermSegment(articles: Article[]): TermSegment {
  return {
    ...packTerms(articles.map(countRecordTerms)),
    ids: Int32Array.from(articles, ({ id }) => id),
    key: crypto.randomUUID(),
  };
}
