import { omit } from 'es-toolkit';
import type { Author } from '@/lib/model/article';
import { getDisplayTitle } from '@/lib/model/format-article';
import type { Reference } from '@/lib/model/reference';
import { toPlainText } from '@/lib/model/rich-text';
import { formatGivenNames, withSeparatedInitials } from '../given-names';
import { formatPages } from '../pages';
import { FIELD_NAMES } from '../vocabulary';
import {
  getAdditionalFields,
  getPublisher,
  getContainerTitle,
  formatKeywords,
  flattenAbstract,
  type ExportFormat,
  type KeyedReference,
  type WriteOptions,
} from './entry';
import { getWorkType } from './entry-types';
import { getExportedEprint } from './eprint';
import { renderRichTextHtml } from './html';

const MAPPED_FIELDS = FIELD_NAMES.filter(({ csl }) => csl).map(({ bibtex }) => bibtex);

export const CSL_JSON: ExportFormat = {
  extension: 'json',
  formatEntry: (reference, options) => JSON.stringify(toCslItem(reference, options), null, 2),
  formatFile: (entries) => `[\n${entries.join(',\n')}\n]\n`,
};

export type CslItem = Record<string, unknown>;

/** Returns the CSL-JSON item of `reference`, without empty values. */
export function toCslItem(reference: KeyedReference, options: WriteOptions): CslItem {
  const { record, groups, key, entryType } = reference;
  const eprint = getExportedEprint(reference);
  const fields: Partial<Reference['fields']> = {
    ...reference.fields,
    ...(eprint && {
      eprint: eprint.arxivId,
      archiveprefix: 'arXiv',
      primaryclass: eprint.primaryCategory,
    }),
  };
  const { ids, journal, year, month } = record;
  const hasDetails = entryType !== undefined || groups.length + Object.keys(fields).length > 0;
  const item = {
    id: key,
    'citation-key': key,
    type: getWorkType(reference).csl[0],
    title: renderRichTextHtml(getDisplayTitle(record), escapeTags),
    author: record.authors.map(toCslName),
    editor: record.editors?.map(toCslName),
    'container-title': getContainerTitle(record, options),
    'container-title-short': journal?.abbreviation,
    issued: year && { 'date-parts': [month ? [year, month] : [year]] },
    volume: record.volume,
    issue: record.issue,
    number: eprint && record.form === 'preprint' ? `arXiv:${eprint.arxivId}` : undefined,
    page: formatPages(record),
    publisher: getPublisher(reference),
    ISSN: journal?.issns.join(', '),
    DOI: ids.doi ?? fields.doi,
    PMID: ids.pmid,
    // PubMed appends a version to a few PMCIDs.
    PMCID: ids.pmcid?.replace(/\.\d+$/, ''),
    URL: record.url,
    language: record.language,
    ...Object.fromEntries(getAdditionalFields(reference, 'csl')),
    keyword: options.abstracts ? formatKeywords(record.keywords) : undefined,
    abstract: options.abstracts ? escapeTags(toPlainText(flattenAbstract(record))) : undefined,
    // `custom` is the CSL property for data that has no standard variable.
    custom: hasDetails ? { entryType, fields: omit(fields, MAPPED_FIELDS), groups } : undefined,
  };
  return JSON.parse(JSON.stringify(item, omitEmptyValue)) as CslItem;
}

function toCslName(author: Author): object {
  if ('group' in author) return { literal: author.group };
  return {
    family: author.family,
    given: formatGivenNames(withSeparatedInitials(author)),
    // PubMed has records that repeat the initial V as a suffix.
    suffix: author.suffix === author.initials ? undefined : author.suffix,
  };
}

/**
 * Escapes only text that could be parsed as markup, because citation processors print entities
 * literally.
 */
function escapeTags(text: string): string {
  return text.replace(/&(?=#?\w+;)/g, '&amp;').replace(/<(?=[a-z/!])/gi, '&lt;');
}

function omitEmptyValue(_name: string, value: unknown): unknown {
  return value === '' || (Array.isArray(value) && value.length === 0) ? undefined : value;
}
