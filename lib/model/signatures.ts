import { uniq } from 'es-toolkit';
import { getIdentifierAliases, getPrimaryAliases } from './aliases';
import { formatShortName, type ArticleRecord } from './article';
import { computeHash } from './hash';
import { toSelfContainedEntry } from './imported-record';
import type { ImportedEntry } from './library';
import { removeBackfilledFields, type PortableArticle } from './merge-articles';
import { toPlainText } from './rich-text';

// A signature identifies one imported entry or one fetched record on every device, also among
// entries that the matching rules cannot distinguish. It starts with an alias of its article.
// Identity decisions store signatures, so their computation must not change.

export type SignedEntry = Pick<
  ImportedEntry,
  'key' | 'entryType' | 'fields' | 'asImported' | 'signature'
>;

const SEPARATOR = ' #';
const SIGNED_FIELDS = [
  ...['edition', 'version', 'chapter', 'type', 'note', 'howpublished'],
  ...['school', 'institution', 'organization'],
];

/** Returns undefined for an entry without fields of its own, which denotes the fetched record. */
export function getEntrySignature(entry: SignedEntry): string | undefined {
  const { signature, key, entryType, fields, asImported } = entry;
  if (signature || !asImported) return signature;
  const { ids = {}, form = 'article', title = [], authors = [] } = asImported;
  const { journal, bookTitle, publisher, year, volume, issue, pages, url } = asImported;
  const values = [
    ...[key, entryType, toPlainText(title), authors.map(formatShortName), ids.doi],
    ...[journal?.title, bookTitle, publisher, year, volume, issue, pages, url],
    ...SIGNED_FIELDS.map((name) => fields[name]),
  ];
  const [alias] = getPrimaryAliases({ ...asImported, ids, form, title, authors });
  return alias + SEPARATOR + computeHash(JSON.stringify(values));
}

/**
 * Returns the identifier aliases of a fetched record, or none for an imported one. An item of a
 * publisher's feed that has no identifier is signed by its URL.
 */
export function getRecordSignatures(article: ArticleRecord): string[] {
  if (article.source === 'import') return [];
  const record = removeBackfilledFields(article);
  const aliases = getIdentifierAliases(record.ids);
  if (aliases.length > 0 || record.source !== 'publisher') return aliases;
  return [getPrimaryAliases(record)[0] + SEPARATOR + computeHash(record.url ?? '')];
}

/** Returns the signatures of the fetched record and of `imports`, which belong to `article`. */
export function getSignatures(article: ArticleRecord, imports: ImportedEntry[] = []): string[] {
  const entries: SignedEntry[] =
    article.source === 'import' && imports.length === 0
      ? [{ entryType: 'reference', fields: {}, asImported: article }]
      : imports.map((entry) => toSelfContainedEntry(entry, article as PortableArticle));
  return uniq([
    ...getRecordSignatures(article),
    ...entries.flatMap((entry) => getEntrySignature(entry) ?? []),
  ]);
}

/**
 * Makes a release 1.0 entry independent of `article`, so that it retains its fields and its
 * signature when the article is merged or split.
 */
export function detachEntry(entry: ImportedEntry, article: PortableArticle): ImportedEntry {
  if (!entry.asImported || (entry.importId && entry.asImported.ids)) return entry;
  const detachedEntry = toSelfContainedEntry(entry, article);
  return { ...detachedEntry, signature: getEntrySignature(detachedEntry) };
}

export function getSignatureAlias(signature: string): string {
  return signature.split(SEPARATOR)[0];
}
