// This module runs inside the extension and is called by `growth.ts`.

import { liveQuery } from 'dexie';
import { delay } from 'es-toolkit';
import { saveArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { deleteArticles } from '@/lib/db/delete-articles';
import { markArticles } from '@/lib/db/user-actions';
import { getHeldBackList, getInbox } from '@/lib/features/inbox/inboxes';
import type { ArticleRecord } from '@/lib/model/article';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import { sendRequest } from '@/lib/worker/messaging';

export { clearDerivedTables } from './library/stored-rows';

const { id: topicId } = DEFAULT_TOPIC;
const LOCK_POLL_INTERVAL_MS = 10;

let isSamplingLocks = false;

export const getLastArticleId = async (): Promise<number> =>
  Number(await db.articles.toCollection().lastKey());

export const countArticles = (): Promise<number> => db.articles.count();

/** Returns the time of the first commit, by any context, after which `condition` holds. */
function waitForDatabase(condition: () => Promise<boolean>): Promise<number> {
  return new Promise((resolve, reject) => {
    const subscription = liveQuery(async () => await condition()).subscribe((isMet) => {
      if (!isMet) return;
      subscription.unsubscribe();
      resolve(Date.now());
    }, reject);
  });
}

/** Returns the probability of each scored article in the stored lists, by article ID. */
async function readProbabilities(): Promise<Map<number, number>> {
  const [inbox, heldBack] = await Promise.all([getInbox(topicId), getHeldBackList(topicId)]);
  const lists = inbox && heldBack ? [inbox, ...inbox.groups, heldBack] : [];
  return new Map(
    lists
      .flatMap(({ ids, probabilities }) =>
        Array.from(ids, (id, index) => [id, probabilities[index]] as const),
      )
      .filter(([, probability]) => !Number.isNaN(probability)),
  );
}

/** Returns the time at which the stored lists have ranked `count` articles newer than `lastId`. */
export function waitForRankedArticles(lastId: number, count: number): Promise<number> {
  return waitForDatabase(async () => {
    const scoredIds = [...(await readProbabilities()).keys()].filter((id) => id > lastId);
    return scoredIds.length >= count;
  });
}

/** Marks an inbox article, and returns the milliseconds until a rescored list is stored. */
export async function measureMarkMs(): Promise<number> {
  const oldProbabilities = await readProbabilities();
  const [articleId] = oldProbabilities.keys();
  const startTime = Date.now();
  await markArticles([
    { topicId, articleId, verdict: 'interesting', markedAt: startTime, how: 'single' },
  ]);
  const [endTime] = await Promise.all([
    waitForDatabase(async () =>
      [...(await readProbabilities())].some(
        ([id, probability]) => (oldProbabilities.get(id) ?? probability) !== probability,
      ),
    ),
    sendRequest('notifyChange', ['marks']),
  ]);
  return endTime - startTime;
}

/** Stores each of `records` as two articles that have no identifier or title in common. */
export async function storeDuplicatePairs(records: ArticleRecord[]): Promise<void> {
  await saveArticles(
    records.flatMap(({ ids: { pmid, doi }, ...record }) => [
      { record: { ...record, ids: { pmid } } },
      { record: { ...record, ids: { doi }, source: 'crossref', title: [`Draft ${pmid}`] } },
    ]),
  );
}

/** Stores `record`, which joins its duplicate pair. Returns the milliseconds that this took. */
export async function mergeDuplicatePair(record: ArticleRecord): Promise<number> {
  const initialCount = await countArticles();
  const durationMs = await measureWriteMs(() => saveArticles([{ record }]));
  if ((await countArticles()) !== initialCount - 1)
    throw new Error(`The record with PMID ${record.ids.pmid} merged no articles.`);
  return durationMs;
}

/** Returns the milliseconds that the deletion took. */
export const deleteArticle = (id: number): Promise<number> =>
  measureWriteMs(() => deleteArticles([id]));

async function measureWriteMs(write: () => Promise<unknown>): Promise<number> {
  const startTime = performance.now();
  await write();
  await sendRequest('notifyChange', ['articles']);
  return performance.now() - startTime;
}

/** Returns the milliseconds for which any job holds its lock, until `stopSamplingLocks`. */
export async function sampleLocks(): Promise<number> {
  let busyMs = 0;
  for (isSamplingLocks = true; isSamplingLocks as boolean;) {
    const startTime = performance.now();
    await delay(LOCK_POLL_INTERVAL_MS);
    const { held = [] } = await navigator.locks.query();
    if (held.length > 0) busyMs += performance.now() - startTime;
  }
  return busyMs;
}

export function stopSamplingLocks(): void {
  isSamplingLocks = false;
}
