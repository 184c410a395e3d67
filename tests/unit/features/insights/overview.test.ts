import { range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { computeFeedYields } from '@/lib/features/insights/feed-yield';
import { computeOverview } from '@/lib/features/insights/overview';
import { countByWeek, selectPlottedWeeks } from '@/lib/features/insights/weeks';
import { DAY_MS } from '@/lib/model/time/days';

const WEDNESDAY = new Date(2026, 5, 3, 12).getTime();
const createArticle = (id, overrides = {}) => ({
  id,
  feedIds: ['moss'],
  arrivedAt: WEDNESDAY,
  ...overrides,
});
const createMark = (articleId, verdict, impression, overrides = {}) => ({
  articleId,
  verdict,
  shown: impression,
  how: 'single',
  markedAt: WEDNESDAY,
  ...overrides,
});
const [aboveThreshold, belowThreshold] = [{ aboveLine: true }, { aboveLine: false }];

function buildOverview(
  articles,
  marks,
  { olderIds = [], deletedIds = [], otherMarks = undefined, prunedBefore = 0 } = {},
) {
  const topics = [{ id: 'main', name: 'Moss', marks }];
  if (otherMarks) topics.push({ id: 'other', name: 'Ferns', marks: otherMarks });
  const feeds = ['moss', 'fern'].map((id) => ({ id, title: id }));
  return computeOverview({
    arrivals: articles,
    prunedBefore,
    topics,
    feeds,
    topicId: 'main',
    isSetAside: ({ id }) => olderIds.includes(id),
    deletedIds: new Set(deletedIds),
  });
}

test('outcomes include only explicit labels with an impression, not dismissals', () => {
  const marks = [
    createMark(1, 'starred', aboveThreshold),
    createMark(2, 'boring', aboveThreshold),
    createMark(3, 'interesting', belowThreshold),
    createMark(4, 'boring', belowThreshold),
    ...['dismissed', 'cleared', 'skipped'].map((verdict, i) =>
      createMark(5 + i, verdict, belowThreshold),
    ),
    createMark(8, 'boring', undefined),
  ];
  expect(Object.values(buildOverview([], marks).outcomes.totals)).toEqual([1, 1, 1, 1]);
});

test('unread counts dismissed and expired articles since reading started', () => {
  const articles = [
    ...range(1, 7).map((id) => createArticle(id)),
    createArticle(7, { arrivedAt: WEDNESDAY - 30 * DAY_MS }),
  ];
  const marks = [
    createMark(1, 'interesting', aboveThreshold),
    createMark(2, 'cleared', aboveThreshold),
    createMark(3, 'dismissed', belowThreshold),
    createMark(4, 'interesting', undefined, { how: 'import' }),
  ];
  expect(buildOverview(articles, marks, { olderIds: [2, 3, 5, 7] }).readingStats).toMatchObject({
    seenCount: 2,
    unreadCount: 2,
  });
  expect(buildOverview(articles, [], { olderIds: [5, 7] }).readingStats).toMatchObject({
    seenCount: 0,
    unreadCount: 0,
  });
});

test("weeks start at the beginning of Monday's reading day", () => {
  const times = [new Date(2026, 5, 7, 23), new Date(2026, 5, 8, 2), new Date(2026, 5, 8, 5)];
  expect(countByWeek(times, Number, () => 'a')).toEqual([
    { week: '2026-06-01', kind: 'a', count: 2 },
    { week: '2026-06-08', kind: 'a', count: 1 },
  ]);
});

test('feed yield counts likes from all topics', () => {
  const articles = [createArticle(1), createArticle(2, { feedIds: ['moss', 'fern'] })];
  const { feeds } = buildOverview(articles, [createMark(3, 'interesting')], {
    otherMarks: [createMark(2, 'starred')],
  });
  expect(feeds.map(({ id, articleCount, likedCount }) => [id, articleCount, likedCount])).toEqual([
    ['fern', 1, 1],
    ['moss', 2, 1],
  ]);
});

test('coverage counts each article once and requires at least 2 topics', () => {
  const articles = range(1, 6).map((id) => createArticle(id));
  const marks = [
    createMark(1, 'interesting', belowThreshold),
    createMark(2, 'cleared', aboveThreshold),
    createMark(3, 'boring', aboveThreshold),
  ];
  expect(buildOverview(articles, marks).coverage).toBeUndefined();
  expect(
    buildOverview(articles, marks, {
      otherMarks: [createMark(1, 'starred'), createMark(4, 'dismissed', belowThreshold)],
    }).coverage,
  ).toMatchObject({
    articleCount: 5,
    coveredCount: 2,
    multiTopicCount: 1,
    topics: [{ coveredCount: 2 }, { coveredCount: 1 }],
  });
});

test('exploration statistics count only explicitly labeled picks', () => {
  const pickImpression = { ...belowThreshold, placing: 'pick' };
  const marks = [
    ...['interesting', 'boring', 'boring', 'skipped'].map((verdict, i) =>
      createMark(i, verdict, pickImpression),
    ),
    createMark(4, 'interesting', belowThreshold),
  ];
  expect(buildOverview([], marks).explorationStats).toEqual({ pickCount: 3, likedPickCount: 1 });
});

test('an article from several feeds counts once, and a deleted article has no outcome', () => {
  const articles = [
    createArticle(1, { feedIds: ['moss', 'fern'] }),
    createArticle(2),
    createArticle(3),
  ];
  const marks = [
    createMark(1, 'interesting', aboveThreshold),
    createMark(2, 'boring', aboveThreshold),
    createMark(3, 'boring', aboveThreshold),
  ];
  const { likedArrivalCount, outcomes } = buildOverview(articles, marks, { deletedIds: [3] });
  expect(likedArrivalCount).toBe(1);
  expect(outcomes.totals).toMatchObject({ truePositive: 1, falsePositive: 1 });
});

test('the totals count every week, and a plot the last 52', () => {
  const articles = range(60).map((id) =>
    createArticle(id, { arrivedAt: WEDNESDAY + 7 * id * DAY_MS }),
  );
  const marks = articles.map(({ id }) => createMark(id, 'boring', aboveThreshold));
  const { seenCount, weeks } = buildOverview(articles, marks).readingStats;
  expect([seenCount, weeks.length, weeks[0].week]).toEqual([60, 52, '2026-07-27']);
  expect(selectPlottedWeeks([])).toEqual([]);
});

test('pruning the unmarked articles of earlier weeks changes no rate', () => {
  // The user likes one of each week's ten articles.
  const articles = range(40).map((id) =>
    createArticle(id, { arrivedAt: WEDNESDAY + 7 * Math.floor(id / 10) * DAY_MS }),
  );
  const marks = range(0, 40, 10).map((id) => createMark(id, 'interesting', aboveThreshold));
  const overview = buildOverview(
    articles.filter(({ id }) => id >= 20 || id % 10 === 0),
    marks,
    { olderIds: range(40), otherMarks: [], prunedBefore: WEDNESDAY + 10 * DAY_MS },
  );
  expect(overview).toMatchObject({
    readingStats: { seenCount: 2, unreadCount: 18 },
    feeds: [{ likedCount: 2, articleCount: 20 }, {}],
    coverage: { coveredCount: 2, articleCount: 20 },
    outcomes: { totals: { truePositive: 4 } },
  });
});

test('labelChecksum depends on the explicit labels, and not on their order', () => {
  const getChecksum = (...marks) =>
    buildOverview(
      [],
      marks.map(([id, verdict]) => createMark(id, verdict)),
    ).labelChecksum;
  const checksum = getChecksum([1, 'interesting'], [2, 'boring']);
  expect(getChecksum([3, 'skipped'], [2, 'boring'], [1, 'starred'])).toBe(checksum);
  expect(getChecksum([1, 'boring'], [2, 'interesting'])).not.toBe(checksum);
  expect(getChecksum([1, 'interesting'])).not.toBe(checksum);
});

test('counts a publisher’s feed with the journal that it is tied to', () => {
  const journal = { id: 'journal:1', kind: 'journal', title: 'Bog', issns: ['1234-5679'] };
  const feeds = [journal, { ...journal, id: 'publisher:a', kind: 'publisher' }];
  const arrivals = [
    { id: 1, feedIds: ['publisher:a', 'journal:1'] },
    { id: 2, feedIds: ['publisher:a'] },
  ];
  expect(computeFeedYields(feeds, arrivals, [{ articleId: 2, verdict: 'starred' }])).toMatchObject([
    { id: 'journal:1', articleCount: 2, likedCount: 1 },
  ]);
});
