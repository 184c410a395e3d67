import { countBy, orderBy, partition } from 'es-toolkit';
import { getFlaggedIds } from '@/lib/db/annotations';
import { getArticles } from '@/lib/db/get-articles';
import { appendExternalExamples } from '@/lib/features/ranking/external-examples';
import type { Corpus } from '@/lib/features/ranking/learn/corpus';
import {
  listVenueNames,
  toDocument,
  type ArticleDocument,
} from '@/lib/features/ranking/learn/document';
import { createPhrasePredicate } from '@/lib/features/ranking/learn/phrase-match';
import { createRemovedSubjectPredicate } from '@/lib/features/ranking/learn/removed-beliefs';
import { selectOuterAuthors } from '@/lib/features/ranking/learn/terms';
import { buildExamples } from '@/lib/features/ranking/learn/training-set';
import { loadMarkSummaries, type MarkSummary } from '@/lib/features/ranking/mark-index';
import { resolveTopic } from '@/lib/features/ranking/resolve-topic';
import { loadWorkingCorpus } from '@/lib/features/ranking/working-corpus';
import { toTopicFlagName } from '@/lib/model/annotations';
import type { Article } from '@/lib/model/article';
import type { Belief } from '@/lib/model/belief';
import type { PaperText } from '@/lib/model/labeled-paper';
import { isLiked, type Verdict } from '@/lib/model/mark';
import { listRemovedBeliefs, type Topic } from '@/lib/model/topic';
import { listInterests } from '@/lib/model/topic-versions';
import { findSubjects } from '@/lib/text/subjects';
import type { ArticleTextFields } from '@/lib/text/term-counts';
import { collectExampleSets, collectImplicitPositives } from '@/lib/worker/contributions';
import { findInterestNames, getCorrectionLevel, toSubject } from './belief-key';
import { findFavoredNames } from './favored-names';

/** The recent feed articles that match a named interest. */
export interface InterestMatches {
  text: string;
  matchCount: number;
  likedCount: number;
  boringCount: number;
  /** The newest unmarked matches, then the newest marked ones. */
  examples: { id: number; verdict?: Verdict }[];
}

/** A belief that was inferred from positive examples. */
export interface LearnedBelief extends Belief {
  likedCount: number;
  /** The number of the user's own papers, and works that they cite, that support the belief. */
  ownCount: number;
  /** The number of liked papers in a starter file that support the belief. */
  starterCount: number;
}

export interface BeliefSummary {
  interests: InterestMatches[];
  learnedBeliefs: LearnedBelief[];
}

type PaperNames = Pick<ArticleDocument, 'authors' | 'journal' | 'categories'>;

interface Positive {
  row: number;
  text: ArticleTextFields;
  names: PaperNames;
  weight: number;
  origin: 'mark' | 'own' | 'starter';
}

/** Applies separately to the marked and the unmarked matches of an interest. */
const MAX_EXAMPLE_COUNT = 3;
const MAX_BELIEFS_PER_KIND = 6;
/** Number of positives whose text is read, those with the highest weights first. */
const MAX_POSITIVE_COUNT = 250;
/** Number of recent feed articles whose text is read as the background. */
const BACKGROUND_SIZE = 400;

/**
 * Returns what the ranking of `topicId` believes. Uses the term counts of the recent stream and the
 * marked articles, and reads a bounded number of articles, whatever the size of the library.
 */
