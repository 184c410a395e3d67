import type { EntryDiagnostic } from '@/lib/formats/read/references';
import type { ImportOutcome } from '../import-papers';
import type { KeyConflict, RejectedKey } from '../import-preview';
import type { JournalCandidate } from '@/lib/features/feeds/journal-candidates';
import type { LookupRemainder } from '../look-up';
import type { PlannedMerge } from '../planned-merges';
import type { TrainingCandidate } from '../training-selection';
import type { SampleEntry } from './sample-entry';

/** The first items of a list, and the list's total length. */
export interface TruncatedList<Item> {
  items: Item[];
  count: number;
}

export interface SourceSummary {
  name: string;
  format?: string;
  entryCount: number;
  sample?: SampleEntry;
  isTable?: boolean;
  parseErrors: TruncatedList<EntryDiagnostic>;
  warnings: TruncatedList<EntryDiagnostic>;
  unusedFields: string[];
  /** Error message, if the whole source could not be parsed. */
  errorMessage?: string;
}

/** `index` identifies the merge within its preview. */
export type MergeRow = Pick<PlannedMerge, 'entry' | 'other' | 'isStored'> & { index: number };

export interface MergePreview {
  /** Changes with each new file or look-up, but not when a pair is kept apart. */
  id: string;
  firstPage: TruncatedList<MergeRow>;
  hasDoubtfulMerge: boolean;
}

export const MERGE_PAGE_SIZE = 5;

export type LookupService = 'arxiv' | 'crossref' | 'matcher';

/** The data that the page displays before an import. */
export interface PreviewData {
  topicId: string;
  sources: SourceSummary[];
  candidates: TrainingCandidate[];
  newPapers: TruncatedList<string>;
  /** Titles of the papers that are stored, for example from a feed, but not in the library. */
  storedPapers: TruncatedList<string>;
  /** Titles of the library papers whose entry in the file differs. */
  correctedPapers: TruncatedList<string>;
  unchangedPapers: TruncatedList<string>;
  merges: MergePreview;
  conflicts: KeyConflict[];
  rejectedKeys: TruncatedList<RejectedKey>;
  /** Number of papers that PubMed may be able to complete. */
  incompleteCount: number;
  isPasted: boolean;
  unknownDoiCount?: number;
  unknownArxivIdCount?: number;
  unmatchedCitationCount?: number;
  remainder?: LookupRemainder;
  /**
   * The services that the user has approved for the pasted text, in addition to the PubMed
   * identifier lookup.
   */
  queriedServices?: LookupService[];
}

export interface OutcomeWithJournals extends ImportOutcome {
  journals: JournalCandidate[];
}

export interface ProgressStep {
  label: string;
  done?: number;
  total?: number;
}

export type ProgressCallback = (step: ProgressStep) => void;

/** Maximum number of items in a `TruncatedList`. */
const MAX_VISIBLE_ITEM_COUNT = 500;

export function truncateList<Item, MappedItem>(
  items: Item[],
  mapItem: (item: Item) => MappedItem,
): TruncatedList<MappedItem> {
  return { items: items.slice(0, MAX_VISIBLE_ITEM_COUNT).map(mapItem), count: items.length };
}
