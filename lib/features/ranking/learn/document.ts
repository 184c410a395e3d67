import { compact } from 'es-toolkit';
import { getAbstractText, formatShortName, type ArticleRecord } from '@/lib/model/article';
import { toPlainText } from '@/lib/model/rich-text';
import { getArxivCategory } from '@/lib/sources/arxiv/categories';

/** The article fields that the learner uses. Excludes MeSH terms, which new records do not have. */
export interface ArticleDocument {
  title: string;
  abstract: string;
  /** Author names in PubMed's short form, such as "Tarwick OJ". */
  authors: string[];
  journal?: string;
  /** The names of an arXiv paper's categories, such as "Machine Learning (cs.LG)". */
  categories?: string[];
  keywords?: string[];
  /** The hashes from `hashRecordLinks`. Only the stacked model reads them. */
  links?: number[];
}

export function toDocument(record: ArticleRecord): ArticleDocument {
  return {
    title: toPlainText(record.title),
    abstract: getAbstractText(record),
    authors: record.authors.map(formatShortName),
    journal: record.journal?.abbreviation ?? record.journal?.title,
    categories: record.arxivCategories?.map(formatCategory),
    keywords: record.keywords,
  };
}

/** Returns the journal and the categories, each of which the model treats as a journal. */
export function listVenueNames({
  journal,
  categories = [],
}: Pick<ArticleDocument, 'journal' | 'categories'>): string[] {
  return compact([journal, ...categories]);
}

/** Corrections store the result, so it must not change. Names alone are not unique. */
function formatCategory(code: string): string {
  const category = getArxivCategory(code);
  return category ? `${category.name} (${category.code})` : code;
}
