import { getFlaggedIds } from '@/lib/db/flags';
import { listFeeds } from '@/lib/db/list-feeds';
import { listTopics } from '@/lib/db/list-topics';
import { getHeldBackList, getInbox } from '@/lib/features/inbox/inboxes';
import { loadOlderFilter } from '@/lib/features/inbox/older';
import { toTopicFlagName } from '@/lib/model/annotations';
import { getGroupedIds } from '@/lib/model/inbox';
import { readArrivals } from './article-index';
import { readCompactMarks } from './compact-marks';
import type { InsightsInput } from './overview';
import { readSampleExclusions } from './sample';

/** Reads the inputs of the overview. Reads only the articles and marks that are not yet indexed. */
export async function readHistory(topicId: string): Promise<InsightsInput> {
  const [arrivals, topics, feeds, isSetAside, deletedIds, exclusions] = await Promise.all([
    readArrivals(),
    readTopicMarks(),
    listFeeds(),
    loadSetAsideFilter(topicId),
    getFlaggedIds(toTopicFlagName('deleted', topicId)).then((ids) => new Set(ids)),
    readSampleExclusions(),
  ]);
  return { ...exclusions, arrivals, feeds, topics, topicId, isSetAside, deletedIds };
}

async function readTopicMarks(): Promise<InsightsInput['topics']> {
  return Promise.all(
    (await listTopics()).map(async ({ id, name }) => ({
      id,
      name,
      marks: await readCompactMarks(id),
    })),
  );
}

async function loadSetAsideFilter(topicId: string): Promise<InsightsInput['isSetAside']> {
  const [isOlder, heldBack, inbox] = await Promise.all([
    loadOlderFilter(topicId),
    getHeldBackList(topicId),
    getInbox(topicId),
  ]);
  const ids = new Set([...(heldBack?.ids ?? []), ...(inbox ? getGroupedIds(inbox) : [])]);
  return (arrival) => ids.has(arrival.id) || isOlder(arrival);
}
