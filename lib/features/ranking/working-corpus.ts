import { difference } from 'es-toolkit';
import { getArticles } from '@/lib/db/get-articles';
import { getIdLimit, SUPERSEDED_ID } from '@/lib/db/indexes/segment';
import {
  deleteIndexParts,
  listIndexParts,
  readIndexPart,
  writeIndexPart,
} from '@/lib/db/indexes/stored-index';
import { ignoreStorageFull } from '@/lib/db/storage-errors';
import { assembleFeatures, extractFeatures, type Corpus, type Features } from './learn/corpus';
import { computeLatentVectors } from './learn/lsa-model';
import type { TermCounts } from './learn/terms';
import { loadLsaModel, type StoredLsaModel } from './stored-lsa-model';
import { countRecordTerms, termIndex, unpackTerms, type TermSegment } from './term-index';
import { loadWorkingSet, type WorkingSet } from './working-set';

/** A corpus whose row indexes are article IDs. */
export interface StoredCorpus extends Corpus {
  lsaModel: StoredLsaModel;
}

const LATENT_INDEX_NAME = 'latent-vectors';

/** Keyed by a segment's `entries`, which all of its snapshots share. */
const featureCache = new WeakMap<Uint32Array, { lsaModelId: string; rows: Features[] }>();
let corpusCache: { segments: TermSegment[]; corpus: StoredCorpus } | undefined;

/** Returns the features of the working set's articles, and of no others. */
export async function loadWorkingCorpus(workingSet?: WorkingSet): Promise<StoredCorpus> {
  const { recent, topics } = workingSet ?? (await loadWorkingSet());
  const ids = new Set([...recent.streamIds, ...recent.libraryIds]);
  for (const { rankedIds, training, hasInputs } of topics)
    if (hasInputs) for (const id of rankedIds.concat(training.articleIds)) ids.add(id);

  return navigator.locks.request('corpus', async () => {
    const segments = await termIndex.load(ids);
    const lsaModel = await loadLsaModel(recent, () => indexTermsById(segments));
    if (corpusCache?.segments !== segments || corpusCache.corpus.lsaModel !== lsaModel) {
      const rows = await loadRows(segments, lsaModel);
      corpusCache = { segments, corpus: { lsaModel, rows, streamIds: [] } };
    }
    const { rows } = corpusCache.corpus;
    return { lsaModel, rows, streamIds: recent.streamIds.filter((id) => id in rows) };
  });
}

/** Returns a copy of `corpus` that also has the stored articles among `ids`. */
export async function extendCorpus(corpus: StoredCorpus, ids: number[]): Promise<StoredCorpus> {
  const articles = await getArticles(ids.filter((id) => !(id in corpus.rows)));
  const rows = corpus.rows.slice();
  const features = extractFeatures(corpus.lsaModel, articles.map(countRecordTerms));
  articles.forEach(({ id }, index) => (rows[id] = features[index]));
  return { ...corpus, rows };
}

function indexTermsById(segments: TermSegment[]): Map<number, TermCounts> {
  return new Map(
    segments.flatMap((segment) =>
      unpackTerms(segment).map((terms, row) => [segment.ids[row], terms] as const),
    ),
  );
}

async function loadRows(segments: TermSegment[], lsaModel: StoredLsaModel): Promise<Features[]> {
  const rows = new Array<Features>(getIdLimit(segments));
  await Promise.all(
    segments.map(async (segment) => {
      const features = await loadSegmentFeatures(segment, lsaModel);
      segment.ids.forEach((id, row) => id !== SUPERSEDED_ID && (rows[id] = features[row]));
    }),
  );
  const keys = segments.map(({ key }) => key);
  const storedKeys = await listIndexParts(LATENT_INDEX_NAME);
  await deleteIndexParts(LATENT_INDEX_NAME, difference(storedKeys, keys));
  return rows;
}

/** Stores the latent vectors of `segment`, because projection is the slowest step. */
async function loadSegmentFeatures(
  segment: TermSegment,
  lsaModel: StoredLsaModel,
): Promise<Features[]> {
  const cacheEntry = featureCache.get(segment.entries);
  if (cacheEntry?.lsaModelId === lsaModel.id) return cacheEntry.rows;
  const terms = unpackTerms(segment);
  let vectors = await readIndexPart<{ lsaModelId: string; values: Float32Array }>(
    LATENT_INDEX_NAME,
    segment.key,
  );
  if (vectors?.lsaModelId !== lsaModel.id) {
    vectors = { lsaModelId: lsaModel.id, values: computeLatentVectors(lsaModel, terms) };
    await writeIndexPart(LATENT_INDEX_NAME, segment.key, vectors).catch(ignoreStorageFull);
  }
  const rows = assembleFeatures(terms, vectors.values);
  featureCache.set(segment.entries, { lsaModelId: lsaModel.id, rows });
  return rows;
}
