import { uniqBy } from 'es-toolkit';
import { parseOpml as parseOpmlDocument, type Opml } from 'feedsmith';
import { parseFeedUrl } from '@/lib/model/feed-url';
import { normalizeText } from '../read/formatted-text';
import { validateDocument } from './document';
import { FeedFormatError } from './errors';
import { MAX_FIELD_LENGTH, MAX_OPML_FEED_COUNT } from './limits';
import { assertWithinLimit } from './scan-elements';

interface OpmlFeed {
  /** Normalized by `parseFeedUrl`. */
  url: string;
  /** The name in the feed reader, or else the URL's host. */
  title: string;
}

export interface OpmlSubscriptions {
  /** The distinct feeds of all folders, in document order. */
  feeds: OpmlFeed[];
  /** The number of subscriptions that were omitted because they have no http(s) URL. */
  skippedCount: number;
}

/** Parses a feed reader's export. Throws a `FeedFormatError` if it is invalid or exceeds a limit. */
export function parseOpml(text: string): OpmlSubscriptions {
  const subscriptions = parseOutlines(validateDocument(text, ['opml'], 'an OPML file').xml)
    .flatMap(flattenOutline)
    .filter(({ xmlUrl, type = '', outlines }) => xmlUrl ?? (/^rss$/i.test(type) && !outlines));
  const validFeeds = subscriptions.flatMap((outline) => toFeed(outline) ?? []);
  const feeds = uniqBy(validFeeds, ({ url }) => url);
  assertWithinLimit(feeds.length, MAX_OPML_FEED_COUNT, 'feeds');
  return { feeds, skippedCount: subscriptions.length - validFeeds.length };
}

function parseOutlines(xml: string): Opml.Outline<string>[] {
  if (!/<outline\s/i.test(xml)) return [];
  try {
    return parseOpmlDocument(xml).body?.outlines ?? [];
  } catch (cause) {
    throw new FeedFormatError('malformed', 'It is not valid OPML.', { cause });
  }
}

function flattenOutline(outline: Opml.Outline<string>): Opml.Outline<string>[] {
  return [outline, ...(outline.outlines ?? []).flatMap(flattenOutline)];
}

function toFeed({ xmlUrl = '', title, text }: Opml.Outline<string>): OpmlFeed | undefined {
  const url = xmlUrl.length <= MAX_FIELD_LENGTH ? parseFeedUrl(xmlUrl) : undefined;
  const name = normalizeText((title ?? text ?? '').slice(0, MAX_FIELD_LENGTH));
  return url && { url: url.href, title: name || url.hostname };
}
