import { listFeedsWithStates } from '@/lib/db/list-feeds';
import { getCurrentContents } from './current-contents';
import { listFollowedJournals, type JournalWithFeeds } from './followed-journals';
import type { Issue } from './issue';
import { journalIndex, type JournalSegment } from './journal-index';
import { loadReadingStatus, type ReadingStatus } from './reading-status';

/** The counts are of unmarked articles, in the groups that `selectCurrentGroups` returns. */
export interface JournalSummary {
  latestIssue?: Issue;
  /** True until the user opens `latestIssue`. */
  hasNewIssue: boolean;
  newCount: number;
  pickCount: number;
}

/** Returns the summary of each followed journal, by journal ID. */
export async function getShelf(topicId: string): Promise<Record<string, JournalSummary>> {
  const [status, segments, feeds] = await Promise.all([
    loadReadingStatus(topicId),
    journalIndex.load(),
    listFeedsWithStates(),
  ]);
  const summaries = listFollowedJournals(feeds).map(
    async (journal) => [journal.id, await summarizeJournal(segments, journal, status)] as const,
  );
  return Object.fromEntries(await Promise.all(summaries));
}

async function summarizeJournal(
  segments: JournalSegment[],
  journal: JournalWithFeeds,
  status: ReadingStatus,
): Promise<JournalSummary> {
  const { currentIds, unseenIds, ...summary } = await getCurrentContents(segments, journal);
  const pickIds = currentIds.filter((id) => status.getPickProbability(id) !== undefined);
  return {
    ...summary,
    newCount: status.filterUnmarked(unseenIds).length,
    pickCount: status.filterUnmarked(pickIds).length,
  };
}
