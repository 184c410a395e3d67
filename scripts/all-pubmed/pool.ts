import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { memoize, once, partition, uniqBy } from 'es-toolkit';
import { countTerms, type TermCounts } from '@/lib/features/ranking/learn/terms';
import { sampleItems, createSeededRandom } from '@/lib/text/seeded-random';
import { listStreamNames } from '@/tests/support/labeled-streams';
import { getSharedPath } from '@/tests/support/shared-data';

/** Length of the simulation, in days. */
export const DAY_COUNT = 7;
/** Number of simulated new PubMed articles per day. */
const ARTICLES_PER_DAY = 5000;

export interface UserProfile {
  subjects?: string[];
  task?: string;
  take?: number;
  pool?: string;
  liked?: string[];
}

export interface DatasetRow {
  id?: string;
  title: string;
  abstract: string;
  authors?: string[];
  journal?: string;
  pmid?: string;
  references?: string[];
  label?: number;
  subjects?: string[];
}

export interface LabeledArticle {
  terms: TermCounts;
  isPositive: boolean;
}

export const USER_PROFILES = JSON.parse(
  readFileSync(getSharedPath('ranking/readers.json'), 'utf8'),
) as Record<string, UserProfile>;

export const loadDataset = memoize((name: string): DatasetRow[] =>
  gunzipSync(readFileSync(getSharedPath(`ranking/${name}.jsonl.gz`)))
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as DatasetRow),
);

const listDatasetNames = once(() => [
  'pubmed-mix',
  'libraries',
  'citeulike',
  ...listStreamNames().map((name) => `tasks/${name}`),
]);

/**
 * Uses only the title and abstract, because authors and journals would leak an article's source
 * dataset.
 */
const extractTerms = memoize(({ title, abstract }: DatasetRow) =>
  countTerms({ title, abstract, authors: [] }),
);
const normalizeTitle = memoize(({ title }: DatasetRow) =>
  title.toLowerCase().replace(/[^a-z]/g, ''),
);

/**
 * Returns the labeled rows of a user profile, the name of their dataset, and a predicate for the
 * positives.
 */
function loadLabeledRows({
  subjects,
  task,
  take: rowCount = 0,
  pool,
  liked: positiveIds = [],
}: UserProfile): {
  datasetName: string;
  rows: DatasetRow[];
  isPositive: (row: DatasetRow) => boolean;
} {
  if (subjects) {
    const rows = loadDataset('pubmed-mix').filter((row) => row.subjects);
    return {
      datasetName: 'pubmed-mix',
      rows,
      isPositive: (row) => subjects.some((name) => row.subjects?.includes(name)),
    };
  }
  if (pool)
    return {
      datasetName: pool,
      rows: loadDataset(pool),
      isPositive: ({ id = '' }) => positiveIds.includes(id),
    };
  const datasetName = `tasks/${task}`;
  return {
    datasetName,
    rows: loadDataset(datasetName).slice(-rowCount),
    isPositive: ({ label }) => label === 1,
  };
}

/**
 * Splits the labeled articles of `userProfile` in half, stratified by label. One half is returned
 * as `journals`. The other half is mixed into `week`, which is filled with articles from the other
 * datasets, all labeled negative.
 */
export function buildSimulatedWeek(
  userProfile: UserProfile,
  seed: number,
): { journals: LabeledArticle[]; week: LabeledArticle[] } {
  const shuffleItems = <Item>(items: Item[]): Item[] =>
    sampleItems(items, items.length, createSeededRandom(seed));
  const { datasetName, rows, isPositive } = loadLabeledRows(userProfile);
  const sortedRows = shuffleItems(uniqBy(rows, normalizeTitle)).sort(
    (a, b) => Number(isPositive(b)) - Number(isPositive(a)),
  );
  const [journalArticles, hiddenArticles] = partition(
    [...sortedRows.entries()],
    ([i]) => i % 2 === 0,
  ).map((half) =>
    half.map(([, row]) => ({ terms: extractTerms(row), isPositive: isPositive(row) })),
  );
  const labeledTitles = new Set(rows.map(normalizeTitle));
  // Excludes other years of the same journal club, whose positives would be counted as false
  // positives.
  const getDatasetFamily = (name: string): string => name.replace(/_\d{4}$/, '');
  const otherRows = listDatasetNames()
    .filter((name) => getDatasetFamily(name) !== getDatasetFamily(datasetName))
    .flatMap((name) => loadDataset(name))
    .filter((row) => !labeledTitles.has(normalizeTitle(row)));
  const fillerArticles = shuffleItems(uniqBy(otherRows, normalizeTitle))
    .slice(0, DAY_COUNT * ARTICLES_PER_DAY - hiddenArticles.length)
    .map((row) => ({ terms: extractTerms(row), isPositive: false }));
  return {
    journals: shuffleItems(journalArticles),
    week: shuffleItems([...hiddenArticles, ...fillerArticles]),
  };
}
