import { difference, isEqual } from 'es-toolkit';
import { getArticles } from '@/lib/db/articles';
import { defineChecksummed } from '@/lib/db/checksummed-value';
import { db } from '@/lib/db/database';
import { defineIndex, readIndex } from '@/lib/db/indexes/stored-index';
import { isLive } from '@/lib/db/user-data-rows';
import { defineLocal, type LocalValue, type StoredValue } from '@/lib/db/values';
import { isReadingStateFlag } from '@/lib/model/annotations';
import type { Article, ArticleRecord, Notice } from '@/lib/model/article';
import type { Fingerprint } from '@/lib/model/fingerprint';
import { isLiked } from '@/lib/model/mark';
import { getWarningType, type WarningType } from '@/lib/model/notices';

export interface NoticeCheckState {
  /**
   * The last complete check: `on` is the date by PubMed's clock, `at` the timestamp by the device's
   * clock.
   */
  checked?: { on: string; at: number };
  /** The list version for which all fingerprints were downloaded. */
  identifiedVersion?: number;
  /**
   * Set until a check succeeds. `round` is the poll cycle that failed; the check is retried in the
   * next one.
   */
  failure?: { message: string; round: number };
}

export const noticeCheckStore = defineLocal<NoticeCheckState>('noticeCheck', {});

/** The PMIDs of PubMed's flagged records by notice type, regardless of the user's library. */
export const flaggedPmidsStore = defineLocal<Record<Notice['type'], number[]>>('flaggedPmids', {
  retraction: [],
  concern: [],
  erratum: [],
});

/**
 * Fingerprints of the records with a retraction or concern. Downloaded only if there are
 * `unidentifiedIds`.
 */
export const flaggedIdentitiesStore = defineLocal<Fingerprint[]>('flaggedIdentities', []);

/** Incremented whenever `flaggedPmidsStore` or `flaggedIdentitiesStore` changes. */
export const flaggedListVersionStore = defineLocal('flaggedListVersion', 0);

export function replaceFlaggedList<List>(listStore: StoredValue<List>, value: List): Promise<void> {
  return db.transaction('rw', db.local, async () => {
    await listStore.set(value);
    await flaggedListVersionStore.set((await flaggedListVersionStore.get()) + 1);
  });
}

/** A notice received through a feed, with the identifiers of the work that it applies to. */
export interface FeedNotice {
  ids: ArticleRecord['ids'];
  notice: Notice;
}

/** The result of matching the stored articles against the flagged records. */
export interface NoticeScan {
  /** How much of the flagged lists has been matched. The lists only grow at their ends. */
  matchedLists?: {
    version: number;
    pmidCounts: Record<Notice['type'], number>;
    identityCount: number;
  };
  /** The IDs of the articles with a retraction or an expression of concern. */
  flaggedIds: number[];
  /**
   * The retractions and concerns from stored notice articles, which the weekly PubMed lists may not
   * include yet.
   */
  feedNotices: FeedNotice[];
  /** The imported articles without a PMID, and the preprints whose journal version has none. */
  unidentifiedIds: number[];
}

export const noticeScanIndex = defineIndex({
  name: 'retractions',
  version: 1,
  table: db.articles,
  createState: (): NoticeScan => ({ flaggedIds: [], feedNotices: [], unidentifiedIds: [] }),
});

/** Separate for each type, so that dismissing a concern does not hide a later retraction. */
const acknowledgedIdStores: Record<WarningType, LocalValue<number[]>> = {
  retraction: defineLocal<number[]>('acknowledgedRetractions', []),
  concern: defineLocal<number[]>('acknowledgedConcerns', []),
};

const libraryWarningsStore = defineChecksummed<number[]>('retractions:own');

/**
 * Stores the IDs of the flagged articles that have user data. Runs in the background worker,
 * because it needs several queries per flagged article.
 */
export async function updateLibraryWarnings(): Promise<void> {
  await navigator.locks.request('retractions', async () => {
    const ids = (await readIndex(noticeScanIndex))?.state.flaggedIds ?? [];
    const tables = [db.marks, db.libraryEntries, db.tags, db.notes, db.citationKeys, db.flags];
    const relevanceMask = await db.transaction('r', tables, () =>
      Promise.all(ids.map(isRelevantToUser)),
    );
    const libraryIds = selectOneIdPerWork(
      await getArticles(ids.filter((_, i) => relevanceMask[i])),
    );
    if (!isEqual(libraryIds, (await libraryWarningsStore.get()) ?? []))
      await libraryWarningsStore.set(libraryIds);
  });
}

/**
 * Returns one article ID per work. If both versions are present it returns the preprint, whose
 * notice refers to the journal version.
 */
function selectOneIdPerWork(articles: Article[]): number[] {
  const preprints = articles.filter(({ form }) => form === 'preprint');
  const journalVersionIds = preprints.flatMap(({ versionIds = [] }) => versionIds);
  return difference(
    articles.map(({ id }) => id),
    journalVersionIds,
  );
}

export interface LibraryWarning {
  type: WarningType;
  articles: Article[];
}

/**
 * Returns the unacknowledged flagged articles of the user's library that have the most severe
 * warning, or undefined if there are none.
 */
export async function getUnacknowledgedWarning(): Promise<LibraryWarning | undefined> {
  const ids = (await libraryWarningsStore.get()) ?? [];
  if (ids.length === 0) return undefined;
  const openIds = difference(ids, await acknowledgedIdStores.retraction.get());
  const acknowledgedConcernIds = await acknowledgedIdStores.concern.get();
  const articles = (await getArticles(openIds)).filter(
    ({ id, notices }) =>
      getWarningType(notices) === 'retraction' || !acknowledgedConcernIds.includes(id),
  );
  const type = getWarningType(articles.flatMap(({ notices = [] }) => notices));
  return (
    type && { type, articles: articles.filter(({ notices }) => getWarningType(notices) === type) }
  );
}

export function acknowledgeWarning({ type, articles }: LibraryWarning): Promise<void> {
  return acknowledgedIdStores[type].update((ids) => [...ids, ...articles.map(({ id }) => id)]);
}

/**
 * Returns whether the user authored, liked, imported, tagged, annotated, watches or cited the
 * article.
 */
async function isRelevantToUser(articleId: number): Promise<boolean> {
  const [marks, ...otherRows] = await Promise.all([
    db.marks.where({ articleId }).toArray(),
    db.libraryEntries.where({ articleId }).toArray(),
    db.tags.where({ articleId }).toArray(),
    db.notes.where({ articleId }).toArray(),
    db.citationKeys.where({ articleId }).toArray(),
    db.flags
      .where({ articleId })
      .filter(({ name }) => !isReadingStateFlag(name))
      .toArray(),
  ]);
  return (
    marks.some((mark) => isLive(mark) && isLiked(mark.verdict)) || otherRows.flat().some(isLive)
  );
}
