import { partition } from 'es-toolkit';
import { hashLink } from '@/lib/features/ranking/learn/links';
import type { LinkFeature } from '@/lib/model/model-features';
import { toLinkHash } from './liked-index';
import { updateLikedIndex } from './update-liked-index';
import { watchListStore } from './watch-list';

/** Returns the model features for citations of the user's own, watched and liked papers. */
export async function getCitationFeatures(topicId: string): Promise<LinkFeature[]> {
  const [watchedPapers = [], likedIndex] = await Promise.all([
    watchListStore.get(),
    updateLikedIndex(topicId),
  ]);
  const [ownHashes, watchedHashes] = partition(watchedPapers, ({ isOwn }) => isOwn).map((papers) =>
    Int32Array.from(
      papers.flatMap(({ aliases }) => aliases),
      hashLink,
    ),
  );
  return [
    { name: 'citesOwn', hashes: ownHashes },
    { name: 'citesLiked', hashes: watchedHashes },
    { name: 'citesLiked', hashes: Int32Array.from(likedIndex.keys, toLinkHash) },
  ];
}
