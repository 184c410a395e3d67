import { readIndexPart, writeIndexPart } from '@/lib/db/indexes/stored-index';
import { sampleItems, createSeededRandom } from '@/lib/text/seeded-random';
import { fitLsaModel, MAX_LSA_SAMPLE_SIZE, type LsaModel } from './learn/lsa-model';
import type { TermCounts } from './learn/terms';
import { isFromFeed, WINDOW_LIMITS, type RecentArticles } from './recent-articles';
import { TERMS_VERSION } from './term-index';

export interface StoredLsaModel extends LsaModel {
  id: string;
  version: string;
  sampleIds: Int32Array;
  /** The highest article ID, and the number of recent feed articles, when the model was fitted. */
  lastId: number;
  feedCount: number;
}

const INDEX_NAME = 'lsa';
/** The second number must be raised by any change to `fitLsaModel` or `computeLatentVectors`. */
const VERSION = `${TERMS_VERSION}.1`;
/**
 * The model is refitted when the number of new and removed articles exceeds this fraction of the
 * recent stream.
 */
const REFIT_FRACTION = 0.5;
/** Below this number of articles, fitting is fast, so any new article triggers a refit. */
const SMALL_SAMPLE_SIZE = 300;
/**
 * Maximum number of non-stream articles, such as imports, as a fraction of a large stream sample.
 */
const MAX_LIBRARY_FRACTION = 0.2;

let cachedModel: StoredLsaModel | undefined;

/** Returns the stored model, or fits and stores one if it is missing or stale. */
export async function loadLsaModel(
  recent: RecentArticles,
  getTermsById: () => Map<number, TermCounts>,
): Promise<StoredLsaModel> {
  const id = await readIndexPart<string>(INDEX_NAME, 'id');
  let model =
    cachedModel?.id === id ? cachedModel : await readIndexPart<StoredLsaModel>(INDEX_NAME, 'model');
  if (model?.version !== VERSION || model.id !== id || isStale(model, recent)) {
    model = fitStoredModel(recent, getTermsById());
    await writeIndexPart(INDEX_NAME, 'model', model);
    await writeIndexPart(INDEX_NAME, 'id', model.id);
  }
  return (cachedModel = model);
}

function isStale(model: StoredLsaModel, { articles, libraryIds }: RecentArticles): boolean {
  const removedIds = new Set(model.sampleIds);
  for (const { id } of articles) removedIds.delete(id);
  const newCount = Math.max(
    articles.filter(({ id }) => id > model.lastId).length,
    articles.length - libraryIds.length - model.feedCount,
  );
  const baselineCount = Math.min(
    WINDOW_LIMITS.streamCount,
    Math.max(model.feedCount, model.sampleSize),
  );
  return (
    newCount + removedIds.size >
    (baselineCount < SMALL_SAMPLE_SIZE ? 0 : REFIT_FRACTION * baselineCount)
  );
}

function fitStoredModel(
  { articles, streamIds, libraryIds }: RecentArticles,
  termsById: Map<number, TermCounts>,
): StoredLsaModel {
  const streamSample = sampleItems(streamIds, MAX_LSA_SAMPLE_SIZE, createSeededRandom(1));
  // Limits the library sample so that the latent dimensions mainly discriminate between stream
  // articles.
  const librarySampleSize = Math.max(SMALL_SAMPLE_SIZE, MAX_LIBRARY_FRACTION * streamSample.length);
  const sampleIds = [
    ...streamSample,
    ...sampleItems(libraryIds, librarySampleSize, createSeededRandom(1)),
  ];
  return {
    ...fitLsaModel(sampleIds.flatMap((id) => termsById.get(id) ?? [])),
    id: crypto.randomUUID(),
    version: VERSION,
    sampleIds: Int32Array.from(sampleIds),
    lastId: articles.at(-1)?.id ?? 0,
    feedCount: articles.filter(isFromFeed).length,
  };
}
