import { uniq } from 'es-toolkit';
import { toDoiAlias } from '@/lib/model/aliases';
import type { ArticleRecord, Author } from '@/lib/model/article';
import { isArxivDoi, parseArxivId, toArxivDoi } from '@/lib/model/arxiv';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { toIsoDate } from '@/lib/model/time/days';
import { readDoi } from '../read/identifiers';
import { parseTexProse } from '../tex/prose';

/** arXiv has no field for a withdrawal, but requires a comment that gives the reason. */
const WITHDRAWAL_PATTERN =
  /(?:^|\b(?:this|the) (?:paper|article|manuscript|submission|preprint) (?:has been|is|was) )withdrawn\b(?! from (?!arxiv))/i;

/** The text is no complete arXiv document, or reports an error. */
export class ArxivFormatError extends Error {
  override readonly name = 'ArxivFormatError';
}

/** The fields of a paper that arXiv's three formats share. Text is TeX. */
export interface ArxivEntry {
  /** An ID or the URL of an abstract page. */
  id?: string;
  title?: string;
  abstract?: string;
  comment?: string;
  authors: Author[];
  /** The primary category first. */
  categories: (string | undefined)[];
  /** One or more DOIs, separated by spaces. */
  journalDois?: string;
  /** The date of the described version. */
  date?: string;
  /** The date by which the service filters the entry. Defaults to `date`. */
  filterDate?: string;
  /** The date of the first announcement, as YYYY-MM-DD. Defaults to `date`. */
  announcedOn?: string;
}

export interface ArxivRecords {
  records: ArticleRecord[];
  /** The `filterDate` of each entry without a valid ID or a title, as YYYY-MM-DD. */
  invalidDates: (string | undefined)[];
}

export function toArxivRecords(entries: ArxivEntry[]): ArxivRecords {
  const result: ArxivRecords = { records: [], invalidDates: [] };
  for (const entry of entries) {
    const record = toArxivRecord(entry);
    if (record) result.records.push(record);
    else result.invalidDates.push(parseDate(entry.filterDate ?? entry.date));
  }
  return result;
}

/** Throws unless `xml` ends with the closing tag of `rootName`, which a truncated file lacks. */
export function assertRootElement(xml: string, rootName: string): void {
  if (!xml.trimEnd().endsWith(`</${rootName}>`))
    throw new ArxivFormatError(`The text is not a complete <${rootName}> document from arXiv.`);
}

/**
 * `year` and `month` are those of the first announcement, which the ID encodes. They are the same
 * for every version and in every format.
 */
function toArxivRecord(entry: ArxivEntry): ArticleRecord | undefined {
  const id = parseArxivId(entry.id);
  if (!id || !entry.title) return undefined;
  const [, shortYear, month] = /(\d\d)(\d\d)/.exec(id) ?? [];
  const [title, abstract, comment] = [entry.title, entry.abstract, entry.comment].map((text = '') =>
    text.replace(/\s+/g, ' ').trim(),
  );
  // Later DOIs are those of errata.
  const journalDoi = readDoi(entry.journalDois?.trim().split(/[,;]?\s/)[0]);
  // An old withdrawal replaces the abstract, whose first word alone is no evidence.
  const isWithdrawn = WITHDRAWAL_PATTERN.test(`${comment}. ${abstract.slice(0, 50)}`);
  return omitUndefined({
    source: 'arxiv',
    form: 'preprint',
    kind: 'research',
    ids: { doi: toArxivDoi(id) },
    title: parseTexProse(title),
    abstract: abstract ? [{ text: parseTexProse(abstract) }] : [],
    authors: entry.authors,
    keywords: [],
    mesh: [],
    // The API also lists MSC and ACM classes as categories.
    arxivCategories: uniq(entry.categories).filter((code): code is string =>
      /^[a-z-]{2,}(?:\.[a-zA-Z-]+)?$/.test(code ?? ''),
    ),
    journal: { title: 'arXiv', abbreviation: 'arXiv', issns: [] },
    year: Number(shortYear) + (id.includes('/') && shortYear >= '91' ? 1900 : 2000),
    month: Number(month),
    language: 'eng',
    url: `https://arxiv.org/abs/${id}`,
    createdOn: parseDate(entry.date),
    announcedOn: entry.announcedOn ?? parseDate(entry.date),
    notices: isWithdrawn ? [{ type: 'retraction', citation: 'Withdrawn from arXiv' }] : undefined,
    references: [],
    otherVersions: journalDoi && !isArxivDoi(journalDoi) ? [toDoiAlias(journalDoi)] : undefined,
  });
}

function parseDate(text = ''): string | undefined {
  const time = Date.parse(text);
  return time ? toIsoDate(time) : undefined;
}
