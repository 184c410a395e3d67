import type { ArticleRecord } from '@/lib/model/article';
import { parseArxivAtom } from '../arxiv/atom';
import { parseArxivOai } from '../arxiv/oai';
import type { ArxivRecords } from '../arxiv/record';
import { parseArxivAtomListing, parseArxivRss } from '../arxiv/rss';
import { validateDocument } from './document';
import { parsePublisherFeed } from './publisher-feed';
import { FEED_ROOT_NAMES } from './root-element';

/** Matches the namespace on the root element, or the `id` of an API response that lacks it there. */
const ARXIV_SIGNATURE =
  /^<[^>]*"http:\/\/arxiv\.org\/schemas\/atom"|<id>https?:\/\/arxiv\.org\/api\//;
const ATOM_LISTING_SIGNATURE = /<id>https?:\/\/rss\.arxiv\.org\/atom\//;
const SIGNATURE_SEARCH_LENGTH = 10_000;

const ARXIV_PARSERS: Record<string, ((xml: string) => ArxivRecords) | undefined> = {
  rss: parseArxivRss,
  feed: (xml) => (ATOM_LISTING_SIGNATURE.test(xml) ? parseArxivAtomListing : parseArxivAtom)(xml),
  'oai-pmh': parseArxivOai,
};

/**
 * Parses a publisher's feed, or a response of arXiv's RSS, API or OAI-PMH service, of unknown
 * origin. Throws a `FeedFormatError` or an `ArxivFormatError` that names the cause.
 */
export function parseSavedFeed(text: string): {
  records: ArticleRecord[];
  invalidItemCount: number;
} {
  const { xml, rootName, itemCount } = validateDocument(text, FEED_ROOT_NAMES);
  const isArxiv =
    rootName === 'oai-pmh' || ARXIV_SIGNATURE.test(xml.slice(0, SIGNATURE_SEARCH_LENGTH));
  const parseArxiv = isArxiv ? ARXIV_PARSERS[rootName] : undefined;
  if (!parseArxiv) return parsePublisherFeed(text);
  const { records, invalidDates } = parseArxiv(xml);
  return { records, invalidItemCount: Math.max(invalidDates.length, itemCount - records.length) };
}
