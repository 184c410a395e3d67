import { getLogPosition } from '@/lib/db/indexes/change-log';
import { listFeedsWithStates } from '@/lib/db/list-feeds';
import { getInbox } from '@/lib/features/inbox/inboxes';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { useTopic } from '@/lib/ui/topic-context';
import { getOpenedIssues } from '../opened-issues';

/**
 * Returns the result of `queryWorker`, and reruns it when articles, feeds or opened issues change.
 * The inbox is rewritten after every mark and ranking, so reading it tracks those.
 */
export function useJournalQuery<Result>(
  queryWorker: (topicId: string) => Promise<Result>,
  dependencies: unknown[] = [],
): Result | undefined {
  const topicId = useTopic().id;
  return useLiveQuery(async () => {
    await Promise.all([
      getLogPosition(),
      listFeedsWithStates(),
      getOpenedIssues(),
      getInbox(topicId),
    ]);
    return queryWorker(topicId);
  }, [topicId, ...dependencies]);
}
