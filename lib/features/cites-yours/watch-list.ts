import { difference, sortBy, union, uniq } from 'es-toolkit';
import { getFlaggedIds } from '@/lib/db/annotations';
import { getArticles } from '@/lib/db/articles';
import { defineDerived } from '@/lib/db/values';
import { getIdentifierAliases, parseIdentifierAlias } from '@/lib/model/aliases';
import type { Article, ArticleRecord } from '@/lib/model/article';
import { isArxivDoi } from '@/lib/model/arxiv';
import {
  computeFingerprint,
  createIdentifierFingerprint,
  type Fingerprint,
} from '@/lib/model/fingerprint';

export interface WatchedPaper {
  id: number;
  /** The aliases of all versions of the paper. */
  aliases: string[];
  /** True if the paper was added as the user's or a supervisor's. */
  isOwn: boolean;
  /** True if it was added as a supervisor's. */
  isByOthers?: boolean;
}

/** What an article can cite, most important first: the user's, a supervisor's or a watched paper. */
export const CITATION_REASONS = ['cites', 'supervisor', 'watched'] as const;
export type CitationReason = (typeof CITATION_REASONS)[number];

/** Returns the most important reason among `citedPapers`. */
export function getCitationReason(citedPapers: WatchedPaper[]): CitationReason {
  const ownPapers = citedPapers.filter(({ isOwn }) => isOwn);
  if (ownPapers.length === 0) return 'watched';
  return ownPapers.every(({ isByOthers }) => isByOthers) ? 'supervisor' : 'cites';
}

/** Pseudo feed ID of an article that was stored only because it cites a watched paper. */
export const CITING_FEED_ID = 'citing';

export const watchListStore = defineDerived<WatchedPaper[]>('citesYours:watched');

/** Returns the user's own papers and the papers flagged as watched, sorted by ID. */
export async function getWatchedArticles(): Promise<{ article: Article; isOwn: boolean }[]> {
  const ownPaperIds = await getFlaggedIds('authored');
  const articles = await getArticles(union(ownPaperIds, await getFlaggedIds('watched')));
  return sortBy(articles, ['id']).map((article) => ({
    article,
    isOwn: ownPaperIds.includes(article.id),
  }));
}

/** Returns `article` and the versions that it names, if PubMed may have them and they are not stored. */
export function listMissingPubmedWorks(article: Article): Fingerprint[] {
  const { source, versionIds, otherVersions = [] } = article;
  return [
    ...(source === 'pubmed' ? [] : [computeFingerprint(article)]),
    ...(versionIds ? [] : otherVersions.map(parseIdentifierAlias).map(createIdentifierFingerprint)),
  ].filter(({ ids }) => !isArxivDoi(ids.doi));
}

/** Returns a function that finds which of `papers` a record cites, other than its own versions. */
export function createCitationMatcher(
  papers: WatchedPaper[],
): (record: ArticleRecord) => WatchedPaper[] {
  const paperByAlias = new Map(
    papers.flatMap((paper) => paper.aliases.map((alias) => [alias, paper])),
  );
  const findPapers = (aliases: string[]): WatchedPaper[] =>
    aliases.flatMap((alias) => paperByAlias.get(alias) ?? []);
  return ({ references, ids, noticeOf = [] }) => {
    // A notice lists the paper that it corrects among its references.
    const subjectAliases = [ids, ...noticeOf.map((subject) => subject.ids)].flatMap(
      getIdentifierAliases,
    );
    return difference(uniq(findPapers(references)), findPapers(subjectAliases));
  };
}
