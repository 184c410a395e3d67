import { findAdvertisedFeeds } from '@/lib/formats/feed/advertised-feeds';
import type { PublisherFailureReason } from '@/lib/model/feed-state';
import { parseFeedUrl } from '@/lib/model/feed-url';
import { parseFeedReply, readDocument, requestDocument } from './download';
import { PublisherError } from './publisher-error';
import type { HostAccess } from './request';

export type UrlLookup =
  | { type: 'feed'; url: string; title: string; issns: string[]; itemCount: number }
  /** The feeds that a page advertises, none of which has been requested. */
  | { type: 'page'; feeds: { url: string; title?: string; isAllowed: boolean }[] }
  /** `url` is set if allowing its host would resolve the error. */
  | { type: 'error'; reason: PublisherFailureReason; message: string; url?: string };

/** Returns the feed at `inputUrl`, or the feeds that the page at `inputUrl` advertises. */
export async function lookUpUrl(inputUrl: string, access: HostAccess): Promise<UrlLookup> {
  try {
    const { response, finalUrl, permanentUrl } = await requestDocument(inputUrl, access);
    const text = await readDocument(response);
    try {
      const { title, issns, records } = parseFeedReply(text, finalUrl);
      return {
        type: 'feed',
        url: permanentUrl,
        title: title || new URL(permanentUrl).host,
        issns,
        itemCount: records.length,
      };
    } catch (error) {
      const feeds = await listAdvertisedFeeds(text, finalUrl, access);
      if (feeds.length === 0) throw error;
      return { type: 'page', feeds };
    }
  } catch (error) {
    if (!(error instanceof PublisherError)) throw error;
    const { reason, message, url } = error;
    return { type: 'error', reason, message, url };
  }
}

async function listAdvertisedFeeds(
  html: string,
  pageUrl: string,
  access: HostAccess,
): Promise<Extract<UrlLookup, { type: 'page' }>['feeds']> {
  const feeds = [];
  for (const { url, title } of findAdvertisedFeeds(html, pageUrl)) {
    const href = parseFeedUrl(url)?.href;
    if (href) feeds.push({ url: href, title, isAllowed: await access.isAllowed(href) });
  }
  return feeds;
}
