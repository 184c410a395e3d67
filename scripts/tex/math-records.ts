import { chunk, uniq } from 'es-toolkit';
import * as fc from 'fast-check';
import { parseTexProse } from '@/lib/formats/tex/prose';
import type { ArticleRecord } from '@/lib/model/article';
import type { RichText } from '@/lib/model/rich-text';
import { ALLOWED_FORMULAS, formulaArbitrary, readArxivTexts } from '@/tests/support/formulas';

const GENERATED_FORMULA_COUNT = 5000;
const FORMULAS_PER_TITLE = 20;

/**
 * Returns records whose titles have every allowed command, generated formulas, and the real titles
 * and abstracts from arXiv.
 */
export async function createMathRecords(): Promise<ArticleRecord[]> {
  const formulas = uniq([
    ...ALLOWED_FORMULAS,
    ...(await fc.sample(formulaArbitrary, { seed: 1, numRuns: GENERATED_FORMULA_COUNT })),
  ]);
  const titles: RichText[] = [
    ...chunk(formulas, FORMULAS_PER_TITLE).map((group) =>
      group.flatMap((tex) => [' and ', { tex, children: ['refused'] }]),
    ),
    ...readArxivTexts().map(parseTexProse),
  ];
  return titles.map((title, index) => ({
    source: 'arxiv',
    form: 'preprint',
    kind: 'research',
    ids: { doi: `10.5555/math.${index}` },
    title,
    abstract: [],
    authors: [{ family: 'Tarwick', given: 'Ona' }],
    year: 1500 + index,
    keywords: [],
    mesh: [],
    references: [],
  }));
}
