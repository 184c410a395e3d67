import { isEqual, union } from 'es-toolkit';
import { db } from '@/lib/db/database';
import { getFlagStates } from '@/lib/db/flags';
import { getMarksByVerdict } from '@/lib/db/marks';
import { listTopics } from '@/lib/db/topics';
import { isLive } from '@/lib/db/user-data-rows';
import { loadClaimCache } from '@/lib/features/citation-keys/claim-cache';
import { getLibraryIdsOfAllTopics } from '@/lib/features/folders/queries';
import type { CitationWarning } from '@/lib/formats/notices';
import { BIBLATEX_FORMAT, BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';
import type { ExportFormat } from '@/lib/formats/write/entry';
import { isExplicitDecision } from '@/lib/model/precedence';
import { runAutomaticDownload } from '@/lib/worker/automatic-downloads';
import { getPendingDownloadStore } from '@/lib/worker/download-state';
import { downloadBibliography } from './bibliography-download';
import { withEntryCache, type CachedEntry } from './entry-cache';
import { formatWorks, type FormattedWork } from './export-articles';
import { flagAsExported } from './exported-flag';
import { exportPreferencesSetting, type ExportOptions } from './preferences';
import { autoExportConfigStore, autoExportStatusStore } from './auto-export-state';

interface BibliographyWork extends Pick<FormattedWork, 'articleIds' | 'text' | 'warnings'> {
  /** The lowest ID among its citable articles, which orders the file. */
  id: number;
  cacheEntry?: CachedEntry;
}

export const FILE_HEADER =
  '% Tocsin rewrites this file whenever your references change. Edits are lost.\n\n';

/**
 * Rewrites the file if its content changed, the last write failed or `isUserRequest` is set. Stores
 * any error message in `autoExportStatusStore` for the Settings page.
 */
export async function updateAutoExport(isUserRequest = false): Promise<void> {
  if (!(await autoExportConfigStore.get()).on) return clearPendingDownload();
  const { saved, failure } = await autoExportStatusStore.get();
  try {
    const { file, entries } = await buildAutoExportFile();
    const hash = await computeFileHash(file);
    if (hash === saved?.hash && !failure && !isUserRequest) return await clearPendingDownload();
    await runAutomaticDownload('bibliography', isUserRequest, async () => {
      const path = await downloadBibliography(file, saved);
      await autoExportStatusStore.set({ saved: { at: Date.now(), entries, path, hash } });
    });
  } catch (error) {
    await autoExportStatusStore.set({ saved, failure: (error as Error).message });
  }
}

async function clearPendingDownload(): Promise<void> {
  const pendingStore = getPendingDownloadStore('bibliography');
  if (await pendingStore.get()) await pendingStore.set(false);
}

/**
 * Builds a bibliography of all citable articles and flags the user's liked ones as exported. Reads
 * and formats only the articles that have changed since the last call.
 */
export async function buildAutoExportFile(): Promise<{ file: Blob; entries: number }> {
  const [{ format: formatName }, { journalNames }] = await Promise.all([
    autoExportConfigStore.get(),
    exportPreferencesSetting.get(),
  ]);
  const format = formatName === 'BibTeX' ? BIBTEX_FORMAT : BIBLATEX_FORMAT;
  const options = { journalNames, abstracts: false, annotations: false };
  let works: BibliographyWork[] = [];
  await withEntryCache(JSON.stringify([formatName, options]), async (cachedEntries) => {
    works = await formatCitableWorks(format, options, cachedEntries);
    return works.flatMap(({ cacheEntry }) => cacheEntry ?? []);
  });
  await flagLikedWorks(works);
  const comments = works.flatMap(({ warnings }) => warnings.map(formatConflictComment));
  const text = format.formatFile(works.map((work) => work.text));
  return { file: new Blob([FILE_HEADER, comments.join(''), text]), entries: works.length };
}

/**
 * Formats the Library, and every other article with a citation key, because a manuscript may cite
 * it. So a paper stays in the file when its mark or its addition is undone.
 */
async function formatCitableWorks(
  format: ExportFormat,
  options: ExportOptions,
  cachedEntries: Map<number, CachedEntry>,
): Promise<BibliographyWork[]> {
  const claims = (await db.citationKeys.toArray()).filter(isLive);
  const claimsById = Map.groupBy(claims, ({ articleId }) => articleId);
  const ids = union([...claimsById.keys()], await getLibraryIdsOfAllTopics()).sort((a, b) => a - b);
  const works: BibliographyWork[] = [];
  const uncachedIds: number[] = [];
  for (const id of ids) {
    const cacheEntry = cachedEntries.get(id);
    // A second claim means another key or a conflict, so the entry may depend on other articles.
    if (
      cacheEntry &&
      isEqual(
        claimsById.get(id)?.map(({ key }) => key),
        [cacheEntry.key],
      )
    )
      works.push({ id, articleIds: [id], text: cacheEntry.text, warnings: [], cacheEntry });
    else uncachedIds.push(id);
  }
  const claimCache = await loadClaimCache(uncachedIds.length);
  for (const work of await formatWorks(uncachedIds, format, options, { claimCache })) {
    const { key, text } = work;
    const id = uncachedIds[work.requestIndex];
    works.push({
      ...work,
      id,
      ...(work.isSelfContained && { cacheEntry: { articleId: id, key, text } }),
    });
  }
  return works.sort((a, b) => a.id - b.id);
}

/**
 * Does not flag works that were only imported: the flag counts as use, and would prevent undoing
 * the import.
 */
async function flagLikedWorks(works: BibliographyWork[]): Promise<void> {
  const likedIds = new Set(await getExplicitlyLikedIds());
  const ids = works.flatMap(({ articleIds }) =>
    articleIds.some((id) => likedIds.has(id)) ? articleIds : [],
  );
  const flagStates = await getFlagStates('exported', ids);
  await flagAsExported(ids.filter((_, index) => !flagStates[index]));
}

export async function computeFileHash(file: Blob): Promise<string> {
  return new Uint32Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer())).join();
}

/**
 * Formats a key conflict as a BibTeX comment. Replaces @, which starts an entry even in a comment.
 */
function formatConflictComment({
  type,
  key,
  fallbackKey = 'another key',
}: CitationWarning): string {
  const comment = `% ${key} means another paper on your other computer. On both, cite ${fallbackKey}.\n\n`;
  return type === 'contested' ? comment.replaceAll('@', '(at)') : '';
}

async function getExplicitlyLikedIds(): Promise<number[]> {
  const markQueries = (await listTopics()).flatMap(({ id }) => [
    getMarksByVerdict(id, 'interesting'),
    getMarksByVerdict(id, 'starred'),
  ]);
  const marks = (await Promise.all(markQueries)).flat();
  return marks.flatMap((mark) => (isExplicitDecision(mark) ? mark.articleId : []));
}