export async function describeBeliefs(topicId: string): Promise<BeliefSummary> {
  const [topic, marks, implicitPositives, exampleSets, deletedIds] = await Promise.all([
    resolveTopic(topicId),
    loadMarkSummaries(topicId),
    collectImplicitPositives(topicId),
    collectExampleSets(topicId),
    getFlaggedIds(toTopicFlagName('deleted', topicId)).then((ids) => new Set(ids)),
  ]);
  const articleCorpus = await loadWorkingCorpus();
  const { corpus, labels } = await appendExternalExamples(
    articleCorpus,
    exampleSets,
    marks,
    deletedIds,
  );
  const { rows, streamIds } = corpus;
  const marksById = new Map(marks.map((mark) => [mark.articleId, mark]));
  const isRemovedSubject = createRemovedSubjectPredicate(
    listRemovedBeliefs(topic),
    topic.interests,
  );
  const examples = orderBy(buildExamples(marks, implicitPositives, labels), ['weight'], ['desc'])
    .filter(({ row, isPositive }) => isPositive && row in rows && !deletedIds.has(row))
    .filter(({ row }) => !isRemovedSubject(rows[row]))
    .slice(0, MAX_POSITIVE_COUNT);
  const weightsById = new Map(examples.map(({ row, weight }) => [row, weight]));
  const stride = Math.ceil(streamIds.length / BACKGROUND_SIZE);
  const [positiveArticles, background] = await Promise.all([
    getArticles([...weightsById.keys()].filter((row) => row in articleCorpus.rows)),
    getArticles(streamIds.filter((_, index) => index % stride === 0)),
  ]);
  const positives = [
    ...positiveArticles.map((article) => ({
      row: article.id,
      text: article,
      names: toDocument(article),
      origin: marksById.has(article.id) ? ('mark' as const) : ('own' as const),
    })),
    ...labels
      .filter(({ row }) => weightsById.has(row))
      .map(({ row, paper }) => ({
        row,
        text: toTextFields(paper),
        names: paper,
        origin: 'starter' as const,
      })),
  ].map((positive) => ({ ...positive, weight: weightsById.get(positive.row) ?? 0 }));
  return {
    interests: listInterests(topic).map((text) => matchInterest(text, corpus, marksById)),
    learnedBeliefs: [
      findLearnedSubjects(topic, corpus, positives, background),
      findLearnedNames('author', positives, background),
      findLearnedNames('journal', positives, background),
    ].flatMap((beliefs) =>
      beliefs
        .filter((belief) => getCorrectionLevel(topic, belief) !== 'removed')
        .slice(0, MAX_BELIEFS_PER_KIND),
    ),
  };
}

function toTextFields({ title, abstract }: PaperText): ArticleTextFields {
  return { title: [title], abstract: [{ text: [abstract] }], keywords: [], mesh: [] };
}

function matchInterest(
  text: string,
  { rows, streamIds }: Corpus,
  marksById: Map<number, MarkSummary>,
): InterestMatches {
  const isMatch = createPhrasePredicate(text);
  const matches = streamIds
    .filter((id) => isMatch(rows[id]))
    .map((id) => ({ id, verdict: marksById.get(id)?.verdict }));
  return {
    text,
    matchCount: matches.length,
    likedCount: matches.filter(({ verdict }) => verdict && isLiked(verdict)).length,
    boringCount: matches.filter(({ verdict }) => verdict === 'boring').length,
    examples: partition(matches, ({ verdict }) => !verdict).flatMap((group) =>
      group.slice(-MAX_EXAMPLE_COUNT).reverse(),
    ),
  };
}

/** Returns the subjects of the positives that match no named interest. */
function findLearnedSubjects(
  topic: Topic,
  { rows }: Corpus,
  positives: Positive[],
  background: Article[],
): LearnedBelief[] {
  const predicates = listInterests(topic).map(createPhrasePredicate);
  const unnamedPositives = positives.filter(
    ({ row }) => !predicates.some((isMatch) => isMatch(rows[row])),
  );
  const positiveIds = new Set(positives.map(({ row }) => row));
  const subjects = findSubjects(
    unnamedPositives.map(({ text }) => text),
    {
      weights: unnamedPositives.map(({ weight }) => weight),
      background: background.filter(({ id }) => !positiveIds.has(id)),
      maxCount: MAX_BELIEFS_PER_KIND,
    },
  );
  return subjects
    .map(({ name }) => {
      const isMatch = createPhrasePredicate(name);
      const matches = unnamedPositives.filter(({ row }) => isMatch(rows[row]));
      return toLearnedBelief(toSubject(name), matches);
    })
    .filter((belief) => belief.likedCount + belief.ownCount + belief.starterCount > 0)
    .filter((belief) => findInterestNames(topic, belief).length === 0);
}

function findLearnedNames(
  kind: 'author' | 'journal',
  positives: Positive[],
  background: Article[],
): LearnedBelief[] {
  function listNames(names: PaperNames): string[] {
    return kind === 'author' ? selectOuterAuthors(names.authors) : listVenueNames(names);
  }
  return findFavoredNames(
    positives.map(({ names, weight }) => ({ names: listNames(names), weight })),
    background.map(toDocument).map(listNames),
  ).map(({ name, indexes }) =>
    toLearnedBelief(
      { kind, text: name },
      indexes.map((index) => positives[index]),
    ),
  );
}

function toLearnedBelief(belief: Belief, positives: Positive[]): LearnedBelief {
  const counts = {
    mark: 0,
    own: 0,
    starter: 0,
    ...countBy<Positive, string>(positives, ({ origin }) => origin),
  };
  return { ...belief, likedCount: counts.mark, ownCount: counts.own, starterCount: counts.starter };
}
