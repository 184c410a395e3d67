import { uniqBy } from 'es-toolkit';
import { computeChecksum } from '@/lib/db/checksum';
import { findMissingIds } from '@/lib/db/get-articles';
import { getLogPosition, readChangeLog } from '@/lib/db/indexes/change-log';
import { getCurrentTopic, listTopics } from '@/lib/db/topics';
import { getFirstImpressionsStore } from '@/lib/features/ranking/first-impressions';
import { getTrainingSequences } from '@/lib/features/ranking/rankings';
import { getExpiryStore } from '@/lib/features/ranking/topic-articles';
import { getGroupedIds, type Inbox, type InboxComposition } from '@/lib/model/inbox';
import type { Topic } from '@/lib/model/topic';
import { composeInbox } from './compose';
import { expireArticles } from './expiry';
import { deleteInboxesExcept, getCachedInbox, putComposition } from './inboxes';
import { readInboxSources, type InboxSources } from './sources';

/**
 * Updates the inbox of every topic, and calls `reportCount` with the length of the current topic's
 * inbox.
 */
export async function refreshInboxes(
  reportCount: (articleCount: number) => Promise<void>,
): Promise<void> {
  const topics = uniqBy([await getCurrentTopic(), ...(await listTopics())], ({ id }) => id);
  for (const topic of topics) {
    const inbox = await refreshInbox(topic);
    if (topic === topics[0]) await reportCount(inbox.ids.length);
  }
  await deleteInboxesExcept(topics.map(({ id }) => id));
}

async function refreshInbox(topic: Topic): Promise<Inbox> {
  const [logPosition, sequences] = await Promise.all([
    getLogPosition(),
    getTrainingSequences(topic.id),
  ]);
  const sources = await readInboxSources(topic);
  const { feeds, recommendations, ranking, previousDays, deletedIds, readIds } = sources;
  const inputChecksum = computeChecksum([
    [topic, feeds, recommendations, ranking, previousDays, sources.ownPaperIds],
    [[...deletedIds], [...readIds], [...sources.importedVersionIds]],
    [logPosition, sequences, sources.dayStart, sources.doneAt],
    [...sources.articles.values()].filter(({ versionIds }) => versionIds.length > 0),
  ]);
  let inbox = await getCachedInbox(topic.id, inputChecksum);
  if (!inbox) {
    const composition = await applyExpiry(sources, composeInbox(sources));
    await putComposition(composition, inputChecksum);
    inbox = composition.inbox;
  }
  return (await hasLostArticles(sources, logPosition)) ? refreshInbox(topic) : inbox;
}

/** Returns whether any article of `sources` was deleted after `logPosition`. */
async function hasLostArticles({ articles }: InboxSources, logPosition: number): Promise<boolean> {
  const { ids = [] } = (await readChangeLog(logPosition)) ?? {};
  return (await findMissingIds(ids.filter((id) => articles.has(id)))).length > 0;
}

/**
 * Once per active day, moves expired articles to Older and increments the ages of the articles in
 * groups. Expiry is permanent.
 */
async function applyExpiry(
  sources: InboxSources,
  composition: InboxComposition,
): Promise<InboxComposition> {
  const { topic, articles, previousDays, ranking } = sources;
  const lastDay = previousDays.at(-1);
  if (!sources.isRanked || !lastDay || lastDay.number === sources.expiry.day) return composition;
  const { inbox, heldBack } = composition;
  const groupedIds = getGroupedIds(inbox);
  const openIds = new Set([...inbox.ids, ...groupedIds, ...heldBack.ids]);
  const groupAges = new Map(sources.expiry.groupAges?.filter(([id]) => openIds.has(id)));
  for (const id of groupedIds)
    if (id <= lastDay.lastId) groupAges.set(id, (groupAges.get(id) ?? 0) + 1);

  const deferredIds = heldBack.ids.subarray(0, inbox.waitingCount);
  const exemptIds = new Set([...inbox.ids, ...groupedIds, ...deferredIds]);
  const impressions = await getFirstImpressionsStore(topic.id).get();
  const expiry = {
    // Without scores, the articles that are exempt from expiry cannot be determined.
    ...(ranking.basis === 'date'
      ? sources.expiry
      : expireArticles(sources.expiry, [...articles.values()], {
          ...{ previousDays, impressions, exemptIds },
        })),
    day: lastDay.number,
    groupAges: [...groupAges],
  };
  await getExpiryStore(topic.id).set(expiry);
  return composeInbox({ ...sources, expiry });
}
