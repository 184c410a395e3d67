import { parsePubmedXml } from '@/lib/formats/pubmed/parse-xml';
import { getPrimaryAliases } from '@/lib/model/aliases';
import type { Article, ArticleRecord } from '@/lib/model/article';
import { readCorpusXml } from '@/tests/support/shared-data';

/** Loads the PubMed corpus as articles with sequential IDs starting at 1. */
export function loadCorpusArticles(): Article[] {
  return Array.from(readCorpusXml(), (xml) => parsePubmedXml(xml))
    .flat()
    .map(toArticle);
}

/** Converts `record` to an article with the ID `index + 1`. */
export function toArticle(record: ArticleRecord, index: number): Article {
  const id = index + 1;
  return {
    ...record,
    id,
    aliases: getPrimaryAliases(record),
    feedIds: [],
    arrivedAt: 0,
  };
}

/**
 * Returns the undirected citation graph as adjacency sets by article ID. Articles without links are
 * omitted.
 */
export function buildCitationGraph(articles: Article[]): Map<number, Set<number>> {
  const idByAlias = new Map(
    articles.flatMap(({ id, aliases }) => aliases.map((alias) => [alias, id])),
  );
  const links = new Map<number, Set<number>>();
  for (const { id, references } of articles) {
    for (const citedId of references.map((alias) => idByAlias.get(alias))) {
      if (citedId === undefined || citedId === id) continue;
      links.set(id, (links.get(id) ?? new Set<number>()).add(citedId));
      links.set(citedId, (links.get(citedId) ?? new Set<number>()).add(id));
    }
  }
  return links;
}
