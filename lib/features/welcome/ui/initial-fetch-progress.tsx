import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { listFeedsWithStates } from '@/lib/db/list-feeds';
import { getFetchProgress } from '@/lib/features/fetching/status';
import { Button } from '@/lib/ui/kit/button';
import { formatCount } from '@/lib/ui/kit/format';
import { Progress } from '@/lib/ui/kit/states';
import { reportRejection } from '@/lib/ui/kit/toast';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { sendRequest } from '@/lib/worker/messaging';

/** Maximum wait for the initial fetch before ranking starts, in milliseconds. */
const FETCH_WAIT_TIMEOUT_MS = 25_000;

/**
 * Calls `onReady` after the initial fetch and ranking, because the inbox never reorders displayed
 * rows.
 */
export function InitialFetchProgress({ onReady }: { onReady: () => void }): ReactNode {
  const progress = useLiveQuery(getFetchProgress);
  const isFetched = useLiveQuery(hasTriedEveryFeed);
  const [isWaitSkipped, setIsWaitSkipped] = useState(false);
  const canRank = isWaitSkipped || isFetched === true;
  const notifyReady = useEffectEvent(onReady);

  useEffect(() => {
    if (canRank) return reportRejection(rankArticles().finally(notifyReady));
    const timer = setTimeout(() => setIsWaitSkipped(true), FETCH_WAIT_TIMEOUT_MS);
    return () => clearTimeout(timer);
  }, [canRank]);

  const fetchLabel = `Fetching recent articles… ${formatCount(progress?.arrived ?? 0)} so far`;
  return (
    <>
      {canRank ? (
        <Progress label="Putting your articles in order…" />
      ) : (
        <Progress label={fetchLabel} done={progress?.share} />
      )}
      <Button autoFocus disabled={canRank} onClick={() => setIsWaitSkipped(true)}>
        Show what has arrived
      </Button>
    </>
  );
}

async function hasTriedEveryFeed(): Promise<boolean> {
  return (await listFeedsWithStates()).every(({ state }) => state.lastSuccessAt ?? state.problem);
}

async function rankArticles(): Promise<void> {
  await Promise.all([sendRequest('updateRankings'), sendRequest('matchCitations')]);
  await sendRequest('refreshInboxes');
}
