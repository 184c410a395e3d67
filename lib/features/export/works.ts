import { uniq } from 'es-toolkit';
import { loadOtherVersions, getArticles } from '@/lib/db/get-articles';
import { getLibraryEntries } from '@/lib/db/library';
import { assignKeys } from '@/lib/features/citation-keys/assign-keys';
import type { ClaimCache } from '@/lib/features/citation-keys/claim-cache';
import { getCitationKeys } from '@/lib/features/citation-keys/queries';
import { toDoiAlias } from '@/lib/model/aliases';
import type { Article } from '@/lib/model/article';

/** One entry of an export, which may represent several versions of a paper. */
export interface ExportedWork {
  /** The version to cite. */
  article: Article;
  /** The ids of the requested versions that this entry represents. */
  requestedIds: number[];
}

export function getWorkArticleIds({ article, requestedIds }: ExportedWork): number[] {
  return uniq([...requestedIds, article.id]);
}

/**
 * Groups articles into works, deduplicated across batches. A published preprint resolves to its
 * journal version.
 */
export class WorkCollector {
  private readonly requestedIds: Set<number>;
  private readonly collectedIds = new Set<number>();

  constructor(requestedIds: number[]) {
    this.requestedIds = new Set(requestedIds);
  }

  async collectWorks(articles: Article[]): Promise<ExportedWork[]> {
    const works: ExportedWork[] = [];
    for (const article of articles) {
      if (this.collectedIds.has(article.id)) continue;
      const work = await this.resolveWork(article);
      for (const id of work.requestedIds) this.collectedIds.add(id);
      works.push(work);
    }
    return works;
  }

  private async resolveWork(requestedArticle: Article): Promise<ExportedWork> {
    if (!requestedArticle.versionIds)
      return { article: requestedArticle, requestedIds: [requestedArticle.id] };
    const article = await getVersionToCite(requestedArticle);
    const ids = [requestedArticle.id, article.id];
    const otherVersionIds = (article.versionIds ?? []).filter((id) => this.requestedIds.has(id));
    for (const otherVersion of await getArticles(otherVersionIds)) {
      if ((await getVersionToCite(otherVersion)).id === article.id) ids.push(otherVersion.id);
    }
    return {
      article: await withArxivPreprint(article),
      requestedIds: uniq(ids).filter((id) => this.requestedIds.has(id)),
    };
  }
}

/**
 * Returns the published version of `article` if one exists, unless `article` was imported from a
 * file.
 */
async function getVersionToCite(article: Article): Promise<Article> {
  const versions = article.form === 'preprint' ? await loadOtherVersions(article) : [];
  if (versions.length === 0) return article;
  const [entry] = await getLibraryEntries([article.id]);
  // A link reported by a source takes precedence over a title match.
  const isLinkedByAlias = (version: Article): boolean =>
    version.aliases.some((alias) => article.otherVersions?.includes(alias)) ||
    article.aliases.some((alias) => version.otherVersions?.includes(alias));
  return entry?.asImported ? article : (versions.find(isLinkedByAlias) ?? versions[0]);
}

/** Adds the DOI and categories of a journal article's stored arXiv paper, which exports name. */
async function withArxivPreprint(article: Article): Promise<Article> {
  const versions = article.form === 'preprint' ? [] : await loadOtherVersions(article);
  const { ids, arxivCategories } = versions.find((version) => version.arxivCategories) ?? {};
  return ids?.doi ? { ...article, arxivCategories, otherVersions: [toDoiAlias(ids.doi)] } : article;
}

/**
 * Returns each work's keys, assigning missing ones. A work whose preprint has a key gets no new
 * key.
 */
export async function getOrAssignWorkKeys(
  works: ExportedWork[],
  claimCache?: ClaimCache,
): Promise<string[][]> {
  const getPreprintIds = ({ article, requestedIds }: ExportedWork): number[] =>
    requestedIds.filter((id) => id !== article.id);
  const preprintKeys = await getCitationKeys(works.flatMap(getPreprintIds));
  const hasPreprintKey = (work: ExportedWork): boolean =>
    getPreprintIds(work).some((id) => preprintKeys.has(id));
  const citedVersionKeys = [
    ...(await getCitationKeys(works.filter(hasPreprintKey).map(({ article }) => article.id))),
    ...(await assignKeys(
      works.filter((work) => !hasPreprintKey(work)).map(({ article }) => article),
      claimCache,
    )),
  ];
  const keys = new Map([...preprintKeys, ...citedVersionKeys]);
  return works.map((work) => uniq(getWorkArticleIds(work).flatMap((id) => keys.get(id) ?? [])));
}
