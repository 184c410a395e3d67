import type { Table } from 'dexie';
import { chunk, delay, flatten, omit, uniq } from 'es-toolkit';
import { getArticleTags } from '@/lib/db/annotations';
import { db } from '@/lib/db/database';
import { readArticleRows } from '@/lib/db/indexes/cursor';
import { getNoteText } from '@/lib/db/note-text';
import { isLive } from '@/lib/db/user-data-rows';
import { loadClaimCache, type ClaimCache } from '@/lib/features/citation-keys/claim-cache';
import { getCitationWarnings, type CitationWarning } from '@/lib/formats/notices';
import { omitPrivateData } from '@/lib/formats/private-fields';
import type { ExportFormat, KeyedReference } from '@/lib/formats/write/entry';
import type { Article } from '@/lib/model/article';
import { flattenEntry, getCitationRecord } from '@/lib/model/imported-record';
import type { LibraryEntry } from '@/lib/model/library';
import type { ProgressCallback } from '@/lib/model/progress';
import { withTextSource } from '@/lib/model/reference';
import { joinNotes } from '@/lib/model/repeated-notes';
import { flagAsExported } from './exported-flag';
import type { ExportOptions } from './preferences';
import { getKeyConflictWarnings } from './key-conflicts';
import { getWorkArticleIds, getOrAssignWorkKeys, WorkCollector, type ExportedWork } from './works';

export interface ExportResult {
  text: string;
  entryCount: number;
  warnings: CitationWarning[];
}

interface ExtraExportOptions {
  /** Keys by article id that replace the articles' stored keys in the output. */
  keys?: Map<number, string[]>;
  /** If true, a published preprint is exported as itself instead of as its journal version. */
  keepsPreprints?: boolean;
  onProgress?: ProgressCallback;
}

export interface FormattedWork {
  /** The cited version and the requested ones. */
  articleIds: number[];
  /** The lowest index in `requestedIds` among them. */
  requestIndex: number;
  /** True if the paper has one version and one key, so that `text` depends on no other article. */
  isSelfContained: boolean;
  key: string;
  text: string;
  warnings: CitationWarning[];
}

/** An article that has no library entry maps to undefined. */
type EntriesById = Map<number, LibraryEntry | undefined>;

interface BatchRows {
  articles: Article[];
  entriesById: EntriesById;
}

/** Number of articles loaded and formatted per batch. */
const BATCH_SIZE = 2000;

/**
 * Exports `requestedIds` in `format` and flags them as exported. Permanently assigns a citation key
 * to articles without one.
 */
export async function exportArticles(
  requestedIds: number[],
  format: ExportFormat,
  options: ExportOptions,
  extraOptions: ExtraExportOptions = {},
): Promise<ExportResult> {
  const claimCache = await loadClaimCache(requestedIds.length);
  const works = await formatWorks(requestedIds, format, options, { ...extraOptions, claimCache });
  const text = format.formatFile(works.map((work) => work.text));
  await flagAsExported(
    works.flatMap(({ articleIds }) => articleIds),
    claimCache?.getClaims,
  );
  return { text, entryCount: works.length, warnings: works.flatMap(({ warnings }) => warnings) };
}

