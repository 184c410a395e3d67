import { difference, isEqual, omit, pick, sortBy, union } from 'es-toolkit';
import { getPrimaryAliases, toDoiAlias } from './aliases';
import type { ArticleRecord } from './article';
import { toArxivDoi } from './arxiv';
import { findEprint, type EprintEntry } from './eprint';
import {
  buildAliases,
  removeBackfilledFields,
  backfillRecord,
  type PortableArticle,
} from './merge-articles';
import { computeFingerprint } from './fingerprint';
import { getImports, type ImportedEntry, type LibraryEntry } from './library';
import {
  mergeImports,
  toEntryContent,
  toFullRecord,
  toImportedFields,
  type EntryContent,
} from './merge-imports';
import { mergeNotices } from './merge-records';
import { omitUndefined } from './omit-undefined';

const LOCATOR_FIELDS = ['year', 'month', 'volume', 'issue', 'pages', 'articleNumber'] as const;
const CITATION_FIELDS = [
  ...LOCATOR_FIELDS,
  ...(['title', 'authors', 'editors', 'journal', 'bookTitle', 'publisher'] as const),
  ...(['keywords', 'url'] as const),
];

/** The merged imports of a paper. `layers` has each import's content if there are several. */
export type FlattenedEntry = LibraryEntry & { layers?: EntryContent[] };

/** Returns the record to cite: the imported fields, with missing fields filled from `article`. */
export function getCitationRecord(
  article: ArticleRecord,
  entry?: Pick<ImportedEntry, 'asImported' | 'tex'>,
): ArticleRecord {
  if (!entry?.asImported) return article;
  const importedFields = pick(entry.asImported, CITATION_FIELDS);
  const hasOwnVolume = importedFields.volume && (!entry.tex || 'volume' in entry.tex);
  // Otherwise an entry saved ahead of print would combine its online year with the later volume.
  const wasAheadOfPrint = !hasOwnVolume && article.volume !== undefined;
  const record = {
    ...article,
    ...(wasAheadOfPrint ? omit(importedFields, LOCATOR_FIELDS) : importedFields),
  };
  // An entry may have its arXiv ID in the journal name, which no abbreviation may replace.
  if (article.journal && importedFields.journal && article.source !== 'arxiv') {
    const issns =
      importedFields.journal.issns.length > 0
        ? importedFields.journal.issns
        : article.journal.issns;
    record.journal = { ...article.journal, ...importedFields.journal, issns };
  }
  return record;
}

/** Reduces all imports of a paper to a single entry. */
export function flattenEntry(entry: LibraryEntry): FlattenedEntry {
  if (!entry.earlier) return entry;
  const imports = getImports(entry);
  // Sorts by time, so that an edit in a linked library supersedes an older file of equal rank. A
  // release 1.0 import has no time, and retains its stored position.
  const hasTimes = imports.every(({ order }) => order !== undefined);
  const layers = (hasTimes ? sortBy(imports, ['order']) : imports).map(toEntryContent);
  return { ...mergeImports(layers), layers, articleId: entry.articleId };
}

/** Returns `entry` as it would be after importing `later`. */
export function applyLaterImport(
  entry: EntryContent & Pick<FlattenedEntry, 'layers'>,
  later: EntryContent,
): EntryContent {
  return mergeImports([...(entry.layers ?? [entry]), later]);
}

/**
 * Rebuilds `article` from `entry`: entirely if it has no fetched record, otherwise only its
 * backfilled fields. No data from `revertedImports` is retained.
 */
export function applyLibraryEntry(
  article: PortableArticle,
  entry: LibraryEntry | undefined,
  revertedImports: ImportedEntry[] = [],
): PortableArticle {
  const flatEntry = entry && flattenEntry(entry);
  const importedFields = flatEntry?.asImported;
  if (importedFields && !importedFields.ids) return applyEprint(article, flatEntry);
  const importedRecord = withEprint(toFullRecord(importedFields), flatEntry);
  let record: ArticleRecord = article;
  if (article.source !== 'import')
    record = backfillRecord(removeBackfilledFields(article), importedRecord);
  else if (importedFields) {
    // Notices were looked up by the article's identifiers, so they are retained only if the
    // identifiers are unchanged.
    const existingNotices = isEqual(importedFields.ids, article.ids) ? article.notices : undefined;
    record = {
      ...importedRecord,
      notices: mergeNotices(importedFields.notices, existingNotices),
    };
  }
  const formerAliases = union(
    difference(article.aliases, getImportAliases(revertedImports)),
    getImportAliases(entry ? getImports(entry) : []),
  );
  const { feedIds, arrivedAt } = article;
  const aliases = buildAliases(computeFingerprint(record), formerAliases);
  return omitUndefined({ ...record, aliases, feedIds, arrivedAt });
}

/** Adds to an imported `record` the arXiv paper that `entry` names, if any. */
export function withEprint<Fields extends ArticleRecord>(
  record: Fields,
  entry?: EprintEntry,
): Fields {
  const eprint = entry && record.source === 'import' && findEprint(record, entry);
  if (!eprint) return record;
  const preprintAlias = toDoiAlias(toArxivDoi(eprint.arxivId));
  const otherVersions = union(record.otherVersions ?? [], [preprintAlias]);
  return { ...record, eprint, ...(eprint.isPublished && { otherVersions }) };
}

/** Like `withEprint`, and updates the aliases. The one that starts the entry's signature remains. */
export function applyEprint(article: PortableArticle, entry?: EprintEntry): PortableArticle {
  const record = withEprint(article, entry);
  if (record === article) return article;
  const formerAliases = union(article.aliases, getPrimaryAliases(article));
  return { ...record, aliases: buildAliases(computeFingerprint(record), formerAliases) };
}

/**
 * Copies the article's fields into a release 1.0 entry, which relies on the article for them. A
 * later import would change the article.
 */
export function toSelfContainedEntry(
  entry: ImportedEntry,
  article: PortableArticle,
): ImportedEntry {
  if (!entry.asImported || entry.asImported.ids || article.source !== 'import') return entry;
  const { aliases, feedIds, arrivedAt, ...record } = article;
  return { ...entry, asImported: toImportedFields(getCitationRecord(record, entry)) };
}

function getImportAliases(imports: ImportedEntry[]): string[] {
  return imports.flatMap((entry) =>
    entry.asImported?.ids ? getPrimaryAliases(toFullRecord(entry.asImported)) : [],
  );
}
