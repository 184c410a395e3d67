import { rescoreArticles } from '@/lib/features/ranking/rescore-articles';
import { resolveTopic } from '@/lib/features/ranking/resolve-topic';
import { findDemotedIds } from '@/lib/features/ranking/rule-matches';
import {
  canFetchIssues,
  getFetchLog,
  getFetchTime,
  isCoveredByFeeds,
  isFetchDue,
  isLatestCheckDue,
} from './fetch-log';
import type { JournalWithFeeds } from './followed-journals';
import { findLatestGroup, type IssueGroup } from './group-issues';
import { parseIssueKey, type Issue } from './issue';
import { findJournal, loadIssueGroups } from './load-journal';
import { getOpenedIssues } from './opened-issues';
import { sortByPage, sortNewestFirst, splitIntoSections, type ContentsSection } from './page-order';
import {
  getOpenedKey,
  listUnseenIds,
  loadReadingStatus,
  selectCurrentGroups,
} from './reading-status';

export interface IssueRequest {
  journalId: string;
  /** Defaults to the latest issue. */
  issueKey?: string;
}

export interface TableOfContents {
  journal: JournalWithFeeds;
  /** The stored issues, in the order of `groupIssues`. Only a followed journal has new articles. */
  issues: (Issue & { newCount: number })[];
  /** Absent if no issue is stored, or none has the requested key. */
  issue?: Issue;
  sections: ContentsSection[];
  /** The unmarked articles above the threshold. */
  picks: [id: number, probability: number][];
  /** True if at most stray articles of the issue are stored, until it is fetched. */
  isFragment: boolean;
  /** True for a week that the feeds have fetched up to their last poll, so that no other fetch does. */
  isFromFeeds?: boolean;
  /** The value for `recordOpenedIssue`. Absent if the issue does not count towards the shelf. */
  openedKey?: string;
}

/**
 * Returns the group with `issueKey`. By default returns the latest issue, or else Ahead of print.
 * That also applies if new records have changed the grouping from weeks to issues or back.
 */
export function selectGroup(groups: IssueGroup[], issueKey?: string): IssueGroup | undefined {
  const latestGroup = findLatestGroup(groups);
  const emptyIssue = parseIssueKey(issueKey ?? '');
  const isRegrouped =
    latestGroup && (latestGroup.issue.type === 'week') !== (emptyIssue?.type === 'week');
  if (issueKey === undefined || isRegrouped)
    return latestGroup ?? groups.find(({ entries }) => entries.length > 0);
  return (
    groups.find(({ issue }) => issue.key === (emptyIssue?.key ?? issueKey)) ??
    (emptyIssue && { issue: emptyIssue, entries: [] })
  );
}

/** Returns null if no feed or stored article has the journal. Sends no request. */
export async function getTableOfContents({
  topicId,
  journalId,
  issueKey,
}: IssueRequest & { topicId: string }): Promise<TableOfContents | null> {
  const journal = await findJournal(journalId);
  if (!journal) return null;
  const [groups, opened, log] = await Promise.all([
    loadIssueGroups(journal),
    getOpenedIssues(journal.id),
    getFetchLog(journal.id),
  ]);
  const group = selectGroup(groups, issueKey);
  await rescoreArticles({ topicId, ids: group?.entries.map(({ id }) => id) ?? [] });
  const status = await loadReadingStatus(topicId);
  const currentGroups = journal.feeds.length > 0 ? selectCurrentGroups(groups, opened) : [];
  // An empty Ahead of print can gain articles only from a fetch.
  const issues = groups
    .filter(({ entries }) => entries.length > 0 || canFetchIssues(journal))
    .map((group) => ({
      ...group.issue,
      newCount: currentGroups.includes(group)
        ? status.filterUnmarked(listUnseenIds(group, opened)).length
        : 0,
    }));
  if (!group) return { journal, issues, sections: [], picks: [], isFragment: true };

  const { issue, entries } = group;
  const isCurrent = currentGroups.includes(group);
  const picks = new Map(
    entries.flatMap(({ id }) => {
      const probability = status.getPickProbability(id);
      return probability === undefined ? [] : [[id, probability]];
    }),
  );
  for (const id of await findDemotedIds(await resolveTopic(topicId), [...picks.keys()]))
    picks.delete(id);
  const unmarkedIds = new Set(status.filterUnmarked([...picks.keys()]));
  const isUnchecked =
    (issueKey === undefined && isLatestCheckDue(log)) ||
    (!getFetchTime(group, log) && isFetchDue(journal, group, log));
  return {
    ...{ journal, issues, issue },
    sections: splitIntoSections((issue.type === 'ahead' ? sortNewestFirst : sortByPage)(entries)),
    picks: [...picks].filter(([id]) => unmarkedIds.has(id)),
    isFragment: isUnchecked && (!isCurrent || entries.length === 0),
    isFromFeeds: issue.type === 'week' && isCoveredByFeeds(journal, issue.startsOn),
    openedKey: isCurrent ? getOpenedKey(entries) : undefined,
  };
}
