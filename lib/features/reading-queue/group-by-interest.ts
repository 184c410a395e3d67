import { maxBy } from 'es-toolkit';
import { describeBeliefs } from '@/lib/features/interests/describe-beliefs';
import type { Corpus, Features } from '@/lib/features/ranking/learn/corpus';
import {
  createPhraseMatchExtractor,
  createPhrasePredicate,
} from '@/lib/features/ranking/learn/phrase-match';
import { extendCorpus, loadWorkingCorpus } from '@/lib/features/ranking/working-corpus';

export interface InterestGroup {
  name: string;
  ids: number[];
}

/** The match strength at which an article counts for a named interest without all of its words. */
const MIN_PARTIAL_STRENGTH = 0.4;

/**
 * Groups `ids` under the names on the Interests screen of `topicId`, in its order: the named
 * interests, then the other subjects. Omits the articles that match none.
 */
export async function groupByInterest(request: {
  topicId: string;
  ids: number[];
}): Promise<InterestGroup[]> {
  const { topicId, ids } = request;
  const { interests, learnedBeliefs } = await describeBeliefs(topicId);
  const corpus = await extendCorpus(await loadWorkingCorpus(), ids);
  const interestNames = interests.map(({ text }) => text);
  const subjectNames = learnedBeliefs.flatMap(({ kind, text }) => (kind === 'subject' ? text : []));
  const findInterest = createClassifier(corpus, interestNames, MIN_PARTIAL_STRENGTH);
  const findSubject = createClassifier(corpus, subjectNames);
  const idsByName = Map.groupBy(
    ids.filter((id) => id in corpus.rows),
    (id) => findInterest(corpus.rows[id]) ?? findSubject(corpus.rows[id]),
  );
  return [...interestNames, ...subjectNames]
    .map((name) => ({ name, ids: idsByName.get(name) ?? [] }))
    .filter((group) => group.ids.length > 0);
}

/**
 * Creates a function that returns an article's strongest match among those `names` of which it has
 * every word, or whose match strength is at least `minPartialStrength`.
 */
function createClassifier(
  { lsaModel }: Corpus,
  names: string[],
  minPartialStrength = Infinity,
): (features: Features) => string | undefined {
  const matchers = names.map((name) => ({
    name,
    hasAllWords: createPhrasePredicate(name),
    computeStrength: createPhraseMatchExtractor(lsaModel, name),
  }));
  return (features) =>
    maxBy(
      matchers.filter(
        ({ hasAllWords, computeStrength }) =>
          hasAllWords(features) || computeStrength(features) >= minPartialStrength,
      ),
      ({ computeStrength }) => computeStrength(features),
    )?.name;
}
