import { getFlaggedIds } from '@/lib/db/flags';
import { db } from '@/lib/db/database';
import { getMarksChangedSince } from '@/lib/db/marks';
import { isLive } from '@/lib/db/user-data-rows';
import { withChecksum, getVerifiedValue } from '@/lib/db/checksum';
import { defineTableValue } from '@/lib/db/values';
import { toTopicFlagName } from '@/lib/model/annotations';
import type { Inbox, InboxComposition, OlderSelection, RankedList } from '@/lib/model/inbox';

/** Each property is stored in a separate row, so that the popup reads only `inbox`. */
type InboxRecords = InboxComposition & { inputs: number };
type RecordName = keyof InboxRecords;
const RECORD_NAMES: RecordName[] = ['inbox', 'heldBack', 'older', 'inputs'];

const getRecordKey = (recordName: RecordName, topicId: string): string =>
  `${recordName}:${topicId}`;

/** Returns undefined if the row is missing or fails its checksum. The worker then rebuilds it. */
async function readRecord<Name extends RecordName>(
  recordName: Name,
  topicId: string,
): Promise<InboxRecords[Name] | undefined> {
  return getVerifiedValue(
    await defineTableValue<unknown>('inboxes', getRecordKey(recordName, topicId), undefined).get(),
  );
}

export const getInbox = (topicId: string): Promise<Inbox | undefined> =>
  readRecord('inbox', topicId);

/**
 * Returns the deferred articles followed by those below the threshold, each in descending order of
 * score.
 */
export const getHeldBackList = (topicId: string): Promise<RankedList | undefined> =>
  readRecord('heldBack', topicId);

export const getOlderSelection = (topicId: string): Promise<OlderSelection | undefined> =>
  readRecord('older', topicId);

/**
 * Returns the stored inbox if it was built from `inputChecksum` and none of its lists is missing or
 * corrupted.
 */
export async function getCachedInbox(
  topicId: string,
  inputChecksum: number,
): Promise<Inbox | undefined> {
  if ((await readRecord('inputs', topicId)) !== inputChecksum) return undefined;
  const [inbox, ...otherLists] = await Promise.all([
    getInbox(topicId),
    getHeldBackList(topicId),
    getOlderSelection(topicId),
  ]);
  return otherLists.every(Boolean) ? inbox : undefined;
}

export async function putComposition(
  composition: InboxComposition,
  inputChecksum: number,
): Promise<void> {
  const records: InboxRecords = { ...composition, inputs: inputChecksum };
  await db.inboxes.bulkPut(
    RECORD_NAMES.map((recordName) => ({
      key: getRecordKey(recordName, records.inbox.topicId),
      value: withChecksum(records[recordName]),
    })),
  );
}

export async function deleteInboxesExcept(topicIds: string[]): Promise<void> {
  const retainedKeys = topicIds.flatMap((topicId) =>
    RECORD_NAMES.map((recordName) => getRecordKey(recordName, topicId)),
  );
  const keys = await db.inboxes.toCollection().primaryKeys();
  const obsoleteKeys = keys.filter((key) => !retainedKeys.includes(key));
  if (obsoleteKeys.length > 0) await db.inboxes.bulkDelete(obsoleteKeys);
}

/**
 * Returns the IDs of the articles marked, read or deleted after the inbox's `asOf` sequence number.
 */
export async function getHandledIds({ topicId, asOf }: Inbox): Promise<Set<number>> {
  const [marks, deletedIds, readIds] = await Promise.all([
    getMarksChangedSince(topicId, asOf),
    getFlaggedIds(toTopicFlagName('deleted', topicId), asOf),
    getFlaggedIds(toTopicFlagName('read', topicId), asOf),
  ]);
  return new Set([
    ...marks.filter(isLive).map(({ articleId }) => articleId),
    ...deletedIds,
    ...readIds,
  ]);
}
