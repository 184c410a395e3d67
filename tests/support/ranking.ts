import { saveArticles } from '@/lib/db/articles';
import type { ArticleDocument } from '@/lib/features/ranking/learn/document';
import type { ArticleRecord } from '@/lib/model/article';
import type { Mark, Verdict } from '@/lib/model/mark';
import { createDateRanking, type Ranking } from '@/lib/model/ranking';
import { createRecord } from './records';

export function toArticleRecord({
  title,
  abstract,
  authors,
  journal,
}: ArticleDocument): ArticleRecord {
  return {
    ...(createRecord() as ArticleRecord),
    title: [title],
    abstract: abstract ? [{ text: [abstract] }] : [],
    authors: authors.map((name) => ({ family: name })),
    journal: journal ? { title: journal, issns: [] } : undefined,
  };
}

/**
 * Stores `documents` as articles of `feedIds`, or as imported articles if it is empty. Returns the
 * article IDs.
 */
export function storeDocuments(
  documents: ArticleDocument[],
  feedIds = ['feed'],
): Promise<number[]> {
  return saveArticles(
    documents.map((document) => ({ record: toArticleRecord(document), feedIds })),
  );
}

export function createMark(
  articleId: number,
  verdict: Verdict,
  overrides: Partial<Mark> = {},
): Mark {
  return { topicId: 'main', articleId, verdict, markedAt: 0, how: 'single', ...overrides };
}

/** Returns a ranking that assigns `probabilities` to article IDs 1, 2, 3 and so on. */
export function createRanking(probabilities: number[], overrides: Partial<Ranking> = {}): Ranking {
  return {
    ...createDateRanking('main'),
    basis: 'marks',
    ids: Int32Array.from(probabilities, (_, index) => index + 1),
    scores: Float32Array.from(probabilities, (p) => Math.log(p / (1 - p))),
    ...overrides,
  };
}
