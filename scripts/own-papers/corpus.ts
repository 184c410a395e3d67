import { groupBy, sortBy } from 'es-toolkit';
import type { AuthorMention } from '@/lib/features/own-papers/mentions';
import {
  parsePubmedRecordWithPeople,
  splitPubmedXml,
  type RecordWithPeople,
} from '@/lib/formats/pubmed/parse-xml';
import { splitGivenNames, normalizeName } from '@/lib/text/person-names';
import { readCorpusXml } from '@/tests/support/shared-data';

export function loadCorpusPapers(): RecordWithPeople[] {
  return [...readCorpusXml()].flatMap((xml) =>
    Array.from(splitPubmedXml(xml), parsePubmedRecordWithPeople),
  );
}

/**
 * Groups the author mentions in `papers` by surname and first initial, as a search would, sorted by
 * name.
 */
export function groupMentionsByName(papers: RecordWithPeople[]): AuthorMention[][] {
  const mentions = papers.flatMap((paper) => paper.people.map((person) => ({ ...paper, person })));
  const mentionsByKey = groupBy(
    mentions,
    ({ person }) => `${normalizeName(person.family)} ${splitGivenNames(person).at(0)?.[0]}`,
  );
  return sortBy(Object.entries(mentionsByKey), ['0']).map(([, group]) => group);
}
