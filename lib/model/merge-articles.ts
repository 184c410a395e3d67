import { compact, isEqual, omit, pick, union } from 'es-toolkit';
import { isTitleAlias, getLookupAliases } from './aliases';
import type { Article, ArticleRecord } from './article';
import { omitArxivDoi } from './arxiv';
import { computeFingerprint, type Fingerprint } from './fingerprint';
import { isBetterAbstract } from './merge-abstracts';
import { mergeNotices, mergeRecords } from './merge-records';
import { omitUndefined } from './omit-undefined';

/** An article without its device-local fields. */
export type PortableArticle = Omit<Article, 'id' | 'versionIds'>;

/** Returns `article` without its device-local fields. Releases 1.0 and 2.0 also stored `revision`. */
export function toPortableArticle<Fields extends ArticleRecord>(
  article: Fields,
): Omit<Fields, 'id' | 'versionIds'> {
  const { id, versionIds, revision, ...fields } = article as Fields & Record<string, unknown>;
  return fields as Omit<Fields, 'id' | 'versionIds'>;
}

/** Returns `article` with its fields recomputed by `transform`, or undefined if none changes. */
export function transformArticle(
  article: Article,
  transform: (fields: PortableArticle) => PortableArticle,
): Article | undefined {
  const oldFields = toPortableArticle(article);
  const fields = transform(oldFields);
  return isEqual(fields, oldFields)
    ? undefined
    : { ...fields, ...pick(article, ['id', 'versionIds']) };
}

type BackfilledRecord = ArticleRecord & Pick<Article, 'borrowed' | 'replacedAbstract'>;

const IDENTIFIER_FIELDS = ['pmid', 'doi', 'pmcid'] as const;

/**
 * Merges two articles of the same paper. Between fetched records of equal rank, `incoming` takes
 * precedence unless `isIncomingStale`.
 */
export function mergeArticles(
  existing: PortableArticle,
  incoming: PortableArticle,
  isIncomingStale = false,
): PortableArticle {
  const isFetched = ({ source }: ArticleRecord): boolean => source !== 'import';
  let record: BackfilledRecord = existing;
  if (isFetched(existing) && isFetched(incoming)) {
    const [older, newer] = (isIncomingStale ? [incoming, existing] : [existing, incoming]).map(
      removeBackfilledFields,
    );
    record = mergeRecords(older, newer);
    for (const donorRecord of [existing, incoming])
      if (donorRecord.borrowed) record = backfillRecord(record, donorRecord);
  } else if (isFetched(existing)) record = backfillRecord(existing, incoming);
  else if (isFetched(incoming)) record = backfillRecord(incoming, existing);
  const isEnteringInbox = existing.feedIds.length === 0 && incoming.feedIds.length > 0;
  // Devices that imported a work independently converge on one `arrivedAt`, which identifies it.
  const arrivedAt =
    existing.feedIds.length > 0 || [existing, incoming].some(isFetched)
      ? existing.arrivedAt
      : Math.min(existing.arrivedAt, incoming.arrivedAt);
  return omitUndefined({
    ...record,
    notices: mergeNotices(record.notices, [
      ...(existing.notices ?? []),
      ...(incoming.notices ?? []),
    ]),
    aliases: buildAliases(computeFingerprint(record), [...existing.aliases, ...incoming.aliases]),
    feedIds: union(existing.feedIds, incoming.feedIds),
    arrivedAt: isEnteringInbox ? incoming.arrivedAt : arrivedAt,
  });
}

/**
 * Returns the current lookup aliases, followed by the former aliases, which other devices may still
 * use.
 */
export function buildAliases(fingerprint: Fingerprint, formerAliases: string[]): string[] {
  const currentAliases = getLookupAliases(fingerprint);
  const retainedAliases = formerAliases.filter(
    (alias) => !isTitleAlias(alias) && !currentAliases.includes(alias),
  );
  return retainedAliases.length > 0
    ? union(currentAliases, retainedAliases.sort())
    : currentAliases;
}

/**
 * Fills only a missing identifier or preprint link, or a missing or truncated abstract, from the imported
 * `donorRecord`, and lists the filled fields in `borrowed`.
 */
export function backfillRecord(
  record: BackfilledRecord,
  donorRecord: ArticleRecord,
): BackfilledRecord {
  const donorIds = record.form === 'preprint' ? donorRecord.ids : omitArxivDoi(donorRecord.ids);
  const identifierFields = IDENTIFIER_FIELDS.filter((name) => !record.ids[name] && donorIds[name]);
  const needsAbstract = isBetterAbstract(
    { source: 'import', abstract: donorRecord.abstract },
    record,
  );
  const needsPreprint =
    record.form !== 'preprint' && !record.otherVersions && !!donorRecord.otherVersions;
  const otherFields = compact([
    needsAbstract && 'abstract',
    needsPreprint && 'otherVersions',
  ] as const);
  if (identifierFields.length + otherFields.length === 0) return record;
  const fetchedAbstract = removeBackfilledFields(record).abstract;
  return {
    ...record,
    ...(needsAbstract && fetchedAbstract.length > 0 && { replacedAbstract: fetchedAbstract }),
    ids: { ...record.ids, ...pick(donorIds, identifierFields) },
    ...pick(donorRecord, otherFields),
    borrowed: union(record.borrowed ?? [], [...identifierFields, ...otherFields]),
  };
}

/** Returns the record as fetched, without the fields listed in `borrowed`. */
export function removeBackfilledFields({
  borrowed = [],
  replacedAbstract = [],
  ...record
}: BackfilledRecord): ArticleRecord {
  const identifierFields = IDENTIFIER_FIELDS.filter((name) => borrowed.includes(name));
  const abstract = borrowed.includes('abstract') ? replacedAbstract : record.abstract;
  const fields = borrowed.includes('otherVersions') ? omit(record, ['otherVersions']) : record;
  return { ...fields, ids: omit(record.ids, identifierFields), abstract };
}
