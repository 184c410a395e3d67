import { compact, trimEnd, uniq } from 'es-toolkit';
import type { Identifiers } from '@/lib/model/article';
import { extractIdsFromUrl, readDoi, readPmid } from '../read/identifiers';
import type { FeedItem } from './channel';

const LABELED_DOI = /^(?:(?:info:|urn:)?doi[:/ ] ?)?10\.\d{4}/i;

/** Returns the identifiers in the identifier fields and the links of `item`. */
export function findFieldIdentifiers(item: FeedItem): Identifiers {
  const { prism, dc, dcterms, guid, link } = item;
  const fields = [prism?.doi, ...(dc?.identifiers ?? dcterms?.identifiers ?? []), guid, link];
  const candidates = compact([...fields, prism?.urls?.[0]?.value]).map(parseIdentifierField);
  return {
    doi: candidates.find(({ doi }) => doi)?.doi,
    pmid: candidates.find(({ pmid }) => pmid)?.pmid,
  };
}

/** Returns the DOI in `citationLines`, unless they have several, of which any may be another work's. */
export function findOnlyDoi(citationLines: string[]): string | undefined {
  const dois = uniq(compact(citationLines.map((line) => trimDoi(readDoi(line)))));
  return dois.length === 1 ? dois[0] : undefined;
}

function parseIdentifierField(field: string): Identifiers {
  if (LABELED_DOI.test(field)) return { doi: trimDoi(readDoi(field)) };
  if (/^(?:pmid|pubmed):/i.test(field)) return { pmid: readPmid(field) };
  if (!/^https?:/i.test(field)) return {};
  const { doi, pmid, fallbackDois } = extractIdsFromUrl(field);
  // With `fallbackDois`, the URL does not determine where the DOI ends.
  return fallbackDois ? {} : { doi, pmid };
}

function trimDoi(doi?: string): string | undefined {
  return doi && trimEnd(doi, ['.', ',', ';', ']']);
}
