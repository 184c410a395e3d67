import { arxivSource } from './arxiv/source';
import { biorxivSource } from './biorxiv/source';
import { crossrefSource } from './crossref/source';
import type { ServiceName } from './origins';
import { pubmedSource } from './pubmed/source';
import type { Source } from './source';

export const SOURCES: Record<ServiceName, Source> = {
  pubmed: pubmedSource,
  preprints: biorxivSource,
  crossref: crossrefSource,
  arxiv: arxivSource,
};
