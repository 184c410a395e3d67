import { chunk } from 'es-toolkit';
import { toLazySegment } from '@/lib/db/indexes/segment';
import {
  buildSimilaritySegment,
  MAX_ROW_COUNT,
  type SimilaritySegment,
} from '@/lib/features/similar/similarity-segment';
import type { Article } from '@/lib/model/article';

/** Builds the similarity index of `articles` in memory. */
export function buildSimilaritySegments(articles: Article[]): SimilaritySegment[] {
  return chunk(articles, MAX_ROW_COUNT).map(buildSimilaritySegment).map(toLazySegment);
}
