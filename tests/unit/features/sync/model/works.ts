import { parseTexProse } from '@/lib/formats/tex/prose';
import { toPlainText } from '@/lib/model/rich-text';
import { createArxivRecord } from '@/tests/support/arxiv-records';
import { createRecord } from '@/tests/support/records';

/** Papers that PubMed has. The first three generate the same citation key. */
export const PAPERS = [
  'Spore drift in the mosses of northern bogs',
  'Spore walls of liverworts under ultraviolet light',
  'Spore banks persist for centuries in buried peat',
  'Water storage by hyaline cells during drought',
].map((title, index) =>
  createRecord({
    title,
    ids: { pmid: String(700 + index), doi: `10.5555/moss.${index}` },
    volume: '12',
    pages: `${index + 1}01-${index + 1}09`,
  }),
);

/** An arXiv paper with a formula, and a publisher's item without a DOI. */
export const FEED_PAPERS = [
  createArxivRecord({ title: parseTexProse('Curved growth of $\\alpha$-helical rhizoids') }),
  createRecord({
    source: 'publisher',
    title: 'Tannin chemistry of drained fen soils',
    ids: {},
    url: 'https://press.example/articles/17',
  }),
];

const createImportedWork = (title, url?) =>
  createRecord({ title, url, source: 'import', form: 'other', ids: {}, journal: undefined });

/** Two works that differ only in their URL. */
export const SIMILAR_WORKS = ['north', 'south'].map((site) =>
  createImportedWork('Water table readings from a raised bog', `https://example.org/${site}`),
);

/** One work under two titles, which only the user can merge. */
export const DUPLICATE_WORKS = ['a field guide', 'second thoughts'].map((subtitle) =>
  createImportedWork(`Feather mosses of the taiga: ${subtitle}`),
);

/** Returns a name for the work that `record` describes, which is the same on all devices. */
export function getSubject({ title, source, url }) {
  const site = source === 'import' && url?.split('/').at(-1);
  return `${toPlainText(title).slice(0, 13)}${site ? ` (${site})` : ''}`;
}
