import { groupBy, uniq, uniqBy } from 'es-toolkit';
import type { PersonDetails } from '@/lib/formats/pubmed/authors';
import { getPrimaryAliases } from '@/lib/model/aliases';
import { toPlainText } from '@/lib/model/rich-text';
import { isCommonSurname } from '@/lib/text/common-surnames';
import {
  splitGivenNames,
  areGivenNamesCompatible,
  normalizeName,
  joinFullNames,
} from '@/lib/text/person-names';
import { extractAffiliationWords } from '@/lib/text/affiliation-terms';
import { isStopTerm } from '@/lib/text/stop-words';
import { tokenizeWords } from '@/lib/text/words';
import type { AuthorMention } from './mentions';

/**
 * The similarity that each shared feature adds to a pair of mentions. A pair with a total of at
 * least 1 is attributed to one person.
 */
const FEATURE_WEIGHTS = {
  coauthor: 0.8,
  /**
   * A coauthor with a common surname is weaker evidence, and weaker still with only an initial
   * ("Wang W").
   */
  commonCoauthor: 0.4,
  commonCoauthorInitial: 0.15,
  givenName: 0.4,
  journal: 0.1,
  primaryCategory: 0.5,
  /**
   * The next four weights apply to an identical category list, affiliation, subject or reference
   * list. A partial overlap adds less.
   */
  categories: 0.25,
  affiliation: 1.4,
  subject: 1,
  references: 5,
};
/** Multiplier for all feature weights if the author's surname is common. */
const COMMON_SURNAME_FACTOR = 0.7;
/** A further multiplier for categories, because one category has many authors of a common name. */
const COMMON_SURNAME_CATEGORY_FACTOR = 0.3;
/**
 * Number of coauthors used from each end of the author list. The middle of a consortium's list is
 * uninformative.
 */
const MAX_COAUTHORS_PER_END = 20;

/**
 * Clusters `mentions` of one name by person, largest cluster first. Uses single-linkage clustering
 * in descending order of similarity, and never merges clusters with conflicting ORCIDs or given
 * names.
 */
export function clusterMentions(mentions: AuthorMention[]): AuthorMention[][] {
  const clusterByMention = mentions.map((mention, mentionIndex) => ({
    members: [mentionIndex],
    orcid: mention.person.orcid,
    names: [splitGivenNames(mention.person)],
  }));
  for (const [firstIndex, secondIndex] of findSimilarPairs(mentions)) {
    const [cluster, otherCluster] = [clusterByMention[firstIndex], clusterByMention[secondIndex]];
    if (cluster === otherCluster) continue;
    const areCompatible =
      cluster.orcid && otherCluster.orcid
        ? cluster.orcid === otherCluster.orcid
        : cluster.names.every((name) =>
            otherCluster.names.every((otherName) => areGivenNamesCompatible(name, otherName)),
          );
    if (!areCompatible) continue;
    cluster.orcid ??= otherCluster.orcid;
    cluster.names = uniqBy([...cluster.names, ...otherCluster.names], String);
    cluster.members.push(...otherCluster.members);
    for (const mentionIndex of otherCluster.members) clusterByMention[mentionIndex] = cluster;
  }
  return uniq(clusterByMention)
    .map(({ members }) => members.map((mentionIndex) => mentions[mentionIndex]))
    .sort((a, b) => b.length - a.length);
}

function findSimilarPairs(mentions: AuthorMention[]): [number, number][] {
  const mentionCount = mentions.length;
  const scores = new Float32Array(mentionCount * mentionCount);
  const postings = mentions.flatMap((mention, mentionIndex) =>
    extractMentionFeatures(mention).map(([feature, value]) => ({ feature, value, mentionIndex })),
  );
  for (const postingList of Object.values(groupBy(postings, ({ feature }) => feature))) {
    postingList.forEach((posting, index) => {
      for (let earlierIndex = 0; earlierIndex < index; earlierIndex++) {
        scores[posting.mentionIndex * mentionCount + postingList[earlierIndex].mentionIndex] +=
          posting.value * postingList[earlierIndex].value;
      }
    });
  }
  return [...scores.keys()]
    .filter((cell) => scores[cell] >= 1)
    .sort((a, b) => scores[b] - scores[a])
    .map((cell) => [Math.floor(cell / mentionCount), cell % mentionCount]);
}

type WeightedFeature = [name: string, value: number];

/**
 * Returns the mention's sparse feature vector. The dot product of two such vectors is the
 * similarity of their mentions.
 */
function extractMentionFeatures({ record, people, person }: AuthorMention): WeightedFeature[] {
  const [surnameFactor, categoryFactor] = isCommonSurname(person.family)
    ? [COMMON_SURNAME_FACTOR, COMMON_SURNAME_CATEGORY_FACTOR]
    : [1, 1];
  const { arxivCategories: categories = [] } = record;
  const createFeatures = (
    kind: string,
    names: (string | undefined)[],
    weight: number,
  ): WeightedFeature[] =>
    uniq(names.filter(Boolean)).map((name, _, uniqueNames) => [
      `${kind}:${name}`,
      Math.sqrt((surnameFactor * weight) / uniqueNames.length),
    ]);
  const otherAuthors = people.filter((author) => author !== person);
  const coauthors = uniq([
    ...otherAuthors.slice(0, MAX_COAUTHORS_PER_END),
    ...otherAuthors.slice(-MAX_COAUTHORS_PER_END),
  ]);
  const titleTerms = tokenizeWords(toPlainText(record.title)).map(({ term }) => term);
  return [
    ...createFeatures('orcid', [person.orcid], 1e6),
    ...createFeatures('given', [joinFullNames(splitGivenNames(person))], FEATURE_WEIGHTS.givenName),
    ...createFeatures('journal', [record.journal?.nlmId], FEATURE_WEIGHTS.journal),
    ...createFeatures('primary', [categories[0]], categoryFactor * FEATURE_WEIGHTS.primaryCategory),
    ...createFeatures('category', categories, categoryFactor * FEATURE_WEIGHTS.categories),
    ...createFeatures(
      'address',
      person.affiliations.flatMap(extractAffiliationWords),
      FEATURE_WEIGHTS.affiliation,
    ),
    ...createFeatures(
      'subject',
      [...titleTerms.filter((term) => !isStopTerm(term)), ...record.mesh],
      FEATURE_WEIGHTS.subject,
    ),
    // Includes the paper's own alias, so that it shares a feature with any paper that cites it.
    ...createFeatures(
      'cites',
      [getPrimaryAliases(record)[0], ...record.references],
      FEATURE_WEIGHTS.references,
    ),
    ...coauthors.flatMap((coauthor) => {
      const [key, weight] = getCoauthorFeature(coauthor);
      return createFeatures('with', [key], weight);
    }),
  ];
}

function getCoauthorFeature(coauthor: PersonDetails): WeightedFeature {
  const [family, givenNameParts] = [normalizeName(coauthor.family), splitGivenNames(coauthor)];
  const shortName = `${family} ${givenNameParts.at(0)?.[0]}`;
  if (!isCommonSurname(family)) return [shortName, FEATURE_WEIGHTS.coauthor];
  const givenName = joinFullNames(givenNameParts);
  return givenName
    ? [`${family} ${givenName}`, FEATURE_WEIGHTS.commonCoauthor]
    : [shortName, FEATURE_WEIGHTS.commonCoauthorInitial];
}
