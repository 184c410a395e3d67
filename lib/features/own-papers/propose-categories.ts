import { countBy, orderBy } from 'es-toolkit';
import { getArxivCategory, type ArxivCategory } from '@/lib/sources/arxiv/categories';
import type { OwnPaper } from './weights';

export interface ProposedCategory {
  category: ArxivCategory;
  /** The number of papers of which it is the primary category. */
  paperCount: number;
  isPreselected: boolean;
}

const MAX_PROPOSED_COUNT = 8;
/** Bounds the first fetch, since one category can have a thousand papers a week. */
const MAX_PRESELECTED_COUNT = 3;

/**
 * Returns the primary arXiv categories of `papers`, the most frequent first. One with a single paper
 * is preselected only if none has more.
 */
export function proposeCategories(papers: OwnPaper[]): ProposedCategory[] {
  const categories = papers.flatMap(
    ({ record }) => getArxivCategory(record.arxivCategories?.[0] ?? '') ?? [],
  );
  const countByCode = countBy(categories, ({ code }) => code);
  return orderBy([...new Set(categories)], [({ code }) => countByCode[code]], ['desc'])
    .slice(0, MAX_PROPOSED_COUNT)
    .map((category, index, [topCategory]) => {
      const paperCount = countByCode[category.code];
      const isRecurring = paperCount > 1 || countByCode[topCategory.code] === 1;
      // An old paper may name an archive that has since been divided into categories.
      const isTooBroad = category.isArchive && index > 0;
      const isPreselected = index < MAX_PRESELECTED_COUNT && isRecurring && !isTooBroad;
      return { category, paperCount, isPreselected };
    });
}
