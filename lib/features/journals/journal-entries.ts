import { compact, intersection, maxBy, sumBy, uniq } from 'es-toolkit';
import type { Journal } from '@/lib/model/article';
import { toLocalDate } from '@/lib/model/time/local-date';
import { getArxivCategory } from '@/lib/sources/arxiv/categories';
import { hasOnlyPublisherFeeds, isPublisherFeed, type JournalWithFeeds } from './followed-journals';
import { groupByWeek, groupIssues, isInIssue, type IssueGroup } from './group-issues';
import {
  findJournalBlocks,
  getLookupKeys,
  toCategoryKey,
  type JournalBlock,
  type JournalSegment,
} from './journal-index';

/** A feed covers several journals unless one of them has this fraction of its articles. */
const MIN_MAIN_JOURNAL_FRACTION = 0.9;

/** Compares by the strongest identifier that both have: the NLM ID, then the ISSNs, then a name. */
export function isSameJournal(a: Journal, b: Journal): boolean {
  if (a.nlmId && b.nlmId) return a.nlmId === b.nlmId;
  if (a.issns.length > 0 && b.issns.length > 0) return intersection(a.issns, b.issns).length > 0;
  return intersection(getLookupKeys(a), getLookupKeys(b)).length > 0;
}

/** Returns the keys of the blocks that belong to `journal` whichever journal their articles name. */
export function getListKeys({ arxivCategory, feeds }: JournalWithFeeds): string[] {
  if (!arxivCategory) return feeds.filter(isPublisherFeed).map(({ feed }) => feed.id);
  return [arxivCategory, ...(getArxivCategory(arxivCategory)?.aliases ?? [])].map(toCategoryKey);
}

const lacksIssn = (journal: JournalWithFeeds): boolean =>
  hasOnlyPublisherFeeds(journal) && journal.issns.length === 0;

/** Gives a publisher's feed without an ISSN those of its articles' Crossref or PubMed records. */
export function withInferredIssns(
  segments: JournalSegment[],
  journal: JournalWithFeeds,
): JournalWithFeeds {
  if (!lacksIssn(journal)) return journal;
  const blocks = findJournalBlocks(segments, getListKeys(journal));
  const issns = isOneJournal(blocks) ? findMainJournal(blocks.filter(hasIssn))?.issns : undefined;
  return issns ? { ...journal, issns } : journal;
}

/** Returns the stored articles of `followedJournal`, as `groupIssues` or `groupByWeek` groups them. */
export function findIssueGroups(
  segments: JournalSegment[],
  followedJournal: JournalWithFeeds,
): IssueGroup[] {
  const journal = withInferredIssns(segments, followedJournal);
  const listKeys = getListKeys(journal);
  // The title of a feed, such as "Neuroscience", need not be a journal's.
  const nameKeys = journal.arxivCategory || lacksIssn(journal) ? [] : getLookupKeys(journal);
  const blocks = findJournalBlocks(segments, [...listKeys, ...nameKeys]).filter(
    (block) =>
      intersection(block.listKeys, listKeys).length > 0 ||
      (block.journal && isSameJournal(block.journal, journal)),
  );
  const entries = blocks.flatMap((block) => block.entries);
  const fetchedEntries = entries.filter(({ isImported }) => !isImported);
  const hasNoIssues =
    journal.arxivCategory !== undefined ||
    (lacksIssn(journal) && !isOneJournal(blocks)) ||
    (hasOnlyPublisherFeeds(journal) && !fetchedEntries.some(isInIssue));
  return hasNoIssues ? groupByWeek(fetchedEntries) : groupIssues(entries, toLocalDate(Date.now()));
}

const hasIssn = ({ journal }: JournalBlock): boolean => Boolean(journal?.issns.length);

const countEntries = (blocks: JournalBlock[]): number =>
  sumBy(blocks, ({ entries }) => entries.length);

/** A feed may spell a title otherwise than Crossref, so the blocks with and without ISSNs are not compared. */
function isOneJournal(blocks: JournalBlock[]): boolean {
  return Map.groupBy(blocks, hasIssn)
    .values()
    .every((group) => findMainJournal(group) !== undefined);
}

function findMainJournal(blocks: JournalBlock[]): Journal | undefined {
  const groups = [...Map.groupBy(blocks, ({ journal }) => journal?.title).values()];
  const journals = compact((maxBy(groups, countEntries) ?? []).map(({ journal }) => journal));
  if (journals.length === 0) return undefined;
  const mainJournal = { ...journals[0], issns: uniq(journals.flatMap(({ issns }) => issns)) };
  const mainBlocks = blocks.filter(({ journal }) => journal && isSameJournal(journal, mainJournal));
  const isDominant = countEntries(mainBlocks) >= MIN_MAIN_JOURNAL_FRACTION * countEntries(blocks);
  return isDominant ? mainJournal : undefined;
}
