import { getArxivId, isArxivDoi } from '@/lib/model/arxiv';
import type { LinkIdentifiers } from '@/lib/model/identifier-candidates';
import { readArxivDoi } from './identifiers';
import { parsePastedText } from './pasted';

/** Maximum input length in characters. */
const MAX_INPUT_LENGTH = 2000;
const LABEL = /^(pmid|pmcid|doi)\b(?![./])[\s:]*/i;

/** Returns the identifiers if `text` is exactly one DOI, PMID, PMCID, arXiv ID or paper URL. */
export function parsePaperIdentifier(text: string): LinkIdentifiers | undefined {
  const input = text.trim();
  const arxivDoi = readArxivDoi(input);
  if (arxivDoi) return { doi: arxivDoi };
  // A number of up to four digits is more likely a year or a page than the PMID of a 1975 paper.
  if (
    input.length > MAX_INPUT_LENGTH ||
    /\s/.test(input.replace(LABEL, '')) ||
    /^\d{1,4}$/.test(input)
  )
    return undefined;
  const papers = parsePastedText(input).flatMap((line) => line.papers);
  return papers.length === 1 ? papers[0] : undefined;
}

/**
 * Formats an identifier with its type, such as "DOI 10.5555/moss.22". A DOI whose end is unknown is
 * truncated to its shortest candidate.
 */
export function formatIdentifier({ pmid, doi, pmcid, fallbackDois }: LinkIdentifiers): string {
  const arxivId = getArxivId({ doi });
  if (arxivId) return `arXiv:${arxivId}`;
  const shortestDoi = fallbackDois?.at(-1);
  if (shortestDoi && doi?.startsWith(shortestDoi)) return `DOI ${shortestDoi}…`;
  return doi ? `DOI ${doi}` : pmid ? `PMID ${pmid}` : (pmcid ?? '');
}

/** Returns the name of the service that is asked first for the paper with `ids`. */
export function getLookupServiceName({ doi }: LinkIdentifiers): string {
  return isArxivDoi(doi) ? 'arXiv' : 'PubMed';
}
