import { chunk, range } from 'es-toolkit';
import { expect, test } from 'vitest';
import { DAY_MS } from '@/lib/model/time/days';
import { sampleItems, createSeededRandom } from '@/lib/text/seeded-random';
import { findAxeViolations, launchTocsin, saveScreenshots, seedLibrary } from './support';
import { getCurrentId, pressKeys } from './support/reading';

const LONG_TIMEOUT_OPTIONS = { timeout: 240_000 };
/** Number of below-threshold articles sampled for the user to judge each day. */
const EXPLORATION_COUNT = 2;
const PRUNED_BEFORE = Date.now() - 4.5 * DAY_MS;

/**
 * Seeds `days` days of marks. Articles above the threshold and the exploration sample get
 * individual verdicts; the rest are dismissed in bulk.
 */
async function seedDailyMarks(app, { days, articlesPerDay, ...options }) {
  const library = await seedLibrary(app, {
    articleCount: days * articlesPerDay,
    dayCount: days,
    ...options,
  });
  const random = createSeededRandom(1);
  const marks = chunk(range(days * articlesPerDay), articlesPerDay).flatMap((dayIndexes, day) => {
    const rankedRows = dayIndexes
      .map((i) => {
        const isLiked = library.isLiked(library.records[i]) && random() < 0.85;
        return {
          articleId: library.ids[i],
          liked: isLiked,
          probability: isLiked ? random() ** 0.7 : random() ** 3 * 0.6,
        };
      })
      .sort((a, b) => b.probability - a.probability);
    const belowThresholdRows = rankedRows.filter(({ probability }) => probability < 0.25);
    const explorationRows = sampleItems(belowThresholdRows, EXPLORATION_COUNT, random);
    return rankedRows.map((row, position) => {
      const { articleId, liked: isLiked, probability } = row;
      const isAboveThreshold = !belowThresholdRows.includes(row);
      const rankReason = explorationRows.includes(row) ? 'pick' : undefined;
      const isJudged = isAboveThreshold || rankReason;
      return {
        topicId: 'main',
        articleId,
        verdict: isJudged ? (isLiked ? 'interesting' : 'boring') : 'dismissed',
        how: isJudged ? 'single' : 'bulk',
        markedAt: Date.now() - (days - 1 - day) * DAY_MS,
        shown: {
          probability,
          aboveLine: isAboveThreshold,
          position,
          listSize: articlesPerDay + (day % 5) * 8,
          placing: rankReason,
        },
      };
    });
  });
  await app.runInExtension('@/lib/db/marks', (store, markRows) => store.putMarks(markRows), marks);
  return marks;
}

const getSectionText = (page, title) =>
  page.locator('section', { has: page.getByRole('heading', { name: title }) }).innerText();

test('Insights reports insufficient data with few marks, and omits topics when there is only one', async () => {
  const app = await launchTocsin();
  const { ids } = await seedLibrary(app, { articleCount: 20 });
  const page = await app.openPage('insights');
  await page.getByText('Nothing to measure yet').waitFor();

  const mark = {
    topicId: 'main',
    articleId: ids[0],
    verdict: 'interesting',
    how: 'single',
    markedAt: Date.now(),
  };
  await app.runInExtension('@/lib/db/marks', (store, markRow) => store.putMarks([markRow]), mark);
  await page.reload();
  await page.getByText('Scorers, and what sways you').click();
  expect(await getSectionText(page, 'What you may have missed')).toContain('Too early to say');
  expect(await getSectionText(page, 'The scorers')).toContain('you have 1 and 0');
  expect(await getSectionText(page, 'What sways you')).toContain('Too few marks');
  expect(await page.getByRole('main').innerText()).not.toMatch(/topic|NaN/i);
  await saveScreenshots(page, 'insights-few');

  await page.getByLabel('Scorer', { exact: true }).selectOption('tree');
  await expect
    .poll(() =>
      app.runInExtension(
        '@/lib/db/topics',
        async (store) => (await store.getCurrentTopic()).scorer,
      ),
    )
    .toBe('tree');
});

