import {
  getHandledIdsQuery,
  getInboxQuery,
  orderQuery,
} from '@/lib/features/inbox/ui/inbox-queries';
import { loadCursor } from '@/lib/features/inbox/ui/inbox-cursor';
import { buildInboxView } from '@/lib/features/inbox/view';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import { getNewMarksQuery } from '@/lib/ui/reader/external-marks';
import { preloadArticleEntries } from '@/lib/ui/reader/use-article-entry';
import { topicQuery } from '@/lib/ui/topic-context';

/**
 * Loads the initial screen's data before the first render, to avoid a request waterfall across
 * nested components. Each step also starts the likely queries of the next, which halves the number
 * of consecutive reads. An incorrect prediction is never displayed.
 */
export async function preloadInitialData(): Promise<void> {
  const [topic] = await Promise.all([
    topicQuery.prefetch(),
    orderQuery.prefetch(),
    getInboxQuery(DEFAULT_TOPIC.id).prefetch(),
  ]);
  const inbox = await getInboxQuery(topic.id).prefetch();
  if (!inbox) return;
  const { kept, currentId = -1, baseline } = loadCursor(topic.id);
  const preloadRows = (handledIds: Set<number>): Promise<void> => {
    const articleIds = buildInboxView(inbox, handledIds, kept).rows.map(({ id }) => id);
    return preloadArticleEntries(topic.id, articleIds, Math.max(0, articleIds.indexOf(currentId)));
  };
  await Promise.all([
    getHandledIdsQuery(inbox).prefetch().then(preloadRows),
    baseline && getNewMarksQuery(baseline).prefetch(),
    preloadRows(new Set()),
  ]);
}
