import { uniqBy } from 'es-toolkit';
import type { PublisherFeed } from '@/lib/formats/feed/publisher-feed';
import { hasDistinctiveTitle, toDoiAlias, toTitleAlias } from '@/lib/model/aliases';
import type { ArticleRecord } from '@/lib/model/article';
import { computeFingerprint } from '@/lib/model/fingerprint';
import { computeHash } from '@/lib/model/hash';
import { addDays, toIsoDate } from '@/lib/model/time/days';
import { getItemKey, type CrossrefLookup, type SeenItem, type SeenItems } from './seen-items';

/** The number of items without a past date that the first poll offers, in the feed's order. */
const MAX_UNDATED_COUNT = 50;
/** After the first poll, a new item counts as old if it is dated more than this many days ago. */
const OLD_ITEM_DAYS = 365;
/** A poll that brings more old items than this is a change of the feed's format or range. */
const MAX_OLD_COUNT = 10;

export interface SelectedItem {
  key: string;
  /** The record, with a `createdOn` that is not in the future. */
  record: ArticleRecord;
  /**
   * `offer`: store it in the inbox. `store`: store it outside the inbox. `update`: merge it into its
   * article unless that was pruned. `skip`: it is unchanged.
   */
  action: 'offer' | 'store' | 'update' | 'skip';
  isNew: boolean;
  seenItem: SeenItem;
}

export interface PollContext {
  today: string;
  isFirstPoll: boolean;
  /** The start of the requested history, if this poll extends the coverage back to it. */
  historyFrom?: string;
}

/** Decides what to do with each distinct item of a reply. */
export function selectItems(
  { records, itemKeys }: Pick<PublisherFeed, 'records' | 'itemKeys'>,
  seenItems: SeenItems,
  context: PollContext,
): SelectedItem[] {
  const { today, isFirstPoll, historyFrom } = context;
  const items = uniqBy(
    records.map((record, index) => ({ key: getItemKey(record, itemKeys[index]), record })),
    ({ key }) => key,
  );
  const newRecords = items.filter(({ key }) => !seenItems.has(key)).map(({ record }) => record);
  const withheldRecords = new Set(listWithheldRecords(newRecords, context));
  return items.map(({ key, record }) => {
    const previous = seenItems.get(key);
    const hash = computeHash(JSON.stringify(record));
    const isOffered = previous
      ? previous.isWithheld && historyFrom !== undefined && previous.createdOn >= historyFrom
      : !withheldRecords.has(record);
    const isWithheld = !isOffered && (!previous || previous.isWithheld);
    // Without its own date, an item that has just appeared is dated today, whatever its cover says.
    const isDatedToday = !record.createdOn && !isFirstPoll && isOffered;
    const createdOn = previous?.createdOn ?? (isDatedToday ? today : getLatestDate(record, today));
    const lookup = previous ? previous.lookup : createLookup(record, today, isOffered);
    const seenAction = previous?.hash === hash ? 'skip' : 'update';
    return {
      key,
      record: { ...record, createdOn },
      action: isOffered ? 'offer' : previous ? seenAction : 'store',
      isNew: !previous,
      seenItem: { hash, createdOn, isWithheld, lookup },
    };
  });
}

/** Returns the new `records` that would flood the inbox. */
function listWithheldRecords(
  records: ArticleRecord[],
  { today, isFirstPoll, historyFrom = today }: PollContext,
): ArticleRecord[] {
  const minDate = isFirstPoll ? historyFrom : addDays(today, -OLD_ITEM_DAYS);
  const oldRecords = records.filter((record) => getLatestDate(record, today) < minDate);
  if (!isFirstPoll) return oldRecords.length > MAX_OLD_COUNT ? oldRecords : [];
  const undatedRecords = records.filter(
    (record) =>
      !(record.createdOn && record.createdOn <= today) && getLatestDate(record, today) >= minDate,
  );
  return [...oldRecords, ...undatedRecords.slice(MAX_UNDATED_COUNT)];
}

/** Returns the latest date, up to `today`, on which `record` can have been published. */
function getLatestDate({ createdOn, year, month = 12 }: ArticleRecord, today: string): string {
  const date = createdOn ?? (year ? toIsoDate(Date.UTC(year, month, 0)) : today);
  return date < today ? date : today;
}

function createLookup(
  record: ArticleRecord,
  since: string,
  isOffered?: boolean,
): CrossrefLookup | undefined {
  if (record.ids.doi) return { alias: toDoiAlias(record.ids.doi), since };
  const fingerprint = computeFingerprint(record);
  if (!isOffered || !hasDistinctiveTitle(fingerprint)) return undefined;
  return { alias: toTitleAlias(fingerprint), since };
}
