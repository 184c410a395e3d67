import { compact, uniq } from 'es-toolkit';
import type { ArticleRecord } from '@/lib/model/article';
import { findIssns } from '@/lib/model/issn';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { isAddedLate } from '../added-late';
import { selectAbstract } from './abstract';
import { normalizeAuthorField, parseAuthors, type AuthorLayout } from './authors';
import type { Channel, FeedItem } from './channel';
import { isCitationLine, parseCitationLines, type Citation } from './citation-line';
import { findDate, formatFullDate, type PartialDate } from './dates';
import { parseDescription } from './description';
import { parseParagraph, stripHtml } from './html';
import { findFieldIdentifiers, findOnlyDoi } from './identifiers';
import { classifyItem } from './kind';
import { MAX_FIELD_LENGTH } from './limits';
import { normalizeArticleLink } from './links';
import { parseItemTitle } from './titles';

/** The properties of a feed that apply to each of its items. */
export interface FeedContext {
  /** The journal's name, if the channel states it in `prism:publicationName`. */
  publicationName?: string;
  title: string;
  issns: string[];
  /** The date of the channel's issue, for items without any date. */
  coverDate?: PartialDate;
  baseUrl?: string;
  authorLayout: AuthorLayout;
  /** The latest valid `createdOn`, as YYYY-MM-DD. A later date is a cover date. */
  maxCreatedOn: string;
}

const PREPRINT_SERVER = /rxiv\b|^(?:preprints|research square|ssrn)\b/i;
const OWN_CITATION_LABEL = /^(?:doi|source|publication date) ?:/i;
/** Maximum length of a volume, an issue, a page or an ISSN field, in characters. */
const MAX_NUMBER_LENGTH = 40;

/** Converts `item` to a record, or returns undefined if it has no valid title. */
export function toArticleRecord(
  item: FeedItem,
  authorFields: string[],
  feed: FeedContext,
): ArticleRecord | undefined {
  const title = parseItemTitle(item);
  if (!title) return undefined;
  const { dc, dcterms, prism } = item;
  // Some feeds put the article's title in `prism:publicationName`.
  const publicationName = [readField(prism?.publicationName), feed.publicationName].find(
    (name) => name && name !== title.text,
  );
  const source = readField(dc?.sources?.[0] ?? dcterms?.bibliographicCitations?.[0]);
  const journalTitles = compact([publicationName, source, feed.title]);
  const descriptions = uniq(
    compact([dcterms?.abstracts?.[0], item.content, dc?.descriptions?.[0], item.description]),
  ).map((html) => parseDescription(html, title.text, journalTitles));
  const fieldIds = findFieldIdentifiers(item);
  const sections = [title.section, prism?.section, ...(dc?.types ?? []), ...item.categories];
  const kind = classifyItem(title.text, compact(sections.map(readField)), fieldIds.doi);

  const ownLines = descriptions.flatMap(({ citationLines, trailingCitationLines }) =>
    // A correction's description may cite the corrected article.
    kind === 'correction'
      ? citationLines.filter((line) => OWN_CITATION_LABEL.test(line))
      : [...citationLines, ...trailingCitationLines],
  );
  const isSourceCitation = source !== undefined && isCitationLine(source);
  const citation = parseCitationLines(
    compact([...ownLines, title.citationLine, isSourceCitation && source]),
  );
  const sourceName = !isSourceCitation && !source?.startsWith('http') ? source : undefined;
  const journalTitle = publicationName ?? sourceName ?? citation.journalTitle ?? feed.title;
  const authorList = title.authorList ?? descriptions.find((part) => part.authorList)?.authorList;
  const locator = readLocator(item, citation);
  const isInIssue = Boolean(locator.volume ?? locator.issue);
  const isPreprint = PREPRINT_SERVER.test(journalTitle);
  return omitUndefined<ArticleRecord>({
    source: 'publisher',
    form: isPreprint ? 'preprint' : 'article',
    kind,
    ids: omitUndefined({ ...fieldIds, doi: fieldIds.doi ?? findOnlyDoi(ownLines) }),
    title: parseParagraph(title.markup),
    abstract: selectAbstract(descriptions.map(({ body }) => body)),
    authors:
      authorFields.length > 0 || !authorList
        ? parseAuthors(authorFields, feed.authorLayout)
        : parseAuthors([normalizeAuthorField(authorList)], 'delimited'),
    keywords: uniq(compact((prism?.keywords ?? []).map(readField))),
    mesh: [],
    journal: journalTitle
      ? { title: journalTitle, issns: uniq([...readIssns(item), ...feed.issns]) }
      : undefined,
    ...locator,
    ...readDates(item, citation, isInIssue, feed),
    aheadOfPrint: !(isPreprint || isInIssue) || undefined,
    url: normalizeArticleLink(item.link ?? prism?.urls?.[0]?.value, feed.baseUrl),
    references: [],
  });
}

