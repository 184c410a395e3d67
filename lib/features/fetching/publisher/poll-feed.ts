import { inRange } from 'es-toolkit';
import { findArticle } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { updateFeedStates } from '@/lib/db/feeds';
import type { Feed } from '@/lib/model/feed';
import type { FeedState } from '@/lib/model/feed-state';
import { toIsoDate } from '@/lib/model/time/days';
import { countDaysBetween } from '@/lib/model/time/days-between';
import { fetchPublisherFeed, type FeedReply } from '@/lib/sources/publisher/download';
import type { HostAccess } from '@/lib/sources/publisher/request';
import type { IncomingRecord, RecordSink } from '@/lib/sources/source';
import { addRecordCounts, createEmptyCoverage, getMissingHistoryRange } from '../coverage';
import { updateGaps } from './gaps';
import { computeInterval } from './schedule';
import { loadSeenItems, saveSeenItems, type SeenItems } from './seen-items';
import { selectItems, type SelectedItem } from './select-items';

const MAX_PLAUSIBLE_ELAPSED_DAYS = 180;

export interface PublisherFeedWithState {
  feed: Extract<Feed, { kind: 'publisher' }>;
  state: FeedState;
}

/**
 * Polls one feed and records that it has completed the poll cycle `round`. The validators and seen
 * items are saved together and last, so an interrupted poll is repeated in full.
 */
export async function pollFeed(
  { feed, state }: PublisherFeedWithState,
  round: number,
  access: HostAccess,
  sink: RecordSink,
): Promise<void> {
  const isFirstPoll = !state.coverage;
  // A longer history needs the items again, even if the feed is unchanged.
  const validators = getMissingHistoryRange({ feed, state }) ? undefined : state.publisher;
  const reply = await fetchPublisherFeed(feed.url, validators ?? {}, access);
  const records = reply.feed?.records ?? [];
  const today = resolveDate(reply.serverDate, state);
  const coverage = state.coverage ?? createEmptyCoverage(today);
  const historyFrom = getMissingHistoryRange({ feed, state: { ...state, coverage } })?.from;
  const context = { today, isFirstPoll, historyFrom };
  const seenItems: SeenItems =
    reply.feed && !isFirstPoll ? await loadSeenItems(feed.id) : new Map<string, never>();
  const items = reply.feed ? selectItems(reply.feed, seenItems, context) : [];
  await sink.deliver(await toIncomingRecords(items, feed.id), 1);

  const newItems = items.filter(({ isNew }) => isNew);
  const intervalMinutes = computeInterval(state, records, newItems.length);
  const arrivalDates = newItems.map(({ seenItem }) => (isFirstPoll ? seenItem.createdOn : today));
  const changes: Partial<FeedState> = {
    round,
    coverage: { ...coverage, from: historyFrom ?? coverage.from, through: today },
    counts: addRecordCounts(state.counts, arrivalDates, today),
    gaps: updateGaps(state, items, seenItems, context, reply.serverDate),
    publisher: {
      ...reply.validators,
      issns: reply.feed?.issns ?? state.publisher?.issns ?? [],
      intervalMinutes,
      serverDate: reply.serverDate,
      lastListedOn: records.length > 0 ? undefined : getLastListedDate(state, reply),
    },
    schedule: { attemptedAt: Date.now(), delayMinutes: intervalMinutes, failureCount: 0 },
    lastSuccessAt: Date.now(),
  };
  for (const { key, seenItem } of items) {
    seenItems.delete(key);
    seenItems.set(key, seenItem);
  }
  await db.transaction('rw', db.local, db.feeds, db.feedStates, async () => {
    if (reply.feed) await saveSeenItems(feed.id, seenItems, items.length);
    await updateFeedStates([feed.id], ({ problem, ...current }) => ({ ...current, ...changes }));
  });
}

/**
 * Returns the publisher's date if it agrees with the local clock or follows the previous poll.
 * Otherwise either clock may be wrong, and the median with the previous poll's date decides.
 */
function resolveDate(serverDate: string, { coverage, publisher }: FeedState): string {
  const localDate = toIsoDate(Date.now());
  if (!coverage || !publisher || Math.abs(countDaysBetween(localDate, serverDate)) <= 1)
    return serverDate;
  const isPlausible = [publisher.serverDate, coverage.through].some((previousDate) =>
    inRange(countDaysBetween(previousDate, serverDate), 0, MAX_PLAUSIBLE_ELAPSED_DAYS),
  );
  if (isPlausible) return serverDate;
  return [serverDate, localDate, coverage.through].sort()[1];
}

/** For a `reply` without items: returns the date of the last poll with items, if the feed is empty. */
function getLastListedDate(
  { publisher, coverage }: FeedState,
  reply: FeedReply,
): string | undefined {
  return publisher?.lastListedOn ?? (reply.feed && coverage?.through);
}

async function toIncomingRecords(items: SelectedItem[], feedId: string): Promise<IncomingRecord[]> {
  const incomingRecords: IncomingRecord[] = [];
  // Feeds list their newest item first, and article IDs should follow the order of publication.
  for (const { record: itemRecord, action } of items.toReversed()) {
    const record = { ...itemRecord, publisherFeedId: feedId };
    if (action === 'offer') incomingRecords.push({ record, feedIds: [feedId] });
    else if (action === 'store' || (action === 'update' && (await findArticle(record))))
      incomingRecords.push({ record });
  }
  return incomingRecords;
}
