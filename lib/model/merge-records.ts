import { union, unionBy, uniq } from 'es-toolkit';
import type { ArticleRecord, Author, Notice } from './article';
import { isEtAl } from './et-al';
import { getFamilyName, foldToAlphanumeric } from './fingerprint';
import { hasFeedAbstract, isBetterAbstract } from './merge-abstracts';
import { omitUndefined } from './omit-undefined';

const SOURCE_RANKS: Record<ArticleRecord['source'], number> = {
  import: 0,
  publisher: 1,
  arxiv: 2,
  biorxiv: 2,
  medrxiv: 2,
  crossref: 2,
  pubmed: 3,
};

/**
 * Merges two records of the same paper. The record with precedence supplies the values and the
 * other fills its missing fields, so no data is lost. Extra properties are merged in the same way.
 */
export function mergeRecords(existing: ArticleRecord, incoming: ArticleRecord): ArticleRecord {
  const [primary, secondary] = hasPrecedence(incoming, existing)
    ? [incoming, existing]
    : [existing, incoming];
  const preferNonEmpty = <Item>(items: Item[], fallbackItems: Item[]): Item[] =>
    items.length > 0 ? items : fallbackItems;
  const hasTruncatedAuthors =
    primary.source === 'import' && isTruncatedAuthorList(primary.authors, secondary.authors);
  const otherVersions = union(existing.otherVersions ?? [], incoming.otherVersions ?? []);
  const abstractDonor = isBetterAbstract(secondary, primary) ? secondary : primary;
  return omitUndefined({
    ...secondary,
    ...omitUndefined(primary),
    ids: { ...omitUndefined(secondary.ids), ...omitUndefined(primary.ids) },
    title: preferNonEmpty(primary.title, secondary.title),
    abstract: abstractDonor.abstract,
    isAbstractFromFeed:
      (primary.source !== 'publisher' && hasFeedAbstract(abstractDonor)) || undefined,
    authors: hasTruncatedAuthors
      ? secondary.authors
      : preferNonEmpty(primary.authors, secondary.authors),
    keywords: preferNonEmpty(primary.keywords, secondary.keywords),
    mesh: preferNonEmpty(primary.mesh, secondary.mesh),
    references: preferNonEmpty(primary.references, secondary.references),
    // For these fields, absence means false, so they are not filled from `secondary`.
    aheadOfPrint: primary.aheadOfPrint,
    addedLate: primary.addedLate,
    announcedOn: [existing.announcedOn, incoming.announcedOn].sort()[0],
    notices: mergeNotices(primary.notices, secondary.notices),
    otherVersions: otherVersions.length > 0 ? otherVersions : undefined,
  });
}

/**
 * Removes undefined and empty fields as `mergeRecords` does, so that merging the same record again
 * yields an equal result.
 */
export function normalizeRecord(record: ArticleRecord): ArticleRecord {
  const { ids, notices, otherVersions } = record;
  return omitUndefined({
    ...record,
    ids: omitUndefined(ids),
    notices: mergeNotices(notices),
    otherVersions: otherVersions?.length ? uniq(otherVersions) : undefined,
  });
}

/**
 * Returns true if `authors` is a proper prefix of `otherAuthors`. Some programs export only the
 * first few authors.
 */
function isTruncatedAuthorList(authors: Author[], otherAuthors: Author[]): boolean {
  const getFamilyNames = (authorList: Author[]): string[] =>
    authorList
      .filter((author) => !isEtAl(author))
      .map((author) => foldToAlphanumeric(getFamilyName(author)));
  const [familyNames, otherFamilyNames] = [getFamilyNames(authors), getFamilyNames(otherAuthors)];
  return (
    familyNames.length < otherFamilyNames.length &&
    familyNames.every((name, index) => name === otherFamilyNames[index])
  );
}

function hasPrecedence(incoming: ArticleRecord, existing: ArticleRecord): boolean {
  const rankDifference = SOURCE_RANKS[incoming.source] - SOURCE_RANKS[existing.source];
  if (rankDifference !== 0) return rankDifference > 0;
  if (incoming.source === 'import') return false;
  if (incoming.aheadOfPrint && !existing.aheadOfPrint) return false;
  // Preprint versions can arrive in any order. Each has its posting date as `createdOn`.
  return incoming.source === 'pubmed' || (incoming.createdOn ?? '') >= (existing.createdOn ?? '');
}

/**
 * Returns the union of both lists. A notice with only a type is omitted if one of that type has a
 * PMID or citation.
 */
export function mergeNotices(first: Notice[] = [], second: Notice[] = []): Notice[] | undefined {
  if (first.length + second.length === 0) return undefined;
  const notices = unionBy(
    first,
    second,
    ({ type, pmid, citation }) => `${type} ${pmid ?? citation}`,
  );
  const detailedNotices = notices.filter(({ pmid, citation }) => pmid ?? citation);
  return notices.filter(
    (notice) =>
      detailedNotices.includes(notice) || !detailedNotices.some(({ type }) => type === notice.type),
  );
}
