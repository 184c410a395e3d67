import { pick } from 'es-toolkit';
import { ArticleDrafts } from '@/lib/db/article-drafts';
import { deleteArticleRedirect, saveArticleSplit } from '@/lib/db/article-redirects';
import { getArticlesByAlias } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { getDecisions, type NewDecision } from '@/lib/db/identity-decisions';
import { getPrimaryKey, isLive, rewriteRows } from '@/lib/db/user-data-rows';
import { getArticleLinkedTables } from '@/lib/db/user-data-tables';
import { writeDrafts } from '@/lib/db/write-drafts';
import type { Article } from '@/lib/model/article';
import { DecisionIndex } from '@/lib/model/identity-decisions';
import { getImports, withImports } from '@/lib/model/library';
import { distributeRow, splitArticle, type ArticlePart } from '@/lib/model/split-article';
import { toPortableArticle } from '@/lib/model/merge-articles';

/** An article that a merge deleted. A split that separates its signatures restores it. */
export type FormerArticle = Pick<Article, 'id' | 'arrivedAt'> & { signatures: string[] };

/**
 * Splits and merges the stored articles until they satisfy the stored decisions and
 * `pendingDecisions`. Requires a transaction over `getArticleMergeTables()`.
 */
export async function applyDecisions(
  pendingDecisions: NewDecision[] = [],
  formerArticles: FormerArticle[] = [],
): Promise<void> {
  const decisions = new DecisionIndex(await getDecisions(pendingDecisions));
  const aliases = decisions.listAliases();
  for (const article of await getArticlesByAlias(aliases))
    await splitStoredArticle(article, decisions, formerArticles);
  const articles = await getArticlesByAlias(aliases);
  const entries = (await db.libraryEntries.bulkGet(articles.map(({ id }) => id))).filter(isLive);
  const entriesById = new Map(entries.map((entry) => [entry.articleId, entry]));
  const drafts = new ArticleDrafts(articles, entriesById, decisions);
  for (const draft of drafts.listStored()) drafts.mergeLinked(draft);
  await writeDrafts(drafts);
}

async function splitStoredArticle(
  storedArticle: Article,
  decisions: DecisionIndex,
  formerArticles: FormerArticle[],
): Promise<void> {
  const { id, versionIds } = storedArticle;
  const entry = await db.libraryEntries.get(id);
  const parts = entry
    ? splitArticle(toPortableArticle(storedArticle), getImports(entry), decisions)
    : [];
  if (!entry || parts.length === 0) return;
  const ids = [id];
  await putPart(parts[0], { id, ...(versionIds && { versionIds }) });
  for (const part of parts.slice(1)) {
    const formerArticle = formerArticles.find(({ signatures }) =>
      signatures.some((signature) => part.signatures.includes(signature)),
    );
    const isRestorable = formerArticle && !(await db.articles.get(formerArticle.id));
    if (isRestorable) await deleteArticleRedirect(formerArticle.id);
    ids.push(await putPart(part, isRestorable ? pick(formerArticle, ['id', 'arrivedAt']) : {}));
  }
  await saveArticleSplit(id, ids.slice(1));
  await db.libraryEntries.delete(id);
  await rewriteRows(
    db.libraryEntries,
    parts.flatMap(({ imports }, index) =>
      imports.length > 0 ? withImports({ ...entry, articleId: ids[index] }, imports) : [],
    ),
  );
  for (const table of getArticleLinkedTables()) {
    if (table.name === 'libraryEntries') continue;
    const rows = await table.where({ articleId: id }).toArray();
    await table.bulkDelete(rows.map((row) => getPrimaryKey(table, row)));
    await rewriteRows(
      table,
      rows.flatMap((row) =>
        Array.from(distributeRow(row, parts), ([index, copy]) => ({
          ...copy,
          articleId: ids[index],
        })),
      ),
    );
  }
}

export function putPart({ article }: ArticlePart, localFields: Partial<Article>): Promise<number> {
  return db.articles.put({ ...article, ...localFields });
}
