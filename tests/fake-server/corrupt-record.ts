import type { FakeServer } from './fake-server';

/**
 * Corrupts the record with `doi` in every service that has it. Returns a function that restores it.
 */
export function corruptRecord(
  { pubmed, arxiv, biorxiv, crossref }: FakeServer,
  doi: string,
): () => void {
  let isCorrupted = true;
  const shouldCorrupt = (recordDoi: unknown): boolean =>
    isCorrupted && String(recordDoi).toLowerCase() === doi.toLowerCase();
  const previousTransforms = {
    pubmed: pubmed.transformRecord,
    arxiv: arxiv.transformRecord,
    biorxiv: biorxiv.transformRecord,
    crossref: crossref.transformRecord,
  };
  pubmed.transformRecord = (xml, pmid) =>
    shouldCorrupt(pubmed.getRecord(pmid)?.doi)
      ? xml.replace(/<PMID.*?<\/PMID>/, '')
      : previousTransforms.pubmed(xml, pmid);
  arxiv.transformRecord = (paper) =>
    shouldCorrupt(paper.doi) ? { ...paper, id: '' } : previousTransforms.arxiv(paper);
  biorxiv.transformRecord = (row) =>
    shouldCorrupt(row.doi) ? { ...row, doi: null } : previousTransforms.biorxiv(row);
  crossref.transformRecord = (item) =>
    shouldCorrupt(item.DOI) ? { ...item, DOI: null } : previousTransforms.crossref(item);
  return () => void (isCorrupted = false);
}
