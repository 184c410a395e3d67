import { computeChecksum } from '@/lib/db/checksum';
import { getLogPosition } from '@/lib/db/indexes/change-log';
import { deleteObsoleteTopicData } from '@/lib/db/indexes/topic-data';
import { createDateRanking, type Ranking } from '@/lib/model/ranking';
import { predictCorpus } from './learn/predict-corpus';
import { getWorkingRanking, putRanking } from './rankings';
import { getRuleMatches } from './rule-matches';
import { storeScores } from './stored-scores';
import { computeModelChecksum, fitTopicModel } from './topic-model';
import { loadWorkingCorpus } from './working-corpus';
import { loadWorkingSet, type TopicWorkingSet, type WorkingSet } from './working-set';

/** Ranks each topic whose articles, marks or settings have changed, the current topic first. */
export async function updateRankings(onRanked: () => void = () => {}): Promise<void> {
  const logPosition = await getLogPosition();
  const workingSet = await loadWorkingSet();
  for (const topicSet of workingSet.topics) {
    const { topic, rankedIds } = topicSet;
    const [modelChecksum, previousRanking] = await Promise.all([
      computeModelChecksum(topicSet),
      getWorkingRanking(topic.id),
    ]);
    const inputKey = computeChecksum([
      [logPosition, modelChecksum, topic.always, topic.never],
      new Int32Array(rankedIds),
    ]);
    if (previousRanking?.inputKey === inputKey) continue;
    const ranking = await computeRanking(workingSet, topicSet);
    // Once per fetch and not per mark, so that an article has a score when it leaves the ranking.
    if (ranking.ids.at(-1) !== previousRanking?.ids.at(-1)) await storeScores(ranking);
    await putRanking({ ...ranking, ...(await getRuleMatches(topic, rankedIds)), inputKey });
    onRanked();
  }
  await deleteObsoleteTopicData();
}

async function computeRanking(workingSet: WorkingSet, topicSet: TopicWorkingSet): Promise<Ranking> {
  const { topic, training, rankedIds, hasInputs } = topicSet;
  const dateRanking = createDateRanking(topic.id);
  if (!hasInputs) return dateRanking;
  const corpus = await loadWorkingCorpus(workingSet);
  const { basis, extractors, stackedModel } = await fitTopicModel(topic, training, corpus);
  if (basis === 'date') return dateRanking;
  const ids = rankedIds.filter((id) => id in corpus.rows);
  const rows = ids.map((id) => corpus.rows[id]);
  const { logOdds: scores, features } = predictCorpus(stackedModel, extractors, rows);
  return {
    ...{ ...dateRanking, basis, scores, features },
    ids: new Int32Array(ids),
    knownArticleIds: Int32Array.from(training.allImplicitPositives, ({ articleId }) => articleId),
  };
}
