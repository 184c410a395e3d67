import { toLocalDate } from '@/lib/model/time/local-date';
import type { JournalWithFeeds } from './followed-journals';
import { findLatestGroup } from './group-issues';
import type { Issue } from './issue';
import { findIssueGroups, getListKeys } from './journal-entries';
import { getLookupKeys, type JournalSegment } from './journal-index';
import { getOpenedIssues } from './opened-issues';
import { listUnseenIds, selectCurrentGroups } from './reading-status';

/** What the shelf needs of a journal's articles. It does not depend on the topic or its marks. */
interface CurrentContents {
  latestIssue?: Issue;
  /** True until the user opens `latestIssue`. */
  hasNewIssue: boolean;
  /** The articles of the groups that `selectCurrentGroups` returns. */
  currentIds: number[];
  unseenIds: number[];
}

/** `journalIndex.load` returns another array when any article has changed. */
const contentsCache = new WeakMap<JournalSegment[], Map<string, CurrentContents>>();

export async function getCurrentContents(
  segments: JournalSegment[],
  journal: JournalWithFeeds,
): Promise<CurrentContents> {
  const opened = await getOpenedIssues(journal.id);
  const inputKey = JSON.stringify([
    journal.id,
    getLookupKeys(journal),
    getListKeys(journal),
    toLocalDate(Date.now()),
    [...opened],
  ]);
  const contentsByInput = contentsCache.get(segments) ?? new Map<string, CurrentContents>();
  const cachedContents = contentsByInput.get(inputKey);
  if (cachedContents) return cachedContents;

  const groups = findIssueGroups(segments, journal);
  const latestIssue = findLatestGroup(groups)?.issue;
  const currentGroups = selectCurrentGroups(groups, opened);
  const contents = {
    latestIssue,
    hasNewIssue: latestIssue !== undefined && !opened.has(latestIssue.key),
    currentIds: currentGroups.flatMap(({ entries }) => entries.map(({ id }) => id)),
    unseenIds: currentGroups.flatMap((group) => listUnseenIds(group, opened)),
  };
  contentsCache.set(segments, contentsByInput.set(inputKey, contents));
  return contents;
}
