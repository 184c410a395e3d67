import { loadMarkSummaries } from '@/lib/features/ranking/mark-index';
import type { Impression, Mark } from '@/lib/model/mark';

/** The fields of a mark that the overview counts. */
export interface CompactMark extends Pick<Mark, 'articleId' | 'verdict' | 'how' | 'markedAt'> {
  shown?: Pick<Impression, 'aboveLine' | 'placing'>;
}

/** Returns the live marks of `topicId`, from the index of marks. */
export async function readCompactMarks(topicId: string): Promise<CompactMark[]> {
  return (await loadMarkSummaries(topicId)).map((summary) => {
    const { articleId, verdict, how, markedAt, impression, aboveLine, placing } = summary;
    const shown = impression === 'none' ? undefined : { aboveLine, placing };
    return { articleId, verdict, how, markedAt, shown };
  });
}
