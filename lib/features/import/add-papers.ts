import { chunk } from 'es-toolkit';
import { getArticlesByAlias, saveArticles } from '@/lib/db/articles';
import { fetchDependencies } from '@/lib/features/fetching/service';
import { getIdentifierAliases } from '@/lib/model/aliases';
import type { Article, ArticleRecord, Identifiers } from '@/lib/model/article';
import { getArxivId } from '@/lib/model/arxiv';
import {
  createIdentifierFingerprint,
  computeFingerprint,
  type Fingerprint,
} from '@/lib/model/fingerprint';
import {
  resolveIdentifierCandidates,
  type LinkIdentifiers,
} from '@/lib/model/identifier-candidates';
import { WorkIndex } from '@/lib/model/work-index';
import { findArxivWorks } from '@/lib/sources/arxiv/find-works';
import { findCrossrefWork } from '@/lib/sources/crossref/work';
import { findWorks } from '@/lib/sources/pubmed/find-works';

/** Number of works per PubMed lookup. */
const LOOKUP_BATCH_SIZE = 200;

/**
 * Returns the article ID for each element of `identifierSets`: that of the stored article, else of
 * a new one from PubMed, else from arXiv or Crossref if the user has permitted it. Creates no mark or
 * library entry. Only the background worker may call this.
 */
export function addPapers(identifierSets: LinkIdentifiers[]): Promise<(number | undefined)[]> {
  return resolveIdentifierCandidates(identifierSets, findOrFetchArticles);
}

async function findOrFetchArticles(identifierSets: Identifiers[]): Promise<(number | undefined)[]> {
  const workIndex = new WorkIndex<Article & { fingerprint: Fingerprint }>();
  for (const article of await getArticlesByAlias(identifierSets.flatMap(getIdentifierAliases))) {
    workIndex.add({ ...article, fingerprint: computeFingerprint(article) });
  }
  const fingerprints = identifierSets.map(createIdentifierFingerprint);
  const articleIds = fingerprints.map((fingerprint) => workIndex.find(fingerprint).at(0)?.id);
  const missingIndexes = [...articleIds.keys()].filter((index) => articleIds[index] === undefined);
  for (const batch of chunk(missingIndexes, LOOKUP_BATCH_SIZE)) {
    const records = await findWorks(batch.map((index) => fingerprints[index]));
    const arxivRecords = await findInArxivIfPermitted(batch.map((index) => identifierSets[index]));
    const recordsByIndex = new Map<number, ArticleRecord>();
    for (const [batchIndex, index] of batch.entries()) {
      const record =
        records[batchIndex] ??
        arxivRecords[batchIndex] ??
        (await findInCrossrefIfPermitted(identifierSets[index]));
      if (record) recordsByIndex.set(index, record);
    }
    const savedIds = await saveArticles(
      Array.from(recordsByIndex.values(), (record) => ({ record })),
    );
    [...recordsByIndex.keys()].forEach(
      (index, batchIndex) => (articleIds[index] = savedIds[batchIndex]),
    );
  }
  return articleIds;
}

async function findInArxivIfPermitted(
  identifierSets: Identifiers[],
): ReturnType<typeof findArxivWorks> {
  return identifierSets.some(getArxivId) && (await fetchDependencies.hasPermission('arxiv'))
    ? findArxivWorks(identifierSets)
    : [];
}

async function findInCrossrefIfPermitted({ doi }: Identifiers): Promise<ArticleRecord | undefined> {
  return doi && (await fetchDependencies.hasPermission('crossref'))
    ? findCrossrefWork(doi)
    : undefined;
}
