import type { ArticleRecord } from '@/lib/model/article';
import { toAlphanumeric } from '@/lib/model/aliases';
import { isArxivDoi } from '@/lib/model/arxiv';
import { PREAMBLE_KEY, type Reference } from '@/lib/model/reference';
import { readMonth, readYear } from '../read/dates';
import { encodeTexText } from '../tex/encode';
import {
  isCompleteValue,
  repairRawValue,
  REGENERATE_SENTINEL,
  VERBATIM_FIELD_PATTERN,
} from '../tex/raw-values';
import type { WriteOptions } from './entry';
import type { Dialect } from './entry-types';

export const FIELD_NAME_PATTERN = /^[a-z][\w:.+-]*$/i;

const PUBLICATION_FIELDS = new Set(['year', 'month', 'date', 'volume', 'number', 'pages']);
/**
 * Printed but optional fields. If the imported entry omits one, it is not added from the record.
 */
const OPTIONAL_FIELDS = new Set([
  'month',
  'number',
  'editor',
  'publisher',
  'issn',
  'url',
  'howpublished',
  'organization',
  'pubstate',
]);
const JOURNAL_FIELD_BY_DIALECT: Record<Dialect, string> = {
  bibtex: 'journal',
  biblatex: 'journaltitle',
};

/** An entry's field values in BibTeX syntax, by name. */
class EntryFields extends Map<string, string> {
  /** Returns true for a field that the imported entry deliberately lacks. */
  isOmitted?: (name: string) => boolean;

  /** Returns whether the field `name` must still be generated from the record. */
  needsField(name: string): boolean {
    return !this.has(name) && !this.isOmitted?.(name);
  }

  /** Ignores an empty `tex`. */
  setTex(name: string, tex: string): void {
    if (tex) this.set(name, `{${tex}}`);
  }

  addText(name: string, text?: string, encodeText = encodeTexText): void {
    if (text && this.needsField(name)) this.setTex(name, encodeText(text));
  }
}

/**
 * Returns the imported raw field values in their original order, so that the entry is typeset as
 * before.
 */
export function getRawFields(
  { record, tex, fields: decodedFields }: Reference,
  options: WriteOptions,
  dialect: Dialect,
): EntryFields {
  const fields = new EntryFields();
  if (!tex) return fields;
  // An entry imported ahead of print takes its date, volume and pages from the final record.
  const wasAheadOfPrint = record.volume !== undefined && !/\w/.test(tex.volume ?? '');
  const isAbbreviated = options.journalNames === 'abbreviated' && record.journal?.abbreviation;
  for (const [name, rawValue] of Object.entries(tex)) {
    const isJournal = name === 'journal' || name === 'journaltitle';
    const isIncluded =
      !(
        wasAheadOfPrint &&
        PUBLICATION_FIELDS.has(name) &&
        !matchesRecord(name, rawValue, record)
      ) &&
      !(isAbbreviated && isJournal) &&
      (options.abstracts || (name !== 'abstract' && name !== 'keywords'));
    if (
      !isIncluded ||
      rawValue === REGENERATE_SENTINEL ||
      !FIELD_NAME_PATTERN.test(name) ||
      !isCompleteValue(rawValue)
    )
      continue;
    const value = VERBATIM_FIELD_PATTERN.test(name) ? rawValue : repairRawValue(rawValue);
    fields.set(
      isJournal && !(JOURNAL_FIELD_BY_DIALECT[dialect] in tex)
        ? JOURNAL_FIELD_BY_DIALECT[dialect]
        : name,
      value,
    );
  }
  fields.isOmitted = (name) => {
    if (name in tex || name in decodedFields || (wasAheadOfPrint && PUBLICATION_FIELDS.has(name)))
      return false;
    if (name === 'month') return !tex.date;
    if (name === 'date') return fields.has('year');
    // The DOI would only repeat the imported `url` or arXiv ID.
    if (name === 'doi') return /doi\.org\//i.test(tex.url ?? '') || isArxivDoi(record.ids.doi);
    if (name === 'pages') return !record.pages;
    return OPTIONAL_FIELDS.has(name);
  };
  return fields;
}

/** Returns whether `rawValue` of the publication field `name` is the value that `record` has. */
function matchesRecord(name: string, rawValue: string, record: ArticleRecord): boolean {
  const text = rawValue.replace(/[{}]/g, '');
  if (name === 'month') return readMonth(text) === record.month;
  if (name === 'year') return readYear(text) === record.year;
  if (name === 'date')
    return readYear(text) === record.year && (readMonth(text) ?? record.month) === record.month;
  const value = name === 'pages' ? record.pages : name === 'number' ? record.issue : record.volume;
  return value !== undefined && toAlphanumeric(value) === toAlphanumeric(text);
}

/**
 * Returns the entry's `@preamble` line, or an empty string. Replaces `\newcommand` with
 * `\providecommand` because two imported files may define the same command.
 */
export function formatPreamble({ tex }: Reference): string {
  const rawValue = tex?.[PREAMBLE_KEY];
  if (!rawValue || !isCompleteValue(rawValue)) return '';
  return `@preamble{${rawValue.replace(/\s+/g, ' ').replace(/\\newcommand\b/g, '\\providecommand')}}\n`;
}
