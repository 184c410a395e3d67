import { ArrowLeft, Map as MapIcon } from 'lucide-react';
import { Activity, type ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { formatQuantity } from '@/lib/ui/kit/format';
import { Page } from '@/lib/ui/kit/layout';
import { openPage, useRoute } from '@/lib/ui/kit/routes';
import { EmptyState, Loading, Progress, RetryBanner } from '@/lib/ui/kit/states';
import { ArticleBrowser } from '@/lib/ui/reader/article-browser';
import { useTermMatcher } from '@/lib/ui/reader/highlighters';
import { ListHeader } from '@/lib/ui/reader/list-header';
import { MIN_ARTICLE_COUNT } from '../train-map';
import { MapExplorer } from './map-explorer';
import { RebuildButton } from './rebuild-button';
import { getHistoryState, updateHistoryState } from './use-history-state';
import { useMap } from './use-map';
import type { ReadingList } from './view';

const PROGRESS_LABELS = {
  learning: 'Learning the map from your articles…',
  placing: 'Placing your articles…',
};

export function MapScreen(): ReactNode {
  const { params } = useRoute();
  const articleId = Number(params.get('article')) || undefined;
  const { map, progress, error, reloadMap } = useMap(articleId);
  const activeList = params.has('read')
    ? (getHistoryState().readingList as ReadingList | undefined)
    : undefined;

  function openReadingList(selectedList: ReadingList): void {
    const mapState = getHistoryState();
    // Pushes a history entry so that Back returns to the map.
    openPage('map', {
      ...Object.fromEntries(params),
      read: String(selectedList.initialId ?? selectedList.ids[0]),
    });
    updateHistoryState({ ...mapState, readingList: selectedList });
  }

  const status = error ? (
    <RetryBanner onRetry={() => reloadMap(false)}>The map could not be drawn: {error}</RetryBanner>
  ) : (
    progress && <Progress label={PROGRESS_LABELS[progress.step]} done={progress.fraction} />
  );

  if (!map && !activeList) {
    return (
      <Page title="Map" intro="Your articles laid out by subject, with like beside like.">
        {status ?? (map === null ? <TooFewArticlesState /> : <Loading />)}
      </Page>
    );
  }
  return (
    <>
      <Activity mode={activeList ? 'hidden' : 'visible'}>
        {map && (
          <MapExplorer
            key={`${map.learnedAt} ${params.get('article')} ${params.get('show')}`}
            map={map}
            articleId={articleId}
            showsSimilar={params.get('show') === 'similar'}
            actions={status ?? <RebuildButton map={map} onRebuild={() => reloadMap(true)} />}
            onRead={openReadingList}
          />
        )}
      </Activity>
      {activeList && <ReadingListView {...activeList} />}
    </>
  );
}

function ReadingListView(list: ReadingList): ReactNode {
  const backButton = (
    <Button icon={ArrowLeft} autoFocus onClick={() => history.back()}>
      Back to the map
    </Button>
  );
  const header = (
    <ListHeader title={list.name} controls={backButton}>
      {formatQuantity(list.ids.length, 'article')}
    </ListHeader>
  );
  const matcher = useTermMatcher(list.highlightTerms);
  return <ArticleBrowser {...list} {...{ header, matcher }} />;
}

function TooFewArticlesState(): ReactNode {
  return (
    <EmptyState
      icon={MapIcon}
      title="Too few articles for a map"
      action={<Button onClick={() => openPage('feeds')}>Follow a journal</Button>}
    >
      A map needs at least {MIN_ARTICLE_COUNT} articles. It appears here as soon as you have them.
    </EmptyState>
  );
}
