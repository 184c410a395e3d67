import { parseAtomFeed } from 'feedsmith';
import { parseAuthorName } from './authors';
import { ArxivFormatError, assertRootElement, toArxivRecords, type ArxivRecords } from './record';
import { estimateListingDate } from './schedule';

export interface ArxivApiPage extends ArxivRecords {
  /** The number of results on all pages. */
  totalCount: number;
}

/** Parses a response of arXiv's API. Throws an `ArxivFormatError` for its "Error" entry. */
export function parseArxivAtom(xml: string): ArxivApiPage {
  assertRootElement(xml, 'feed');
  const { entries = [], opensearch } = parseAtomFeed(xml);
  const errorEntry = entries.find(({ id }) => id?.includes('/api/errors'));
  if (errorEntry)
    throw new ArxivFormatError(`arXiv reported an error: ${errorEntry.summary?.value}`);
  if (opensearch?.totalResults === undefined)
    throw new ArxivFormatError('The feed has no totalResults, so it is not from arXiv’s API.');
  const arxivEntries = entries.map(
    ({ id, title, summary, authors = [], categories = [], published = '', updated, arxiv }) => ({
      id,
      title: title?.value,
      abstract: summary?.value,
      comment: arxiv?.comment,
      authors: authors.flatMap(({ name = '' }) => parseAuthorName(name)),
      categories: [arxiv?.primaryCategory, ...categories].map((category) => category?.term),
      journalDois: arxiv?.doi,
      date: updated,
      filterDate: published || undefined,
      announcedOn: Date.parse(published) ? estimateListingDate(Date.parse(published)) : undefined,
    }),
  );
  return { ...toArxivRecords(arxivEntries), totalCount: opensearch.totalResults };
}
