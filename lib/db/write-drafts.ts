import type { Table } from 'dexie';
import { chunk, union } from 'es-toolkit';
import type { Article } from '@/lib/model/article';
import { applyLibraryEntry } from '@/lib/model/imported-record';
import type { ProgressCallback } from '@/lib/model/progress';
import {
  getDraftId,
  resolveMergedDraft,
  type ArticleDrafts,
  type ArticleDraft,
} from './article-drafts';
import { db } from './database';
import { deleteArticles } from './delete-articles';
import { moveUserDataRows } from './move-rows';
import { recordRowOrigins } from './row-origins';
import { isLive } from './user-data-rows';
import { getArticleLinkedTables } from './user-data-tables';

/** The number of articles written per request. */
const WRITE_BATCH_SIZE = 1000;

/** Returns the tables that a transaction must include to merge or delete articles. */
export function getArticleMergeTables(): Table[] {
  return [
    ...getArticleLinkedTables(),
    db.articles,
    db.changeLog,
    db.keyBatches,
    db.settings,
    db.clock,
    db.local,
  ];
}

/**
 * Merges the duplicates, writes the changed drafts, and links preprints to their journal versions.
 * Returns the ids of the inserted articles.
 */
export async function writeDrafts(
  drafts: ArticleDrafts,
  onProgress?: ProgressCallback,
): Promise<Set<number>> {
  const putDrafts = async (draftBatch: ArticleDraft[]): Promise<void> => {
    // Writes in bulk, because otherwise Dexie broadcasts each changed key to every open page, which
    // blocks them.
    const ids = await db.articles.bulkPut(draftBatch.map(toArticleRow), { allKeys: true });
    draftBatch.forEach((draft, index) => drafts.assignId(draft, ids[index]));
  };
  const inheritedLinks = await mergeDuplicates(drafts);
  const changedDrafts = [...drafts.changedDrafts];
  const newDrafts = changedDrafts.filter(({ id }) => id === undefined);
  drafts.changedDrafts.clear();
  for (const [index, batch] of chunk(changedDrafts, WRITE_BATCH_SIZE).entries()) {
    await putDrafts(batch);
    onProgress?.(Math.min(1, ((index + 1) * WRITE_BATCH_SIZE) / changedDrafts.length));
  }
  const linkedDrafts = linkVersions(drafts, changedDrafts, inheritedLinks);
  if (linkedDrafts.length > 0) await putDrafts(linkedDrafts);
  return new Set(newDrafts.map(getDraftId));
}

/**
 * Moves each duplicate's user data rows to its survivor and deletes the duplicate. Returns the
 * [survivor, version] links that the survivors inherit.
 */
async function mergeDuplicates(drafts: ArticleDrafts): Promise<[ArticleDraft, ArticleDraft][]> {
  const duplicates = [...drafts.duplicates];
  if (duplicates.length === 0) return [];
  drafts.duplicates.clear();
  const links: [ArticleDraft, ArticleDraft][] = [];
  for (const duplicate of duplicates) {
    const survivor = resolveMergedDraft(duplicate);
    await recordRowOrigins([duplicate.id as number, getDraftId(survivor)]);
    await moveUserDataRows(duplicate.id as number, getDraftId(survivor));
    const entry = await db.libraryEntries.get(getDraftId(survivor));
    if (isLive(entry)) drafts.update(survivor, applyLibraryEntry(survivor.article, entry));
    for (const version of await db.articles.bulkGet(duplicate.versionIds ?? [])) {
      if (version) links.push([survivor, drafts.getOrLoad(version)]);
    }
  }
  await deleteArticles(duplicates.map(({ id }) => id as number));
  return links;
}

/** Adds the version links in both directions and returns the drafts that gained one. */
function linkVersions(
  drafts: ArticleDrafts,
  candidates: ArticleDraft[],
  inheritedLinks: [ArticleDraft, ArticleDraft][],
): ArticleDraft[] {
  const detectedLinks = candidates.flatMap((draft) =>
    drafts.findVersions(draft).map((target) => [draft, target]),
  );
  const linkedDrafts = new Set<ArticleDraft>();
  for (const [source, target] of [...inheritedLinks, ...detectedLinks].flatMap((pair) => [
    pair,
    pair.toReversed(),
  ])) {
    if (source.versionIds?.includes(getDraftId(target))) continue;
    source.versionIds = union(source.versionIds ?? [], [getDraftId(target)]);
    linkedDrafts.add(source);
  }
  return [...linkedDrafts];
}

function toArticleRow({ article, id, versionIds }: ArticleDraft): Article {
  return {
    ...article,
    ...(id !== undefined && { id }),
    ...(versionIds && { versionIds }),
  } as Article;
}
