import { listTopics } from '@/lib/db/topics';
import { getResumeTime, JobDeferredError } from '@/lib/features/fetching/bulk-jobs';
import type { FetchDependencies } from '@/lib/features/fetching/fetch-dependencies';
import { listOutstandingFeeds } from '@/lib/features/fetching/fetch-source';
import { NO_PERMISSION_ERROR, toFeedError } from '@/lib/features/fetching/feed-error';
import { getTopicModel } from '@/lib/features/ranking/topic-model';
import type { Topic } from '@/lib/model/topic';
import { createRecommendations } from './recommendations';
import {
  applyRescanRequest,
  clearScanState,
  scanNewRecords,
  shouldContinueScan,
} from './scan-pubmed';
import { hasPositives, type TopicTrainingData } from './scorer';
import {
  allPubmedOptionsStore,
  scanStatusStore,
  updateScanStatus,
  getCurrentReadingDay,
} from './state';

/**
 * Completes today's scan and recommendations. Returns whether the recommendations may have changed.
 */
export async function runDailyScan(dependencies: FetchDependencies): Promise<boolean> {
  if (!(await allPubmedOptionsStore.get()).on) {
    // Today's scan and the recommendations are kept, in case the option is turned on again.
    if (await hasScannedToday()) await updateScanStatus({ failure: undefined, missed: undefined });
    else await clearScanState();
    return true;
  }
  await applyRescanRequest();
  try {
    const isDeferred = await scanUntilDeferred(dependencies);
    // While deferred, recommends from the records scanned so far, which are a random sample.
    if (!isDeferred && !(await hasScannedToday())) return false;
    await createRecommendations();
    await updateScanStatus({ failure: undefined });
    return true;
  } catch (error) {
    await updateScanStatus({ failure: toFeedError(error).message });
    return false;
  }
}

export async function hasScannedToday(): Promise<boolean> {
  const { last, isRescanRequested } = await scanStatusStore.get();
  return last?.on === getCurrentReadingDay() && !isRescanRequested;
}

export async function describeScanGap(): Promise<string | undefined> {
  if (!(await allPubmedOptionsStore.get()).on) return undefined;
  const { failure, hasNothingToGoBy: hasNoTrainingData } = await scanStatusStore.get();
  if (failure) return 'PubMed could not be read beyond your journals.';
  if (hasNoTrainingData || (await hasScannedToday())) return undefined;
  return 'The rest of PubMed is still to be read.';
}

/** Returns whether the scan is deferred until NCBI's peak period ends. */
async function scanUntilDeferred(dependencies: FetchDependencies): Promise<boolean> {
  if (await getResumeTime('all-pubmed')) return true;
  try {
    if (!(await hasScannedToday())) await scanIfReady(dependencies);
    return false;
  } catch (error) {
    if (error instanceof JobDeferredError) return true;
    throw error;
  }
}

async function scanIfReady({ hasPermission, onArticlesChanged }: FetchDependencies): Promise<void> {
  // Followed journals have priority. Their completion triggers this job again.
  if ((await listOutstandingFeeds('pubmed')).some(({ state }) => !state.problem)) return;
  if (!(await hasPermission('pubmed')))
    return updateScanStatus({ failure: NO_PERMISSION_ERROR.message });
  const trainingDataByTopic = new Map<Topic, TopicTrainingData>();
  for (const topic of await listTopics()) {
    const { corpus, examples } = await getTopicModel(topic);
    const trainingData = { corpus, examples, interests: topic.interests };
    if (hasPositives(trainingData)) trainingDataByTopic.set(topic, trainingData);
  }
  if (trainingDataByTopic.size === 0)
    return updateScanStatus({ hasNothingToGoBy: true, failure: undefined });
  await updateScanStatus({ hasNothingToGoBy: false });
  // The first iteration may complete the plan of an earlier day.
  while ((await shouldContinueScan()) && !(await hasScannedToday()))
    await scanNewRecords(trainingDataByTopic, onArticlesChanged);
}
