import { range } from 'es-toolkit';
import type { ArticleRecord } from '@/lib/model/article';
import { computeFingerprint } from '@/lib/model/fingerprint';
import { toFeedId } from '@/lib/model/feed-id';
import { buildAliases, type PortableArticle } from '@/lib/model/merge-articles';
import { addDays, DAY_MS, getReadingDayStart } from '@/lib/model/time/days';
import { toLocalDate } from '@/lib/model/time/local-date';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import { createSeededRandom, sampleItems, type RandomGenerator } from '@/lib/text/seeded-random';
import {
  ARTICLES_PER_DAY,
  generateRecord,
  getAgeDays,
  getSearchableText,
  LIKED_PATTERNS,
  listJournals,
  type FollowedJournal,
} from './generate-records';

// The rows have format 2, which is frozen and which every later build upgrades.

/** `likeCount` and `dislikeCount` are the numbers of marks per day. */
const TOPICS = [
  { id: DEFAULT_TOPIC.id, name: DEFAULT_TOPIC.name, likeCount: 5, dislikeCount: 9 },
  { id: 'imaging', name: 'Imaging', likeCount: 1, dislikeCount: 2 },
  { id: 'tumours', name: 'Tumours', likeCount: 1, dislikeCount: 2 },
];
/** The number of days after which an unmarked article has moved to Older. */
const EXPIRY_DAYS = 30;
const DEVICE_ID = 'bench';

export interface LibrarySpec {
  articleCount: number;
  seed: number;
}

/** Rows by table name. */
export type TableRows = Record<string, object[]>;

const toJournalFeedId = (journal: FollowedJournal): string =>
  toFeedId({ kind: 'journal', ...journal });

export const createRowVersion = (changedAt: number): object => ({
  changedAt,
  changedBy: DEVICE_ID,
});

export function toArticle(
  record: ArticleRecord,
  feedIds: string[],
  arrivedAt: number,
): PortableArticle {
  return { ...record, aliases: buildAliases(computeFingerprint(record), []), feedIds, arrivedAt };
}

/**
 * Yields the database of a user who has read every day until yesterday, one day at a time. Article
 * IDs run from 1 to `articleCount` in order of arrival.
 */
export function* generateLibraryRows({ articleCount, seed }: LibrarySpec): Generator<TableRows> {
  const random = createSeededRandom(seed);
  const dayCount = getAgeDays(articleCount - 1);
  const now = Date.now();
  const getLastId = (ageDays: number): number =>
    Math.max(0, articleCount - (ageDays - 1) * ARTICLES_PER_DAY);

  for (let ageDays = dayCount; ageDays > 0; ageDays--) {
    const time = now - ageDays * DAY_MS;
    const articles = range(getLastId(ageDays + 1) + 1, getLastId(ageDays) + 1).map((id) => {
      const record = generateRecord(seed, articleCount - id);
      const feedIds = [toJournalFeedId(record.journal as FollowedJournal)];
      return { ...toArticle(record, feedIds, time), id, revision: id };
    });
    const version = { ...createRowVersion(time), sequence: dayCount - ageDays + 1 };
    const marks = generateMarks(articles, random).map((mark) => ({
      ...mark,
      ...version,
      markedAt: time,
    }));
    const { articleId } = marks[0];
    yield {
      articles,
      marks,
      tags: [{ articleId, name: `project ${ageDays % 8}`, ...version }],
      notes: ageDays % 3 ? [] : [{ id: `note-${ageDays}`, articleId, text: 'Cite.', ...version }],
    };
  }

  const version = { ...createRowVersion(now - dayCount * DAY_MS), sequence: 1 };
  const yesterday = addDays(toLocalDate(now), -1);
  const firstDay = addDays(yesterday, -dayCount - EXPIRY_DAYS);
  const activeDays = range(Math.min(dayCount, EXPIRY_DAYS + 1), 0, -1).map((ageDays) => ({
    number: dayCount - ageDays + 1,
    start: getReadingDayStart(now - ageDays * DAY_MS),
    lastId: getLastId(ageDays),
  }));
  const expiredIds = range(1, getLastId(EXPIRY_DAYS + 1) + 1);
  const clock = { sequence: dayCount, time: now - DAY_MS };
  yield {
    feeds: listJournals().map((journal) => ({
      ...{ id: toJournalFeedId(journal), kind: 'journal', mode: 'ranked', historyDays: 30 },
      ...journal,
      ...version,
    })),
    feedStates: listJournals().map((journal) => ({
      feedId: toJournalFeedId(journal),
      round: 0,
      coverage: { from: firstDay, through: yesterday, startedOn: firstDay },
      updatedOn: yesterday,
      lastSuccessAt: now - DAY_MS,
    })),
    topics: TOPICS.map(({ id, name }) => ({
      ...{ ...DEFAULT_TOPIC, id, name, stamps: { name: now - dayCount * DAY_MS } },
      ...version,
    })),
    clock: [{ computer: DEVICE_ID, ...clock, shared: clock }],
    local: [
      { key: 'usedDays', value: activeDays },
      // An automatic backup would start at an arbitrary time during a measurement.
      { key: 'automaticBackup', value: { state: 'off' } },
      ...TOPICS.map(({ id }) => ({ key: `aged:${id}`, value: { ids: expiredIds } })),
    ],
  };
}

/** Returns one day's marks. Their impressions usually, but not always, agree with the verdict. */
function generateMarks(
  articles: (ArticleRecord & { id: number })[],
  random: RandomGenerator,
): { articleId: number }[] {
  const texts = articles.map(getSearchableText);
  return TOPICS.flatMap(({ id: topicId, likeCount, dislikeCount }, topicIndex) =>
    [true, false].flatMap((isLiked) => {
      const candidates = articles.filter(
        (_, index) => LIKED_PATTERNS[topicIndex].test(texts[index]) === isLiked,
      );
      return sampleItems(candidates, isLiked ? likeCount : dislikeCount, random).map(({ id }) => {
        const probability = isLiked ? 0.2 + 0.75 * random() : 0.4 * random();
        const position = Math.floor((1 - probability) * 40);
        const likedVerdict = random() < 0.1 ? 'starred' : 'interesting';
        return {
          topicId,
          articleId: id,
          verdict: isLiked ? likedVerdict : 'boring',
          how: 'single',
          shown: { probability, aboveLine: probability > 0.1, position, listSize: 40 },
        };
      });
    }),
  );
}
