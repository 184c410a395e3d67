import { limitAtPeak } from '@/lib/features/fetching/bulk-jobs';
import type { CitationText } from '@/lib/formats/read/citation-text';
import type { ArticleRecord } from '@/lib/model/article';
import type { Fingerprint } from '@/lib/model/fingerprint';
import { findArxivWorks } from '@/lib/sources/arxiv/find-works';
import { findCrossrefWork } from '@/lib/sources/crossref/work';
import type { EutilsOptions } from '@/lib/sources/pubmed/eutils';
import { findWorks } from '@/lib/sources/pubmed/find-works';
import { matchCitations } from '@/lib/sources/pubmed/match-citations';
import type { Service } from '@/lib/worker/service';

/** A lookup of at most this many papers is never deferred. */
const SMALL_LOOKUP_SIZE = 20;

const getLookupOptions = (papers: unknown[]): EutilsOptions =>
  limitAtPeak('import-lookup', { canDefer: papers.length > SMALL_LOOKUP_SIZE });

export const importService = {
  commands: {
    findInPubmed: (works: Fingerprint[]) => findWorks(works, getLookupOptions(works)),
    findCitedInPubmed: (citations: CitationText[]) =>
      matchCitations(citations, getLookupOptions(citations)),
    findInArxiv: findArxivWorks,
    findInCrossref: async (doi: string): Promise<ArticleRecord | null> =>
      (await findCrossrefWork(doi)) ?? null,
  },
} satisfies Service;
