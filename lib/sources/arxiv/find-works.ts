import type { ArticleRecord, Identifiers } from '@/lib/model/article';
import { getArxivId } from '@/lib/model/arxiv';
import { fetchArxivRecords } from './lookup';

/** Returns the arXiv record for each of `works`, or null. Sends only their arXiv IDs, if any. */
export async function findArxivWorks(works: Identifiers[]): Promise<(ArticleRecord | null)[]> {
  const arxivIds = works.map(getArxivId);
  const records = await fetchArxivRecords(arxivIds.filter((id) => id !== undefined));
  const recordsById = new Map(records.map((record) => [getArxivId(record.ids), record]));
  return arxivIds.map((id) => recordsById.get(id) ?? null);
}
