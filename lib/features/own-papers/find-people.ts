import { countBy, maxBy, orderBy, uniq, uniqBy } from 'es-toolkit';
import type { RecordWithPeople } from '@/lib/formats/pubmed/parse-xml';
import type { Identifiers, Person } from '@/lib/model/article';
import { createIdentifierFingerprint } from '@/lib/model/fingerprint';
import { findArxivWorks } from '@/lib/sources/arxiv/find-works';
import { fetchRecordsWithPeople } from '@/lib/sources/pubmed/efetch';
import type { EutilsOptions } from '@/lib/sources/pubmed/eutils';
import { resolveIdentifierCandidates } from '@/lib/model/identifier-candidates';
import { findWorks } from '@/lib/sources/pubmed/find-works';
import { findMostFrequentInstitution } from '@/lib/text/institution';
import { splitGivenNames, joinFullNames } from '@/lib/text/person-names';
import { buildAffiliationTerms } from '@/lib/text/affiliation-terms';
import { requireDataConsent } from '@/lib/worker/data-consent';
import { PASTED_PAPERS_NAME, type NameSource } from './additions';
import { fetchArxivMentions } from './arxiv-mentions';
import { matchesName, MAX_PAPER_COUNT, searchNames, searchOrcid } from './author-search';
import { clusterMentions } from './cluster-mentions';
import {
  deduplicateVariants,
  parseAuthorQuery,
  requireNameVariants,
  withGivenName,
  type NameVariant,
} from './author-query';
import { toOwnPaper, type AuthorMention } from './mentions';
import type { OwnPaper } from './weights';

export interface PeopleQuery {
  text: string;
  /** Defaults to PubMed. arXiv is searched only by name. */
  source?: NameSource;
  /** `givenName` and `institution` narrow the search for a common name. */
  givenName?: string;
  institution?: string;
}

/** A cluster of papers attributed to one author, newest first. */
export interface AuthorCandidate {
  name: string;
  source?: NameSource;
  institution?: string;
  orcid?: string;
  papers: OwnPaper[];
  /** Whether the query identifies this author unambiguously. */
  isCertain: boolean;
}

export type PeopleSearchResult =
  | {
      status: 'found';
      people: AuthorCandidate[];
      omitted?: { older: number } | { unknown: number } | { afterResult: number };
    }
  | { status: 'common'; count: number; needsGivenName: boolean }
  | { status: 'none'; of: 'name' | 'orcid' | 'works' | 'arxivName' };

/** If the initials match more distinct given names than this, the user must narrow the query. */
const MAX_GIVEN_NAME_COUNT = 8;
/**
 * Number of most recent affiliations used to determine the institution, because affiliations
 * change.
 */
const RECENT_AFFILIATION_COUNT = 8;
/** Four requests. */
const MAX_ARXIV_RESULT_COUNT = 2000;

export async function findPeople(query: PeopleQuery): Promise<PeopleSearchResult> {
  if (query.source === 'arxiv') return findOnArxiv(requireNameVariants(query.text));
  const { orcid, works, nameVariants } = parseAuthorQuery(query.text);
  if (works.length > 0) return findByIdentifiers(works);
  await requireDataConsent('names');
  const orcidMentions = orcid ? await fetchMentionsByOrcid(orcid) : [];
  if (orcidMentions.length > 0) return findByOrcidMentions(orcidMentions, nameVariants);
  if (nameVariants.length === 0) return { status: 'none', of: 'orcid' };
  const narrowedVariants = query.givenName?.trim()
    ? withGivenName(nameVariants, query.givenName)
    : nameVariants;
  return findByName(narrowedVariants, query.institution, orcid);
}

async function findOnArxiv(nameVariants: NameVariant[]): Promise<PeopleSearchResult> {
  await requireDataConsent('names');
  const { mentions, isTruncated } = await fetchArxivMentions(nameVariants, {
    maxCount: MAX_ARXIV_RESULT_COUNT,
    priority: 'high',
  });
  if (mentions.length === 0 && !isTruncated) return { status: 'none', of: 'arxivName' };
  if (mentions.length === 0)
    throw new Error('arXiv has too many papers with these words. Paste a few arXiv IDs instead.');
  return {
    status: 'found',
    people: buildAuthorCandidates(mentions).map((person) => ({ ...person, source: 'arxiv' })),
    omitted: isTruncated ? { afterResult: MAX_ARXIV_RESULT_COUNT } : undefined,
  };
}

async function findByName(
  nameVariants: NameVariant[],
  institution = '',
  orcid?: string,
): Promise<PeopleSearchResult> {
  const needsGivenName = !nameVariants.some((nameVariant) =>
    joinFullNames(splitGivenNames(nameVariant)),
  );
  const hasInstitution = buildAffiliationTerms(institution).length > 0;
  const searchResult = await searchNames(nameVariants, institution);
  if (!searchResult) {
    throw new Error(
      `PubMed knows no institution called “${institution}”. Try one word, or its town.`,
    );
  }
  const { count, pmids } = searchResult;
  const commonNameResult = { status: 'common', count, needsGivenName } as const;
  if (count > MAX_PAPER_COUNT && (needsGivenName || !hasInstitution)) return commonNameResult;
  const { mentions } = await fetchMentionsByName(pmids, nameVariants);
  if (mentions.length === 0) return { status: 'none', of: 'name' };
  const givenNames = uniq(mentions.map(({ person }) => joinFullNames(splitGivenNames(person))));
  if (needsGivenName && !hasInstitution && !orcid && givenNames.length > MAX_GIVEN_NAME_COUNT)
    return commonNameResult;
  const omitted = count > pmids.length ? { older: count - pmids.length } : undefined;
  return { status: 'found', people: buildAuthorCandidates(mentions, orcid), omitted };
}

