import { proxy } from 'comlink';
import type { ArticleRecord, Identifiers } from '@/lib/model/article';
import { sendRequest } from '@/lib/worker/messaging';
import type { CitationMatcher, RecordFinder } from '../look-up';
import type { LookupService } from './preview';

// A page's Web Worker cannot message the background worker, so the page forwards its requests
// through these proxies.

type FoundRecords = (ArticleRecord | null)[];

/**
 * The results for the pasted text, by batch. Asking another service repeats the whole lookup, which
 * would otherwise count towards NCBI's request limit again.
 */
const resultsByBatch = new Map<string, FoundRecords>();

export function clearLookupCache(): void {
  resultsByBatch.clear();
}

function withLookupCache<Batch>(
  findRecords: (batch: Batch) => Promise<FoundRecords>,
): (batch: Batch) => Promise<FoundRecords> {
  return async (batch) => {
    const key = JSON.stringify(batch);
    const records = resultsByBatch.get(key) ?? (await findRecords(batch));
    resultsByBatch.set(key, records);
    return [...records];
  };
}

export const completeFromPubmed = proxy<RecordFinder>((works) =>
  sendRequest('findInPubmed', works),
);

const findInPubmed = withLookupCache(completeFromPubmed);

export const findByCitation = proxy<CitationMatcher>(
  withLookupCache((citations) => sendRequest('findCitedInPubmed', citations)),
);

const findInArxiv = withLookupCache((works: Identifiers[]) => sendRequest('findInArxiv', works));

/** Returns a finder that asks PubMed, and then `services` for the works that PubMed lacks. */
export function createRecordFinder(services: LookupService[]): RecordFinder {
  return proxy<RecordFinder>(async (works) => {
    const records = await findInPubmed(works);
    const arxivRecords = services.includes('arxiv')
      ? await findInArxiv(works.map(({ ids }) => ids))
      : [];
    for (const [index, { ids }] of works.entries()) {
      records[index] ??= arxivRecords[index] ?? null;
      if (ids.doi && services.includes('crossref'))
        records[index] ??= await sendRequest('findInCrossref', ids.doi);
    }
    return records;
  });
}
