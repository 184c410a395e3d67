import { difference, intersection, sortBy } from 'es-toolkit';
import { addDays, toIsoDate } from '@/lib/model/time/days';
import { buildDateTerm } from '@/lib/sources/pubmed/date-terms';
import { searchWholeNames } from '@/lib/sources/pubmed/search-whole-names';
import { buildAffiliationTerms } from '@/lib/text/affiliation-terms';
import type { NameSource, OwnPaperAddition } from './additions';
import { fetchArxivMentions } from './arxiv-mentions';
import type { NameVariant } from './author-query';
import { buildAuthorQueries } from './author-search';
import { fetchMentionsByName } from './find-people';
import type { AuthorMention } from './mentions';

/** Days before the last check that are searched again, because both sources list some records late. */
const OVERLAP_DAYS = 30;
/**
 * Days before the addition that are searched. The user has already chosen among earlier records.
 * PubMed's date can be a day behind UTC, and arXiv announces a paper days after its submission.
 */
const LOOKBACK_DAYS: Record<NameSource, number> = { pubmed: 1, arxiv: 7 };
/** Maximum number of records downloaded for one addition in one check, newest first. */
const MAX_RECORD_COUNT = 200;

const REQUEST_OPTIONS = { priority: 'low' } as const;

interface NewMentionsQuery {
  nameVariants: NameVariant[];
  lastCheckedAt?: number;
  /** The PMIDs or arXiv DOIs to omit. */
  examinedIds: string[];
}

interface NewMentions {
  /** Oldest first. */
  mentions: AuthorMention[];
  /** The IDs in this response that were examined, now or earlier. */
  examinedIds: string[];
}

/** Searches the source of `addition`, and no other, for recent mentions of its author's name. */
export function fetchNewMentions(
  { addedAt, author }: OwnPaperAddition,
  query: NewMentionsQuery,
): Promise<NewMentions> {
  const source = author?.source ?? 'pubmed';
  const firstDay = addDays(toIsoDate(addedAt), -LOOKBACK_DAYS[source]);
  const lastCheckDay = toIsoDate(Math.min(query.lastCheckedAt ?? 0, Date.now()));
  const overlapDay = addDays(lastCheckDay, -OVERLAP_DAYS);
  const from = overlapDay > firstDay ? overlapDay : firstDay;
  return source === 'arxiv'
    ? fetchFromArxiv(query, from)
    : fetchFromPubmed(query, from, author?.institution);
}

async function fetchFromArxiv(
  { nameVariants, examinedIds }: NewMentionsQuery,
  from: string,
): Promise<NewMentions> {
  const { mentions } = await fetchArxivMentions(nameVariants, {
    ...REQUEST_OPTIONS,
    dateRange: { from, to: toIsoDate(Date.now()) },
    maxCount: MAX_RECORD_COUNT,
  });
  const getDoi = ({ record }: AuthorMention): string => record.ids.doi ?? '';
  return {
    mentions: mentions.filter((mention) => !examinedIds.includes(getDoi(mention))).reverse(),
    examinedIds: mentions.map(getDoi),
  };
}

async function fetchFromPubmed(
  { nameVariants, examinedIds }: NewMentionsQuery,
  from: string,
  institution = '',
): Promise<NewMentions> {
  const pmids = await searchNewPmids(nameVariants, from, institution);
  const { mentions, fetchedPmids } = await fetchMentionsByName(
    difference(pmids, examinedIds),
    nameVariants,
    REQUEST_OPTIONS,
  );
  return {
    mentions: sortBy(mentions, [({ record }) => Number(record.ids.pmid)]),
    examinedIds: intersection(pmids, [...examinedIds, ...fetchedPmids]),
  };
}

/** Returns the newest PMIDs of the broadest query that matches at most `MAX_RECORD_COUNT`. */
async function searchNewPmids(
  nameVariants: NameVariant[],
  from: string,
  institution: string,
): Promise<string[]> {
  const dateTerm = buildDateTerm('Create', { from });
  const queries = buildAuthorQueries(nameVariants).map((query) => `(${query}) AND ${dateTerm}`);
  const institutionTerms = buildAffiliationTerms(institution);
  if (institutionTerms.length > 0)
    queries.push([queries.at(-1), ...institutionTerms].join(' AND '));
  let pmids: string[] = [];
  for (const query of queries) {
    pmids = (await searchWholeNames(query, REQUEST_OPTIONS)).ids;
    if (pmids.length <= MAX_RECORD_COUNT) break;
  }
  return pmids.toSorted((a, b) => Number(b) - Number(a)).slice(0, MAX_RECORD_COUNT);
}
