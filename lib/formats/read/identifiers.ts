import { parseArxivId, toArxivDoi } from '@/lib/model/arxiv';
import type { LinkIdentifiers } from '@/lib/model/identifier-candidates';
import { listDoiCandidates } from './url-dois';

// The second alternative matches a shortDOI.
const DOI = /\b10\.\d{4,9}(?:\.\d+)*\/\S+|^10\/[a-z\d]+$/i;

/** Maximum URL or DOI length in characters. Bounds the regexes' quadratic worst-case time. */
const MAX_URL_LENGTH = 2000;

/** Extracts a DOI from `text`, which may be a plain DOI, a labeled DOI or a URL. */
export function readDoi(text = ''): string | undefined {
  const doi = DOI.exec(/%2f|^http/i.test(text) ? decodePercentEncoding(text) : text)?.[0];
  return doi && doi.length <= MAX_URL_LENGTH && !/[\ufffd\p{Cs}]/u.test(doi) ? doi : undefined;
}

/** Extracts a PMID, allowing the label prefix or the URL or ID suffix that some databases add. */
export function readPmid(text = ''): string | undefined {
  const pmidPattern =
    /^(?:(?:pmid|pubmed|medline|nlm)\W*)?0*([1-9]\d{0,8})(?:$| \[http|, ?[a-z]{4})/i;
  return (
    pmidPattern.exec(text)?.[1] ??
    (text.startsWith('http') ? extractIdsFromUrl(text).pmid : undefined)
  );
}

export function readPmcid(text = ''): string | undefined {
  return /\bPMC\d+/i.exec(text)?.[0].toUpperCase();
}

/** Returns the paper's DOI if all of `text` is an arXiv ID, link or DOI. */
export function readArxivDoi(text?: string): string | undefined {
  const arxivId = parseArxivId(text);
  return arxivId && toArxivDoi(arxivId);
}

/** Extracts the identifier from a PubMed, PubMed Central, arXiv, doi.org or publisher URL. */
export function extractIdsFromUrl(url: string): LinkIdentifiers {
  if (!url || url.length > MAX_URL_LENGTH) return {};
  const arxivDoi = /arxiv[.-]org/i.test(url) && readArxivDoi(url);
  if (arxivDoi) return { doi: arxivDoi };
  const pmid =
    /(?:pubmed[.-]ncbi[^/]*|nih[.-]gov[^/]*\/(?:m\/)?pubmed|europepmc\.org\/\w+\/med)\/(\d{1,9})\b/i.exec(
      url,
    )?.[1];
  if (pmid) return { pmid };
  const pmcid = /\/(PMC\d+)/i.exec(url)?.[1].toUpperCase();
  if (pmcid) return { pmcid };
  const [path, query = ''] = url.replace(/#.*/, '').split('?');
  const queryDoi = readDoi(/[^&]*10\.\d{4}[^&]*/.exec(query)?.[0]);
  const [doi, ...fallbackDois] = listDoiCandidates(path, readDoi(path) ?? queryDoi);
  return doi ? { doi, ...(fallbackDois.length > 0 && { fallbackDois, url }) } : {};
}

function decodePercentEncoding(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
