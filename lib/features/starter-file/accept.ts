import { differenceBy } from 'es-toolkit';
import { pushUndoStep } from '@/lib/db/commands';
import { db } from '@/lib/db/database';
import { followFeeds, type NewFeed } from '@/lib/db/feeds';
import { appendInterests } from '@/lib/db/interests';
import { getTopicMarks } from '@/lib/db/marks';
import { putUserDataRows } from '@/lib/db/user-data-rows';
import { CATEGORY_HISTORY_DAYS } from '@/lib/features/feeds/arxiv-feeds';
import { withAdditionsLock } from '@/lib/features/own-papers/additions';
import { countManualMarks } from '@/lib/features/ranking/learn/training-set';
import { listInterests } from '@/lib/model/topic-versions';
import {
  ACCEPTANCE_STEP_KIND,
  listAcceptances,
  toAcceptanceKey,
  toPapersKey,
  type Acceptance,
} from './acceptances';
import { listCurrentVersions, serializeClaim } from './claims';
import { computeContentId, type StarterFeed, type StarterFile } from './format';

interface AcceptRequest {
  /** The result of `readStarterFile`. */
  content: StarterFile;
  fileName: string;
  topicId: string;
}

/**
 * Follows the file's feeds, names its interests and stores its papers, in one transaction. Writes
 * nothing if the same content is already accepted.
 */
export async function acceptStarterFile(request: AcceptRequest): Promise<void> {
  const { content, fileName, topicId } = request;
  const { liked, boring } = content;
  const contentId = await computeContentId(content);
  const storeAcceptance = async (): Promise<void> => {
    const others = await listAcceptances();
    if (others.some((other) => other.contentId === contentId)) return;
    const addedAt = Date.now();
    const userVersions = differenceBy(
      await listCurrentVersions(topicId),
      others.flatMap(({ claims }) => claims),
      serializeClaim,
    );
    const fileKeys = {
      feed: (await followFeeds(content.feeds.map(toNewFeed))).map(({ feed }) => feed.id),
      interest: listInterests({ interests: content.interests.join('\n') }),
    };
    await appendInterests(topicId, fileKeys.interest);
    const acceptance: Acceptance = {
      ...{ id: crypto.randomUUID(), contentId, fileName, topicId, addedAt },
      likedCount: liked.length,
      boringCount: boring.length,
      priorMarkCount: countManualMarks(await getTopicMarks(topicId)),
      claims: differenceBy(await listCurrentVersions(topicId), userVersions, serializeClaim).filter(
        ({ kind, key }) => fileKeys[kind].includes(key),
      ),
    };
    await putUserDataRows(db.settings, [
      { key: toPapersKey(contentId), value: { liked, boring } },
      { key: toAcceptanceKey(contentId), value: acceptance },
    ]);
    await pushUndoStep({
      label: 'Starter file added',
      inverse: { kind: ACCEPTANCE_STEP_KIND, payload: contentId },
    });
  };
  await withAdditionsLock(() => db.transaction('rw', db.tables, storeAcceptance));
}

function toNewFeed(feed: StarterFeed): NewFeed {
  const isCategory = feed.kind === 'arxiv' && feed.scope === 'category';
  return isCategory ? { ...feed, historyDays: CATEGORY_HISTORY_DAYS } : feed;
}
