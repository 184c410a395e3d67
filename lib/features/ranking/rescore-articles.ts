import { chunk } from 'es-toolkit';
import { getArticles } from '@/lib/db/get-articles';
import { ignoreStorageFull } from '@/lib/db/storage-errors';
import { extractFeatures } from './learn/corpus';
import { getWorkingRanking } from './rankings';
import { resolveTopic } from './resolve-topic';
import { storeScores } from './stored-scores';
import { countRecordTerms } from './term-index';
import { getTopicModel } from './topic-model';

/** Maximum number of articles that one request reads. */
const MAX_RESCORED_COUNT = 2000;
const BATCH_SIZE = 500;

/** The articles whose stored scores come from the model of the ranking with `inputKey`. */
let rescored = { topicId: '', inputKey: 0, ids: new Set<number>() };

/**
 * Scores the articles of a screen that are outside the working set, for `getRanking` to return. Of
 * a long list it scores the first ones, and a further request continues with the next.
 */
export async function rescoreArticles(request: { topicId: string; ids: number[] }): Promise<void> {
  const topic = await resolveTopic(request.topicId);
  const ranking = await getWorkingRanking(topic.id);
  if (!ranking || ranking.basis === 'date') return;
  const { topicId, inputKey = 0 } = ranking;
  if (rescored.topicId !== topicId || rescored.inputKey !== inputKey)
    rescored = { topicId, inputKey, ids: new Set(ranking.ids) };
  const currentIds = rescored.ids;
  const staleIds = request.ids.filter((id) => !currentIds.has(id)).slice(0, MAX_RESCORED_COUNT);
  if (staleIds.length === 0) return;
  const { corpus, scoreFeatures } = await getTopicModel(topic);
  const [ids, scores]: number[][] = [[], []];
  for (const batch of chunk(staleIds, BATCH_SIZE)) {
    const articles = await getArticles(batch);
    const rows = extractFeatures(corpus.lsaModel, articles.map(countRecordTerms));
    ids.push(...articles.map(({ id }) => id));
    scores.push(...rows.map(scoreFeatures));
  }
  await storeScores({ topicId, ids: new Int32Array(ids), scores: new Float32Array(scores) })
    .then(() => staleIds.forEach((id) => currentIds.add(id)))
    .catch(ignoreStorageFull);
}
