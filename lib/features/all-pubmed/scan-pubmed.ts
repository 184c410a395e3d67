import { chunk, mapValues } from 'es-toolkit';
import { saveArticles } from '@/lib/db/articles';
import { defineChecksummed } from '@/lib/db/checksummed-value';
import { db } from '@/lib/db/database';
import { listFeeds } from '@/lib/db/list-feeds';
import { defineLocal } from '@/lib/db/values';
import {
  createCitationMatcher,
  CITING_FEED_ID,
  watchListStore,
} from '@/lib/features/cites-yours/watch-list';
import type { TermCounts } from '@/lib/features/ranking/learn/terms';
import type { ArticleRecord } from '@/lib/model/article';
import type { Feed } from '@/lib/model/feed';
import { countDaysBetween } from '@/lib/model/time/days-between';
import type { Topic } from '@/lib/model/topic';
import { fetchAllRecords } from '@/lib/sources/pubmed/efetch';
import { SourceError } from '@/lib/sources/source-error';
import {
  BATCH_SIZE,
  createScanPlan,
  MAX_BACKFILL_DAYS,
  SCAN_REQUEST_OPTIONS,
  type PmidsByDay,
  type ScanPlan,
} from './scan-plan';
import {
  rescoreCandidates,
  candidatePoolsStore,
  extractRecordTerms,
  withCandidates,
  type ScoredRecord,
} from './candidate-pool';
import { BACKGROUND_SAMPLE_SIZE, fitExternalScorer, type TopicTrainingData } from './scorer';
import {
  allPubmedOptionsStore,
  scanStatusStore,
  updateScanStatus,
  getCurrentReadingDay,
} from './state';

interface DatedPlan extends ScanPlan {
  /** The reading day on which the plan was created. */
  madeOn: string;
}

const scannedPmidsStore = defineLocal<PmidsByDay>('allPubmed:readDays', {});
const scanPlanStore = defineLocal<DatedPlan | undefined>('allPubmed:plan', undefined);
const backgroundSampleStore = defineChecksummed<TermCounts[]>('allPubmed:background');

interface TopicScorer {
  topic: Topic;
  scoreTerms: (terms: TermCounts) => number;
  candidatePool: ScoredRecord[];
}

/**
 * Downloads the new PubMed records and retains each topic's top-scoring ones in its candidate pool.
 * Each batch is committed with its cursor, so an interrupted scan can resume.
 */
export async function scanNewRecords(
  trainingDataByTopic: Map<Topic, TopicTrainingData>,
  onArticles: () => void,
): Promise<void> {
  const { plan, completedCount } = await getOrCreatePlan();
  const batches = chunk(Array.from(plan.pmids.subarray(completedCount), String), BATCH_SIZE);
  const { background, prefetchedBatches } = await updateBackgroundSample(batches);
  const storedPools = await candidatePoolsStore.get();
  const scorers = [...trainingDataByTopic].map(([topic, trainingData]): TopicScorer => {
    const scoreTerms = fitExternalScorer(trainingData, background);
    return {
      topic,
      scoreTerms,
      candidatePool: rescoreCandidates(storedPools[topic.id] ?? [], scoreTerms, plan.through),
    };
  });
  const feeds = await listFeeds();
  const findCitedPapers = createCitationMatcher((await watchListStore.get()) ?? []);
  const totalCount = plan.pmids.length;
  const saveCandidatePools = (): Promise<void> =>
    candidatePoolsStore.set(
      Object.fromEntries(scorers.map(({ topic, candidatePool }) => [topic.id, candidatePool])),
    );

  for (const [index, pmids] of batches.entries()) {
    if (!(await shouldContinueScan())) return;
    const records = (prefetchedBatches.shift() ?? (await downloadRecords(pmids))).filter((record) =>
      isNewExternalRecord(record, feeds),
    );
    const citingRecords = records.filter((record) => findCitedPapers(record).length > 0);
    if (citingRecords.length > 0) {
      await saveArticles(citingRecords.map((record) => ({ record, feedIds: [CITING_FEED_ID] })));
      onArticles();
    }
    updateCandidatePools(records, scorers);
    await db.transaction('rw', db.local, async () => {
      await saveCandidatePools();
      await updateScanStatus({
        progress: { done: completedCount + index * BATCH_SIZE + pmids.length, total: totalCount },
      });
    });
  }
  await db.transaction('rw', db.local, async () => {
    await saveCandidatePools();
    await scannedPmidsStore.set(plan.lists);
    await scanPlanStore.set(undefined);
    const lastScan = { on: plan.madeOn, through: plan.through, records: totalCount };
    await updateScanStatus({
      last: lastScan,
      progress: undefined,
      failure: undefined,
      ...(plan.missed && { missed: plan.missed }),
    });
  });
}

