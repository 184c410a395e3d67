import { memoize, uniq } from 'es-toolkit';
import { db } from '@/lib/db/database';
import type { KeyedIds } from '@/lib/db/indexes/keyed-ids';
import { defineIndex } from '@/lib/db/indexes/stored-index';
import type { Article } from '@/lib/model/article';
import { getDistinctAuthors, type DistinctAuthor } from '@/lib/text/distinct-authors';
import { hashTerm } from '@/lib/text/term-ids';

/** An article's citation and author links to the liked articles. */
export interface LikedArticleLinks {
  isLiked: boolean;
  citedIds: number[];
  author?: DistinctAuthor & { likedIds: number[] };
}

/** If an article has more authors than this, only the first and last are matched. */
const MAX_AUTHOR_COUNT = 12;

/** Returns the index from hashed aliases and lead authors to a topic's liked articles. */
export const getLikedIndex = memoize((topicId: string) =>
  defineIndex({
    name: `liked:${topicId}`,
    version: 1,
    table: db.marks,
    createState: (): KeyedIds => ({ keys: new Float64Array(), ids: new Int32Array() }),
  }),
);

export function getLikedIndexKeys(article: Article, workAliases: string[]): number[] {
  const leadAuthors = getDistinctAuthors(article).filter(({ isLead }) => isLead);
  return [...workAliases, ...leadAuthors.map(({ key }) => key)].map(hashKey);
}

export function createLikedLinkFinder(
  likedIndex?: KeyedIds,
): (article: Article) => LikedArticleLinks {
  const idsByKey = new Map<number, number[]>();
  likedIndex?.keys.forEach((key, index) => {
    if (!idsByKey.get(key)?.push(likedIndex.ids[index])) idsByKey.set(key, [likedIndex.ids[index]]);
  });
  return (article) => {
    const findOtherLikedIds = (name: string): number[] =>
      (idsByKey.get(hashKey(name)) ?? []).filter(
        (id) => id !== article.id && !article.versionIds?.includes(id),
      );
    const author = getDistinctAuthors(article)
      .filter(({ isLead }) => isLead || article.authors.length <= MAX_AUTHOR_COUNT)
      .map((candidate) => ({ ...candidate, likedIds: findOtherLikedIds(candidate.key) }))
      .findLast(({ likedIds }) => likedIds.length > 0);
    const isLiked = idsByKey.get(hashKey(article.aliases[0]))?.includes(article.id) ?? false;
    return { isLiked, citedIds: uniq(article.references.flatMap(findOtherLikedIds)), author };
  };
}

/** The range of the second hash in an index key. */
const SECOND_HASH_RANGE = 2 ** 22;

/** Returns the first hash in `key`, which equals the ranking's `hashLink` of the same alias. */
export const toLinkHash = (key: number): number => Math.floor(key / SECOND_HASH_RANGE);

/** Combines two hashes, because a single hash would collide in a large library. */
function hashKey(name: string): number {
  return hashTerm(name) * SECOND_HASH_RANGE + (hashTerm(`#${name}`) >> 8);
}
