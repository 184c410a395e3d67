import { decodeFeed } from '@/lib/formats/feed/decode';
import { FeedFormatError } from '@/lib/formats/feed/errors';
import { MAX_FEED_BYTES } from '@/lib/formats/feed/limits';
import { parsePublisherFeed, type PublisherFeed } from '@/lib/formats/feed/publisher-feed';
import type { PublisherState } from '@/lib/model/feed-state';
import { getResponseDate } from '../http';
import {
  createChallengeError,
  createStatusError,
  createUnreachableError,
  PublisherError,
} from './publisher-error';
import { requestAllowedUrl, type HostAccess } from './request';

const ACCEPTED_TYPES =
  'application/rss+xml, application/atom+xml, application/rdf+xml, application/xml;q=0.9, text/xml;q=0.9, */*;q=0.8';

export type Validators = Pick<PublisherState, 'etag' | 'lastModified'>;

export interface FeedReply {
  /** Undefined if the feed has not changed since the validators were issued. */
  feed?: PublisherFeed;
  validators: Validators;
  /** The date by the publisher's clock. */
  serverDate: string;
}

/** Downloads and parses the feed at `url`, unless `validators` show that it has not changed. */
export async function fetchPublisherFeed(
  url: string,
  validators: Validators,
  access: HostAccess,
): Promise<FeedReply> {
  const { etag, lastModified } = validators;
  const { response, finalUrl } = await requestDocument(url, access, {
    ...(etag && { 'If-None-Match': etag }),
    ...(lastModified && { 'If-Modified-Since': lastModified }),
  });
  const serverDate = getResponseDate(response);
  if (response.status === 304 && (etag ?? lastModified))
    return { validators: { etag, lastModified }, serverDate };
  return {
    feed: parseFeedReply(await readDocument(response), finalUrl),
    validators: {
      etag: response.headers.get('ETag') ?? undefined,
      lastModified: response.headers.get('Last-Modified') ?? undefined,
    },
    serverDate,
  };
}

export function requestDocument(
  url: string,
  access: HostAccess,
  headers: Record<string, string> = {},
): ReturnType<typeof requestAllowedUrl> {
  return requestAllowedUrl(url, { Accept: ACCEPTED_TYPES, ...headers }, access);
}

/** Returns the text of a successful `response`, and otherwise throws the error that it denotes. */
export async function readDocument(response: Response): Promise<string> {
  const readText = async (): Promise<string> =>
    decodeFeed(await readLimitedBody(response), response.headers.get('Content-Type') ?? undefined);
  if (response.ok) return readText();
  throw createStatusError(response, await readText().catch(() => ''));
}

export function parseFeedReply(text: string, url: string): PublisherFeed {
  try {
    const feed = parsePublisherFeed(text, url);
    if (feed.records.length > 0 || feed.invalidItemCount === 0) return feed;
    throw new FeedFormatError('malformed', 'None of its items has a title.');
  } catch (cause) {
    if (!(cause instanceof FeedFormatError)) throw cause;
    if (cause.reason === 'challenge') throw createChallengeError();
    const message = `The reply could not be read. ${cause.message} Look on the journal’s website for its feed’s address.`;
    throw cause.reason === 'over-limit'
      ? new PublisherError('size', message, { cause })
      : new PublisherError('format', message, { kind: 'passing', cause });
  }
}

/** Counts the decompressed bytes as they arrive, and cancels the download at `MAX_FEED_BYTES`. */
async function readLimitedBody({ body }: Response): Promise<Uint8Array> {
  let byteCount = 0;
  const limiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(bytes, controller) {
      byteCount += bytes.length;
      if (byteCount > MAX_FEED_BYTES) controller.error(new RangeError('Body exceeds the limit'));
      else controller.enqueue(bytes);
    },
  });
  try {
    return new Uint8Array(await new Response(body?.pipeThrough(limiter)).arrayBuffer());
  } catch (cause) {
    if (byteCount <= MAX_FEED_BYTES) throw createUnreachableError(cause);
    throw new PublisherError(
      'size',
      `The reply is larger than Tocsin’s limit of ${MAX_FEED_BYTES / 1e6} MB. Look on the journal’s website for a shorter feed.`,
    );
  }
}
