/** Stores `feeds` as followed without notifying the worker. */
export const storeFeeds = (app, feeds) =>
  app.runInExtension('@/lib/db/feeds', (store, newFeeds) => store.followFeeds(newFeeds), feeds);

export async function followFeedsAndNotify(app, feeds) {
  await storeFeeds(app, feeds);
  await app.sendRequest('notifyChange');
}

export const getStoredArticles = (app) =>
  app.runInExtension('@/lib/db/indexes/cursor', async ({ iterateAllArticles }) => {
    const articles = [];
    for await (const batch of iterateAllArticles())
      articles.push(...batch.map(({ id, ids }) => ({ id, ...ids })));
    return articles;
  });

export const getSortedPmids = (papers) => papers.map(({ pmid }) => pmid).sort();

export const readFetchProgress = (app) =>
  app.runInExtension('@/lib/features/fetching/status', (store) => store.getFetchProgress());

/** Returns the URL and the parameters, including those in a POST body, of every logged request. */
export const getRequestText = ({ log }) =>
  log.map(({ url, params }) => [url, ...params.values()].join(' ')).join('\n');
