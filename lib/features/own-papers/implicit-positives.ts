import { intersection } from 'es-toolkit';
import { getFlaggedIds } from '@/lib/db/annotations';
import { getArticles } from '@/lib/db/articles';
import { getTopicGroupIds } from '@/lib/db/duplicate-topics';
import { getLogPosition, readChangeLog } from '@/lib/db/indexes/change-log';
import { defineDerived } from '@/lib/db/values';
import { hashAuthorLinks, hashLink } from '@/lib/features/ranking/learn/links';
import type { LinkFeature } from '@/lib/model/model-features';
import type { ImplicitPositive } from '@/lib/worker/contributions';
import { listAdditions, getOwnPapers, type OwnPaperAddition } from './additions';
import { countFlagRows } from './flags';
import { omitPublishedPreprints } from './published-versions';
import { computeTrainingWeights } from './weights';

interface RankingInputs {
  implicitPositives: ImplicitPositive[];
  linkFeatures: LinkFeature[];
  /** The articles that they were computed from. */
  articleIds: number[];
}

interface CachedInputs extends RankingInputs {
  cacheKey: string;
  /** The position in the change log. */
  position: number;
}

/**
 * Returns the user's own papers and the works that they cite as weighted implicit positives for
 * `topicId`.
 */
export async function getOwnPaperPositives(topicId: string): Promise<ImplicitPositive[]> {
  return (await loadRankingInputs(topicId)).implicitPositives;
}

/** Returns the model features for references and authors shared with the user's own papers. */
export async function getOwnPaperFeatures(topicId: string): Promise<LinkFeature[]> {
  return (await loadRankingInputs(topicId)).linkFeatures;
}

async function loadRankingInputs(topicId: string): Promise<RankingInputs> {
  const topicIds = await getTopicGroupIds(topicId);
  const additions = (await listAdditions()).filter((addition) =>
    topicIds.includes(addition.topicId),
  );
  if (additions.length === 0) return { implicitPositives: [], linkFeatures: [], articleIds: [] };
  // Cached, because computing the weights reads every paper, which would delay each mark.
  const cacheStore = defineDerived<CachedInputs>(`ownPapers:${topicId}`);
  const [cached, flagRowCounts, position] = await Promise.all([
    cacheStore.get(),
    countFlagRows(),
    getLogPosition(),
  ]);
  // The cache key includes the flag counts, because a merge may deliver an addition before its
  // articles and their flags.
  const cacheKey = JSON.stringify([additions, flagRowCounts]);
  if (cached?.cacheKey === cacheKey && cached.position === position) return cached;
  const log = cached?.cacheKey === cacheKey ? await readChangeLog(cached.position) : undefined;
  const isCurrent = cached && log && intersection(log.ids, cached.articleIds).length === 0;
  const inputs = isCurrent ? cached : await computeRankingInputs(additions);
  await cacheStore.set({ ...inputs, cacheKey, position });
  return inputs;
}

async function computeRankingInputs(additions: OwnPaperAddition[]): Promise<RankingInputs> {
  const allPapers = await getOwnPapers(additions);
  const allArticles = allPapers.map(({ record }) => record);
  const distinctArticles = new Set(omitPublishedPreprints(allArticles));
  const papers = allPapers.filter(({ record }) => distinctArticles.has(record));
  const citedArticles = await getArticles(await getFlaggedIds('citedByOwn'));
  const { ownWeights, citationWeights } = computeTrainingWeights(papers, citedArticles);
  const implicitPositives = [
    ...papers.map(({ record }, index) => ({ articleId: record.id, weight: ownWeights[index] })),
    ...citedArticles.map(({ id }, index) => ({ articleId: id, weight: citationWeights[index] })),
  ]
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => a.articleId - b.articleId);
  const referenceHashes = papers.flatMap(({ record }) => record.references.map(hashLink));
  const authorHashes = papers.flatMap(({ record }) => hashAuthorLinks(record));
  return {
    implicitPositives,
    articleIds: [...allArticles, ...citedArticles].map(({ id }) => id),
    linkFeatures: [
      { name: 'sharedReferences', hashes: Int32Array.from(new Set(referenceHashes)) },
      { name: 'coauthors', hashes: Int32Array.from(new Set(authorHashes)) },
    ],
  };
}
