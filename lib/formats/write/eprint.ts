import { parseIdentifierAlias } from '@/lib/model/aliases';
import { getArxivId } from '@/lib/model/arxiv';
import type { Reference } from '@/lib/model/reference';

interface ExportedEprint {
  arxivId: string;
  primaryCategory?: string;
}

/**
 * Returns the arXiv paper to name in the export of `reference`: itself or its preprint. Returns
 * undefined unless arXiv has described that paper, and for an entry that is exported as imported.
 */
export function getExportedEprint({ record, fields, tex }: Reference): ExportedEprint | undefined {
  const { ids, arxivCategories, otherVersions = [] } = record;
  if (!arxivCategories || tex || 'eprint' in fields) return undefined;
  const arxivId = [ids, ...otherVersions.map(parseIdentifierAlias)].map(getArxivId).find(Boolean);
  return arxivId ? { arxivId, primaryCategory: arxivCategories.at(0) } : undefined;
}