/**
 * Few records contain an ORCID, so the remaining papers are searched by the names in
 * `orcidMentions` and `inputVariants`.
 */
async function findByOrcidMentions(
  orcidMentions: AuthorMention[],
  inputVariants: NameVariant[],
): Promise<PeopleSearchResult> {
  const nameVariants = deduplicateVariants([
    ...inputVariants,
    ...orcidMentions.map(({ person }) => person),
  ]);
  const searchWithinLimit = async (institution?: string): Promise<string[] | undefined> => {
    const searchResult = await searchNames(nameVariants, institution);
    return searchResult && searchResult.count <= MAX_PAPER_COUNT ? searchResult.pmids : undefined;
  };
  const pmids =
    (await searchWithinLimit()) ?? (await searchWithinLimit(inferInstitution(orcidMentions))) ?? [];
  const orcidPmids = new Set(orcidMentions.map(({ record }) => record.ids.pmid));
  const otherPmids = pmids.filter((pmid) => !orcidPmids.has(pmid));
  const mentions = [
    ...orcidMentions,
    ...(await fetchMentionsByName(otherPmids, nameVariants)).mentions,
  ];
  return {
    status: 'found',
    people: buildAuthorCandidates(mentions, orcidMentions[0].person.orcid),
  };
}

async function findByIdentifiers(works: Identifiers[]): Promise<PeopleSearchResult> {
  const matches = await resolveIdentifierCandidates(works, async (candidates) => {
    const pubmedRecords = await findWorks(candidates.map(createIdentifierFingerprint));
    return (await findArxivWorks(candidates)).map(
      (record, index) => record ?? pubmedRecords[index],
    );
  });
  const records = matches.filter((record) => record !== undefined);
  if (records.length === 0) return { status: 'none', of: 'works' };
  const papers = uniqBy(records, ({ ids }) => ids.pmid ?? ids.doi).map((record) => ({
    record,
    isLead: true,
  }));
  const notFoundCount = works.length - records.length;
  return {
    status: 'found',
    people: [{ name: PASTED_PAPERS_NAME, papers, isCertain: true }],
    omitted: notFoundCount > 0 ? { unknown: notFoundCount } : undefined,
  };
}

async function fetchMentionsByOrcid(orcid: string): Promise<AuthorMention[]> {
  const { pmids } = await searchOrcid(orcid);
  const { mentions } = await fetchMentions(pmids, ({ people }) =>
    people.find((person) => person.orcid === orcid),
  );
  return mentions;
}

interface FetchedMentions {
  mentions: AuthorMention[];
  /** The PMIDs of all records received, with or without a mention. */
  fetchedPmids: string[];
}

export function fetchMentionsByName(
  pmids: string[],
  nameVariants: NameVariant[],
  options?: EutilsOptions,
): Promise<FetchedMentions> {
  return fetchMentions(
    pmids,
    ({ people }) =>
      people.find((person) => nameVariants.some((nameVariant) => matchesName(person, nameVariant))),
    options,
  );
}

async function fetchMentions(
  pmids: string[],
  findPerson: (paper: RecordWithPeople) => AuthorMention['person'] | undefined,
  options: EutilsOptions = { priority: 'high' },
): Promise<FetchedMentions> {
  const mentions: AuthorMention[] = [];
  const fetchedPmids: string[] = [];
  for await (const papers of fetchRecordsWithPeople(pmids, options)) {
    fetchedPmids.push(...papers.flatMap(({ record }) => record.ids.pmid ?? []));
    for (const paper of papers) {
      const person = findPerson(paper);
      if (person && paper.record.kind !== 'correction') mentions.push({ ...paper, person });
    }
  }
  return { mentions, fetchedPmids };
}

function buildAuthorCandidates(
  mentions: AuthorMention[],
  requestedOrcid?: string,
): AuthorCandidate[] {
  const people = clusterMentions(mentions).map((group) => {
    const sortedMentions = sortNewestFirst(group);
    const orcid = group.find(({ person }) => person.orcid)?.person.orcid;
    return {
      name: getMostFrequentName(sortedMentions.map(({ person }) => person)),
      institution: inferInstitution(group),
      orcid,
      papers: sortedMentions.map(toOwnPaper),
      isCertain: orcid !== undefined && orcid === requestedOrcid,
    };
  });
  return orderBy(people, [({ isCertain }) => Number(isCertain)], ['desc']);
}

function sortNewestFirst(mentions: AuthorMention[]): AuthorMention[] {
  return orderBy(mentions, [({ record }) => record.year ?? 0], ['desc']);
}

function inferInstitution(mentions: AuthorMention[]): string | undefined {
  const affiliations = sortNewestFirst(mentions).flatMap(
    ({ person }) => person.affiliations[0] ?? [],
  );
  return findMostFrequentInstitution(affiliations.slice(0, RECENT_AFFILIATION_COUNT));
}

function getMostFrequentName(people: Person[]): string {
  const peopleWithFullNames = people.filter((person) => joinFullNames(splitGivenNames(person)));
  const names = (peopleWithFullNames.length > 0 ? peopleWithFullNames : people).map(
    ({ given: givenName, initials, family }) => `${givenName ?? initials ?? ''} ${family}`.trim(),
  );
  return maxBy(Object.entries(countBy(names, (name) => name)), ([, count]) => count)?.[0] ?? '';
}
