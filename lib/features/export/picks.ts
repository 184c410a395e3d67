import { difference } from 'es-toolkit';
import { getFlags } from '@/lib/db/flags';
import { getImportedIds } from '@/lib/db/library';
import { getMarks } from '@/lib/db/marks';
import { getFolderArticleIds } from '@/lib/features/folders/queries';

export interface Picks {
  /** The topic's interesting articles. */
  pickIds: number[];
  /** The picks that were neither imported nor downloaded. */
  newIds: number[];
  /** The picks that were new in the latest download, which allows a retry if the file is lost. */
  lastDownloadIds: number[];
}

/** Makes range requests only, so their number does not depend on the number of picks. */
export async function getPicks(topicId: string): Promise<Picks> {
  const [pickIds, importedIds, flags] = await Promise.all([
    getFolderArticleIds(topicId, 'interesting'),
    getImportedIds(),
    getFlags('downloaded'),
  ]);
  const nonImportedIds = difference(pickIds, importedIds);
  const timesById = new Map(flags.map(({ articleId, changedAt }) => [articleId, changedAt]));
  const downloadTimes = nonImportedIds.map((id) => timesById.get(id) ?? 0);
  const latestDownloadTime = downloadTimes.reduce(
    (maxTime, downloadTime) => Math.max(maxTime, downloadTime),
    1,
  );
  return {
    pickIds,
    newIds: nonImportedIds.filter((_, index) => downloadTimes[index] === 0),
    lastDownloadIds: nonImportedIds.filter(
      (_, index) => downloadTimes[index] === latestDownloadTime,
    ),
  };
}

/**
 * Returns the articles marked interesting between `startTime` and `endTime` (epoch ms), excluding
 * imported marks.
 */
export async function getPickIdsInRange(
  topicId: string,
  startTime: number,
  endTime: number,
): Promise<number[]> {
  const ids = await getFolderArticleIds(topicId, 'interesting', [startTime, endTime]);
  const marks = await getMarks(topicId, ids);
  return ids.filter((_, index) => marks[index]?.how !== 'import');
}
