import { listFeeds } from '@/lib/db/list-feeds';
import { hashLink } from '@/lib/features/ranking/learn/links';
import { isAuthorFeed } from '@/lib/model/feed';
import type { LinkFeature } from '@/lib/model/model-features';

/** Returns the model feature for the articles that a followed author's feed delivered. */
export async function getFollowedAuthorFeatures(): Promise<LinkFeature[]> {
  const authorFeeds = (await listFeeds()).filter(isAuthorFeed);
  const hashes = Int32Array.from(authorFeeds, ({ id }) => hashLink(id));
  return [{ name: 'followedAuthor', hashes }];
}
