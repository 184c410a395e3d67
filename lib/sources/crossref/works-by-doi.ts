import { requestCrossref } from './client';
import { parseWorkPage, type WorkPage } from './work-page';

/** DOIs per request, which keeps its URL under 4 kB. */
export const DOI_BATCH_SIZE = 25;
/** Crossref refuses a whole filter with a malformed DOI, and a comma would start another filter. */
const FILTERABLE_DOI_PATTERN = /^10\.\d{4,9}\/[^,\s]{1,120}$/;

/** Returns the works of at most `DOI_BATCH_SIZE` `dois`, omitting those not yet registered. */
export async function fetchWorksByDoi(
  dois: string[],
): Promise<Pick<WorkPage, 'records' | 'updates'>> {
  const filters = dois.filter((doi) => FILTERABLE_DOI_PATTERN.test(doi)).map((doi) => `doi:${doi}`);
  if (filters.length === 0) return { records: [], updates: [] };
  const query = new URLSearchParams({ filter: filters.join(), rows: String(DOI_BATCH_SIZE) });
  return requestCrossref(`/works?${query}`, {
    priority: 'low',
    parse: ({ text }) => parseWorkPage(text),
  });
}
