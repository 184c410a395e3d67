import { getFlaggedIds } from '@/lib/db/flags';
import { listTopics } from '@/lib/db/topics';
import { getInbox } from '@/lib/features/inbox/inboxes';
import { loadMarkSummaries } from '@/lib/features/ranking/mark-index';
import { getRanking } from '@/lib/features/ranking/rankings';
import { toTopicFlagName } from '@/lib/model/annotations';
import { PROBABILITY_THRESHOLDS } from '@/lib/model/stop-rule';
import { getCreationKey, type ContentsEntry } from './contents-entry';
import { findLatestGroup, type IssueGroup } from './group-issues';
import type { OpenedIssues } from './opened-issues';

/** One topic's marks and predictions. */
export interface ReadingStatus {
  /** Returns the `ids` that are neither marked nor deleted. */
  filterUnmarked: (ids: number[]) => number[];
  /** Returns the probability of article `id` if it is above the threshold. */
  getPickProbability: (id: number) => number | undefined;
}

export async function loadReadingStatus(topicId: string): Promise<ReadingStatus> {
  const [topics, ranking, inbox, marks, deletedIds] = await Promise.all([
    listTopics(),
    getRanking(topicId),
    getInbox(topicId),
    loadMarkSummaries(topicId),
    getFlaggedIds(toTopicFlagName('deleted', topicId)),
  ]);
  const ruleKind = topics.find(({ id }) => id === topicId)?.stopRule.kind ?? 'usual';
  // A daily count has no fixed threshold.
  const threshold = PROBABILITY_THRESHOLDS[ruleKind === 'count' ? 'usual' : ruleKind];
  const listedIds = new Set(inbox?.ids.subarray(0, inbox.aboveThresholdCount));
  const excludedIds = new Set(ranking?.demotedIds)
    .difference(new Set(ranking?.promotedIds))
    .union(new Set(ranking?.knownArticleIds));
  const handledIds = new Set(marks.map(({ articleId }) => articleId).concat(deletedIds));
  return {
    filterUnmarked: (ids) => ids.filter((id) => !handledIds.has(id)),
    getPickProbability(id) {
      const probability = ranking?.probabilities[id] ?? NaN;
      const isPick = probability >= (listedIds.has(id) ? 0 : threshold) && !excludedIds.has(id);
      return isPick ? probability : undefined;
    },
  };
}

/**
 * Returns the groups whose articles can be new: Ahead of print, and the issues back to the last one
 * that the user opened, or else back to the latest.
 */
export function selectCurrentGroups(groups: IssueGroup[], opened: OpenedIssues): IssueGroup[] {
  const latestGroup = findLatestGroup(groups);
  if (!latestGroup) return groups;
  const latestIndex = groups.indexOf(latestGroup);
  const openedIndex = groups.findIndex(
    ({ issue }, index) => index >= latestIndex && opened.has(issue.key),
  );
  return groups.slice(0, Math.max(latestIndex, openedIndex) + 1);
}

/**
 * Returns the greatest creation key of `entries`, followed by the number of entries without a PMID
 * on its date, which the key cannot order. A later state of an issue gives a greater string.
 */
export function getOpenedKey(entries: ContentsEntry[]): string | undefined {
  const creationKey = entries.map(getCreationKey).sort().at(-1);
  if (!creationKey) return undefined;
  const [date] = creationKey.split(' ');
  return `${creationKey} ${String(listIdsWithoutPmid(entries, date).length).padStart(6, '0')}`;
}

/** Returns the IDs in the order in which this device stored the articles. */
function listIdsWithoutPmid(entries: ContentsEntry[], date: string): number[] {
  return entries
    .filter(({ pmid, createdOn = '' }) => !pmid && createdOn === date)
    .map(({ id }) => id)
    .sort((a, b) => a - b);
}

/** Returns the IDs of the articles that `group` did not have when the user last opened it. */
export function listUnseenIds({ issue, entries }: IssueGroup, opened: OpenedIssues): number[] {
  const openedKey = opened.get(issue.key) ?? '';
  // The keys of release 2.0 have no count, and cover their whole date.
  const [date, , seenCount = Infinity] = openedKey.split(' ') as [string, string?, string?];
  return [
    ...entries.filter((entry) => getCreationKey(entry) > openedKey).map(({ id }) => id),
    ...listIdsWithoutPmid(entries, date).slice(Number(seenCount)),
  ];
}
