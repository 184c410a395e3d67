import type { ArticleRecord } from './article';
import { addDays } from './time/days';

/** The number of days to wait for an issue assignment. Some journals never assign one. */
const ISSUE_TIMEOUT_DAYS = 3 * 365;

/** Returns the earliest `createdOn` date for which a record still awaits its issue. */
export function getIssueCutoffDate(today: string): string {
  return addDays(today, -ISSUE_TIMEOUT_DAYS);
}

export function isAwaitingIssue(
  { source, aheadOfPrint, createdOn }: ArticleRecord,
  today: string,
): boolean {
  // Many feeds never state an issue, so their items would wait until the cutoff.
  if (source === 'publisher') return false;
  return Boolean(aheadOfPrint && createdOn && createdOn >= getIssueCutoffDate(today));
}
