import { memoize, orderBy, partition, uniq } from 'es-toolkit';
import { addDays } from '@/lib/model/time/days';
import type { ContentsEntry } from './contents-entry';
import {
  AHEAD_OF_PRINT_KEY,
  getPublicationDate,
  getWeek,
  isSupplement,
  parseOrdinal,
  type Issue,
  type NumberedIssue,
} from './issue';
import { hasPageRange } from './page-order';

/** An issue whose month begins more than this many days from now is still being filled. */
const MAX_LEAD_DAYS = 31;

export interface IssueGroup<GroupIssue extends Issue = Issue> {
  issue: GroupIssue;
  entries: ContentsEntry[];
}

export const isInIssue = ({ volume, issue }: ContentsEntry): boolean => Boolean(volume ?? issue);

const getIssueKey = ({ volume = '', issue }: ContentsEntry): string =>
  `${volume}(${issue ?? ''})`.toLowerCase();

/**
 * Partitions a journal's `entries` into Ahead of print, followed by its issues or weeks, newest
 * first. Omits the imported entries that name no plausible issue.
 */
export function groupIssues(entries: ContentsEntry[], today: string): IssueGroup[] {
  const [importedEntries, fetchedEntries] = partition(entries, ({ isImported }) => isImported);
  if (lacksIssues(fetchedEntries)) return groupByWeek(fetchedEntries);
  const aheadEntries = fetchedEntries.filter((entry) => !isInIssue(entry) && entry.createdOn);
  // A reference may omit the issue number, or have a placeholder such as "0" or "n/a".
  const hasIssueNumbers = fetchedEntries.some(({ issue }) => issue);
  const namesIssue = ({ volume, issue }: ContentsEntry): boolean =>
    parseOrdinal(volume ?? issue) > 0 && (!hasIssueNumbers || issue !== undefined);
  // `describeIssue` reads the first entry, so the fetched ones come first.
  const numberedEntries = [
    ...fetchedEntries.filter(isInIssue),
    ...importedEntries.filter(namesIssue),
  ];
  return [
    { issue: { type: 'ahead', key: AHEAD_OF_PRINT_KEY }, entries: aheadEntries },
    ...sortIssues(
      Array.from(Map.groupBy(numberedEntries, getIssueKey), ([key, issueEntries]) => ({
        issue: describeIssue(key, issueEntries, today),
        entries: issueEntries,
      })),
    ),
  ];
}

/**
 * Returns the newest regular issue that has appeared and has a fetched entry, or else the newest
 * issue or week.
 */
export function findLatestGroup(groups: IssueGroup[]): IssueGroup | undefined {
  return (
    groups.find(
      ({ issue, entries }) =>
        issue.type === 'numbered' &&
        !issue.isForthcoming &&
        !isSupplement(issue) &&
        entries.some(({ isImported }) => !isImported),
    ) ?? groups.find(({ issue }) => issue.type !== 'ahead')
  );
}

/**
 * Returns true for a journal that publishes continuously. Either it has no volumes (bioRxiv), or in
 * its last two years it has article numbers instead of pages, no issue other than 1 (Nature
 * Communications), and volumes that span months (eLife). Each volume of a journal such as
 * NeuroImage is one month's issue.
 */
function lacksIssues(fetchedEntries: ContentsEntry[]): boolean {
  const unnumberedEntries = fetchedEntries.filter(
    (entry) => !isInIssue(entry) && !entry.aheadOfPrint,
  );
  if (unnumberedEntries.length > fetchedEntries.length / 2) return true;
  const numberedEntries = fetchedEntries.filter(isInIssue);
  if (numberedEntries.length === 0) return false;
  const lastYear = numberedEntries.reduce((maxYear, { year = 0 }) => Math.max(maxYear, year), 0);
  const recentEntries = numberedEntries.filter(({ year = 0 }) => year >= lastYear - 1);
  if (recentEntries.some(({ issue = '1' }) => issue !== '1')) return false;
  if (recentEntries.filter(hasPageRange).length >= recentEntries.length / 2) return false;
  const volumes = [...Map.groupBy(recentEntries, ({ volume }) => volume).values()];
  const spansMonths = (volumeEntries: ContentsEntry[]): boolean =>
    uniq(volumeEntries.flatMap(({ month, aheadOfPrint }) => (aheadOfPrint ? [] : (month ?? []))))
      .length > 1;
  const getSpread = (values: number[]): number => Math.max(...values) - Math.min(...values);
  const hasYearlyVolumes =
    getSpread(volumes.map(([{ volume }]) => parseOrdinal(volume))) <=
    getSpread(volumes.map(([{ year = 0 }]) => year));
  return hasYearlyVolumes || volumes.some(spansMonths);
}

export function groupByWeek(entries: ContentsEntry[]): IssueGroup[] {
  const getWeekStart = memoize((day?: string) => day && getWeek(day).startsOn);
  const weeks = Map.groupBy(entries, (entry) =>
    getWeekStart(entry.createdOn ?? getPublicationDate(entry)),
  );
  return [...weeks]
    .flatMap(([day, weekEntries]) => (day ? { issue: getWeek(day), entries: weekEntries } : []))
    .sort((a, b) => b.issue.key.localeCompare(a.issue.key));
}

function describeIssue(key: string, entries: ContentsEntry[], today: string): NumberedIssue {
  // A record that is still ahead of print has the date of its online publication.
  const finalEntries = entries.filter(({ aheadOfPrint }) => !aheadOfPrint);
  const { volume, issue: number, year, month } = finalEntries.at(0) ?? entries[0];
  const isInFuture = (getPublicationDate({ year, month }) ?? '') > addDays(today, MAX_LEAD_DAYS);
  const isForthcoming = finalEntries.length === 0 || isInFuture;
  return { type: 'numbered', key, volume, number, year, month, isForthcoming };
}

/** Sorts newest first. A supplement follows the last regular issue of its volume and month. */
function sortIssues(groups: IssueGroup<NumberedIssue>[]): IssueGroup[] {
  const issuesByVolume = Map.groupBy(
    groups.map(({ issue }) => issue),
    ({ volume }) => parseOrdinal(volume),
  );
  function getPositionInVolume(issue: NumberedIssue): number {
    if (!isSupplement(issue)) return parseOrdinal(issue.number);
    const earlierNumbers = (issuesByVolume.get(parseOrdinal(issue.volume)) ?? [])
      .filter((other) => !isSupplement(other) && (other.month ?? 0) <= (issue.month ?? 12))
      .map(({ number }) => parseOrdinal(number));
    return Math.max(0, ...earlierNumbers) + 0.5;
  }
  return orderBy(
    groups.map((group) => ({
      group,
      year: group.issue.year ?? 0,
      volume: parseOrdinal(group.issue.volume),
      position: getPositionInVolume(group.issue),
      month: group.issue.month ?? 0,
      key: group.issue.key,
    })),
    ['year', 'volume', 'position', 'month', 'key'],
    ['desc'],
  ).map(({ group }) => group);
}
