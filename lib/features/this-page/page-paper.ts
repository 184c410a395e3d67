import { maxBy, uniq } from 'es-toolkit';
import { isPreprintServer, splitKeywords, toReference } from '@/lib/formats/read/draft';
import { stripFormatting } from '@/lib/formats/read/formatted-text';
import { extractIdsFromUrl, readArxivDoi, readDoi } from '@/lib/formats/read/identifiers';
import { readNames } from '@/lib/formats/read/names';
import type { ArticleRecord, Identifiers } from '@/lib/model/article';
import type { LinkIdentifiers } from '@/lib/model/identifier-candidates';
import { parseWebUrl } from '@/lib/model/web-url';
import { selectPublicationDate } from './page-date';
import type { PageMetadata } from './page-metadata';

/** A paper that the user selected on a web page. It may not be stored. */
export interface PaperReference {
  ids: LinkIdentifiers;
  /**
   * Record built from the page's tags. Like an imported record, it is overridden by a record from
   * any source.
   */
  record?: ArticleRecord;
  /** Whether NCBI served the page, in which case fetching the full record discloses nothing new. */
  isNcbiPage?: boolean;
}

/** In order of preference. */
const DATE_TAGS = [
  'citation_publication_date',
  'citation_date',
  'citation_cover_date',
  'citation_online_date',
  'citation_year',
  'dc.date',
];

/** Returns the paper described by `tags`, or else the one identified by `url`. */
export function extractPaper({ url, tags }: PageMetadata): PaperReference | undefined {
  const pageUrl = parseWebUrl(url);
  if (!pageUrl) return undefined;
  const isNcbiPage = /(^|\.)ncbi\.nlm\.nih\.gov$/.test(pageUrl.hostname);
  const record = buildRecordFromTags(tags, pageUrl, isNcbiPage);
  const ids = record?.ids ?? extractIdentifiers(tags, url);
  return record || Object.keys(ids).length > 0 ? { ids, record, isNcbiPage } : undefined;
}

function extractIdentifiers(tags: PageMetadata['tags'], url: string): LinkIdentifiers {
  const doi = findDoi(tags);
  return doi ? { doi } : extractIdsFromUrl(url);
}

function buildRecordFromTags(
  tags: PageMetadata['tags'],
  pageUrl: URL,
  isNcbiPage: boolean,
): ArticleRecord | undefined {
  const getValues = (name: string): string[] => getTagValues(tags, name);
  const getCitationTag = (...names: string[]): string | undefined =>
    names.flatMap((name) => getValues(`citation_${name}`)).at(0);
  const journalTitle = getCitationTag('journal_title');
  // On arXiv's page of a published paper, `citation_doi` is the journal version's.
  const arxivDoi = journalTitle ? undefined : readArxivDoi(getCitationTag('arxiv_id')?.trim());
  const doi = arxivDoi ?? findDoi(tags);
  // Accepts `dc.title` only with a DOI, because news sites and blogs also use Dublin Core tags.
  const title = getCitationTag('title') ?? (doi && getValues('dc.title').at(0));
  if (!title || !stripFormatting(title)) return undefined;

  const journal = journalTitle ?? (arxivDoi && 'arXiv');
  const booktitle = getCitationTag('inbook_title', 'book_title', 'conference_title');
  const authorLists = ['citation_author', 'citation_authors', 'dc.creator'].map(getValues);
  const abstracts = ['citation_abstract', 'abstract', 'dc.description'].flatMap(getValues);
  const { pmid, pmcid } = isNcbiPage ? extractIdsFromUrl(pageUrl.href) : ({} as Identifiers);
  return toReference({
    form: isPreprintServer(journal) ? 'preprint' : !journal && booktitle ? 'chapter' : 'article',
    authors: readNames(authorLists.find((list) => list.length > 0)?.join(';')),
    keywords: [...getValues('citation_keywords'), ...getValues('citation_keyword')].flatMap(
      splitKeywords,
    ),
    fields: {
      title,
      abstract: maxBy(abstracts, ({ length }) => length)?.replace(
        /^\s*(abstract|summary)\s*\n/i,
        '',
      ),
      journal,
      shortjournal: getCitationTag('journal_abbrev'),
      issn: getValues('citation_issn').join(' '),
      booktitle: journal ? undefined : booktitle,
      volume: getCitationTag('volume'),
      number: getCitationTag('issue'),
      pages: uniq([getCitationTag('firstpage'), getCitationTag('lastpage')].filter(Boolean)).join(
        '-',
      ),
      doi,
      // Trusts a PMID beside a DOI only on NCBI pages, because a mismatched pair would merge two
      // articles.
      pmid: isNcbiPage || !doi ? (getCitationTag('pmid') ?? pmid) : undefined,
      pmcid,
      // Omits the query string, which may contain a session token.
      url: doi || isNcbiPage ? undefined : pageUrl.origin + pageUrl.pathname,
    },
    record: {
      ...selectPublicationDate(DATE_TAGS.flatMap(getValues), !!getCitationTag('volume')),
      // The tags have no categories.
      arxivCategories: arxivDoi ? [] : undefined,
    },
  }).record;
}

function findDoi(tags: PageMetadata['tags']): string | undefined {
  const values = ['citation_doi', 'prism.doi', 'dc.identifier'].flatMap((name) =>
    getTagValues(tags, name),
  );
  return values.map((value) => readDoi(value)).find(Boolean);
}

function getTagValues(tags: PageMetadata['tags'], tagName: string): string[] {
  return tags.flatMap(([name, content]) => (name === tagName && content.trim() ? content : []));
}