test('after pruning, Insights states the period of its rates and counts only that period', async () => {
  const app = await launchTocsin();
  await seedDailyMarks(app, { days: 10, articlesPerDay: 20, topicCount: 2 });
  const articleCount = await app.runInExtension(
    '@/lib/db/database',
    async ({ db }, time) => db.articles.filter(({ arrivedAt }) => arrivedAt >= time).count(),
    PRUNED_BEFORE,
  );
  expect(articleCount).toBeLessThan(200);
  await app.runInExtension(
    '@/lib/db/pruned-articles',
    (state, time) => state.prunedBeforeStore.set(time),
    PRUNED_BEFORE,
  );
  const page = await app.openPage('insights');
  await page.getByText(/^Shares of articles count those since/).waitFor();
  for (const title of ['Reading saved', 'What your topics cover'])
    expect(await getSectionText(page, title)).toContain(`of ${articleCount} articles`);

  await app.runInExtension(
    '@/lib/features/fetching/reusable-articles',
    (store, ids) => store.recordRestoredArticles(ids),
    [198, 199, 200],
  );
  await page.reload();
  await page.getByText(/^Shares leave out 3 articles/).waitFor();
  for (const title of ['Reading saved', 'What your topics cover'])
    expect(await getSectionText(page, title)).toContain(`of ${articleCount - 3} articles`);
  await saveScreenshots(page, 'insights-pruned');
});

test('Insights reports statistics for 24 days of marks and compares the scorers', async () => {
  const app = await launchTocsin();
  const marks = await seedDailyMarks(app, { days: 24, articlesPerDay: 20, topicCount: 2 });
  const countMarks = (expectedVerdict, isAboveThreshold) =>
    marks.filter(
      ({ verdict, shown }) => verdict === expectedVerdict && shown.aboveLine === isAboveThreshold,
    ).length;
  const page = await app.openPage('insights');

  const dismissedPercent = Math.round((100 * countMarks('dismissed', false)) / marks.length);
  expect(await getSectionText(page, 'Reading saved')).toContain(`were spared ${dismissedPercent}%`);
  expect(await getSectionText(page, 'What you may have missed')).toContain(
    `Of 48 articles from just below the line you found ${countMarks('interesting', false)} interesting`,
  );
  const outcomes = await getSectionText(page, 'The four outcomes');
  expect(outcomes).toContain(`Good suggestions ${countMarks('interesting', true)}`);
  expect(outcomes).toContain(`Rightly held back ${countMarks('boring', false)}`);
  expect(await getSectionText(page, 'Which journals')).toContain('brought the most');
  expect(await getSectionText(page, 'What your topics cover')).toContain('Your 2 topics took');

  expect(await page.getByText('Compare the scorers').count()).toBe(0);
  await page.getByText('Scorers, and what sways you').click();
  expect(await getSectionText(page, 'What sways you')).toContain('95% intervals');
  await page.getByRole('button', { name: 'Compare the scorers' }).click();
  await page.getByRole('heading', { name: 'How predictable' }).waitFor(LONG_TIMEOUT_OPTIONS);
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.getByText('Partly compared').waitFor();
  await expect.poll(() => page.workers().length).toBe(0);

  await page.getByRole('button', { name: 'Compare again' }).click();
  await page.getByText(/^Compared on/).waitFor(LONG_TIMEOUT_OPTIONS);
  expect(await page.getByRole('radio').count()).toBe(25);
  await page.getByRole('radio', { name: /Decision tree/ }).check();
  await page.getByRole('img', { name: /with that of Decision tree/ }).waitFor();
  expect(await getSectionText(page, 'How predictable')).toMatch(/(very|fairly) predictable/);
  expect(await findAxeViolations(page)).toEqual([]);
  await page.setViewportSize({ width: 1100, height: 4800 });
  await saveScreenshots(page, 'insights');

  const falsePositiveCount = countMarks('boring', true);
  await page.getByRole('link', { name: 'False alarms' }).click();
  await getCurrentId(page);
  await pressKeys(page, 'dd');
  await page.getByRole('heading', { name: `False alarms (${falsePositiveCount - 2})` }).waitFor();
  await page.getByText(/Only marks given beside a percentage/).waitFor();
  expect(
    await page.getByRole('link', { name: 'Hits and misses' }).getAttribute('aria-current'),
  ).toBe('page');
  await saveScreenshots(page, 'insights-outcomes');
  await page.getByRole('link', { name: 'Nearly missed' }).click();
  await page.getByRole('heading', { name: /^Nearly missed/ }).waitFor();
  await page.getByRole('link', { name: 'Insights' }).click();
  expect(await getSectionText(page, 'The four outcomes')).toContain(
    `False alarms ${falsePositiveCount - 2}`,
  );

  await page.getByText('Scorers, and what sways you').click();
  expect(await page.getByText(/^Compared on/).innerText()).not.toContain('have changed');
  await app.runInExtension(
    '@/lib/db/delete-articles',
    (store, id) => store.deleteArticles([id]),
    marks.find(({ verdict }) => verdict === 'interesting').articleId,
  );
  await page.reload();
  await page.getByText('Scorers, and what sways you').click();
  await page.getByText('Your marks have changed since.').waitFor();
});
