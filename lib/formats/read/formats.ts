import { isFeedText } from '../feed/root-element';
import { BACKUP_FILE_MESSAGE, isBackup } from './backup-signature';
import { isStarterText, STARTER_FILE_MESSAGE } from './starter-signature';
import { findHeader } from './csv-table';

export const FORMAT_NAMES = {
  bibtex: 'BibTeX',
  ris: 'RIS',
  medline: 'MEDLINE',
  'csl-json': 'CSL-JSON',
  csv: 'CSV',
  'pubmed-xml': 'PubMed XML',
  'pubmed-summary': 'PubMed’s Summary text',
  'pubmed-abstract': 'PubMed’s Abstract text',
  'endnote-xml': 'EndNote XML',
  'endnote-tagged': 'EndNote’s tagged text',
  refworks: 'RefWorks’s tagged text',
  'wos-text': 'Web of Science’s plain text',
  'wos-table': 'Web of Science’s tab-delimited text',
};

export type ImportFormatName = keyof typeof FORMAT_NAMES;

export function isTableFormat(format?: ImportFormatName): boolean {
  return format === 'csv' || format === 'wos-table';
}

const SIGNATURES: [ImportFormatName, RegExp][] = [
  ['csl-json', /^\s*(\[\s*(\{|\]\s*$)|\{\s*")/],
  ['pubmed-xml', /<Pubmed(Book)?Article(Set)?[\s>/]/],
  ['bibtex', /^[ \t]*@[ \t]*[a-z]+\s*[{(]/im],
  ['ris', /^[^\S\n]*TY[^\S\n]+\p{Pd}/imu],
  [
    'medline',
    /^[^\S\n]{0,4}(PMID|PMC\s)\p{Pd}\s.*\n\s*(?!PMID.*\n\s*PMID)[a-z][a-z\s]{3}\p{Pd}/imu,
  ],
  ['endnote-xml', /<records[\s>]/],
  ['endnote-tagged', /^[^\S\n]*%0[^\S\n]+[a-z]/im],
  ['refworks', /^[^\S\n]*RT[^\S\n]+[A-Z][a-z].*\n\s*[A-Z][A-Z\d]\s/m],
  ['wos-text', /^PT[^\S\n][A-Z][^\S\n]*\n\s*[A-Z][A-Z\d]\s/m],
];

/** Maximum length of a signature match, in characters. */
const MAX_SIGNATURE_LENGTH = 10_000;

/** Signatures of PubMed's prose formats. They are the least specific, so they are tested last. */
const PUBMED_TEXT_SIGNATURES: [ImportFormatName, RegExp][] = [
  ['pubmed-summary', /^[^\S\n]*\d+:[^\S\n][^]{1,5000}?\bPMID:\s+\d/m],
  // A numbered reference list also has PMIDs, but no separate title paragraph before them.
  [
    'pubmed-abstract',
    /^[^\S\n]*\d+\.[^\S\n](?:.+\n){1,4}[^\S\n]*\n(?!\s*\d+\.\s)[^]{1,50000}?\n[^\S\n]*PMID:\s+\d/m,
  ],
];

const UNSUPPORTED_FORMAT_MESSAGES: [RegExp, string][] = [
  [/\0/, 'This is not text in a known encoding. Export or save it again as UTF-8.'],
  [/^\s*$/, 'It is empty.'],
  [
    /<opml/i,
    'This is OPML, a list of feeds. Choose it with “open an OPML file”, under “Add a journal”.',
  ],
  [
    /^\s*<(!doctype html|html)/i,
    'This is a web page. Use the site’s own button to export citations.',
  ],
  [/^\{\\rtf/, 'This is rich text (RTF). Save it as plain text.'],
  [
    /^\s*((PMID:? *)?\d+\s*([,;\n]|$)|(doi:? *|https?:\/\/\S*)?10\.\d{4})/i,
    'This is a list of PMIDs or DOIs, which must be looked up. Paste it on the Import page.',
  ],
  [/^[ \t]*[[{][ \t]*$/m, 'This is not valid JSON: something stands before its opening bracket.'],
  [/^%PDF/, 'This is a PDF. Export its reference from a reference manager, or paste its DOI.'],
];

/**
 * Returns the format whose signature occurs first in `text`, since one format may quote another.
 */
export function detectFormat(text: string): ImportFormatName | undefined {
  if (isBackup(text) || isStarterText(text) || isFeedText(text)) return undefined;
  const header = findHeader(text);
  let [format, end] = header
    ? [detectTableFormat(header.columns), header.index]
    : [undefined, 1_000_000];
  for (const [candidateFormat, signature] of SIGNATURES) {
    const index = text.slice(0, end + MAX_SIGNATURE_LENGTH).search(signature);
    if (index >= 0 && index <= end) [format, end] = [candidateFormat, index];
  }
  return (
    format ??
    PUBMED_TEXT_SIGNATURES.find(([, signature]) => signature.test(text.slice(0, 100_000)))?.[0]
  );
}

/**
 * Returns the first signature of each format other than `format` that occurs in `text` and in none
 * of `entrySources`. The parser of `format` skips such text.
 */
export function findSkippedFormats(
  text: string,
  format: ImportFormatName,
  entrySources: string[],
): { format: ImportFormatName; index: number }[] {
  return SIGNATURES.flatMap(([otherFormat, signature]) => {
    const index = otherFormat === format ? -1 : text.search(signature);
    const isSkipped = index >= 0 && !entrySources.some((source) => signature.test(source));
    return isSkipped ? { format: otherFormat, index } : [];
  });
}

function detectTableFormat(columns: string[]): ImportFormatName {
  return ['pt', 'ti', 'so', 'bp'].every((tag) => columns.includes(tag)) ? 'wos-table' : 'csv';
}

/** Returns the error message, with a suggested fix, for a `text` in no supported format. */
export function describeUnknownFormat(text: string): string {
  if (isBackup(text)) return BACKUP_FILE_MESSAGE;
  if (isStarterText(text)) return STARTER_FILE_MESSAGE;
  if (isFeedText(text))
    return 'This is a saved feed. To follow it, paste its address into “Add a journal”.';
  const start = text.slice(0, 10_000);
  const formats = 'BibTeX, RIS, a table with a “Title” column, or another format that Tocsin reads';
  return (
    UNSUPPORTED_FORMAT_MESSAGES.find(([signature]) => signature.test(start))?.[1] ??
    `This is not ${formats}.`
  );
}
