import { uniq } from 'es-toolkit';
import { getAbstractText, type ArticleRecord } from '@/lib/model/article';
import { toPlainText } from '@/lib/model/rich-text';
import { isStopTermId, getTermIds } from './term-ids';

const TITLE_WEIGHT = 2;

export type ArticleTextFields = Pick<ArticleRecord, 'title' | 'abstract' | 'keywords' | 'mesh'>;

/**
 * Returns the frequency of each non-stop term by ID. A title occurrence counts `titleWeight`, and
 * MeSH adds at most 1 per term.
 */
export function countTermFrequencies(
  article: ArticleTextFields,
  titleWeight = TITLE_WEIGHT,
): Map<number, number> {
  const counts = new Map<number, number>();
  forEachTerm(
    article,
    (id, increment) => counts.set(id, (counts.get(id) ?? 0) + increment),
    titleWeight,
  );
  return counts;
}

/** Calls `visit` for each occurrence that `countTermFrequencies` counts. */
export function forEachTerm(
  article: ArticleTextFields,
  visit: (id: number, increment: number) => void,
  titleWeight = TITLE_WEIGHT,
): void {
  const visitTerms = (ids: number[], increment: number): void => {
    for (const id of ids) if (!isStopTermId(id)) visit(id, increment);
  };
  visitTerms(getTermIds(toPlainText(article.title)), titleWeight);
  visitTerms(getTermIds(getAbstractText(article)), 1);
  visitTerms(getTermIds(article.keywords.join('; ')), 1);
  visitTerms(uniq(getTermIds(article.mesh.join('; '))), 1);
}

/** Returns the sublinear term frequency, 1 + ln(`count`). */
export function computeSublinearTf(count: number): number {
  return 1 + Math.log(count);
}
