import { expose } from 'comlink';
import { getTopicMarks } from '@/lib/db/marks';
import { buildCorpus } from '@/lib/features/ranking/learn/corpus';
import { toDocument } from '@/lib/features/ranking/learn/document';
import { readArticleMetadata } from '../article-index';
import { estimateInfluences, type FactorOddsRatios } from '../influences';
import { readLabeledArticles } from '../labeled-articles';
import { createSampleFilter, readSampleExclusions } from '../sample';
import { compareScorers, type ScorerComparison } from '../scorer-comparison';

const insightsApi = {
  async getInfluences(topicId: string): Promise<FactorOddsRatios> {
    const [marks, articles] = await Promise.all([getTopicMarks(topicId), readArticleMetadata()]);
    return estimateInfluences(marks, articles, createSampleFilter(await readSampleExclusions()));
  },
  async runComparison(
    topicId: string,
    onProgress: (fraction: number) => void,
    onResult: (comparison: ScorerComparison) => Promise<void>,
  ): Promise<void> {
    const { articles, labels } = await readLabeledArticles(topicId);
    const corpus = buildCorpus(articles.map(toDocument));
    for (const comparison of compareScorers(corpus, labels, onProgress)) await onResult(comparison);
  },
};

export type InsightsApi = typeof insightsApi;

expose(insightsApi);
