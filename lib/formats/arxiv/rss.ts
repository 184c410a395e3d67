import { parseAtomFeed, parseRssFeed } from 'feedsmith';
import { parseAuthorLine } from './authors';
import { assertRootElement, toArxivRecords, type ArxivRecords } from './record';

const SUMMARY_PREFIX = /^arXiv:\S+ Announce Type: \S+\s+Abstract:/;

/** Parses a feed of rss.arxiv.org, which lists one day's announcements. */
export function parseArxivRss(xml: string): ArxivRecords {
  assertRootElement(xml, 'rss');
  const { items = [] } = parseRssFeed(xml);
  return toArxivRecords(
    items.map(({ link, title, description, dc, categories = [], pubDate, arxiv }) => ({
      id: link,
      title,
      abstract: description?.replace(SUMMARY_PREFIX, ''),
      authors: dc?.creators?.flatMap(parseAuthorLine) ?? [],
      categories: categories.map(({ name }) => name),
      journalDois: arxiv?.doi,
      date: pubDate,
    })),
  );
}

/** Parses the Atom form of the same feed. */
export function parseArxivAtomListing(xml: string): ArxivRecords {
  assertRootElement(xml, 'feed');
  const { entries = [] } = parseAtomFeed(xml);
  return toArxivRecords(
    entries.map(({ links, title, summary, dc, categories = [], published, arxiv }) => ({
      id: links?.[0]?.href,
      title: title?.value,
      abstract: summary?.value?.replace(SUMMARY_PREFIX, ''),
      authors: dc?.creators?.flatMap(parseAuthorLine) ?? [],
      categories: categories.map(({ term }) => term),
      journalDois: arxiv?.doi,
      date: published,
    })),
  );
}
