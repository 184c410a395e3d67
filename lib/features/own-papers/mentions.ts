import type { PersonDetails } from '@/lib/formats/pubmed/authors';
import type { RecordWithPeople } from '@/lib/formats/pubmed/parse-xml';
import type { ArticleRecord, Person } from '@/lib/model/article';
import { normalizeName } from '@/lib/text/person-names';
import type { OwnPaper } from './weights';

/** One occurrence of an author in a paper's author list. */
export interface AuthorMention extends RecordWithPeople {
  person: PersonDetails;
}

/** Returns the first author of `record` that satisfies `isMatch`, without affiliation or ORCID. */
export function findMention(
  record: ArticleRecord,
  isMatch: (person: Person) => boolean,
): AuthorMention | undefined {
  const people = record.authors.flatMap((person) =>
    'group' in person ? [] : { ...person, affiliations: [] },
  );
  const person = people.find(isMatch);
  return person && { record, people, person };
}

export function toOwnPaper({ record, people, person }: AuthorMention): OwnPaper {
  // Mathematics, economics and theoretical physics list authors of equal rank alphabetically.
  const isUnranked = record.source === 'arxiv' && isAlphabetical(people);
  return { record, isLead: isUnranked || person === people[0] || person === people.at(-1) };
}

function isAlphabetical(people: Person[]): boolean {
  const surnames = people.map(({ family }) => normalizeName(family));
  return surnames.every((surname, index) => index === 0 || surnames[index - 1] <= surname);
}