export function readIssns({ prism }: Channel | FeedItem): string[] {
  return uniq(
    [prism?.issn, prism?.eIssn].flatMap((field = '') =>
      findIssns(field.slice(0, MAX_NUMBER_LENGTH)),
    ),
  );
}

/** Returns the text of a one-line field, or undefined if it is too long or a placeholder. */
export function readField(html = ''): string | undefined {
  const text = html.length <= MAX_FIELD_LENGTH ? stripHtml(html) : '';
  return /^(?:null|undefined|n\/a|0|-1|)$/i.test(text) ? undefined : text;
}

function readLocator(
  { prism }: FeedItem,
  citation: Citation,
): Pick<ArticleRecord, 'volume' | 'issue' | 'pages'> {
  const [volume, issue, firstPage, lastPage] = [
    prism?.volume,
    prism?.number,
    prism?.startingPage,
    prism?.endingPage,
  ].map((field = '') => (field.length <= MAX_NUMBER_LENGTH ? readField(field) : undefined));
  // "PP" (preprint) and "aop" are placeholder volumes, with placeholder issues and pages.
  if (volume && /^(?:PP|aop|ahead.of.print)$/i.test(volume)) return {};
  const locator = { volume: volume ?? citation.volume, issue: issue ?? citation.issue };
  const pages = firstPage ? uniq(compact([firstPage, lastPage])).join('-') : citation.pages;
  // Outside an issue, "1-19" is only the article's length.
  const isPlaceholder = !(locator.volume ?? locator.issue) && pages?.startsWith('1-');
  return isPlaceholder ? locator : { ...locator, pages };
}

function readDates(
  { dc, dcterms, prism, date }: FeedItem,
  citation: Citation,
  isInIssue: boolean,
  { maxCreatedOn, coverDate }: FeedContext,
): Pick<ArticleRecord, 'year' | 'month' | 'createdOn' | 'addedLate'> {
  const parseDates = (fields: (string | undefined)[]): PartialDate[] =>
    compact(fields.map((field) => findDate(readField(field))));
  const publicationDate = prism?.publicationDates?.[0]?.value;
  const itemDates = parseDates([dc?.dates?.[0], date, dcterms?.issued?.[0], publicationDate]);
  const coverDates = parseDates([prism?.coverDate, prism?.coverDisplayDate]);
  const createdOn = itemDates.map(formatFullDate).find((day) => day && day <= maxCreatedOn);
  const issueDate = coverDates.at(0) ?? citation.date;
  // The cover date of an article that is in no issue yet is a placeholder.
  const [preferredDate, otherDate] = isInIssue
    ? [issueDate, itemDates.at(0)]
    : [itemDates.at(0), issueDate];
  const { year, month } = preferredDate ?? otherDate ?? coverDate ?? {};
  return {
    year,
    month,
    createdOn,
    addedLate: isAddedLate({ year, month, createdOn }) || undefined,
  };
}
