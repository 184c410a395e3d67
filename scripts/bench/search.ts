import { median } from 'es-toolkit';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import { createSeededRandom, sampleItems } from '@/lib/text/seeded-random';
import type { Tocsin } from '@/tests/browser/support/tocsin';
import { measureAtEachSize, type Step } from './libraries';
import { measureDurationMs, type Measurement } from './measurement';
import { stopIdleWorker } from './timing';

const QUERIES = [
  'sleep',
  'the',
  'microglia receptor',
  '"stem cells"',
  'phosphor*',
  'author:"Wang Y"',
  'journal:nature year:2015-2026',
  'cancer OR tumour -breast',
  'memory folder:interesting',
];
/** Queries without operators, which also return related articles. */
const SUBJECT_QUERIES = [
  'Alzheimer Disease',
  'Neoplasms',
  'Gene Expression Regulation',
  'Heart Failure',
  'Anti-Bacterial Agents',
  'Magnetic Resonance Imaging',
  'Head and Neck Neoplasms',
];
const PARAGRAPH =
  'Microglia gather around amyloid plaques, and variants of TREM2 raise the risk of Alzheimer’s ' +
  'disease. Sleep loss speeds the spread of tau through the hippocampus in mice. Whether these ' +
  'findings hold in patients is unknown, although plasma markers now track the disease well.';
/** Number of articles for which the similarity search is timed. */
const SIMILARITY_TRIAL_COUNT = 15;

const search = (app: Tocsin, query: string): Promise<unknown> =>
  app.sendRequest('searchArticles', { query, topicId: DEFAULT_TOPIC.id });
const findSimilar = (app: Tocsin, id: number): Promise<unknown> =>
  app.sendRequest('getSimilarArticles', id);

/** Returns the duration of `request` for each of `inputs`, until the worker has responded. */
async function measureRequests<Input>(
  app: Tocsin,
  request: (app: Tocsin, input: Input) => Promise<unknown>,
  inputs: Input[],
): Promise<number[]> {
  const timesMs: number[] = [];
  for (const input of inputs) timesMs.push(await measureDurationMs(() => request(app, input)));
  return timesMs;
}

/** The steps that follow a cold one find the worker awake. */
const STEPS: Step[] = [
  {
    name: 'Search, worker asleep',
    async measure({ app }) {
      await stopIdleWorker(app);
      return measureDurationMs(() => search(app, QUERIES[0]));
    },
  },
  {
    name: 'Search, median',
    limitMs: 100,
    measure: async ({ app }) => median(await measureRequests(app, search, QUERIES)),
  },
  {
    name: 'Search, slowest',
    measure: async ({ app }) => Math.max(...(await measureRequests(app, search, QUERIES))),
  },
  {
    name: 'Search with related articles, slowest',
    limitMs: 300,
    measure: async ({ app }) => Math.max(...(await measureRequests(app, search, SUBJECT_QUERIES))),
  },
  {
    name: 'Papers to cite for a paragraph',
    limitMs: 300,
    measure: ({ app }) => measureDurationMs(() => search(app, PARAGRAPH)),
  },
  {
    name: 'Similar articles, worker asleep',
    async measure({ app, ids }) {
      await stopIdleWorker(app);
      return measureDurationMs(() => findSimilar(app, ids[0]));
    },
  },
  {
    name: 'Similar articles, median',
    limitMs: 100,
    async measure({ app, ids }) {
      const sampleIds = sampleItems(ids, SIMILARITY_TRIAL_COUNT, createSeededRandom(1));
      return median(await measureRequests(app, findSimilar, sampleIds));
    },
  },
];

export function runBenchmark(): AsyncGenerator<Measurement> {
  return measureAtEachSize(STEPS);
}
