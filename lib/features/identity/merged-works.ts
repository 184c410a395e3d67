import type { DecisionIndex } from '@/lib/model/identity-decisions';
import { toFullRecord } from '@/lib/model/merge-imports';
import { removeBackfilledFields } from '@/lib/model/merge-articles';
import { cannotBeOneEntry, isCorrectedEntry, isSameWork } from '@/lib/model/same-work';
import { getAllSignatures, listConstituents, type Constituent } from '@/lib/model/split-article';
import { summarizeArticle, summarizeWork, type WorkSummary } from '@/lib/model/work-summary';
import type { StoredWork } from './stored-works';

/** A fetched record or an entry that can be split from its article. */
export interface MergedWork {
  label: string;
  signatures: string[];
  summary: WorkSummary;
}

const SOURCE_NAMES = {
  pubmed: 'PubMed',
  crossref: 'Crossref',
  biorxiv: 'bioRxiv',
  medrxiv: 'medRxiv',
  arxiv: 'arXiv',
  publisher: 'The journal’s feed',
  import: 'Imported',
};

export function describeStoredWork({
  article,
  imports,
}: StoredWork): Omit<MergedWork, 'signatures'> {
  return { label: SOURCE_NAMES[article.source], summary: summarizeArticle(article, imports) };
}

/** Returns what was merged into the article. Versions of an entry that match count as one work. */
export function listMergedWorks({ article, imports }: StoredWork): MergedWork[] {
  return groupConnected(listConstituents(article, imports), isRepeat).map((group) => {
    const { isFetched, imports: entryImports } = group[group.length - 1];
    const entry = isFetched ? undefined : entryImports.at(-1);
    return {
      label: SOURCE_NAMES[isFetched ? article.source : 'import'],
      signatures: getAllSignatures(group),
      summary: summarizeWork(
        entry ? toFullRecord(entry.asImported) : removeBackfilledFields(article),
        entry,
      ),
    };
  });
}

/**
 * Returns the two sides of a merge that the current rules would refuse and that is not among
 * `confirmedDecisions`, if the article has one.
 */
export function findDoubtfulMerge(
  { article, imports }: StoredWork,
  confirmedDecisions: DecisionIndex,
): [string[], string[]] | undefined {
  // A release 1.0 entry lacks the identifiers by which it was matched.
  const constituents = listConstituents(
    article,
    imports.filter(({ asImported }) => asImported?.ids),
  );
  const isJustified = (left: Constituent, right: Constituent): boolean =>
    isSameWork(left.fingerprint, right.fingerprint) ||
    isCorrection(left, right) ||
    confirmedDecisions.areLinked(left.signatures, right.signatures);
  const [first, ...others] = groupConnected(constituents, isJustified);
  if (others.length > 0) return [getAllSignatures(first), getAllSignatures(others.flat())];
  // A sparse entry can connect two entries that conflict.
  for (const left of constituents) {
    const right = constituents.find(
      (other) => cannotBeOneEntry(left.fingerprint, other.fingerprint) && !isJustified(left, other),
    );
    if (right) return [left.signatures, right.signatures];
  }
  return undefined;
}

function isRepeat(left: Constituent, right: Constituent): boolean {
  return isCorrection(left, right) && isSameWork(left.fingerprint, right.fingerprint);
}

function isCorrection(
  { fingerprint: left }: Constituent,
  { fingerprint: right }: Constituent,
): boolean {
  const key = left.qualifiers?.key;
  return key !== undefined && key === right.qualifiers?.key && isCorrectedEntry(left, right);
}

/** Returns the connected components of `items`, each in the order of `items`. */
function groupConnected<Item>(items: Item[], isConnected: (a: Item, b: Item) => boolean): Item[][] {
  let groups: Item[][] = [];
  for (const item of items) {
    const connectedGroups = groups.filter((group) =>
      group.some((other) => isConnected(item, other)),
    );
    groups = [
      ...groups.filter((group) => !connectedGroups.includes(group)),
      [...connectedGroups.flat(), item],
    ];
  }
  return groups;
}
