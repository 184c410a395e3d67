import { expect, it } from 'vitest';
import { followFeeds } from '@/lib/db/feeds';
import { getTopicMarks } from '@/lib/db/marks';
import { markArticles } from '@/lib/db/user-actions';
import { createBackup } from '@/lib/features/backup/backup';
import { createPublisherFeed } from '@/tests/support/feeds';
import { getStoredArticles, pollFeeds, setUpFetchFixture } from '@/tests/support/fetch-fixture';
import { createProfile, restoreFile } from '../../backup/profiles';

it.each(['before', 'after'])(
  'matches the items without a DOI that another device sends %s the first poll',
  async (order) => {
    const { publishers } = await setUpFetchFixture();
    const feed = publishers.addFeed('https://press.example/rss', { style: 'sciencedirect' });
    feed.add();
    for (let i = 0; i < 2; i++) feed.add({ title: 'Editorial Board', authors: [] });
    const [laptop, desktop] = [createProfile(), createProfile()];
    const fetchFeed = () => followFeeds([createPublisherFeed(feed)]).then(() => pollFeeds());
    async function listVerdicts() {
      const marks = await getTopicMarks('main');
      return (await getStoredArticles())
        .map(({ id, url }) => [url, marks.find(({ articleId }) => articleId === id)?.verdict])
        .sort();
    }

    const [file, expectedVerdicts] = await laptop(async () => {
      await fetchFeed();
      const marks = (await getStoredArticles()).map(({ id }, index) => ({
        ...{ topicId: 'main', articleId: id, markedAt: Date.now(), how: 'single' },
        verdict: index % 2 ? 'boring' : 'interesting',
      }));
      await markArticles(marks);
      return [await createBackup(), await listVerdicts()];
    });
    await desktop(async () => {
      if (order === 'after') await fetchFeed();
      await restoreFile(file);
      await fetchFeed();
      expect(await listVerdicts()).toEqual(expectedVerdicts);
    });
    expect(expectedVerdicts).toHaveLength(3);
  },
);
