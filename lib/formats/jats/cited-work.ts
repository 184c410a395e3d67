import type { Author, Identifiers } from '@/lib/model/article';
import { findArxivId, toArxivDoi } from '@/lib/model/arxiv';
import type { CitedWork } from '@/lib/model/citing-paper';
import { stripMarkup, parseMarkup } from '@/lib/model/markup';
import { omitUndefined } from '@/lib/model/omit-undefined';
import {
  getAttribute,
  findElements,
  getElementMarkup,
  replaceElements,
  getElementText,
} from './elements';

/** Maximum number of authors stored per work. */
const MAX_AUTHOR_COUNT = 30;
/** Maximum length, in characters, of unstructured citation text used as a title. */
const MAX_TITLE_LENGTH = 600;
/** BibTeX's "and others", appended to a truncated author list so that exports show the omission. */
const MORE_AUTHORS = { family: 'others' };
const DOI = /\b10\.\d{4,9}\/\S+/;

/** Parses the metadata of the citing article from its `front` element. */
export function parseFrontMatter(front: string): CitedWork {
  const meta = replaceElements(getElementMarkup(front, 'article-meta'), 'related-article|product');
  const authors = findElements(meta, 'contrib')
    .filter(({ attributes }) => getAttribute(attributes, 'contrib-type') !== 'editor')
    .map(({ markup }) => markup);
  const journal = getElementText(front, 'journal-title');
  return omitUndefined({
    form: 'article',
    ids: parseIdentifiers(meta, 'article-id'),
    title: parseMarkup(getElementMarkup(meta, 'article-title')),
    authors: parseAuthors(authors.join('')),
    journal: journal ? { title: journal, issns: [] } : undefined,
    year: parseYear(getElementMarkup(meta, 'pub-date')),
    ...parseVolumeIssuePages(meta),
  });
}

/** Parses one reference list entry. An unstructured entry uses its full text as the title. */
export function parseCitedWork(reference: string): CitedWork {
  const citation =
    getElementMarkup(reference, 'element-citation|mixed-citation|nlm-citation|citation') ||
    reference;
  // An element-citation has no whitespace between its fields, so insert a space between tags.
  const citationText = stripMarkup(
    replaceElements(citation, 'label|pub-id').replaceAll('><', '> <'),
  );
  const taggedTitle = getElementMarkup(citation, 'article-title|chapter-title|data-title');
  const source = getElementText(citation, 'source');
  const isArticle = source !== undefined && getElementMarkup(citation, 'article-title') !== '';
  const isBook = /publication-type=["']book/.test(reference);
  const title = taggedTitle || (isBook && getElementMarkup(citation, 'source'));
  const ids = parseIdentifiers(reference, 'pub-id');
  const doi = ids.doi ?? findUntaggedDoi(citationText, citation);
  const isPublished = ids.pmid !== undefined || (isArticle && !/arxiv/i.test(source));
  const arxivId = isPublished ? undefined : findArxivId(`${citationText} ${citation}`);
  return omitUndefined({
    form: isArticle && !isBook ? 'article' : 'other',
    ids: omitUndefined({ ...ids, doi: doi ?? (arxivId && toArxivDoi(arxivId)) }),
    title: title ? parseMarkup(title) : [citationText.slice(0, MAX_TITLE_LENGTH)],
    authors: parseAuthors(removeEditors(citation)),
    journal: source && taggedTitle ? { title: source, issns: [] } : undefined,
    year: parseYear(citation),
    ...parseVolumeIssuePages(citation),
  });
}

function parseIdentifiers(markup: string, name: string): Identifiers {
  const elements = findElements(markup, name);
  const findIdentifier = (types: string[], pattern: RegExp): string | undefined =>
    elements
      .filter(({ attributes }) => types.includes(getAttribute(attributes, 'pub-id-type') ?? ''))
      .flatMap((element) => pattern.exec(stripMarkup(element.markup)) ?? [])
      .at(0);
  const pmcNumber = findIdentifier(['pmc', 'pmcid'], /\d+/);
  return omitUndefined({
    pmid: findIdentifier(['pmid'], /^\d+$/),
    doi: findIdentifier(['doi'], DOI),
    pmcid: pmcNumber && `PMC${pmcNumber}`,
  });
}

function findUntaggedDoi(citationText: string, citation: string): string | undefined {
  const links = findElements(citation, 'ext-link').map(({ attributes }) =>
    stripMarkup(getAttribute(attributes, 'xlink:href') ?? ''),
  );
  const doi = DOI.exec([citationText, ...links].join(' '))?.[0].replace(/[.,;]$/, '');
  return doi?.includes('(') ? doi : doi?.replace(/\)$/, '');
}

function removeEditors(citation: string): string {
  const groups = findElements(citation, 'person-group');
  if (groups.length === 0) return citation;
  return groups
    .filter(({ attributes }) => getAttribute(attributes, 'person-group-type') !== 'editor')
    .map(({ markup }) => markup)
    .join('');
}

function parseAuthors(markup: string): Author[] {
  const names = findElements(markup, 'name|string-name|collab');
  const authors = names.slice(0, MAX_AUTHOR_COUNT).map(({ markup: name }): Author => {
    const family = getElementText(name, 'surname');
    if (!family) return { group: stripMarkup(name) };
    const givenNames = getElementText(name, 'given-names');
    // Many reference lists put initials such as "MH" in `given-names`.
    const isInitials = /^\p{Lu}{1,3}$/u.test(givenNames ?? '');
    return omitUndefined({ family, [isInitials ? 'initials' : 'given']: givenNames });
  });
  const isTruncated = names.length > MAX_AUTHOR_COUNT || markup.includes('<etal');
  return isTruncated && authors.length > 0 ? [...authors, MORE_AUTHORS] : authors;
}

function parseYear(markup: string): number | undefined {
  return parseInt(getElementText(markup, 'year') ?? '') || undefined;
}

function parseVolumeIssuePages(markup: string): Pick<CitedWork, 'volume' | 'issue' | 'pages'> {
  const pages = [
    getElementText(markup, 'fpage|elocation-id'),
    getElementText(markup, 'lpage'),
  ].filter(Boolean);
  return {
    volume: getElementText(markup, 'volume'),
    issue: getElementText(markup, 'issue'),
    pages: pages.join('-') || undefined,
  };
}
