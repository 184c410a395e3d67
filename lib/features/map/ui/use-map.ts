import { proxy } from 'comlink';
import { useCallback, useEffect, useState } from 'react';
import { getLogPosition } from '@/lib/db/indexes/change-log';
import { getErrorMessage } from '@/lib/ui/kit/toast';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { WebWorkerClient } from '@/lib/ui/kit/web-worker-client';
import type { LibraryMap, MapProgress } from '../stored-map';
import type { MapApi } from './map.worker';

export const mapWorker = new WebWorkerClient<MapApi>(
  () => new Worker(new URL('./map.worker.ts', import.meta.url), { type: 'module' }),
);

interface MapState {
  /** `null` if there are too few articles to train a map. */
  map?: LibraryMap | null;
  progress?: MapProgress;
  error?: string;
}

/**
 * Returns the map state and reloads it when articles change. The computation runs in a web worker.
 * An incomplete map is returned with `progress`, and is replaced once all articles are assigned.
 */
export function useMap(
  pinnedId?: number,
): MapState & { reloadMap: (shouldRetrain: boolean) => void } {
  const [state, setState] = useState<MapState>({});
  const reportError = useCallback(
    (error: unknown) => setState(({ map }) => ({ map, error: getErrorMessage(error) })),
    [],
  );
  const reloadMap = useCallback(
    (shouldRetrain: boolean): void => {
      let isFinished = false;
      // Progress events use a separate message channel, so they can arrive after the result.
      const onProgress = (progress: MapProgress): void => {
        if (!isFinished) setState(({ map }) => ({ map, progress }));
      };
      void mapWorker
        .run((api) => api.openMap(proxy(onProgress), shouldRetrain, pinnedId))
        .finally(() => (isFinished = true))
        .then((map) => setState({ map: map ?? null }), reportError);
    },
    [pinnedId, reportError],
  );
  const logPosition = useLiveQuery(getLogPosition);
  useEffect(() => {
    if (logPosition !== undefined) reloadMap(false);
  }, [logPosition, reloadMap]);

  const incompleteMap = state.map?.isComplete === false ? state.map : undefined;
  useEffect(() => {
    if (!incompleteMap) return;
    let isCancelled = false;
    async function completeMap(): Promise<void> {
      const fraction = await mapWorker.run((api) => api.placeOlderArticles());
      if (isCancelled) return;
      const progress: MapProgress = { step: 'placing', fraction };
      setState((current) => (current.map === incompleteMap ? { ...current, progress } : current));
      if (fraction < 1) return completeMap();
      reloadMap(false);
    }
    completeMap().catch(reportError);
    return () => void (isCancelled = true);
  }, [incompleteMap, reloadMap, reportError]);

  const progress = state.progress ?? (incompleteMap && { step: 'placing', fraction: 0 });
  return { ...state, progress, reloadMap };
}
