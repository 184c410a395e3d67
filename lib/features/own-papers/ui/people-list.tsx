import { useState, type ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { Choice } from '@/lib/ui/kit/fields';
import { formatCount, formatQuantity } from '@/lib/ui/kit/format';
import { RichTextView } from '@/lib/ui/reader/rich-text-view';
import type { PeopleSearchResult, AuthorCandidate } from '../find-people';
import { proposeCategories } from '../propose-categories';
import styles from './own-papers.module.css';
import type { OwnPapersDraft } from './use-own-papers-draft';

/** Number of candidates displayed initially. "Show more" adds twice as many. */
const INITIAL_VISIBLE_COUNT = 6;
/** Maximum number of paper titles displayed per candidate. */
const MAX_VISIBLE_TITLE_COUNT = 3;
const MAX_VISIBLE_CATEGORY_COUNT = 3;

type PeopleListProps = Extract<PeopleSearchResult, { status: 'found' }> & { draft: OwnPapersDraft };

export function PeopleList({ people, omitted, draft }: PeopleListProps): ReactNode {
  const [visibleCount, setVisibleCount] = useState(INITIAL_VISIBLE_COUNT);
  const togglePerson = (person: AuthorCandidate): void =>
    draft.selectPeople(
      people.filter((candidate) => draft.people.includes(candidate) !== (candidate === person)),
    );
  return (
    <fieldset className={styles.people}>
      <legend>
        {people.length > 1
          ? `Tick all that are ${draft.isByOthers ? 'that person' : 'you'}`
          : 'Are these the papers?'}
      </legend>
      {people.slice(0, visibleCount).map((person, index) => (
        <Choice
          key={index}
          label={
            <>
              <strong>{person.name}</strong>
              {person.institution && `, ${person.institution}`}
            </>
          }
          hint={<PaperSummary {...person} />}
          checked={draft.people.includes(person)}
          onChange={() => togglePerson(person)}
        />
      ))}
      {people.length > visibleCount && (
        <Button
          variant="link"
          onClick={() => setVisibleCount(visibleCount + 2 * INITIAL_VISIBLE_COUNT)}
        >
          Show more of the other {people.length - visibleCount}
        </Button>
      )}
      {omitted && <small>{formatOmission(omitted)}</small>}
    </fieldset>
  );
}

function formatOmission(omitted: NonNullable<PeopleListProps['omitted']>): string {
  if ('unknown' in omitted) return `Not found: ${omitted.unknown} of those that you pasted.`;
  return 'older' in omitted
    ? `Only the newest papers were read. Left out: ${formatQuantity(omitted.older, 'older one')}.`
    : `Only arXiv’s newest ${formatCount(omitted.afterResult)} results were read. You can add older papers by their arXiv IDs.`;
}

function PaperSummary({ papers, orcid }: AuthorCandidate): ReactNode {
  const years = papers.flatMap(({ record }) => record.year ?? []);
  const yearRange =
    years.length > 0 && [...new Set([Math.min(...years), Math.max(...years)])].join('–');
  const sortedPapers = papers.toSorted((a, b) => Number(b.isLead) - Number(a.isLead));
  const summaryParts = [
    formatQuantity(papers.length, 'paper'),
    yearRange,
    proposeCategories(papers)
      .slice(0, MAX_VISIBLE_CATEGORY_COUNT)
      .map(({ category }) => category.code)
      .join(', '),
    orcid && `ORCID ${orcid}`,
  ];
  return (
    <>
      {summaryParts.filter(Boolean).join(' · ')}
      {sortedPapers.slice(0, MAX_VISIBLE_TITLE_COUNT).map(({ record }) => (
        <cite key={record.ids.pmid ?? record.ids.doi}>
          <RichTextView text={record.title} />
        </cite>
      ))}
    </>
  );
}
