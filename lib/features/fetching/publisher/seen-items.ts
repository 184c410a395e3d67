import { db } from '@/lib/db/database';
import { listFeeds } from '@/lib/db/list-feeds';
import { defineLocal, type LocalValue } from '@/lib/db/values';
import { hasDistinctiveTitle, toDoiAlias } from '@/lib/model/aliases';
import type { ArticleRecord } from '@/lib/model/article';
import { computeFingerprint } from '@/lib/model/fingerprint';
import { DAY_MS } from '@/lib/model/time/days';

/** The number of items that are remembered besides those of the last reply. */
const MAX_EARLIER_ITEM_COUNT = 3000;
/** An unfollowed feed's state is retained for this long after its last poll, for an undo. */
const RETENTION_MS = 30 * DAY_MS;
const KEY_PREFIX = 'publisherItems:';

/** A pending request to Crossref for an item's record. */
export interface CrossrefLookup {
  /** The item's DOI alias, or its title alias if it has no DOI. */
  alias: string;
  since: string;
  triedOn?: string;
}

export interface SeenItem {
  /** The hash of the item's last content. Absent if only Crossref has listed the work. */
  hash?: string;
  createdOn: string;
  /** True if the item was stored without entering the inbox. */
  isWithheld?: boolean;
  lookup?: CrossrefLookup;
}

/** The items by `getItemKey`, the most recently listed last. */
export type SeenItems = Map<string, SeenItem>;

/** It is separate from the articles, so that a pruned article is not offered again. */
const getSeenItemsStore = (feedId: string): LocalValue<SeenItems> =>
  defineLocal(KEY_PREFIX + feedId, new Map<string, SeenItem>());

export const loadSeenItems = (feedId: string): Promise<SeenItems> =>
  getSeenItemsStore(feedId).get();

/** Stores `seenItems`, of which the last `listedCount` are in the feed and are never dropped. */
export function saveSeenItems(
  feedId: string,
  seenItems: SeenItems,
  listedCount = seenItems.size,
): Promise<void> {
  const entries = [...seenItems].slice(-(listedCount + MAX_EARLIER_ITEM_COUNT));
  return getSeenItemsStore(feedId).set(new Map(entries));
}

/** Deletes the seen items of unfollowed feeds, with the fetch state that depends on them. */
export function deleteUnfollowedState(): Promise<void> {
  return db.transaction('rw', db.local, db.feeds, db.feedStates, async () => {
    const followedIds = new Set((await listFeeds()).map(({ id }) => id));
    for (const key of await db.local.where('key').startsWith(KEY_PREFIX).primaryKeys()) {
      const feedId = key.slice(KEY_PREFIX.length);
      if (followedIds.has(feedId)) continue;
      const attemptedAt = (await db.feedStates.get(feedId))?.schedule?.attemptedAt ?? 0;
      if (Math.abs(Date.now() - attemptedAt) < RETENTION_MS) continue;
      await db.local.delete(key);
      await db.feedStates.delete(feedId);
    }
  });
}

/** Identifies an item within its feed. `guid` is the parser's key, which a work of Crossref lacks. */
export function getItemKey(record: ArticleRecord, guid?: string): string {
  const { ids, volume, issue } = record;
  if (ids.doi) return toDoiAlias(ids.doi);
  // An article in press later gains a volume, whereas front matter may recur with the same link.
  const isDistinctive = hasDistinctiveTitle(computeFingerprint(record));
  return (isDistinctive ? [guid] : [guid, volume, issue]).join('|');
}
