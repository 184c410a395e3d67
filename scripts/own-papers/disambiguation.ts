import { groupBy, mapValues, round, sumBy } from 'es-toolkit';
import { clusterMentions } from '@/lib/features/own-papers/cluster-mentions';
import type { AuthorMention } from '@/lib/features/own-papers/mentions';
import { splitGivenNames } from '@/lib/text/person-names';

type ClusteringMethod = (mentions: AuthorMention[]) => AuthorMention[][];

const CLUSTERING_METHODS: Record<string, ClusteringMethod> = {
  'One person for each name': (mentions) => [mentions],
  'One for each given name': (mentions) =>
    Object.values(groupBy(mentions, ({ person }) => `${splitGivenNames(person).at(0)}.`)),
  Tocsin: clusterMentions,
};

/**
 * Prints pairwise clustering metrics for two splits. The even-indexed names were used to tune the
 * weights; the others are held out.
 */
export function measureDisambiguation(mentionGroups: AuthorMention[][]): void {
  const labeledGroups = mentionGroups.filter((mentions) => mentions.filter(getOrcid).length > 1);
  ['tuned on', 'kept back'].forEach((title, splitIndex) => {
    const splitGroups = labeledGroups.filter((_, index) => index % 2 === splitIndex);
    const rows = mapValues(CLUSTERING_METHODS, (cluster) =>
      computePairwiseMetrics(splitGroups, cluster),
    );
    console.log(`\nPeople, ${title}: ${splitGroups.length} names`);
    console.table(rows);
  });
}

/**
 * Computes precision, recall and F1 over the pairs of mentions that both have an ORCID. The ORCIDs
 * are hidden from `cluster`.
 */
function computePairwiseMetrics(
  mentionGroups: AuthorMention[][],
  cluster: ClusteringMethod,
): Record<string, number> {
  let [predictedPairCount, actualPairCount, truePositiveCount] = [0, 0, 0];
  for (const mentions of mentionGroups) {
    const orcids = new Map(mentions.map((mention) => [removeOrcids(mention), getOrcid(mention)]));
    const getClusterOrcids = (group: AuthorMention[]): string[] =>
      group.flatMap((mention) => orcids.get(mention) ?? []);
    actualPairCount += countEqualPairs(getClusterOrcids([...orcids.keys()]));
    for (const group of cluster([...orcids.keys()]).map(getClusterOrcids)) {
      predictedPairCount += countPairs(group);
      truePositiveCount += countEqualPairs(group);
    }
  }
  const [precision, recall] = [
    truePositiveCount / predictedPairCount,
    truePositiveCount / actualPairCount,
  ];
  const F1 = (2 * precision * recall) / (precision + recall);
  return mapValues({ precision, recall, F1, pairs: actualPairCount }, (value) => round(value, 3));
}

const getOrcid = ({ person }: AuthorMention): string | undefined => person.orcid;
const countPairs = ({ length }: unknown[]): number => (length * (length - 1)) / 2;
const countEqualPairs = (ids: string[]): number =>
  sumBy(Object.values(groupBy(ids, (id) => id)), countPairs);

function removeOrcids({ record, people, person }: AuthorMention): AuthorMention {
  const peopleWithoutOrcids = people.map(({ orcid, ...rest }) => rest);
  return {
    record,
    people: peopleWithoutOrcids,
    person: peopleWithoutOrcids[people.indexOf(person)],
  };
}
