import { randomUUID } from 'node:crypto';
import { cpSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'es-toolkit';
import { connect } from 'puppeteer-core';
import type { ArticleRecord } from '@/lib/model/article';
import { getDebuggingUrl } from '@/tests/browser/support/chromium';
import type { Tocsin } from '@/tests/browser/support/tocsin';
import { computeBuildDigest, computeSourceDigest } from '../source-digest';
import { CURRENT_BUILD } from './builds';
import { alternateRounds } from './comparison';
import type * as Probe from './growth-probe';
import { ARTICLES_PER_DAY, generateRecord } from './library/generate-records';
import { openLibrary } from './library/profiles';
import { publishMorning } from './library/publish-morning';
import { checkMaximum, formatCount, reportValue, type Measurement } from './measurement';
import { OPTIONS } from './options';
import { stopIdleWorker, waitUntilIndexed } from './timing';

const { seed, sizes, roundCount } = OPTIONS;
/** The number of trials per round of a job that has a target. */
const TRIAL_COUNT = 3;
/** Target for a duration at the largest size, as a multiple of that at the smallest. */
const MAX_GROWTH_RATIO = 1.5;
const MAX_HEAP_MEGABYTES = 150;
const MAX_DISK_KILOBYTES = 8;
/** A few of a day's articles are in no ranked list, such as probable versions of older ones. */
const MIN_RANKED_COUNT = 0.98 * ARTICLES_PER_DAY;
/** An age rank beyond any library, from which the records for merging are generated. */
const DUPLICATE_AGE_RANK = 1_000_000;

/** Measures the daily jobs at each library size, alternating between the sizes. */
export async function* runBenchmark(): AsyncGenerator<Measurement> {
  await using stack = new AsyncDisposableStack();
  const apps: Tocsin[] = [];
  const duplicates = range(roundCount).map((round) =>
    generateRecord(seed, DUPLICATE_AGE_RANK + round),
  );
  for (const articleCount of sizes) {
    const app = stack.use(await openLibrary({ articleCount, seed }));
    await callProbe(app, 'storeDuplicatePairs', duplicates);
    apps.push(app);
  }
  const trialCount = TRIAL_COUNT * roundCount;

  const mornings = await alternateRounds(apps, trialCount, measureMorning);
  yield* reportGrowth('A morning: Refresh to ranked list', mornings, 'listMs', MAX_GROWTH_RATIO);
  yield* reportGrowth('A morning: last download to list', mornings, 'rankMs', MAX_GROWTH_RATIO);
  yield* reportGrowth('A morning: all work until idle', mornings, 'busyMs', MAX_GROWTH_RATIO);
  for (const [index, { heapBytes }] of mornings.entries()) {
    const size = formatCount(sizes[index]);
    const { usage = NaN } = await apps[index].evaluate(() => navigator.storage.estimate());
    const kilobytes = usage / 1000 / (await callProbe(apps[index], 'countArticles'));
    const heapLabel = `Worker heap with array buffers after a morning, ${size} (MB)`;
    yield checkMaximum(heapLabel, heapBytes / 1e6, MAX_HEAP_MEGABYTES);
    yield checkMaximum(`Disk an article, ${size} (kB)`, kilobytes, MAX_DISK_KILOBYTES);
  }

  const marks = await alternateRounds(apps, 2 * trialCount, measureMark);
  yield* reportGrowth('Mark to new list, worker asleep', marks, 'listMs', MAX_GROWTH_RATIO);

  const removals = await alternateRounds(apps, roundCount, (app, round) =>
    measureRemovals(app, duplicates[round], round + 1),
  );
  yield* reportGrowth('Merging two articles: all work until idle', removals, 'mergeMs');
  yield* reportGrowth('Deleting an old article: all work until idle', removals, 'deleteMs');

  const updates = await alternateRounds(apps, trialCount, measureUpdate);
  yield* reportGrowth('First list after an update', updates, 'listMs', MAX_GROWTH_RATIO);
  const rebuilds = await alternateRounds(apps, roundCount, async (app) => {
    await callProbe(app, 'clearDerivedTables');
    return measureUpdate(app);
  });
  yield* reportGrowth('First list with no derived data', rebuilds, 'listMs', MAX_GROWTH_RATIO);
}

/** Fetches a day's articles with the worker asleep. */
async function measureMorning(
  app: Tocsin,
): Promise<Record<'listMs' | 'rankMs' | 'busyMs' | 'heapBytes', number>> {
  const lastId = await callProbe(app, 'getLastArticleId');
  publishMorning(app.fakeServer, seed);
  await stopIdleWorker(app);
  const busyPromise = callProbe(app, 'sampleLocks');
  const startTime = Date.now();
  const refreshPromise = app.sendRequest('refresh');
  const endTime = await callProbe(app, 'waitForRankedArticles', lastId, MIN_RANKED_COUNT);
  const { clock, log } = app.fakeServer;
  const lastDownload = log.findLast(({ service }) => service === 'efetch');
  const rankMs = clock.now() - (lastDownload?.receivedAt ?? NaN);
  await refreshPromise;
  await waitUntilIndexed(app);
  await callProbe(app, 'stopSamplingLocks');
  const [busyMs, heapBytes] = [await busyPromise, await measureWorkerHeapBytes(app)];
  await app.killWorker();
  return { listMs: endTime - startTime, rankMs, busyMs, heapBytes };
}

async function measureMark(app: Tocsin): Promise<{ listMs: number }> {
  await stopIdleWorker(app);
  const listMs = await callProbe(app, 'measureMarkMs');
  await stopIdleWorker(app);
  return { listMs };
}

/** Times a merge and a deletion, each with all the work that it causes the worker. */
async function measureRemovals(
  app: Tocsin,
  duplicate: ArticleRecord,
  oldId: number,
): Promise<Record<'mergeMs' | 'deleteMs', number>> {
  async function measureWorkMs(write: () => Promise<number>): Promise<number> {
    await stopIdleWorker(app);
    const writeMs = await write();
    const busyPromise = callProbe(app, 'sampleLocks');
    await waitUntilIndexed(app);
    await callProbe(app, 'stopSamplingLocks');
    await app.killWorker();
    return writeMs + (await busyPromise);
  }
  return {
    mergeMs: await measureWorkMs(() => callProbe(app, 'mergeDuplicatePair', duplicate)),
    deleteMs: await measureWorkMs(() => callProbe(app, 'deleteArticle', oldId)),
  };
}

/**
 * Restarts the browser with a new build digest, and times from the start of the worker until the
 * day's articles, which it fetches by itself, are ranked.
 */
async function measureUpdate(app: Tocsin): Promise<{ listMs: number }> {
  const lastId = await callProbe(app, 'getLastArticleId');
  publishMorning(app.fakeServer, seed);
  await app.restart(copyBuildWithNewDigest(app));
  const startTime = await app.context.serviceWorkers()[0].evaluate(() => performance.timeOrigin);
  const endTime = await callProbe(app, 'waitForRankedArticles', lastId, MIN_RANKED_COUNT);
  await app.killWorker();
  return { listMs: endTime - startTime };
}

function copyBuildWithNewDigest(app: Tocsin): string {
  const newDigest = randomUUID();
  const digestPattern = new RegExp(`${computeSourceDigest()}|${computeBuildDigest()}`, 'g');
  const directory = app.profile.ensureDirectory(newDigest);
  cpSync(CURRENT_BUILD.directory, directory, { recursive: true });
  if (!readFileSync(join(directory, 'background.js'), 'utf8').match(digestPattern))
    throw new Error('The build lacks the digest of the source. Run `npm run build`.');
  for (const path of globSync(join(directory, '**/*.js')))
    writeFileSync(path, readFileSync(path, 'utf8').replace(digestPattern, newDigest));
  return directory;
}

/**
 * Returns the worker's heap size in bytes, including array buffers. Uses Puppeteer, because
 * Playwright has no CDP session for service workers.
 */
async function measureWorkerHeapBytes(app: Tocsin): Promise<number> {
  const browser = await connect({
    browserURL: getDebuggingUrl(app.profile.userDataDirectory),
    defaultViewport: null,
  });
  const worker = await browser.waitForTarget((target) => target.url().endsWith('/background.js'));
  const devtools = await worker.createCDPSession();
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
  await browser.disconnect();
  return usedSize + backingStorageSize;
}

function callProbe<Name extends keyof typeof Probe>(
  app: Tocsin,
  name: Name,
  ...args: Parameters<(typeof Probe)[Name]>
): Promise<Awaited<ReturnType<(typeof Probe)[Name]>>> {
  return app.runInExtension(
    '@/scripts/bench/growth-probe',
    (probe: Record<string, (...args: unknown[]) => never>, call) => probe[call.name](...call.args),
    { name, args },
  );
}

/** Returns the duration `name` at each size, and the ratio of the last to the first. */
function reportGrowth<Name extends string>(
  label: string,
  samplesBySize: Record<Name, number>[],
  name: NoInfer<Name>,
  maxRatio?: number,
): Measurement[] {
  const durationsMs = samplesBySize.map((samples) => samples[name]);
  const ratio = durationsMs[sizes.length - 1] / durationsMs[0];
  const ratioLabel = `${label}: ratio (×)`;
  return [
    ...sizes.map((size, index) =>
      reportValue(`${label}, ${formatCount(size)} (ms)`, durationsMs[index]),
    ),
    maxRatio === undefined
      ? reportValue(ratioLabel, ratio)
      : checkMaximum(ratioLabel, ratio, maxRatio),
  ];
}
