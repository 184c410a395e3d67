import type { Article } from '@/lib/model/article';
import { computeFingerprint } from '@/lib/model/fingerprint';
import { isLikelyVersionPair } from '@/lib/model/same-work';

/**
 * Omits each arXiv paper whose journal version is also in `articles`, so that the work counts once.
 * Both keep their flags, so either remains when the other's addition is undone.
 */
export function omitPublishedPreprints(articles: Article[]): Article[] {
  if (!articles.some(({ source }) => source === 'arxiv')) return articles;
  const journalArticles = articles.filter(({ form }) => form !== 'preprint');
  const journalAliases = new Set(journalArticles.flatMap(({ aliases }) => aliases));
  const fingerprintsByTitle = Map.groupBy(
    journalArticles.map((article) => computeFingerprint(article)),
    ({ letters }) => letters,
  );
  const isPublished = (preprint: Article): boolean => {
    if (preprint.otherVersions?.some((alias) => journalAliases.has(alias))) return true;
    const fingerprint = computeFingerprint(preprint);
    const candidates = fingerprintsByTitle.get(fingerprint.letters) ?? [];
    return candidates.some((candidate) => isLikelyVersionPair(fingerprint, candidate));
  };
  return articles.filter((article) => article.source !== 'arxiv' || !isPublished(article));
}
