import { compact } from 'es-toolkit';
import { parseAtomFeed, parseRdfFeed, parseRssFeed } from 'feedsmith';
import type { AtomFeed, DcNs, DcTermsNs, PrismNs, RdfFeed, RssFeed } from 'feedsmith';
import { escapeMarkup } from '@/lib/model/markup';
import { validateDocument } from './document';
import { FeedFormatError } from './errors';
import { MAX_MARKUP_TOKEN_COUNT } from './limits';
import { assertWithinLimit } from './scan-elements';

interface Namespaces {
  dc?: DcNs.ItemOrFeed<string>;
  dcterms?: DcTermsNs.ItemOrFeed<string>;
  prism?: PrismNs.ItemOrFeed<string>;
}

/** An item of any feed format. `title`, `description` and `content` are HTML. */
export interface FeedItem extends Namespaces {
  title?: string;
  description?: string;
  content?: string;
  guid?: string;
  link?: string;
  date?: string;
  authors: string[];
  categories: string[];
}

export interface Channel extends Namespaces {
  title?: string;
  link?: string;
  items: FeedItem[];
}

/**
 * Replacements for element names that feedsmith ignores. RSS 1.0's `items` index is disabled,
 * because feedsmith drops each item that the index omits. RSS's `author` is renamed to get its raw
 * text, because feedsmith reads it as one person's email address, in quadratic time at worst.
 */
const ELEMENT_ALIASES: Record<string, string> = {
  author: 'dcterms:creator',
  authors: 'dcterms:creator',
  creator: 'dcterms:creator',
  doi: 'prism:doi',
  volume: 'prism:volume',
  issue: 'prism:number',
  startpage: 'prism:startingPage',
  endpage: 'prism:endingPage',
  pubyear: 'prism:coverDisplayDate',
  items: 'index',
};
const ALIASED_TAG = new RegExp(
  String.raw`<(/?)(?:\w+:(?=items))?(${Object.keys(ELEMENT_ALIASES).join('|')})(?=[\s>/])`,
  'gi',
);
const MARKUP_TOKEN = /[$\\^_{}~`']|--|(?:<|&lt;)[a-z]/gi;

const CHANNEL_PARSERS: Record<string, (xml: string) => Channel> = {
  rss(xml) {
    const feed = parseRssFeed(xml);
    return { ...feed, items: (feed.items ?? []).map(convertRssItem) };
  },
  rdf(xml) {
    const feed = parseRdfFeed(xml);
    return { ...feed, items: (feed.items ?? []).map(convertRssItem) };
  },
  feed(xml) {
    const feed = parseAtomFeed(xml);
    const items = (feed.entries ?? []).map(convertAtomEntry);
    return { ...feed, title: feed.title?.value, link: findAtomLink(feed.links), items };
  },
};

/** Parses RSS 1.0, RSS 2.0 or Atom. `itemCount` includes the items that could not be parsed. */
export function parseChannel(text: string): Channel & { itemCount: number } {
  const { xml, rootName, itemCount } = validateDocument(text, Object.keys(CHANNEL_PARSERS));
  const tokens = xml.matchAll(MARKUP_TOKEN);
  for (let tokenCount = 1; !tokens.next().done; tokenCount++)
    assertWithinLimit(tokenCount, MAX_MARKUP_TOKEN_COUNT, 'tags and TeX symbols');
  const standardXml = rootName === 'feed' ? xml : replaceElementAliases(xml);
  try {
    return { ...CHANNEL_PARSERS[rootName](standardXml), itemCount };
  } catch (cause) {
    throw new FeedFormatError('malformed', 'It is not valid RSS or Atom.', { cause });
  }
}

function replaceElementAliases(xml: string): string {
  return xml.replace(
    ALIASED_TAG,
    (_, slash: string, name: string) => `<${slash}${ELEMENT_ALIASES[name.toLowerCase()]}`,
  );
}

function convertRssItem(item: RssFeed.Item<string> & RdfFeed.Item<string>): FeedItem {
  const { title, description, dc, dcterms, prism, atom, guid } = item;
  const permalink = guid?.isPermaLink !== false && guid?.value?.startsWith('http');
  return {
    title,
    description,
    content: item.content?.encoded,
    guid: guid?.value ?? item.rdf?.about,
    link: item.feedburner?.origLink ?? item.link ?? (permalink ? guid?.value : undefined),
    date: item.pubDate ?? atom?.published ?? atom?.updated,
    authors:
      dc?.creators ?? dcterms?.creators ?? compact((atom?.authors ?? []).map(({ name }) => name)),
    categories: compact((item.categories ?? []).map(({ name }) => name)),
    dc,
    dcterms,
    prism,
  };
}

function convertAtomEntry(entry: AtomFeed.Entry<string>): FeedItem {
  const { dc, dcterms, prism } = entry;
  return {
    title: toHtml(entry.title),
    description: toHtml(entry.summary),
    content: toHtml(entry.content),
    guid: entry.id,
    link: entry.feedburner?.origLink ?? findAtomLink(entry.links),
    date: entry.published ?? entry.updated,
    authors: dc?.creators ?? compact((entry.authors ?? []).map(({ name }) => name)),
    categories: compact((entry.categories ?? []).map(({ label, term }) => label ?? term)),
    dc,
    dcterms,
    prism,
  };
}

/** Publishers often omit `type="html"`, so only an explicit `type="text"` makes tags literal. */
function toHtml({ type, value }: { type?: string; value?: string } = {}): string | undefined {
  return value && type === 'text' && !value.includes('</') ? escapeMarkup(value) : value;
}

function findAtomLink(links: AtomFeed.Link<string>[] = []): string | undefined {
  return links.find(({ rel = 'alternate' }) => rel === 'alternate')?.href;
}
