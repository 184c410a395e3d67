import type { Table } from 'dexie';
import { uniqBy } from 'es-toolkit';
import { getIdentifierAliases } from '@/lib/model/aliases';
import type { Article, ArticleRecord } from '@/lib/model/article';
import { DecisionIndex } from '@/lib/model/identity-decisions';
import { getSignatureAlias } from '@/lib/model/signatures';
import type { IncomingRecord } from '@/lib/sources/source';
import type { AliasFilter, AliasIndex } from './alias-filter';
import {
  fromIncomingRecord,
  ArticleDrafts,
  getDraftId,
  getIncomingSignatures,
  type ArticleDraft,
  type IncomingArticle,
} from './article-drafts';
import { db } from './database';
import { getArticles } from './get-articles';
import { getRowsByIndex } from './get-rows-by-index';
import { getDecisions, type NewDecision } from './identity-decisions';
import { isLive } from './user-data-rows';
import { getArticleMergeTables, writeDrafts } from './write-drafts';

export { getArticles };

interface StoreResult {
  ids: number[];
  changedCount: number;
  newInboxCount: number;
}

/**
 * Atomically inserts each record or merges it into its existing article. An article that gains no
 * data is not rewritten. Returns the ids in the order of `arrivals`.
 */
export async function saveArticles(arrivals: IncomingRecord[]): Promise<number[]> {
  return (await storeIncomingRecords(arrivals)).ids;
}

/**
 * Like `saveArticles`, but also returns the number of changed articles and of articles new to the
 * inbox.
 */
export async function storeIncomingRecords(arrivals: IncomingRecord[]): Promise<StoreResult> {
  const incoming = arrivals.map(fromIncomingRecord);
  const commitDrafts = async (
    drafts: ArticleDrafts,
    upsertedDrafts: ArticleDraft[],
  ): Promise<StoreResult> => {
    const counts = { changedCount: drafts.changedDrafts.size, newInboxCount: drafts.newInboxCount };
    await writeDrafts(drafts);
    return { ids: upsertedDrafts.map(getDraftId), ...counts };
  };
  const tryStore = (tables: Table[], canMerge: boolean): Promise<StoreResult | undefined> =>
    db.transaction('rw', tables, async () => {
      const drafts = await loadDrafts(incoming, { withEntries: canMerge });
      const typedDrafts = new Set(
        drafts.listStored().filter(({ fingerprint }) => fingerprint.isTyped),
      );
      const upsertedDrafts = incoming.map((incomingArticle) => drafts.upsert(incomingArticle));
      const needsUserData =
        drafts.duplicates.size > 0 || upsertedDrafts.some((draft) => typedDrafts.has(draft));
      return canMerge || !needsUserData ? commitDrafts(drafts, upsertedDrafts) : undefined;
    });
  // Tries without the user data tables first: few records match an imported entry or reveal a
  // duplicate, and locking those tables for every batch would block marking.
  return (
    (await tryStore([db.articles], false)) ??
    ((await tryStore(getArticleMergeTables(), true)) as StoreResult)
  );
}

/** Returns the stored article that matches `record`, if any. */
export async function findArticle(record: ArticleRecord): Promise<Article | undefined> {
  const incoming = fromIncomingRecord({ record });
  const id = (await loadDrafts([incoming])).find(incoming).at(0)?.id;
  return id === undefined ? undefined : db.articles.get(id);
}

interface LoadOptions {
  withEntries?: boolean;
  pendingDecisions?: NewDecision[];
  aliasFilter?: AliasFilter;
}

/**
 * Loads the stored articles that may match `incoming` or be other versions of it. Without their
 * library entries and the identity decisions, different works may appear to be duplicates.
 */
export function loadDrafts(
  incoming: IncomingArticle[],
  { withEntries = true, pendingDecisions = [], aliasFilter }: LoadOptions = {},
): Promise<ArticleDrafts> {
  const aliases = incoming.flatMap(({ article }) => [
    ...article.aliases,
    ...(article.otherVersions ?? []),
  ]);
  const identifiers = incoming.flatMap(({ fingerprint }) => getIdentifierAliases(fingerprint.ids));
  const queryIndex = (index: AliasIndex, values: string[]): Promise<Article[]> =>
    getRowsByIndex(
      db.articles,
      index,
      values.filter((value) => aliasFilter?.mayContain(index, value) ?? true),
    );
  return db.transaction(
    'r',
    [
      db.articles,
      ...(aliasFilter ? [db.changeLog] : []),
      ...(withEntries ? [db.libraryEntries, db.settings] : []),
    ],
    async () => {
      if (aliasFilter) await aliasFilter.update();
      const decisions = new DecisionIndex(withEntries ? await getDecisions(pendingDecisions) : []);
      const linkedAliases = decisions
        .getLinkedSignatures(decisions.isEmpty ? [] : incoming.flatMap(getIncomingSignatures))
        .map(getSignatureAlias);
      const candidates = await Promise.all([
        queryIndex('aliases', [...aliases, ...linkedAliases]),
        queryIndex('otherVersions', identifiers),
        getArticles(incoming.flatMap(({ targetArticleId }) => targetArticleId ?? [])),
      ]);
      const articles = uniqBy(candidates.flat(), ({ id }) => id);
      const entries = withEntries
        ? await db.libraryEntries.bulkGet(articles.map(({ id }) => id))
        : [];
      return new ArticleDrafts(
        articles,
        new Map(entries.filter(isLive).map((entry) => [entry.articleId, entry])),
        decisions,
      );
    },
  );
}

export function getArticlesByAlias(aliases: string[]): Promise<Article[]> {
  return getRowsByIndex(db.articles, 'aliases', aliases);
}

/** Like `getArticlesByAlias`, but reads only keys. */
export async function findIdsByAlias(aliases: string[]): Promise<number[]> {
  // Concurrent point queries are pipelined, unlike the cursor steps of `anyOf`.
  const idLists = await db.transaction('r', db.articles, () =>
    Promise.all(aliases.map((alias) => db.articles.where('aliases').equals(alias).primaryKeys())),
  );
  return [...new Set(idLists.flat())];
}
