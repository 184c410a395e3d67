import { clamp, compact, keyBy, partition, uniq, uniqBy } from 'es-toolkit';
import {
  fromIncomingRecord,
  getDraftId,
  type ArticleDrafts,
  type IncomingArticle,
} from '@/lib/db/article-drafts';
import { loadDrafts, getArticles, saveArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { addUserDataRows, putUserDataRows, incrementClock } from '@/lib/db/user-data-rows';
import { putDecisions } from '@/lib/db/identity-decisions';
import { getLogPosition, readChangeLog } from '@/lib/db/indexes/change-log';
import { writeDrafts } from '@/lib/db/write-drafts';
import { loadClaimCache, type ClaimCache } from '@/lib/features/citation-keys/claim-cache';
import { reserveKeys } from '@/lib/features/citation-keys/reserve-keys';
import type { ArticleRecord } from '@/lib/model/article';
import { isUndoable } from '@/lib/model/library';
import { applyLibraryEntries } from './apply-entries';
import { loadAttachedRows } from './attached-rows';
import { clearDeletionFlags } from './deletion-flags';
import { toImportedEntry } from './entry-changes';
import {
  buildPaperRows,
  type ImportContext,
  type PaperRows,
  type WritablePaper,
} from './paper-rows';

/** Minimum number of papers per transaction. */
export const MIN_BATCH_SIZE = 250;

/**
 * Returns the number of papers per transaction. Commits get slower as the library grows, which
 * favors large batches, but each batch blocks the popup.
 */
export const computeBatchSize = (paperCount: number): number =>
  clamp(Math.ceil(paperCount / 10), MIN_BATCH_SIZE, 2000);

export interface WriteResult {
  /** The article ID of each paper. */
  ids: number[];
  /** Number of library entries written, including those neither added nor corrected. */
  entryCount: number;
  addedCount: number;
  correctedCount: number;
  labeledCount: number;
}

type WriterSettings = Omit<ImportContext, 'deviceId' | 'time'> & { prefersFileKey: number[] };

interface ArticleCache {
  drafts: ArticleDrafts;
  /** The change log position that `drafts` reflects. */
  position: number;
}

/**
 * Writes an import in batches. Reads the stored articles once, and afterwards only those that
 * changed.
 */
export class LibraryWriter {
  private constructor(
    private readonly pendingPapers: Map<WritablePaper, IncomingArticle>,
    private readonly settings: WriterSettings,
    private readonly claimCache: ClaimCache | undefined,
    private cache: ArticleCache,
  ) {}

  static async create(papers: WritablePaper[], settings: WriterSettings): Promise<LibraryWriter> {
    const { importId } = settings;
    await putDecisions(
      papers.flatMap(({ decisions }) => decisions.map((decision) => ({ ...decision, importId }))),
    );
    const pendingPapers = new Map(
      papers.map((paper, index) => {
        const { reference, targetId = paper.storedArticle?.id } = paper;
        const incoming = fromIncomingRecord({
          record: reference.record,
          entry: reference,
          targetArticleId: targetId,
        });
        incoming.fileEntries = paper.entries.map(toImportedEntry);
        // Other devices identify the article of an automatic import by `arrivedAt`, so it must be unique.
        if (!isUndoable(settings)) incoming.article.arrivedAt += index;
        return [paper, incoming];
      }),
    );
    return new LibraryWriter(
      pendingPapers,
      settings,
      await loadClaimCache(papers.length),
      await loadArticleCache([...pendingPapers.values()]),
    );
  }

  /** Writes one batch. Must run in a transaction over `getArticleMergeTables()`. */
  async write(
    papers: WritablePaper[],
    completions = new Map<WritablePaper, ArticleRecord>(),
  ): Promise<WriteResult> {
    const { ids, newIds } = await this.storeArticles(papers, completions);
    const existingIds = uniq(ids.filter((id) => !newIds.has(id)));
    const reclaimingIds = await moveMisplacedClaims(papers, ids);
    const [articles, entries, getAttachedRows] = await Promise.all([
      getArticles(existingIds).then((results) => keyBy(results, ({ id }) => id)),
      db.libraryEntries
        .bulkGet(existingIds)
        .then((results) => keyBy(compact(results), getArticleId)),
      loadAttachedRows([...existingIds, ...reclaimingIds]),
    ]);
    const fileKeyArticleIds = new Set(this.settings.prefersFileKey);
    const claims = await reserveKeys(
      papers.flatMap(({ keys }, index) =>
        keys.map((key, keyIndex) => ({
          articleId: ids[index],
          key,
          isPreferred: keyIndex === 0 && fileKeyArticleIds.has(ids[index]),
        })),
      ),
      this.claimCache,
    );
    const claimsByArticle = Map.groupBy(claims, getArticleId);
    const { computer: deviceId, time } = await incrementClock();
    const context = { ...this.settings, deviceId, time };
    const storedPapers = papers.map((paper, index) => ({ paper, articleId: ids[index] }));
    const rows = uniqBy(storedPapers, getArticleId).flatMap(({ paper, articleId: id }) => {
      const storedState = {
        article: articles[id],
        entry: entries[id],
        attached: getAttachedRows(id),
      };
      return buildPaperRows(paper, id, claimsByArticle.get(id) ?? [], storedState, context) ?? [];
    });
    await writeRows(rows, newIds, this.settings.importId);
    const countRows = (predicate: (row: PaperRows) => boolean): number =>
      rows.filter(predicate).length;
    return {
      ids,
      entryCount: rows.length,
      addedCount: countRows(({ change }) => change === 'added'),
      correctedCount: countRows(({ change }) => change === 'corrected'),
      labeledCount: countRows(({ mark }) => mark !== undefined),
    };
  }

  /**
   * Saves `completions` first, because a PubMed record may identify an entry with an already stored
   * article.
   */
  private async storeArticles(
    papers: WritablePaper[],
    completions: Map<WritablePaper, ArticleRecord>,
  ): Promise<{ ids: number[]; newIds: Set<number> }> {
    const getIncoming = (paper: WritablePaper): IncomingArticle =>
      this.pendingPapers.get(paper) as IncomingArticle;
    if (completions.size > 0) {
      const completedIncoming = [...completions.keys()].map(getIncoming);
      const ids = await saveArticles(
        [...completions.values()].map((record, index) => ({
          record,
          targetArticleId: completedIncoming[index].targetArticleId,
        })),
      );
      completedIncoming.forEach((incoming, index) => (incoming.targetArticleId = ids[index]));
    }
    const drafts = await this.getCurrentDrafts();
    const paperDrafts = papers.map((paper) => drafts.upsert(getIncoming(paper)));
    const newIds = await writeDrafts(drafts);
    this.cache = { drafts, position: await getLogPosition() };
    for (const paper of papers) this.pendingPapers.delete(paper);
    return { ids: paperDrafts.map(getDraftId), newIds };
  }

  private async getCurrentDrafts(): Promise<ArticleDrafts> {
    const { drafts, position } = this.cache;
    const changes = await readChangeLog(position);
    const changedArticles = await getArticles(changes?.ids ?? []);
    // A draft cannot be removed, so a deletion reloads them all.
    if (changedArticles.length !== changes?.ids.length)
      return loadDrafts([...this.pendingPapers.values()]);
    for (const article of changedArticles) drafts.loadArticle(article);
    return drafts;
  }
}

const getArticleId = ({ articleId }: { articleId: number }): number => articleId;

async function loadArticleCache(incoming: IncomingArticle[]): Promise<ArticleCache> {
  const position = await getLogPosition();
  return { drafts: await loadDrafts(incoming), position };
}

/** Moves the `misplacedClaims` of each paper to its article, and returns the ids of those articles. */
async function moveMisplacedClaims(papers: WritablePaper[], ids: number[]): Promise<number[]> {
  const claims = papers.flatMap(({ misplacedClaims }, index) =>
    misplacedClaims.map(({ secondary, ...claim }) => ({ ...claim, articleId: ids[index] })),
  );
  await putUserDataRows(db.citationKeys, claims);
  return claims.map(getArticleId);
}

async function writeRows(rows: PaperRows[], newIds: Set<number>, importId: string): Promise<void> {
  const [newRows, existingRows] = partition(rows, ({ entry }) => newIds.has(entry.articleId));
  for (const [writeToTable, rowSubset] of [
    [addUserDataRows, newRows],
    [putUserDataRows, existingRows],
  ] as const) {
    await Promise.all([
      writeToTable(
        db.libraryEntries,
        rowSubset.map(({ entry }) => entry),
      ),
      writeToTable(db.marks, compact(rowSubset.map(({ mark }) => mark))),
    ]);
  }
  await clearDeletionFlags(
    importId,
    existingRows.flatMap(({ deletions }) => deletions),
  );
  const mergedRows = newRows.filter(({ entry }) => entry.earlier);
  await applyLibraryEntries([...existingRows, ...mergedRows].map(({ entry }) => entry.articleId));
}
