import { chunk, uniq } from 'es-toolkit';
import type { ArticleRecord } from '@/lib/model/article';
import { isArxivDoi } from '@/lib/model/arxiv';
import { toFoldedWords, type Fingerprint } from '@/lib/model/fingerprint';
import { fetchAllRecords } from './efetch';
import { requestEsearch } from './esearch';
import type { EutilsOptions } from './eutils';
import { matchUnambiguously } from './match';
import { isPubmedStopword } from './stopwords';

/** Terms joined with OR in one ESearch request. */
const TERMS_PER_SEARCH = 50;
/** More hits per term than this indicate that PubMed expanded the query. */
const MAX_HITS_PER_TERM = 5;
/** The number of title words, longest first, used in a title search. */
const MAX_TITLE_WORDS = 6;

/**
 * Returns the unambiguous PubMed record for each of `works`, or null. Search results are only
 * candidates for matching.
 */
export async function findWorks(
  works: Fingerprint[],
  options?: EutilsOptions,
): Promise<(ArticleRecord | null)[]> {
  const pmids = works.flatMap(({ ids }) => ids.pmid ?? []);
  return matchUnambiguously(
    works,
    await fetchCandidates(works.flatMap(buildSearchTerm), pmids, options),
  );
}

/** Returns the records that match any of `searchTerms` or `knownPmids`. */
export async function fetchCandidates(
  searchTerms: string[],
  knownPmids: string[] = [],
  options?: EutilsOptions,
): Promise<ArticleRecord[]> {
  const pmids = [...knownPmids];
  for (const terms of chunk(searchTerms, TERMS_PER_SEARCH))
    pmids.push(...(await searchPmids(terms, options)));
  return fetchAllRecords(uniq(pmids), options);
}

/**
 * Bisects `terms` if the result is truncated, because a truncated list could omit a second matching
 * record.
 */
async function searchPmids(terms: string[], options?: EutilsOptions): Promise<string[]> {
  const retmax = MAX_HITS_PER_TERM * (terms.length + 1);
  const { count, ids } = await requestEsearch(terms.join(' OR '), { ...options, retmax });
  if (count <= retmax) return ids;
  if (terms.length === 1) return [];
  const [firstHalf, secondHalf] = chunk(terms, Math.ceil(terms.length / 2));
  return [...(await searchPmids(firstHalf, options)), ...(await searchPmids(secondHalf, options))];
}

function buildSearchTerm(work: Fingerprint): string | [] {
  const { pmid, doi, pmcid } = work.ids;
  if (pmid || isArxivDoi(doi)) return [];
  if (doi) return `"${doi.replace(/["[\]*]/g, ' ')}"[doi]`;
  if (pmcid) return `${pmcid}[pmcid]`;
  const titleTerms = buildTitleTerms(work.title);
  const isSearchable = work.form === 'article' && work.year !== undefined && titleTerms.length >= 3;
  const authorTerms = /^[a-z]+$/i.test(work.firstAuthor)
    ? [`${work.firstAuthor.toLowerCase()}[au]`]
    : [];
  return isSearchable ? `(${[...titleTerms, ...authorTerms].join(' AND ')})` : [];
}

/** Returns `[ti]` terms for `title`. Uses only alphabetic words, to prevent query injection. */
export function buildTitleTerms(title: string): string[] {
  const plainWords = toFoldedWords(title).filter(
    (word) => /^[a-z]{4,}$/.test(word) && !isPubmedStopword(word),
  );
  return uniq(plainWords)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_TITLE_WORDS)
    .map((word) => `${word}[ti]`);
}
