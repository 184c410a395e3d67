import { List, Map as MapIcon, ZoomOut } from 'lucide-react';
import { Activity, useMemo, type ReactNode } from 'react';
import { getDeletedIdsInCurrentTopic } from '@/lib/db/statuses';
import { Button } from '@/lib/ui/kit/button';
import { Select } from '@/lib/ui/kit/fields';
import { formatQuantity } from '@/lib/ui/kit/format';
import { Loading, RetryBanner } from '@/lib/ui/kit/states';
import { useAsyncResult } from '@/lib/ui/kit/use-async-result';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { useTopic } from '@/lib/ui/topic-context';
import { getNeighborhood } from '../grid';
import type { ShadingMode } from '../shading';
import type { LibraryMap } from '../stored-map';
import styles from './map-screen.module.css';
import { OverlayField } from './overlay-field';
import { MapPane } from './map-pane';
import { useHistoryState } from './use-history-state';
import { mapWorker } from './use-map';
import { useMapProbabilities } from './use-map-probabilities';
import { useOverlay, type OverlayQuery } from './use-overlay';
import {
  getNodeName,
  SHADING_MODES,
  createMapView,
  type ViewOptions,
  type ReadingList,
} from './view';

interface MapExplorerProps {
  map: LibraryMap;
  /** ID of the article to mark with a pin. */
  articleId?: number;
  showsSimilar: boolean;

  actions: ReactNode;
  onRead: (list: ReadingList) => void;
}

/**
 * Renders the map and its controls. Zooming into a node replaces the main map with a detail map.
 */
export function MapExplorer({
  map,
  articleId,
  showsSimilar,
  actions,
  onRead,
}: MapExplorerProps): ReactNode {
  const topicId = useTopic().id;
  const [shade, setShade] = useHistoryState<ShadingMode>('shade', 'density');
  const [isListMode, setIsListMode] = useHistoryState('isListMode', false);
  const [overlayQuery, setOverlayQuery] = useHistoryState<OverlayQuery>('overlayQuery', {
    kind: showsSimilar ? 'similar' : 'search',
    text: '',
  });
  // Node indexes are valid only for one trained map.
  const [zoomedNode, setZoomedNode] = useHistoryState<number | undefined>(
    `zoomedNode ${map.learnedAt}`,
    undefined,
  );
  const { value: overlay, error: overlayError } = useOverlay(overlayQuery, articleId);
  const probabilities = useMapProbabilities(topicId, map, shade === 'interest');
  const deletedIds = useLiveQuery(getDeletedIdsInCurrentTopic);

  const viewOptions = useMemo(
    (): ViewOptions => ({
      shade,
      overlay,
      probabilities,
      newIds: map.newIds,
      deletedIds: new Set(deletedIds),
      pinnedId: articleId,
    }),
    [shade, overlay, probabilities, map, deletedIds, articleId],
  );
  const view = useMemo(() => createMapView(map, viewOptions), [map, viewOptions]);
  const detailResult = useAsyncResult(zoomedNode, async () => {
    if (zoomedNode === undefined) return undefined;
    const ids = getNeighborhood(map.atlas.grid, zoomedNode).flatMap((node) => view.members[node]);
    return mapWorker.run((api) => api.detailMap(ids));
  });
  const isZoomed = zoomedNode !== undefined;

  return (
    <div className={styles.screen}>
      <div className={styles.heading}>
        <h1>Map</h1>
        <p>
          {isZoomed
            ? `In detail: ${getNodeName(map.atlas, zoomedNode)} and its neighbours`
            : `${formatQuantity(view.members.flat().length, 'article')}${map.isComplete ? ', with like beside like' : ' so far'}`}
        </p>
        {actions}
      </div>
      <div className={styles.controls}>
        <Select
          label="Shade by"
          value={shade}
          onChange={({ target }) => setShade(target.value as ShadingMode)}
        >
          {Object.entries(SHADING_MODES).map(([value, { name }]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </Select>
        <OverlayField
          query={overlayQuery}
          onChange={setOverlayQuery}
          hasSimilarOption={articleId !== undefined}
        />
        {isZoomed && (
          <Button icon={ZoomOut} onClick={() => setZoomedNode(undefined)}>
            Whole map
          </Button>
        )}
        <Button icon={isListMode ? MapIcon : List} onClick={() => setIsListMode(!isListMode)}>
          {isListMode ? 'Show as a map' : 'Show as a list'}
        </Button>
      </div>
      <Activity mode={isZoomed ? 'hidden' : 'visible'}>
        <MapPane
          {...{ view, isListMode, overlayError, onRead }}
          selectionKey={`selectedNode ${map.learnedAt}`}
          onZoomIn={setZoomedNode}
        />
      </Activity>
      {detailResult.value && (
        <MapPane
          {...{ isListMode, overlayError, onRead }}
          view={createMapView(detailResult.value, viewOptions)}
          onZoomOut={() => setZoomedNode(undefined)}
        />
      )}
      {detailResult.error && (
        <RetryBanner onRetry={detailResult.retry}>
          The detail map could not be drawn: {detailResult.error}
        </RetryBanner>
      )}
      {isZoomed && !detailResult.value && !detailResult.error && (
        <Loading label="Learning the detail map…" />
      )}
    </div>
  );
}
