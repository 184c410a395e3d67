import { chunk, orderBy, partition, sortBy } from 'es-toolkit';
import { getFlaggedIds } from '@/lib/db/flags';
import { getArticles } from '@/lib/db/get-articles';
import { listFeeds } from '@/lib/db/list-feeds';
import { getTopicMarks } from '@/lib/db/marks';
import { toDocument } from '@/lib/features/ranking/learn/document';
import { createRemovedSubjectPredicate } from '@/lib/features/ranking/learn/removed-beliefs';
import { countTerms, selectOuterAuthors } from '@/lib/features/ranking/learn/terms';
import { toTopicFlagName } from '@/lib/model/annotations';
import type { Article } from '@/lib/model/article';
import type { PaperText } from '@/lib/model/labeled-paper';
import { isJudged, isLiked, type Mark } from '@/lib/model/mark';
import { listRemovedBeliefs, type Topic } from '@/lib/model/topic';
import { listInterests } from '@/lib/model/topic-versions';
import {
  MAX_CATEGORY_COUNT,
  MAX_NAME_LENGTH,
  MAX_PAPER_COUNT,
  MAX_TEXT_LENGTH,
  normalizeText,
  type StarterFile,
} from './format';

/**
 * Returns the feeds of all kinds, and the interests and latest marks of `topic`. Reads no note, tag,
 * library entry or own-paper flag. Lists are alphabetical, so that their order reveals no date.
 */
export async function collectStarterContent(topic: Topic): Promise<StarterFile> {
  const [feeds, marks, deletedIds] = await Promise.all([
    listFeeds(),
    getTopicMarks(topic.id),
    getFlaggedIds(toTopicFlagName('deleted', topic.id)).then((ids) => new Set(ids)),
  ]);
  const [likes, dislikes] = partition(
    marks.filter(({ verdict, articleId }) => isJudged(verdict) && !deletedIds.has(articleId)),
    ({ verdict }) => isLiked(verdict),
  );
  const removedBeliefs = listRemovedBeliefs(topic);
  const isRemovedSubject = createRemovedSubjectPredicate(removedBeliefs, topic.interests);
  const isTrainable = (article: Article): boolean =>
    removedBeliefs.length === 0 || !isRemovedSubject({ terms: countTerms(toDocument(article)) });
  return {
    feeds: sortBy(feeds, ['title', 'id']),
    interests: listInterests(topic).map((line) => truncateText(line, MAX_TEXT_LENGTH)),
    liked: await collectPapers(likes, isTrainable),
    boring: await collectPapers(dislikes, () => true),
  };
}

/** Skips a paper without a PMID or DOI, which may be an unpublished manuscript. */
async function collectPapers(
  marks: Mark[],
  isIncluded: (article: Article) => boolean,
): Promise<PaperText[]> {
  const papers: PaperText[] = [];
  for (const batch of chunk(orderBy(marks, ['markedAt'], ['desc']), MAX_PAPER_COUNT)) {
    const articles = await getArticles(batch.map(({ articleId }) => articleId));
    papers.push(
      ...articles
        .filter((article) => (article.ids.pmid ?? article.ids.doi) && isIncluded(article))
        .map(toPaperText),
    );
    if (papers.length >= MAX_PAPER_COUNT) break;
  }
  return sortBy(papers.slice(0, MAX_PAPER_COUNT), ['title', ({ pmid, doi }) => pmid ?? doi]);
}

/** Omits the keywords, because those of an imported entry are often its owner's tags. */
function toPaperText(article: Article): PaperText {
  const { title, abstract, authors, journal, categories } = toDocument(article);
  const { pmid, doi } = article.ids;
  return {
    pmid: pmid && truncateText(pmid),
    doi: doi && truncateText(doi),
    title: truncateText(title, MAX_TEXT_LENGTH),
    abstract: truncateText(abstract, MAX_TEXT_LENGTH),
    authors: selectOuterAuthors(authors).map((name) => truncateText(name)),
    journal: journal && truncateText(journal),
    categories: categories?.slice(0, MAX_CATEGORY_COUNT).map((name) => truncateText(name)),
  };
}

/** Normalizes first, as the schema does, because normalization can lengthen a text. */
const truncateText = (text: string, maxLength = MAX_NAME_LENGTH): string =>
  normalizeText(text).slice(0, maxLength);
