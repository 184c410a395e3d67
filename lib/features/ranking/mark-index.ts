import { union } from 'es-toolkit';
import { db } from '@/lib/db/database';
import { packColumns, unpackColumns, type Columns } from '@/lib/db/indexes/columns';
import type { Changes } from '@/lib/db/indexes/cursor';
import { defineIndex } from '@/lib/db/indexes/stored-index';
import { updateIndex } from '@/lib/db/indexes/update-index';
import { isLive } from '@/lib/db/user-data-rows';
import type { Impression, Mark } from '@/lib/model/mark';
import type { UserData } from '@/lib/model/user-data';

/** A mark without its impression's features, in about 30 bytes. */
export interface MarkSummary
  extends
    Pick<Mark, 'articleId' | 'verdict' | 'markedAt' | 'how'>,
    Pick<Impression, 'aboveLine' | 'placing'> {
  sequence: number;
  /** The `markedAt` of the first mark that this one replaced, or else its own. */
  firstMarkedAt: number;
  /** `scored` if the impression recorded the model's inputs. */
  impression: 'none' | 'unscored' | 'scored';
}

type MarksByTopicId = Partial<Record<string, Columns<MarkSummary>>>;

const markIndex = defineIndex({
  name: 'marks',
  version: 2,
  table: db.marks,
  createState: (): MarksByTopicId => ({}),
});

/** The stored marks that this worker has read, by topic ID and article ID. */
const markCaches = new Map<string, Map<number, UserData<Mark>>>();

/** Returns the live marks of `topicId`, oldest first. */
export async function loadMarkSummaries(topicId: string): Promise<readonly MarkSummary[]> {
  const { state } = await updateIndex(markIndex, { applyChanges });
  return unpackColumns(state[topicId] ?? {});
}

/** Returns the marks of `summaries`. Reads only those that have an impression. */
export async function loadMarks(topicId: string, summaries: MarkSummary[]): Promise<Mark[]> {
  const cache = markCaches.get(topicId) ?? new Map<number, UserData<Mark>>();
  markCaches.set(topicId, cache);
  const isCached = ({ articleId, sequence, markedAt }: MarkSummary): boolean =>
    cache.get(articleId)?.sequence === sequence && cache.get(articleId)?.markedAt === markedAt;
  const missingKeys = summaries
    .filter((summary) => summary.impression !== 'none' && !isCached(summary))
    .map(({ articleId }): [string, number] => [topicId, articleId]);
  for (const mark of await db.marks.bulkGet(missingKeys)) if (mark) cache.set(mark.articleId, mark);
  return summaries.map(({ articleId, verdict, markedAt, how, impression }) => ({
    ...{ topicId, articleId, verdict, markedAt, how },
    shown: impression === 'none' ? undefined : cache.get(articleId)?.shown,
  }));
}

function applyChanges(state: MarksByTopicId, { articleIds, rows }: Changes<UserData<Mark>>): void {
  const changedIds = new Set(articleIds);
  const marksByTopicId = Map.groupBy(rows.filter(isLive), ({ topicId }) => topicId);
  for (const topicId of union(Object.keys(state), [...marksByTopicId.keys()])) {
    const summaries = unpackColumns(state[topicId] ?? {});
    const replacedSummaries = new Map(
      summaries
        .filter(({ articleId }) => changedIds.has(articleId))
        .map((summary) => [summary.articleId, summary]),
    );
    const marks = marksByTopicId.get(topicId) ?? [];
    if (replacedSummaries.size + marks.length === 0) continue;
    state[topicId] = packColumns(
      summaries
        .filter(({ articleId }) => !changedIds.has(articleId))
        .concat(marks.map((mark) => summarizeMark(mark, replacedSummaries.get(mark.articleId))))
        .sort((a, b) => a.markedAt - b.markedAt || a.articleId - b.articleId),
    );
  }
}

function summarizeMark(mark: UserData<Mark>, replacedSummary?: MarkSummary): MarkSummary {
  const { articleId, verdict, markedAt, how, sequence, shown } = mark;
  const isScored = shown?.features !== undefined || shown?.score !== undefined;
  return {
    ...{ articleId, verdict, markedAt, how, sequence },
    firstMarkedAt: replacedSummary?.firstMarkedAt ?? markedAt,
    impression: isScored ? 'scored' : shown ? 'unscored' : 'none',
    aboveLine: shown?.aboveLine,
    placing: shown?.placing,
  };
}
