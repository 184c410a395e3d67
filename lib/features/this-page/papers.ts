import { findArticle, saveArticles } from '@/lib/db/articles';
import { findArticlesByIdentifiers } from '@/lib/db/find-by-identifiers';
import { getMarks } from '@/lib/db/marks';
import { markArticles } from '@/lib/db/user-actions';
import { getCurrentTopic } from '@/lib/db/topics';
import { fetchDependencies } from '@/lib/features/fetching/service';
import { addPapers } from '@/lib/features/import/add-papers';
import { predictRecords } from '@/lib/features/ranking/predict-records';
import { findWarningType } from '@/lib/features/retractions/flagged-works';
import { formatIdentifier, getLookupServiceName } from '@/lib/formats/read/paper-identifier';
import type { Article, Identifiers } from '@/lib/model/article';
import { isArxivDoi } from '@/lib/model/arxiv';
import { createIdentifierFingerprint } from '@/lib/model/fingerprint';
import type { WarningType } from '@/lib/model/notices';
import { findArxivWorks } from '@/lib/sources/arxiv/find-works';
import { findWorks } from '@/lib/sources/pubmed/find-works';
import { findMarkedVersion, type MarkedVersion } from './marked-version';
import type { PaperReference } from './page-paper';

export interface MarkPaperRequest {
  paper: PaperReference;
  topicId: string;
  /** Defaults to `starred` if the article is already starred, otherwise to `interesting`. */
  verdict?: 'interesting' | 'starred';
}

/**
 * Returns the stored article ID and the warning of `paper`, and the mark on another version of it.
 * Performs no network request or write.
 */
export async function findPaper(
  paper: PaperReference,
): Promise<{ id?: number; warningType?: WarningType; markedVersion?: MarkedVersion }> {
  const storedArticle = await findStoredArticle(paper);
  return {
    id: storedArticle?.id,
    warningType: await findWarningType(storedArticle ?? paper),
    markedVersion: await findMarkedVersion(paper, storedArticle),
  };
}

/**
 * Returns the predicted probability, or null if `paper` has no record or no model is trained.
 * Performs no network request or write.
 */
export async function predictPaperProbability(paper: PaperReference): Promise<number | null> {
  const record = (await findStoredArticle(paper)) ?? paper.record;
  const predictions = record && (await predictRecords(await getCurrentTopic(), [record]));
  return predictions?.[0].probability ?? null;
}

/**
 * Stores `paper` outside the inbox and returns its article ID. Page tags never modify a stored
 * article. Sends a request only if `paper.record` is missing or the page is NCBI's.
 */
export async function storePaper(paper: PaperReference): Promise<number> {
  const { ids, record, isNcbiPage } = paper;
  const storedArticle = await findStoredArticle(paper);
  if (storedArticle) return storedArticle.id;
  if (record) {
    const [fetchedId] = isNcbiPage ? await addPapers([ids]).catch(() => []) : [];
    return fetchedId ?? (await saveArticles([{ record }]))[0];
  }
  await assertCanLookUp(ids);
  const [id] = await addPapers([ids]);
  if (id === undefined) throw createNotFoundError(ids);
  return id;
}

/**
 * Stores and marks `paper` with the current time, replacing any previous mark, so that it sorts
 * first in Interesting.
 */
export async function markPaper({
  paper,
  topicId,
  verdict: requestedVerdict,
}: MarkPaperRequest): Promise<number> {
  const articleId = await storePaper(paper);
  const [previousMark] = await getMarks(topicId, [articleId]);
  const verdict =
    requestedVerdict ?? (previousMark?.verdict === 'starred' ? 'starred' : 'interesting');
  await markArticles([{ topicId, articleId, verdict, how: 'single', markedAt: Date.now() }]);
  return articleId;
}

/**
 * Fetches and stores the PubMed or arXiv record for `ids`, replacing the one built from page tags. Throws if
 * there is none.
 */
export async function completePaper(ids: Identifiers): Promise<number> {
  await assertCanLookUp(ids);
  const [record] = await (isArxivDoi(ids.doi)
    ? findArxivWorks([ids])
    : findWorks([createIdentifierFingerprint(ids)]));
  if (!record) throw createNotFoundError(ids);
  return (await saveArticles([{ record }]))[0];
}

async function findStoredArticle({ ids, record }: PaperReference): Promise<Article | undefined> {
  return record ? findArticle(record) : (await findArticlesByIdentifiers(ids)).at(0);
}

async function assertCanLookUp({ doi }: Identifiers): Promise<void> {
  if (isArxivDoi(doi) && !(await fetchDependencies.hasPermission('arxiv')))
    throw new Error('Tocsin needs your permission to contact arXiv.');
}

function createNotFoundError(ids: Identifiers): Error {
  return new Error(`${getLookupServiceName(ids)} has no record of ${formatIdentifier(ids)}.`);
}
