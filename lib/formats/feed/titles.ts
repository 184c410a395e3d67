import { createParagraph, normalizeTags, stripHtml, type Paragraph } from './html';
import type { FeedItem } from './channel';
import { isNameList } from './authors';
import { MAX_FIELD_LENGTH, MAX_TITLE_MARKUP_LENGTH } from './limits';

export interface ItemTitle extends Paragraph {
  /** The section name or status that the feed adds to the title. */
  section?: string;
  authorList?: string;
  citationLine?: string;
}

/** Matches "[Articles] " but not "[18F]FDG" or "[Fe] hydrogenase". */
const SECTION_PREFIX = /^\[(ASAP|\p{Lu}\p{Ll}{3}[\p{L} &-]{0,40})\] (?=\S)/u;
const CITATION_PREFIX = /^([^:]{1,150}, Vol\. \d+, Pages [\d-]+): /;
const AUTHOR_SUFFIX = / -- by (?=\p{Lu})/u;

/** Matches the text that platforms add around a journal's name in a channel's title. */
const CHANNEL_TITLE_AFFIXES = [
  /^[^:]+: (?=.+: Table of Contents$)/,
  /^(?:ScienceDirect Publication:|(?:latest|recent|new) (?:articles|issue|results|papers) (?:from|in|of|for)) /i,
  /^(?:most )?(?:latest|recent) articles: /i,
  /(?:^| ?[:|–-] | )(?:table of contents|new toc|(?:current|latest) issue|advance (?:access|articles?)|(?:most |new and )?(?:recent|latest|new) (?:articles|papers|results)|online first|rss(?: feed)?)(?: \([^()]*\))?$/i,
];

/** Returns the title of `item` without the feed's additions, or undefined if it has no valid one. */
export function parseItemTitle(item: FeedItem): ItemTitle | undefined {
  const html = item.title ?? item.dc?.titles?.[0] ?? '';
  if (html.length > MAX_TITLE_MARKUP_LENGTH) return undefined;
  const fullMarkup = normalizeTags(html).trim();
  const citationMatch = CITATION_PREFIX.exec(fullMarkup);
  const sectionMatch = SECTION_PREFIX.exec(fullMarkup);
  const markup = fullMarkup.slice((citationMatch ?? sectionMatch)?.[0].length);
  const [beforeAuthors, authorList] = markup.split(AUTHOR_SUFFIX) as [string, string?];
  const hasAuthors = authorList !== undefined && isNameList(authorList);
  const title = createParagraph(removeFeedAdditions(hasAuthors ? beforeAuthors : markup, item));
  if (!title.text || title.text.length > MAX_FIELD_LENGTH) return undefined;
  return {
    ...title,
    section: sectionMatch?.[1],
    citationLine: citationMatch?.[1],
    authorList: hasAuthors ? authorList : undefined,
  };
}

/** Removes a trailing " [Section]" that `dc:title` lacks, and bold type around the whole title. */
function removeFeedAdditions(markup: string, { dc }: FeedItem): string {
  const dcTitle = dc?.titles?.[0];
  if (dcTitle && markup.startsWith(`${dcTitle} [`)) return dcTitle;
  return /^(?:<p>)?<(?:strong|b)>/.test(markup) && /<\/(?:strong|b)>(?:<\/p>)?$/.test(markup)
    ? markup.replace(/<\/?(?:strong|b)>/g, '')
    : markup;
}

/** Returns the journal's name in a channel's `title`, or '' for one such as "Latest Results". */
export function parseChannelTitle(title?: string): string {
  const text = stripHtml(title).slice(0, MAX_FIELD_LENGTH);
  return CHANNEL_TITLE_AFFIXES.reduce((name, affix) => name.replace(affix, ''), text);
}