export async function shouldContinueScan(): Promise<boolean> {
  return (await allPubmedOptionsStore.get()).on && !(await scanStatusStore.get()).isRescanRequested;
}

/** If a rescan is requested, discards the plan and marks the latest days as not scanned. */
export function applyRescanRequest(): Promise<void> {
  return db.transaction('rw', db.local, async () => {
    const { isRescanRequested, last, progress, ...status } = await scanStatusStore.get();
    if (!isRescanRequested) return;
    await scannedPmidsStore.update((lists) => mapValues(lists, () => new Uint32Array()));
    await scanPlanStore.set(undefined);
    await scanStatusStore.set(status);
  });
}

/** Clears all scan state, so that the next scan starts from yesterday. */
export async function clearScanState(): Promise<void> {
  await backgroundSampleStore.set(undefined);
  await db.transaction('rw', db.local, async () => {
    await Promise.all([
      scannedPmidsStore.set({}),
      scanPlanStore.set(undefined),
      candidatePoolsStore.set({}),
    ]);
    await scanStatusStore.set({});
  });
}

/**
 * Returns the unfinished plan and its cursor, or creates a plan. A deferred plan can take several
 * days, so it is replaced only when all of its days precede the backfill limit.
 */
async function getOrCreatePlan(): Promise<{ plan: DatedPlan; completedCount: number }> {
  const [storedPlan, { progress }] = await Promise.all([
    scanPlanStore.get(),
    scanStatusStore.get(),
  ]);
  const today = getCurrentReadingDay();
  if (
    storedPlan &&
    progress &&
    Math.abs(countDaysBetween(storedPlan.madeOn, today)) < MAX_BACKFILL_DAYS
  )
    return { plan: storedPlan, completedCount: progress.done };
  const plan = { ...(await createScanPlan(await scannedPmidsStore.get())), madeOn: today };
  await db.transaction('rw', db.local, async () => {
    await scanPlanStore.set(plan);
    await updateScanStatus({ progress: { done: 0, total: plan.pmids.length }, failure: undefined });
  });
  return { plan, completedCount: 0 };
}

/**
 * Replaces the oldest records of the background sample with the first batch. Downloads more batches
 * if the sample is below `BACKGROUND_SAMPLE_SIZE`.
 */
async function updateBackgroundSample(
  batches: string[][],
): Promise<{ background: TermCounts[]; prefetchedBatches: ArticleRecord[][] }> {
  const previousSample = (await backgroundSampleStore.get()) ?? [];
  const batchCount = Math.max(
    1,
    Math.ceil((BACKGROUND_SAMPLE_SIZE - previousSample.length) / BATCH_SIZE),
  );
  const prefetchedBatches = [];
  for (const pmids of batches.slice(0, batchCount))
    prefetchedBatches.push(await downloadRecords(pmids));
  const background = [...prefetchedBatches.flat().map(extractRecordTerms), ...previousSample].slice(
    0,
    BACKGROUND_SAMPLE_SIZE,
  );
  await backgroundSampleStore.set(background);
  return { background, prefetchedBatches };
}

async function downloadRecords(pmids: string[]): Promise<ArticleRecord[]> {
  const records = await fetchAllRecords(pmids, SCAN_REQUEST_OPTIONS, BATCH_SIZE);
  if (records.length === 0 && pmids.length === BATCH_SIZE)
    throw new SourceError('PubMed listed new articles but did not send them.', 'passing');
  return records;
}

function isNewExternalRecord({ journal, kind, addedLate }: ArticleRecord, feeds: Feed[]): boolean {
  const isFollowed = feeds.some((feed) =>
    feed.kind === 'journal'
      ? feed.nlmId === journal?.nlmId
      : 'issns' in feed && feed.issns.some((issn) => journal?.issns.includes(issn)),
  );
  return !isFollowed && kind !== 'correction' && !addedLate;
}

function updateCandidatePools(records: ArticleRecord[], scorers: TopicScorer[]): void {
  const terms = records.map(extractRecordTerms);
  for (const scorer of scorers) {
    const candidates = records.flatMap((record, i) =>
      scorer.topic.hiddenKinds.includes(record.kind)
        ? []
        : { record, score: scorer.scoreTerms(terms[i]) },
    );
    scorer.candidatePool = withCandidates(scorer.candidatePool, candidates);
  }
}
