import { chunk, sortBy, uniqBy } from 'es-toolkit';
import { readCitationText, type CitationText } from '@/lib/formats/read/citation-text';
import { parsePastedText } from '@/lib/formats/read/pasted';
import {
  createExcerpt,
  type ParseResult,
  type EntryDiagnostic,
} from '@/lib/formats/read/references';
import type { ArticleRecord, Identifiers } from '@/lib/model/article';
import { isArxivDoi } from '@/lib/model/arxiv';
import { createIdentifierFingerprint, type Fingerprint } from '@/lib/model/fingerprint';
import { resolveIdentifierCandidates } from '@/lib/model/identifier-candidates';

/**
 * Returns the record of each work, or null if none is found. The background worker sends the
 * requests.
 */
export type RecordFinder = (works: Fingerprint[]) => Promise<(ArticleRecord | null)[]>;

export type CitationMatcher = (citations: CitationText[]) => Promise<(ArticleRecord | null)[]>;

/** The papers that an interrupted lookup did not reach. */
export interface LookupRemainder {
  /** One identifier, link or citation each. */
  lines: string[];
  reason: string;
}

export interface LookupResult extends Pick<ParseResult, 'references' | 'errors'> {
  /** Number of DOIs not found in PubMed, which another service may resolve. */
  unknownDoiCount: number;
  /** Number of arXiv IDs not found, which only arXiv can resolve. */
  unknownArxivIdCount: number;
  /** Number of references without an identifier that were not sent to a citation matcher. */
  unmatchedCitationCount: number;
  /** Set if a request failed after the first batch. */
  remainder?: LookupRemainder;
}

/** Maximum number of identifiers and citations in one pasted text. */
const MAX_PASTED_PAPER_COUNT = 20_000;
/** Number of identifiers per lookup. */
const LOOKUP_BATCH_SIZE = 200;
/**
 * Number of citations per match request. Small, because each citation is compared with every record
 * found for its batch.
 */
const MATCH_BATCH_SIZE = 50;
const NOT_FOUND_MESSAGE = 'No single record was found for it.';

/**
 * Resolves the identifiers and links in `text` to references, and also formatted citations if
 * `matchCitations` is passed.
 */
export async function lookUpPastedText(
  text: string,
  findRecords: RecordFinder,
  onProgress: (done: number, total: number) => void,
  matchCitations?: CitationMatcher,
): Promise<LookupResult> {
  const lines = parsePastedText(text);
  const identifiedPapers = lines.flatMap(({ line, papers }) =>
    papers.map((ids) => ({ line, ids })),
  );
  const uniquePapers = uniqBy(identifiedPapers, ({ ids }) =>
    getPrimaryIdentifier(ids).toLowerCase(),
  );
  const failures: [line: number, source: string, reason: string][] = [];
  const citations = lines.flatMap(({ line, source, papers }) => {
    if (papers.length > 0) return [];
    const citation = readCitationText(source);
    if (!citation) failures.push([line, source, 'It holds no PMID, DOI or arXiv ID.']);
    return citation ? { line, source, citation } : [];
  });
  const total = uniquePapers.length + citations.length;
  if (total > MAX_PASTED_PAPER_COUNT) {
    throw new Error(
      `Paste at most ${MAX_PASTED_PAPER_COUNT.toLocaleString('en')} papers at a time.`,
    );
  }
  const foundRecords: ArticleRecord[] = [];
  const unknownDois: string[] = [];
  let doneCount = 0;
  let remainder: LookupRemainder | undefined;
  function recordInterruption(error: unknown): undefined {
    if (doneCount === 0) throw error;
    const sources = [
      ...uniquePapers.map(({ ids }) => ids.url ?? getPrimaryIdentifier(ids)),
      ...citations.map(({ source }) => source),
    ];
    remainder = { lines: sources.slice(doneCount), reason: (error as Error).message };
  }
  for (const batch of chunk(uniquePapers, LOOKUP_BATCH_SIZE)) {
    onProgress(doneCount, total);
    const records = await resolveIdentifierCandidates(
      batch.map(({ ids }) => ids),
      (candidates) => findRecords(candidates.map(createIdentifierFingerprint)),
    ).catch(recordInterruption);
    if (!records) break;
    for (const [index, { line, ids }] of batch.entries()) {
      const record = records[index];
      const reason = isArxivDoi(ids.doi)
        ? 'No record of it has come from arXiv.'
        : NOT_FOUND_MESSAGE;
      if (record) foundRecords.push(record);
      else failures.push([line, ids.url ?? getPrimaryIdentifier(ids), reason]);
      if (!record && ids.doi) unknownDois.push(ids.doi);
    }
    doneCount += batch.length;
  }
  for (const batch of matchCitations && !remainder ? chunk(citations, MATCH_BATCH_SIZE) : []) {
    onProgress(doneCount, total);
    const records = await matchCitations?.(batch.map(({ citation }) => citation)).catch(
      recordInterruption,
    );
    if (!records) break;
    for (const [index, { line, citation }] of batch.entries()) {
      const record = records[index];
      if (record) foundRecords.push(record);
      else failures.push([line, citation.text, NOT_FOUND_MESSAGE]);
    }
    doneCount += batch.length;
  }
  const unknownArxivIdCount = unknownDois.filter(isArxivDoi).length;
  return {
    references: foundRecords.map((record) => ({ record, fields: {}, groups: [] })),
    errors: sortBy(failures, [([line]) => line]).map((failure) => createLineError(...failure)),
    unknownDoiCount: unknownDois.length - unknownArxivIdCount,
    unknownArxivIdCount,
    unmatchedCitationCount: matchCitations || remainder ? 0 : citations.length,
    remainder,
  };
}

function getPrimaryIdentifier({ pmid, doi, pmcid }: Identifiers): string {
  return pmid ?? doi ?? pmcid ?? '';
}

function createLineError(line: number, source: string, reason: string): EntryDiagnostic {
  return { location: `line ${line}`, excerpt: createExcerpt(source), reason };
}
