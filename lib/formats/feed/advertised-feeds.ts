import { decodeHTMLAttribute } from 'entities/decode';
import { sortBy, uniqBy } from 'es-toolkit';
import { normalizeText } from '../read/formatted-text';
import { MAX_FIELD_LENGTH } from './limits';
import { resolveLink } from './links';

export interface AdvertisedFeed {
  url: string;
  /** The link's `title` attribute. May be empty. */
  title: string;
}

/** The number of leading characters of a page that are searched. */
const MAX_PAGE_LENGTH = 2_000_000;
const MAX_FEED_COUNT = 20;

const INERT_MARKUP = /<!--[^]*?(?:-->|$)|<(script|style|textarea)(?=[\s>])[^]*?(?:<\/\1|$)/gi;
const LINK_TAG = /<(link|base)\s((?:"[^"<]*"|[^<>"])*)>/gi;
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;
const FEED_TYPE = /^application\/(?:rss|atom|rdf)\+xml\b/i;
const GENERIC_XML_TYPE = /^(?:application|text)\/xml(?:;|$)/i;

const COMMENT_FEED = /\bcomments? (?:feed|rss|on|for)\b|\bcomments$|[/=]comments?(?:[/?&-]|$)/i;
const ARTICLE_FEED = /latest|recent|current|new articles|issue|e?toc\b|contents|advance|early/i;
const SECONDARY_FEED =
  /most[ _-]?(?:read|cited|viewed)|announcement|podcast|blog|\bnews\b|\bjobs\b/i;

/**
 * Returns the http(s) feeds in the `<link rel="alternate">` tags of `html`, without comment feeds.
 * Feeds of new articles come first, and feeds such as "Most read" last.
 */
export function findAdvertisedFeeds(html: string, pageUrl: string): AdvertisedFeed[] {
  const markup = html.slice(0, MAX_PAGE_LENGTH).replace(INERT_MARKUP, '');
  const tags = Array.from(markup.matchAll(LINK_TAG), ([, name, attributes]) => ({
    isBase: name.toLowerCase() === 'base',
    attributes: parseAttributes(attributes),
  }));
  const baseHref = tags.find(({ isBase }) => isBase)?.attributes.get('href');
  const baseUrl = resolveLink(baseHref, pageUrl)?.href ?? pageUrl;
  const feeds = tags.flatMap(({ attributes }) => toFeed(attributes, baseUrl) ?? []);
  return sortBy(
    uniqBy(feeds, ({ url }) => url).map((feed) => ({ feed, rank: getRank(feed) })),
    ['rank'],
  )
    .slice(0, MAX_FEED_COUNT)
    .map(({ feed }) => feed);
}

function parseAttributes(markup: string): Map<string, string> {
  const entries = Array.from(
    markup.matchAll(ATTRIBUTE),
    ([, name, ...values]): [string, string] => [
      name.toLowerCase(),
      decodeHTMLAttribute(values.join('')).trim(),
    ],
  );
  return new Map(entries);
}

function toFeed(attributes: Map<string, string>, baseUrl: string): AdvertisedFeed | undefined {
  const [rel = '', type = '', href = '', rawTitle = ''] = ['rel', 'type', 'href', 'title'].map(
    (name) => attributes.get(name),
  );
  const title = normalizeText(rawTitle.slice(0, MAX_FIELD_LENGTH));
  const isFeedType =
    FEED_TYPE.test(type) || (GENERIC_XML_TYPE.test(type) && /rss|atom|feed/i.test(title + href));
  if (!isFeedType || !/\balternate\b/i.test(rel)) return undefined;
  const url = resolveLink(href, baseUrl);
  if (!url || COMMENT_FEED.test(title) || COMMENT_FEED.test(url.pathname + url.search))
    return undefined;
  return { url: url.href, title };
}

/** A lower rank is better. RSS 1.0 precedes its siblings, because it has the DOI and the pages. */
function getRank({ url, title }: AdvertisedFeed): number {
  const text = `${title} ${url.replace(/^\w+:\/\/[^/]+/, '')}`;
  if (SECONDARY_FEED.test(text)) return 3;
  if (ARTICLE_FEED.test(text)) return 0;
  return /\/rss$|\.rdf$|\bRSS 1\.0\b/.test(text) ? 1 : 2;
}
