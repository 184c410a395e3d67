import { createRecord } from './records';

export const ARXIV_ID = '2401.01234';
export const ARXIV_DOI = `10.48550/arXiv.${ARXIV_ID}`;
export const ARXIV_TITLE = 'Spore drift on curved surfaces of constant width';

/** Returns a record as arXiv's parser produces it. */
export const createArxivRecord = (overrides = {}) => ({
  ...{ source: 'arxiv', form: 'preprint', kind: 'research', ids: { doi: ARXIV_DOI } },
  title: [ARXIV_TITLE],
  abstract: [{ text: ['Spores drift.'] }],
  authors: [{ family: 'Tarwick', given: 'Ona' }],
  ...{ keywords: [], mesh: [], references: [], arxivCategories: ['math.DG', 'q-bio.PE'] },
  journal: { title: 'arXiv', abbreviation: 'arXiv', issns: [] },
  ...{ year: 2024, month: 1, url: `https://arxiv.org/abs/${ARXIV_ID}` },
  ...overrides,
});

/** Returns the Crossref record of that paper's journal version, which has another title. */
export const createJournalVersion = (overrides = {}) =>
  createRecord({
    source: 'crossref',
    ids: { doi: '10.5555/drift.7' },
    title: 'Curved surfaces make spores drift',
    authors: [{ family: 'Tarwick', given: 'Ona' }],
    ...overrides,
  });