/** Like `exportArticles`, but returns each entry, in the order of `requestedIds`, and flags none. */
export async function formatWorks(
  requestedIds: number[],
  format: ExportFormat,
  options: ExportOptions,
  {
    keys,
    keepsPreprints,
    onProgress,
    claimCache,
  }: ExtraExportOptions & { claimCache?: ClaimCache },
): Promise<FormattedWork[]> {
  const formattedWorks: FormattedWork[] = [];
  const requestIndexById = new Map(uniq(requestedIds).map((id, index) => [id, index]));
  const getRequestIndex = (id: number): number => requestIndexById.get(id) ?? Infinity;
  const collector = new WorkCollector(requestedIds);
  // Neighboring IDs are read by one range request, and their keys are stored in one batch.
  const batches = chunk(
    [...requestIndexById.keys()].sort((a, b) => a - b),
    BATCH_SIZE,
  );
  let loadingRows: Promise<BatchRows> | undefined;
  for (const [batchIndex, batch] of batches.entries()) {
    const { articles, entriesById } = await (loadingRows ?? readBatchRows(batch));
    articles.sort((a, b) => getRequestIndex(a.id) - getRequestIndex(b.id));
    const works = keepsPreprints
      ? articles.map((article) => ({ article, requestedIds: [article.id] }))
      : await collector.collectWorks(articles);
    const references = await buildReferences(works, options, claimCache, entriesById);
    // With `keys`, conflicts were already reported when the manuscript was parsed.
    const conflictWarnings = keys ? [] : await getKeyConflictWarnings(works, references);
    if (batchIndex + 1 < batches.length) {
      // IndexedDB reads the next batch while this one is formatted. If requested earlier, it would
      // delay this batch's requests instead. The timeout lets Dexie send the requests.
      loadingRows = readBatchRows(batches[batchIndex + 1]);
      await Promise.race([loadingRows, delay(0)]);
    }
    for (const [index, work] of works.entries()) {
      const reference = withKeys(
        references[index],
        work.requestedIds.flatMap((id) => keys?.get(id) ?? []),
      );
      const articleIds = getWorkArticleIds(work);
      formattedWorks.push({
        articleIds,
        requestIndex: Math.min(...work.requestedIds.map(getRequestIndex)),
        isSelfContained:
          articleIds.length === 1 &&
          !work.article.versionIds?.length &&
          !reference.otherKeys?.length,
        key: reference.key,
        text: format.formatEntry(reference, options),
        warnings: [
          ...getCitationWarnings(reference.record, reference.key),
          ...(conflictWarnings.at(index) ?? []),
        ],
      });
    }
    onProgress?.((batchIndex + 1) / batches.length);
  }
  return formattedWorks.sort((a, b) => a.requestIndex - b.requestIndex);
}

async function readBatchRows(ids: number[]): Promise<BatchRows> {
  const [articles, entriesById] = await Promise.all([
    readArticleRows(db.articles as Table<Article>, ids),
    readEntries(ids),
  ]);
  return { articles, entriesById };
}

async function readEntries(ids: number[]): Promise<EntriesById> {
  const entriesById: EntriesById = new Map(ids.map((id) => [id, undefined]));
  for (const row of await readArticleRows(db.libraryEntries, ids))
    if (isLive(row)) entriesById.set(row.articleId, flattenEntry(row));
  return entriesById;
}

/** Replaces the keys of `reference`, unless `keys` is empty. */
function withKeys(reference: KeyedReference, keys: string[]): KeyedReference {
  return keys.length > 0 ? { ...reference, key: keys[0], otherKeys: keys.slice(1) } : reference;
}

/** Builds one reference per work, in the order of `works`. */
export async function buildReferences(
  works: ExportedWork[],
  options: ExportOptions,
  claimCache?: ClaimCache,
  loadedEntries: EntriesById = new Map(),
): Promise<KeyedReference[]> {
  const articles = works.map(({ article }) => article);
  const keys = await getOrAssignWorkKeys(works, claimCache);
  const unloadedIds = articles.map(({ id }) => id).filter((id) => !loadedEntries.has(id));
  const entriesById = new Map([...loadedEntries, ...(await readEntries(unloadedIds))]);
  return Promise.all(
    articles.map(async (article, index) => {
      const entry = entriesById.get(article.id);
      const { entryType, tex, fields = {}, groups = [] } = entry ?? {};
      const [key, ...otherKeys] = keys[index];
      const record = getCitationRecord(article, entry);
      const reference = withTextSource({
        record,
        entryType,
        tex,
        fields,
        groups,
        key,
        otherKeys,
      });
      return options.annotations
        ? addAnnotations(reference, works[index].requestedIds)
        : omitPrivateData(reference);
    }),
  );
}

async function addAnnotations(reference: KeyedReference, ids: number[]): Promise<KeyedReference> {
  const [tags, notes] = await Promise.all([
    Promise.all(ids.map(getArticleTags)).then(flatten),
    Promise.all(ids.map(getNoteText)).then((texts) => uniq(texts).filter(Boolean)),
  ]);
  const { fields, groups, tex } = reference;
  const annote = joinNotes(fields.annote ?? '', notes.join('\n\n'));
  return {
    ...reference,
    groups: uniq([...groups, ...tags]),
    fields: annote ? { ...fields, annote } : fields,
    tex: tex && notes.length > 0 ? omit(tex, ['annote']) : tex,
  };
}
