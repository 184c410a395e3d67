import type { ArticleRecord, Eprint } from './article';
import { isArxivDoi, parseArxivId } from './arxiv';
import type { EntryDetails } from './reference';

export type EprintEntry = Pick<EntryDetails, 'entryType' | 'fields'>;
type EprintRecord = Pick<ArticleRecord, 'ids' | 'form'> & Partial<ArticleRecord>;

/** CoRR is DBLP's name for arXiv. */
const ARXIV_VENUE_PATTERN = /^(arxiv|corr$|computing research repository|e-?print|preprint)/i;
/** Works that may give the arXiv ID of the paper that describes them. */
const NON_PAPER_TYPE_PATTERN = /thesis|software|dataset|patent/;

/** Returns the ID in a BibTeX entry's `eprint` field, with its version, if it is arXiv's. */
export function readEprintField(fields: Partial<EntryDetails['fields']>): string | undefined {
  const isArxiv = /^arxiv/i.test(fields.archiveprefix ?? fields.eprinttype ?? 'arxiv');
  return isArxiv ? parseArxivId(fields.eprint, { keepsVersion: true }) : undefined;
}

/**
 * Returns the arXiv paper that an imported `entry` is, or is the published version of. A field must
 * hold nothing but the ID, because a longer note may mention another paper.
 */
export function findEprint(record: EprintRecord, entry: EprintEntry): Eprint | undefined {
  const { ids, form, journal, bookTitle, url, volume, issue, pages } = record;
  const { entryType = '', fields } = entry;
  // Excludes values that are only digits, such as the page `1234.5678`.
  const labeledValues = [
    ...[ids.doi, url, journal?.title, volume, issue, pages],
    ...[fields.howpublished, fields.note, fields.annote],
  ].filter((value = '') => /arxiv|^abs\//i.test(value));
  const arxivId = [readEprintField(fields), ...labeledValues]
    .map((value) => parseArxivId(value))
    .find(Boolean);
  if (!arxivId || form === 'book' || NON_PAPER_TYPE_PATTERN.test(entryType)) return undefined;
  const venue = journal?.title ?? bookTitle;
  const isPublished =
    (ids.doi !== undefined && !isArxivDoi(ids.doi)) ||
    (venue ? !ARXIV_VENUE_PATTERN.test(venue) : form === 'chapter');
  return { arxivId, isPublished };
}
