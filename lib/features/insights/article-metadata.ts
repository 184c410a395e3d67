import type { Article, Author } from '@/lib/model/article';
import { toPlainText } from '@/lib/model/rich-text';
import { hashTerm } from '@/lib/text/term-ids';

/** The fields of an article that the overview counts. */
export type Arrival = Pick<Article, 'id' | 'feedIds' | 'arrivedAt'>;

/** The fields of an article that `estimateInfluences` needs. */
export interface ArticleMetadata extends Arrival, Pick<Article, 'language'> {
  titleWordCount: number;
  hasAbstract: boolean;
  journal?: string;
  /** The non-zero hashes of the full names of the first and last authors. */
  leadAuthors: number[];
}

export function extractArticleMetadata(article: Article): ArticleMetadata {
  const { id, feedIds, arrivedAt, language, title, abstract, journal, authors } = article;
  return {
    id,
    feedIds,
    arrivedAt,
    language,
    titleWordCount: toPlainText(title).split(/\s+/).length,
    hasAbstract: abstract.length > 0,
    journal: article.arxivCategories?.at(0) ?? journal?.nlmId ?? journal?.title,
    leadAuthors: authors.filter((_, i) => i === 0 || i === authors.length - 1).map(hashFullName),
  };
}

/**
 * Returns a 53-bit hash. Includes the given name, so that different authors named "Wang Y" are not
 * counted as one.
 */
function hashFullName(author: Author): number {
  const [family, given] =
    'group' in author ? [author.group, ''] : [author.family, author.given ?? author.initials];
  return hashTerm(family) * 2 ** 23 + (hashTerm(given ?? '') >>> 7) + 1;
}
