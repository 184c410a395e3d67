import { toDoiAlias, toPmidAlias } from '@/lib/model/aliases';
import type { AbstractSection, ArticleRecord, Identifiers } from '@/lib/model/article';
import { findArxivId, toArxivDoi } from '@/lib/model/arxiv';
import { stripMarkup } from '@/lib/model/markup';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { parseSourceText } from '../source-text';
import type { XmlElement } from '../xml';

/**
 * Matches a publisher item ID such as S0305-4179(19)30566-2. It uses the same element as an article
 * number but is never cited.
 */
const PRODUCTION_ID = /^S\d{4}-?\d{3}[\dX]/;

export const isValidElement = (element: XmlElement): boolean =>
  element.getAttribute('ValidYN') !== 'N';

/**
 * `idLists` must be the record's top-level `ArticleIdList` elements, not those of its references.
 */
export function readIds(pmid: XmlElement, idLists: XmlElement[], article: XmlElement): Identifiers {
  const findListedId = (type: string): string | undefined =>
    idLists.map((list) => list.findChild('ArticleId', 'IdType', type).text).find(Boolean);
  return omitUndefined({
    pmid: pmid.text,
    doi: findListedId('doi') ?? findELocationId(article, 'doi'),
    pmcid: findListedId('pmc'),
  });
}

export function readPages(article: XmlElement): Pick<ArticleRecord, 'pages' | 'articleNumber'> {
  const pagination = article.getChild('Pagination');
  const pageBounds = [
    ...pagination.getChildTexts('StartPage'),
    ...pagination.getChildTexts('EndPage'),
  ];
  const pii = findELocationId(article, 'pii');
  return {
    pages: pagination.getChild('MedlinePgn').text ?? (pageBounds.join('-') || undefined),
    articleNumber: pii && PRODUCTION_ID.test(pii) ? undefined : pii,
  };
}

function findELocationId(article: XmlElement, type: string): string | undefined {
  return article
    .getChildren('ELocationID')
    .find((id) => id.getAttribute('EIdType') === type && isValidElement(id))?.text;
}

export function readAbstract(abstract: XmlElement): AbstractSection[] {
  return abstract
    .getChildren('AbstractText')
    .map((section) => {
      const label = section.getAttribute('Label');
      const text = parseSourceText(section.markup);
      return label && label !== 'UNLABELLED' ? { label, text } : { text };
    })
    .filter(({ text }) => text.length > 0);
}

// MeSH headings and references are most of a record's elements, and only one value is needed from
// each. Extracting it from the raw markup by regex is several times faster than building the trees.

export function readMesh(list: XmlElement): string[] {
  const names = list.markup.matchAll(/<DescriptorName[^<>]*>([^<]+)/g);
  return Array.from(names, ([, name]) => stripMarkup(name));
}

/** Returns one alias per cited work that has a PMID, a DOI or an arXiv ID. */
export function readReferences(parent: XmlElement): string[] {
  const aliases = new Set<string>();
  for (const list of parent.getChildren('ReferenceList')) {
    for (const reference of list.markup.split('</Reference>')) {
      const pmid = /IdType=["']pubmed["']>\s*(\d+)/.exec(reference)?.[1];
      const doi = pmid ? undefined : /IdType=["']doi["']>\s*(10\.[^<]+)/.exec(reference)?.[1];
      const arxivId = (pmid ?? doi) ? undefined : findArxivId(reference);
      if (pmid) aliases.add(toPmidAlias(pmid));
      else if (doi) aliases.add(toDoiAlias(stripMarkup(doi)));
      else if (arxivId) aliases.add(toDoiAlias(toArxivDoi(arxivId)));
    }
  }
  return [...aliases];
}
