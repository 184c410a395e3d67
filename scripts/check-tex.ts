// Typesets every real record, and every character that the writer supports, with real TeX programs.
import { uniqBy } from 'es-toolkit';
import { formatShortName, type ArticleRecord } from '@/lib/model/article';
import { withCitationKeys } from '@/lib/formats/keys/unique';
import { TEX_CHARACTERS } from '@/lib/formats/tex/characters';
import { BIBLATEX_FORMAT, BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';
import { DEFAULT_WRITE_OPTIONS, type ExportFormat } from '@/lib/formats/write/entry';
import { parsePubmedXml } from '@/lib/formats/pubmed/parse-xml';
import { readReferences } from '@/lib/formats/read/references';
import { CSV_FORMAT } from '@/lib/formats/write/csv';
import { RIS_FORMAT } from '@/lib/formats/write/ris';
import type { Reference } from '@/lib/model/reference';
import { readCorpusXml, hasSharedData } from '@/tests/support/shared-data';
import { checkLibraryFiles } from './tex/library-files';
import { createMathRecords } from './tex/math-records';
import {
  outputDirectory,
  typesetBibliography,
  BIBLATEX_PREAMBLE,
  type TypesetOptions,
} from './tex/typeset';

interface TexCheck extends TypesetOptions {
  name: string;
  format: ExportFormat;
  /** If set, the records are first exported to this format and reimported. */
  intermediateFormat?: ExportFormat;
  /**
   * Filters the records. natbib labels papers with the same author and year a to z, and fails on
   * the 27th.
   */
  selectRecords?: (records: ArticleRecord[]) => ArticleRecord[];
}

const CHECKS: TexCheck[] = [
  { name: 'plain', format: BIBTEX_FORMAT, preamble: '', style: 'plain' },
  {
    name: 'natbib',
    format: BIBTEX_FORMAT,
    preamble: '\\usepackage[numbers]{natbib}\\usepackage{url}',
    style: 'abbrvnat',
    selectRecords: (records) =>
      uniqBy(
        records,
        ({ authors, year }) =>
          `${authors.slice(0, 1).map(formatShortName).join().split(' ')[0]} ${year}`,
      ),
  },
  {
    name: 'ris',
    format: BIBTEX_FORMAT,
    intermediateFormat: RIS_FORMAT,
    preamble: '',
    style: 'plain',
  },
  {
    name: 'csv',
    format: BIBTEX_FORMAT,
    intermediateFormat: CSV_FORMAT,
    preamble: '',
    style: 'plain',
  },
  { name: 'biber', format: BIBTEX_FORMAT, preamble: BIBLATEX_PREAMBLE },
  { name: 'biblatex', format: BIBLATEX_FORMAT, preamble: BIBLATEX_PREAMBLE },
];

function formatReferences(format: ExportFormat, references: Reference[]): string {
  return format.formatFile(
    withCitationKeys(references).map((reference) =>
      format.formatEntry(reference, DEFAULT_WRITE_OPTIONS),
    ),
  );
}

function checkRecords(check: TexCheck, records: ArticleRecord[]): void {
  const fetchedReferences = records.map((record) => ({ record, fields: {}, groups: [] }));
  const references = check.intermediateFormat
    ? readReferences(formatReferences(check.intermediateFormat, fetchedReferences)).references
    : fetchedReferences;
  const typesetEntries = typesetBibliography(
    check.name,
    formatReferences(check.format, references),
    check,
  );
  if (typesetEntries.length !== records.length)
    throw new Error(`${check.name} lost entries in ${outputDirectory}.`);
}

/**
 * Returns a record with every supported special character. Rare accents are included only for
 * BibTeX styles, because biber converts accents back to Unicode, where pdfLaTeX supports only the
 * common letters.
 */
function createEdgeCaseRecord({ style }: TexCheck): ArticleRecord {
  const accentedLetters = `à é ô ñ ā ğ ż ü å ő š ç ą ș ${style ? 'ễ ụ ḇ' : ''}`;
  const text = [
    ...TEX_CHARACTERS.keys(),
    accentedLetters,
    '\\input{/missing} ^^5c 中文 Ж ☃ ℃',
  ].join(' ');
  return {
    source: 'pubmed',
    form: 'article',
    kind: 'research',
    ids: { doi: '10.5555/a_b#c<d>{e\\f' },
    title: [text, { style: 'italic', children: [text] }],
    abstract: [],
    authors: [{ family: 'Đąb, and', given: 'Þór Ł', suffix: 'Jr' }, { group: 'A & B }' }],
    journal: { title: text, issns: [] },
    year: 2026,
    keywords: [],
    mesh: [],
    references: [],
  };
}

const requestedNames = process.argv.slice(2);
const validNames = [...CHECKS.map(({ name }) => name), 'math', 'files'];
const unknownName = requestedNames.find((name) => !validNames.includes(name));
if (unknownName) throw new Error(`No check "${unknownName}". There are: ${validNames.join(', ')}.`);

const isRequested = (name: string): boolean =>
  requestedNames.length === 0 || requestedNames.includes(name);

const realRecords = hasSharedData ? [...readCorpusXml()].flatMap((xml) => parsePubmedXml(xml)) : [];
if (!hasSharedData) console.log('The real corpus is not beside the checkout: one record only.');
for (const check of CHECKS.filter(({ name }) => isRequested(name))) {
  const records = check.selectRecords?.(realRecords) ?? realRecords;
  checkRecords(check, [...records, createEdgeCaseRecord(check)]);
  console.log(`${check.name}: ${records.length} real records and 1 awkward one, no error`);
}
if (isRequested('math')) {
  const records = await createMathRecords();
  for (const check of CHECKS.filter(({ name }) => name === 'plain' || name === 'biblatex'))
    checkRecords({ ...check, name: `math-${check.name}` }, records);
  console.log(`math: ${records.length} records, no error`);
}
if (isRequested('files')) checkLibraryFiles();
console.log(`The PDFs are in ${outputDirectory}`);
