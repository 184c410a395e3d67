import { uniq } from 'es-toolkit';
import type { CatalogEntry, IssueKey } from './catalog';

/** Ranks in a combined table of contents. A missing entry is last. */
export interface ContentsOrder {
  /** Is equal for the articles of one issue. */
  getIssueRank: (entry?: CatalogEntry) => number;
  getContentsRank: (entry?: CatalogEntry) => number;
}

/** Orders by journal name, then articles without an issue, then newest issue, then first page. */
export function createContentsOrder(entries: CatalogEntry[]): ContentsOrder {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const compareLatestFirst = (a: string, b: string): number =>
    Number(!b) - Number(!a) || compare(b, a);
  const compareIssues = (a: IssueKey, b: IssueKey): number =>
    compare(a[0], b[0]) || compareLatestFirst(a[1], b[1]) || compareLatestFirst(a[2], b[2]);
  // Each segment of the catalog has its own array for an issue.
  const issues = uniq(entries.map(({ issue }) => issue)).sort(compareIssues);
  const ranks = new Map<IssueKey | undefined, number>();
  let rank = 0;
  issues.forEach((issue, index) => {
    if (index > 0 && compareIssues(issues[index - 1], issue) !== 0) rank++;
    ranks.set(issue, rank);
  });
  const getIssueRank = (entry?: CatalogEntry): number => ranks.get(entry?.issue) ?? rank + 1;
  return {
    getIssueRank,
    getContentsRank: (entry) => getIssueRank(entry) * 2 ** 32 + ((entry?.firstPage ?? 0) % 2 ** 32),
  };
}
