import { escape, pickBy } from 'es-toolkit';
import type { Author } from '@/lib/model/article';
import { getArxivId } from '@/lib/model/arxiv';
import { getDisplayTitle } from '@/lib/model/format-article';
import { toPlainText } from '@/lib/model/rich-text';
import { formatGivenNames, withSeparatedInitials } from '../given-names';
import { formatFullJournalName } from '../journal-name';
import { formatNoteWithNotices } from '../notices';
import { formatPages } from '../pages';
import { formatIsoDate, getPublisher, flattenAbstract, type KeyedReference } from '../write/entry';
import { getWorkType } from '../write/entry-types';
import { renderRichTextHtml } from '../write/html';
import { EXTRA_LABELS, ITEM_TYPES, type FieldRole } from './item-types';

/** The Library Catalog value of exported items, used to recognize them when reading from Zotero. */
export const LIBRARY_CATALOG_NAME = 'Tocsin';

/** Zotero's length limit for a tag or creator name, in characters. */
const MAX_NAME_LENGTH = 255;

const THESIS_TYPES = new Map([
  ['phdthesis', 'PhD thesis'],
  ['mastersthesis', 'Master’s thesis'],
]);

/** An item in Zotero's JSON format, with its child note and link attachment. */
export interface ZoteroPaper {
  item: Record<string, unknown> & { tags?: { tag: string }[] };
  /** The child note as HTML. */
  note?: string;
  link?: { title: string; url: string };
}

export function toZoteroPaper(reference: KeyedReference, openAccessUrl?: string): ZoteroPaper {
  const { record, key, groups, fields } = reference;
  const [itemType] = getWorkType(reference).zotero;
  const { fields: fieldNames, authorType, editorType } = ITEM_TYPES[itemType];
  const values = getValuesByRole(reference, itemType);
  const typedFields = Object.entries(fieldNames).flatMap(([role, name]): [string, unknown][] =>
    name ? [[name, values[role as FieldRole]]] : [],
  );
  const extra = [
    ...(['pmid', 'pmcid', 'catalog'] as const).map(
      (role) => !fieldNames[role] && values[role] && `${EXTRA_LABELS[role]}: ${values[role]}`,
    ),
    formatNoteWithNotices(record),
  ];
  const item = {
    itemType,
    ...Object.fromEntries(typedFields),
    citationKey: key,
    title: renderRichTextHtml(getDisplayTitle(record), (run) => run.replace(/<(?=[a-z/])/gi, '< ')),
    creators: [
      ...record.authors.map((author) => toZoteroCreator(author, authorType)),
      ...(record.editors ?? []).map((editor) => toZoteroCreator(editor, editorType)),
    ],
    abstractNote: toPlainText(flattenAbstract(record)),
    DOI: record.ids.doi,
    url: record.url,
    extra: extra.filter(Boolean).join('\n'),
    tags: groups.map((name) => ({ tag: name.slice(0, MAX_NAME_LENGTH) })),
  };
  return {
    item: pickBy(item, Boolean),
    note: fields.annote && toHtmlParagraphs(fields.annote),
    link: openAccessUrl ? { title: 'Free full text', url: openAccessUrl } : undefined,
  };
}

function getValuesByRole(
  reference: KeyedReference,
  itemType: string,
): Record<FieldRole, string | undefined> {
  const { record, fields, entryType = '' } = reference;
  const publisher = getPublisher(reference) ?? fields.organization;
  const arxivId = getArxivId(record.ids);
  const container =
    itemType === 'preprint'
      ? (record.journal?.title ?? publisher)
      : (record.bookTitle ?? formatFullJournalName(record));
  return {
    container: itemType === 'journalArticle' ? formatFullJournalName(record) : container,
    publisher,
    volume: record.volume,
    number: record.issue,
    pages: formatPages(record),
    edition: fields.edition,
    version: fields.version,
    type: fields.type ?? THESIS_TYPES.get(entryType),
    series: fields.series,
    isbn: fields.isbn,
    event: fields.eventtitle,
    address: fields.address ?? fields.location,
    date: formatIsoDate(record),
    language: record.language,
    catalog: LIBRARY_CATALOG_NAME,
    abbreviation: record.journal?.abbreviation,
    issn: record.journal?.issns.join(', '),
    archiveId: arxivId && `arXiv:${arxivId}`,
    pmid: record.ids.pmid,
    pmcid: record.ids.pmcid,
  };
}

function toZoteroCreator(author: Author, creatorType: string): Record<string, string> {
  if ('group' in author) return { creatorType, name: author.group.slice(0, MAX_NAME_LENGTH) };
  const firstName = [formatGivenNames(withSeparatedInitials(author)), author.suffix].filter(
    Boolean,
  );
  return { creatorType, firstName: firstName.join(', '), lastName: author.family };
}

function toHtmlParagraphs(text: string): string {
  const lines = text.split('\n').filter((line) => line.trim());
  return lines.map((line) => `<p>${escape(line)}</p>`).join('');
}
