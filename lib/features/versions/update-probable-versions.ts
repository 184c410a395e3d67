import { keyBy, union, uniq, without } from 'es-toolkit';
import { db } from '@/lib/db/database';
import { getArticles } from '@/lib/db/get-articles';
import { getLogPosition } from '@/lib/db/indexes/change-log';
import type { Changes } from '@/lib/db/indexes/cursor';
import { replaceEntries, type KeyedIds } from '@/lib/db/indexes/keyed-ids';
import { defineIndex } from '@/lib/db/indexes/stored-index';
import { createRecencyLimit, updateIndex, type BuildLimit } from '@/lib/db/indexes/update-index';
import { probableVersionsStore, type ProbableVersions } from '@/lib/db/probable-versions';
import { ignoreStorageFull } from '@/lib/db/storage-errors';
import type { Article } from '@/lib/model/article';
import { hashTerm } from '@/lib/text/term-ids';
import { getAuthorKeys, isProbableJournalVersion } from './version-match';

type Links = ProbableVersions['links'];

/** The keys are those of `getIndexKeys`. */
interface AuthorIndex extends KeyedIds {
  links: Links;
}

const authorIndex = defineIndex({
  name: 'versions',
  version: 1,
  table: db.articles,
  createState: (): AuthorIndex => ({
    keys: new Float64Array(),
    ids: new Int32Array(),
    links: new Map(),
  }),
});

/**
 * Links the changed articles to their probable versions, and returns all links. A first build covers
 * only the newest articles, and leaves the rest to `completeProbableVersions`.
 */
export async function updateProbableVersions(): Promise<Links> {
  const [published, position] = await Promise.all([probableVersionsStore.get(), getLogPosition()]);
  if (published?.position === position) return published.links;
  return publishLinks(await createRecencyLimit());
}

export const completeProbableVersions = (): Promise<Links> => publishLinks();

/** Stores a copy of the links alone, which is small enough for the popup to read. */
async function publishLinks(isSufficient?: BuildLimit): Promise<Links> {
  const { state, cursor } = await updateIndex(authorIndex, { applyChanges, isSufficient });
  const links = structuredClone(state.links);
  await probableVersionsStore.set({ position: cursor.position, links }).catch(ignoreStorageFull);
  return links;
}

async function applyChanges(
  index: AuthorIndex,
  { articleIds, rows: articles }: Changes<Article>,
): Promise<void> {
  for (const id of articleIds) unlinkArticle(index.links, id);
  const entries = articles.map(
    (article) => [article.id, getIndexKeys(article, article.form === 'preprint')] as const,
  );
  replaceEntries(index, articleIds, entries);
  await linkArticles(index, articles);
}

/** The keys include `isPreprint`, so that a lookup loads only articles of the other form. */
function getIndexKeys(article: Article, isPreprint: boolean): number[] {
  return getAuthorKeys(article).map((key) => hashTerm(`${isPreprint} ${key}`) | 0);
}

function unlinkArticle(links: Links, articleId: number): void {
  for (const versionId of links.get(articleId)?.ids ?? []) {
    const link = links.get(versionId);
    if (link) link.ids = without(link.ids, articleId);
    if (link?.ids.length === 0) links.delete(versionId);
  }
  links.delete(articleId);
}

async function linkArticles({ keys, ids, links }: AuthorIndex, articles: Article[]): Promise<void> {
  const keyLists = articles.map((article) => getIndexKeys(article, article.form !== 'preprint'));
  const idsByKey = new Map(keyLists.flat().map((key): [number, number[]] => [key, []]));
  keys.forEach((key, index) => idsByKey.get(key)?.push(ids[index]));
  const candidateLists = keyLists.map((list) => list.flatMap((key) => idsByKey.get(key) ?? []));
  const candidatesById = keyBy(await getArticles(uniq(candidateLists.flat())), ({ id }) => id);
  for (const [index, article] of articles.entries()) {
    for (const candidate of uniq(candidateLists[index]).flatMap((id) => candidatesById[id] ?? [])) {
      const pair = article.form === 'preprint' ? [article, candidate] : [candidate, article];
      if (pair[0].versionIds?.length || !isProbableJournalVersion(pair[0], pair[1])) continue;
      for (const [{ id, form }, version] of [pair, pair.toReversed()]) {
        const ids = union(links.get(id)?.ids ?? [], [version.id]);
        links.set(id, { ids, isPreprint: form === 'preprint' });
      }
    }
  }
}
