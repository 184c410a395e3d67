import { DEFAULT_TOPIC } from '@/lib/model/topic';
import type { Build } from './builds';
import { compareBuilds, reportSpeedup } from './comparison';
import { openLibrary } from './library/profiles';
import { publishMorning } from './library/publish-morning';
import { formatCount, measureDurationMs, type Measurement } from './measurement';
import { OPTIONS, scaleLibrary } from './options';
import { waitForInsights, waitForMap } from './screen-conditions';
import { measureMedian, measureScreenMs, stopIdleWorker, waitUntilIndexed } from './timing';

const LARGE_LIBRARY = scaleLibrary(50_000);
const MAP_LIBRARY = scaleLibrary(4000);
const COLD_QUERIES = ['sleep', 'microglia receptor', 'Heart Failure', 'protein', '"stem cells"'];
/** The number of maps trained per round. */
const MAP_TRIAL_COUNT = 3;

/** Measures Insights, the first search and the map against the baseline. */
export async function* runBenchmark(): AsyncGenerator<Measurement> {
  const jobs = await compareBuilds(measureLargeLibrary);
  const size = formatCount(LARGE_LIBRARY.articleCount);
  yield* reportSpeedup(`Insights opens, first visit, ${size}`, jobs, 'firstVisitMs', 3);
  yield* reportSpeedup(`Insights opens after a morning, ${size}`, jobs, 'laterVisitMs', 3);
  yield* reportSpeedup(`First search, worker asleep, ${size}`, jobs, 'searchMs', 2);

  const maps = await compareBuilds(measureMap, MAP_TRIAL_COUNT * OPTIONS.roundCount);
  const mapLabel = `Map trained and shown, ${formatCount(MAP_LIBRARY.articleCount)}`;
  yield* reportSpeedup(mapLabel, maps, 'mapMs', 2);
}

async function measureLargeLibrary(
  build: Build,
): Promise<Record<'firstVisitMs' | 'laterVisitMs' | 'searchMs', number>> {
  await using app = await openLibrary(LARGE_LIBRARY, build);
  const firstVisitMs = await measureScreenMs(app, 'insights', waitForInsights);
  publishMorning(app.fakeServer, OPTIONS.seed);
  await app.sendRequest('refresh');
  await waitUntilIndexed(app);
  const laterVisitMs = await measureScreenMs(app, 'insights', waitForInsights);
  const searchMs = await measureMedian(COLD_QUERIES.length, async (trial) => {
    await stopIdleWorker(app);
    const request = { query: COLD_QUERIES[trial], topicId: DEFAULT_TOPIC.id };
    return measureDurationMs(() => app.sendRequest('searchArticles', request));
  });
  return { firstVisitMs, laterVisitMs, searchMs };
}

async function measureMap(build: Build): Promise<{ mapMs: number }> {
  await using app = await openLibrary(MAP_LIBRARY, build);
  return { mapMs: await measureScreenMs(app, 'map', waitForMap) };
}
