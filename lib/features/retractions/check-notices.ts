import { chunk, difference, union } from 'es-toolkit';
import { db } from '@/lib/db/database';
import { getResumeTime, JobDeferredError, limitAtPeak } from '@/lib/features/fetching/bulk-jobs';
import type { FetchDependencies } from '@/lib/features/fetching/fetch-dependencies';
import { NO_PERMISSION_ERROR, toFeedError } from '@/lib/features/fetching/feed-error';
import { pollCycleStore, getFetchProgress } from '@/lib/features/fetching/status';
import { toPmidAlias } from '@/lib/model/aliases';
import { addDays, DAY_MS } from '@/lib/model/time/days';
import { fetchFingerprints, listFlaggedPmids } from '@/lib/sources/pubmed/flagged';
import { pubmedSource, INDEXING_LAG_DAYS } from '@/lib/sources/pubmed/source';
import { flagArticles } from './flag-articles';
import { NOTICE_TYPES } from './flagged-works';
import {
  flaggedIdentitiesStore,
  flaggedListVersionStore,
  flaggedPmidsStore,
  noticeCheckStore,
  replaceFlaggedList,
  type NoticeCheckState,
} from './notices';

/** Interval between downloads of the flagged PMID lists. */
const CHECK_INTERVAL_MS = 7 * DAY_MS;
/** Number of PMIDs per fingerprint request. */
const IDENTITIES_PER_REQUEST = 400;
/** Number of fingerprint requests between two writes of the stored list. */
const REQUESTS_PER_SAVE = 10;

/**
 * Adds retraction, concern and erratum notices to the stored articles, and updates the lists from
 * PubMed weekly, unless no article could match them. No request names an article of the user's.
 */
export async function checkNotices({
  hasPermission,
  onArticlesChanged,
}: FetchDependencies): Promise<void> {
  const needsIdentities = (await flagArticles(onArticlesChanged)).unidentifiedIds.length > 0;
  const needsLists = needsIdentities || (await hasArticleWithPmid());
  const pollCycle = (await pollCycleStore.get()).number;
  const { failure, ...checkState } = await noticeCheckStore.get();
  if (!needsLists || failure?.round === pollCycle || (await getFetchProgress())) return;

  // Uses the absolute difference, because the clock may have been set back.
  const isListDue = Math.abs(Date.now() - (checkState.checked?.at ?? 0)) >= CHECK_INTERVAL_MS;
  const lacksIdentities =
    needsIdentities && checkState.identifiedVersion !== (await flaggedListVersionStore.get());
  if (!isListDue && !lacksIdentities) return;
  if (!(await hasPermission('pubmed')))
    return noticeCheckStore.set({
      ...checkState,
      failure: { message: NO_PERMISSION_ERROR.message, round: pollCycle },
    });

  try {
    if (isListDue) {
      checkState.checked = await updateLists(checkState.checked?.on);
      await noticeCheckStore.set(checkState);
      await flagArticles(onArticlesChanged);
    }
    if (needsIdentities) {
      await updateIdentities();
      await noticeCheckStore.set({
        ...checkState,
        identifiedVersion: await flaggedListVersionStore.get(),
      });
    }
  } catch (error) {
    const newFailure = { message: toFeedError(error).message, round: pollCycle };
    await noticeCheckStore.set(
      error instanceof JobDeferredError ? checkState : { ...checkState, failure: newFailure },
    );
  }
  await flagArticles(onArticlesChanged);
}

async function hasArticleWithPmid(): Promise<boolean> {
  const articles = db.articles.where('aliases').startsWith(toPmidAlias(''));
  return (await articles.limit(1).primaryKeys()).length > 0;
}

export async function describeNoticeCheckGap(): Promise<string | undefined> {
  if ((await noticeCheckStore.get()).failure) return 'The check for retractions failed.';
  return (await getResumeTime('notices')) ? 'The check for retractions is unfinished.' : undefined;
}

/**
 * Updates the flagged PMID lists. The first check downloads all retractions and concerns but only
 * recent errata, because older errata are too numerous.
 */
async function updateLists(lastCheckDay?: string): Promise<NoticeCheckState['checked']> {
  const today = await pubmedSource.fetchServerDate([]);
  const startDay = addDays(lastCheckDay ?? today, -INDEXING_LAG_DAYS);
  const lists = { ...(await flaggedPmidsStore.get()) };
  for (const type of NOTICE_TYPES) {
    const pmids = await listFlaggedPmids(
      type,
      lastCheckDay || type === 'erratum' ? startDay : undefined,
      limitAtPeak('notices', { canDefer: false }),
    );
    lists[type] = union(lists[type], pmids.map(Number));
  }
  await replaceFlaggedList(flaggedPmidsStore, lists);
  return { on: today, at: Date.now() };
}

async function updateIdentities(): Promise<void> {
  const { retraction, concern } = await flaggedPmidsStore.get();
  const identities = [...(await flaggedIdentitiesStore.get())];
  const existingPmids = identities.map(({ ids }) => Number(ids.pmid));
  const missingPmids = difference(union(retraction, concern), existingPmids);
  for (const batches of chunk(chunk(missingPmids, IDENTITIES_PER_REQUEST), REQUESTS_PER_SAVE)) {
    for (const batch of batches)
      identities.push(...(await fetchFingerprints(batch.map(String), limitAtPeak('notices'))));
    await replaceFlaggedList(flaggedIdentitiesStore, identities);
  }
}
