import type { Feed } from '@/lib/model/feed';
import type { CatalogJournal } from '@/lib/model/journal';
import type { FeedEntry } from './feed-entries';

/**
 * Result of a request to follow one journal or feed. `text` is its title, or the user's input if
 * unresolved.
 */
export type FollowOutcome = { text: string } &
  /** `feed` is set for an arXiv category or a publisher's feed. */
  (
    | { status: 'followed' | 'already'; feed?: Feed }
    /** `url` is set if allowing its host would resolve the error. */
    | { status: 'feedError'; entry: FeedEntry; message: string; url?: string }
    /** The feeds that a page advertises, or the arXiv categories that have a name. */
    | { status: 'feedChoice'; choices: FeedEntry[] }
    | {
        status: 'wrongCheckDigit' | 'wrongLength' | 'unknownIssn' | 'unknownName' | 'doubtfulName';
      }
    /** The NLM Catalog lists the journal, but PubMed indexes few or none of its articles. */
    | { status: 'notCarried'; journal: CatalogJournal; lastYearCount: number }
    | { status: 'ceased'; endYear: number }
  );

export function isFollowed({ status }: FollowOutcome): boolean {
  return status === 'followed' || status === 'already';
}
