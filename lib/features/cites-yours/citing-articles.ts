import { difference, isEqual } from 'es-toolkit';
import { getFlaggedIds } from '@/lib/db/annotations';
import { computeChecksum } from '@/lib/db/checksum';
import { db } from '@/lib/db/database';
import { getLogPosition } from '@/lib/db/indexes/change-log';
import type { Changes } from '@/lib/db/indexes/cursor';
import { defineIndex } from '@/lib/db/indexes/stored-index';
import { createRecencyLimit, updateIndex } from '@/lib/db/indexes/update-index';
import { defineDerived } from '@/lib/db/values';
import type { Article } from '@/lib/model/article';
import type { Recommendation } from '@/lib/model/inbox';
import { collectOtherAuthorsPaperIds } from '@/lib/worker/contributions';
import { waitForForegroundTasks } from '@/lib/worker/foreground';
import { citationAlertsSetting } from './alerts-setting';
import {
  createCitationMatcher,
  getCitationReason,
  getWatchedArticles,
  watchListStore,
  type CitationReason,
  type WatchedPaper,
} from './watch-list';
import { getWorkAliases } from './work-aliases';

/** The reason for each feed article that cites a watched paper, by article ID. */
type CitationReasons = Record<number, CitationReason>;

const citingIndex = defineIndex({
  name: 'citing',
  version: 1,
  table: db.articles,
  createState: (): CitationReasons => ({}),
});

/**
 * The index's result, which stays available while it is rebuilt. `position` is set once it is
 * complete up to that entry of the change log.
 */
const citingArticlesStore = defineDerived<{ position?: number; reasons: CitationReasons }>(
  'citesYours:citing',
);

export async function getCitingRecommendations(): Promise<Recommendation[]> {
  if (!(await citationAlertsSetting.get())) return [];
  const { reasons = {} } = (await citingArticlesStore.get()) ?? {};
  return Object.entries(reasons).map(([id, placing]) => ({ id: Number(id), placing }));
}

/**
 * Updates the index incrementally, or rebuilds it if the watch list changed. Calls `onChange`
 * whenever the set of citing articles changes, first for the newest articles.
 */
export async function updateCitingArticles(onChange: () => void = () => {}): Promise<void> {
  const [published, storedWatchList] = await Promise.all([
    citingArticlesStore.get(),
    watchListStore.get(),
  ]);
  const ownPaperIds = await getFlaggedIds('authored');
  const watchedIds = difference(await getFlaggedIds('watched'), ownPaperIds);
  const otherAuthorsIds = await collectOtherAuthorsPaperIds();
  const isSameList =
    storedWatchList?.length === ownPaperIds.length + watchedIds.length &&
    storedWatchList.every(
      ({ id, isOwn, isByOthers = false }) =>
        (isOwn ? ownPaperIds : watchedIds).includes(id) && isByOthers === otherAuthorsIds.has(id),
    );
  const isCurrent =
    storedWatchList?.length === 0 || published?.position === (await getLogPosition());
  if (isSameList && isCurrent) return;

  // Reloaded on every update because a paper can gain an identifier.
  const watchedArticles = await getWatchedArticles();
  const aliasLists = await getWorkAliases(watchedArticles.map(({ article }) => article));
  const papers = watchedArticles.map(({ article: { id }, isOwn }, index) => ({
    id,
    aliases: aliasLists[index],
    isOwn,
    ...(otherAuthorsIds.has(id) && { isByOthers: true }),
  }));
  let previousReasons = published?.reasons ?? {};
  const publishReasons = async (reasons: CitationReasons, position?: number): Promise<void> => {
    await db.transaction('rw', db.derived, async () => {
      await citingArticlesStore.set({ position, reasons });
      if (!isEqual(papers, storedWatchList)) await watchListStore.set(papers);
    });
    if (!isEqual(reasons, previousReasons)) onChange();
    previousReasons = reasons;
  };
  if (papers.length === 0) return publishReasons({});

  const update = { inputKey: String(computeChecksum(papers)), applyChanges: createUpdater(papers) };
  let index = await updateIndex(citingIndex, {
    ...update,
    isSufficient: await createRecencyLimit(),
  });
  if (index.cursor.unreadBelowId > 0) {
    await publishReasons({ ...previousReasons, ...index.state });
    await waitForForegroundTasks();
    index = await updateIndex(citingIndex, update);
  }
  await publishReasons({ ...index.state }, index.cursor.position);
}

function createUpdater(
  papers: WatchedPaper[],
): (reasons: CitationReasons, changes: Changes<Article>) => void {
  const findCitedPapers = createCitationMatcher(papers);
  const ownPaperIds = new Set(papers.filter(({ isOwn }) => isOwn).map(({ id }) => id));
  return (reasons, { articleIds, rows: articles }) => {
    for (const id of articleIds) Reflect.deleteProperty(reasons, id);
    for (const article of articles) {
      // A correction that does not name its subject cannot be told from a notice of the cited paper.
      const isEligible =
        article.feedIds.length > 0 && (article.kind !== 'correction' || article.noticeOf);
      const citedPapers =
        isEligible && !ownPaperIds.has(article.id) ? findCitedPapers(article) : [];
      if (citedPapers.length > 0) reasons[article.id] = getCitationReason(citedPapers);
    }
  };
}
