import { proxy } from 'comlink';
import { useEffect, useRef, useState } from 'react';
import { defineDerived, type StoredValue } from '@/lib/db/values';
import { getErrorMessage } from '@/lib/ui/kit/toast';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import type { ScorerComparison } from '../scorer-comparison';
import { runInWebWorker } from './run-in-web-worker';

interface StoredComparison extends ScorerComparison {
  createdAt: number;
  /** Identifies the labels on which it was run. */
  labelChecksum: number;
}

export interface ComparisonRun {
  /** The latest comparison, updated after each scorer during a run. */
  comparison?: StoredComparison;
  /** The completed fraction, from 0 to 1. Undefined if no run is active. */
  progress?: number;
  error?: string;
  startComparison: () => void;
  cancelComparison: () => void;
}

const getComparisonStore = (topicId: string): StoredValue<StoredComparison | undefined> =>
  defineDerived(`insights:comparison:${topicId}`);

/**
 * Runs the scorer comparison for `topicId`. Each scorer's result is stored on arrival, so a
 * cancelled run retains partial results.
 */
export function useComparison(topicId: string, labelChecksum: number): ComparisonRun {
  const comparison = useLiveQuery(() => getComparisonStore(topicId).get(), [topicId]);
  const [progress, setProgress] = useState<number>();
  const [error, setError] = useState<string>();
  const abortControllerRef = useRef<AbortController>(undefined);
  const cancelComparison = (): void => abortControllerRef.current?.abort();
  useEffect(() => () => abortControllerRef.current?.abort(), []);

  function startComparison(): void {
    const { signal } = (abortControllerRef.current = new AbortController());
    // Progress messages use a separate channel and can arrive after the run ends, in which case
    // they are ignored.
    const onProgress = proxy((fraction: number) =>
      setProgress((previousProgress) =>
        previousProgress === undefined ? previousProgress : Math.floor(100 * fraction) / 100,
      ),
    );
    const onResult = proxy((partialComparison: ScorerComparison) =>
      getComparisonStore(topicId).set({
        ...partialComparison,
        labelChecksum,
        createdAt: Date.now(),
      }),
    );
    setProgress(0);
    setError(undefined);
    runInWebWorker((api) => api.runComparison(topicId, onProgress, onResult), signal)
      .catch((cause) => signal.aborted || setError(getErrorMessage(cause)))
      .finally(() => setProgress(undefined));
  }
  return { comparison, progress, error, startComparison, cancelComparison };
}
