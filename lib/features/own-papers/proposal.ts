import { findMatchingFeed } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { rankJournalCandidates } from '@/lib/features/feeds/journal-candidates';
import { listFollowedJournals, proposeJournals } from '@/lib/features/feeds/propose-journals';
import type { JournalProposal } from '@/lib/features/feeds/proposed-journal';
import type { ArticleRecord } from '@/lib/model/article';
import { toCategoryFeed } from '@/lib/features/feeds/arxiv-feeds';
import { fetchAllRecords } from '@/lib/sources/pubmed/efetch';
import { proposeCategories, type ProposedCategory } from './propose-categories';
import { proposeInterests } from './propose-interests';
import { selectCitedPmids, computeTrainingWeights, type OwnPaper } from './weights';

export interface OwnPapersProposal extends JournalProposal {
  citedRecords: ArticleRecord[];
  interests: string[];
  /** Omits the categories that are already followed. */
  categories: ProposedCategory[];
}

/**
 * The cited records of the last proposal, by PMID. Selecting one more author mostly requests the
 * same records.
 */
let citedRecordCache = new Map<string | undefined, ArticleRecord>();

/** Fetches the works that `papers` cite, and proposes journals, categories and interests. */
export async function buildProposal(papers: OwnPaper[]): Promise<OwnPapersProposal> {
  const citedRecords = await navigator.locks.request('proposal', () =>
    fetchCitedRecords(selectCitedPmids(papers)),
  );
  const weights = computeTrainingWeights(papers, citedRecords);
  const journalUsage = rankJournalCandidates(
    [
      ...papers.map(({ record }, index) => ({ record, weight: weights.ownWeights[index] })),
      ...citedRecords.map((record, index) => ({
        record,
        weight: weights.citationWeights[index],
        isCited: true,
      })),
    ],
    await listFollowedJournals(),
  );
  const interests = proposeInterests(papers, citedRecords);
  const feeds = await listFeeds();
  const categories = proposeCategories(papers).filter(
    ({ category }) => !findMatchingFeed(feeds, toCategoryFeed(category)),
  );
  return { citedRecords, interests, categories, ...(await proposeJournals(journalUsage)) };
}

async function fetchCitedRecords(pmids: string[]): Promise<ArticleRecord[]> {
  const records = pmids.flatMap((pmid) => citedRecordCache.get(pmid) ?? []);
  const uncachedPmids = pmids.filter((pmid) => !citedRecordCache.has(pmid));
  records.push(...(await fetchAllRecords(uncachedPmids, { priority: 'high' })));
  citedRecordCache = new Map(records.map((record) => [record.ids.pmid, record]));
  return records;
}
