import type { FeedRequest } from '@/lib/model/feed';
import { parseFeedUrl } from '@/lib/model/feed-url';
import type { StarterFile } from './format';

/**
 * The feeds that a file omits by default. A search or an author can reveal unpublished work, and a
 * personal address can give access to an account.
 */
export const OPTIONAL_FEED_GROUPS = ['search', 'author', 'personalUrl'] as const;
export type OptionalFeedGroup = (typeof OPTIONAL_FEED_GROUPS)[number];

/** The query parameters by which publishers' platforms select a journal or a format. */
const PUBLIC_PARAMETER_PATTERN =
  /^(?:type|feed|format|jc|journal(?:code|id)?|facet-(?:journal-id|content-type)|channel-name|issn|lang)$/i;
const PRIVATE_WORD_PATTERN =
  /\b(?:private|personal|secret|token|auth|key|my|users?|accounts?|alerts?|search(?:es)?)\b/i;
const CAMEL_CASE_PATTERN = /^[a-z]{3,}(?:[A-Z][a-z]{3,})+$/;
/** Longer than an ISSN or a platform's journal number. */
const MIN_TOKEN_LENGTH = 12;
/** Longer than a journal's name without spaces usually is. */
const MIN_LETTER_TOKEN_LENGTH = 24;

export function getOptionalGroup(feed: FeedRequest): OptionalFeedGroup | undefined {
  if (feed.kind === 'publisher') return mayBePersonalUrl(feed.url) ? 'personalUrl' : undefined;
  const scope = feed.kind === 'arxiv' ? feed.scope : feed.kind;
  return scope === 'search' || scope === 'author' ? scope : undefined;
}

/** Omits the feeds of each optional group that is not in `includedGroups`. */
export function selectFeeds(
  content: StarterFile,
  includedGroups: OptionalFeedGroup[],
): StarterFile {
  const feeds = content.feeds.filter((feed) => {
    const group = getOptionalGroup(feed);
    return !group || includedGroups.includes(group);
  });
  return { ...content, feeds };
}

/** Prefers a false positive, which the user can still include. */
function mayBePersonalUrl(text: string): boolean {
  const url = parseFeedUrl(text);
  if (!url) return true;
  const { hostname, pathname, searchParams } = url;
  return (
    [...searchParams.keys()].some((name) => !PUBLIC_PARAMETER_PATTERN.test(name)) ||
    PRIVATE_WORD_PATTERN.test(pathname) ||
    /[@;%]/.test(pathname) ||
    [...hostname.split('.'), ...pathname.split('/'), ...searchParams.values()].some(resemblesToken)
  );
}

function resemblesToken(segment: string): boolean {
  const words = segment.split(/[^a-z\d]/i).filter((word) => !CAMEL_CASE_PATTERN.test(word));
  const isBase64 = [/[a-z][A-Z]/, /\d/].every((pattern) => pattern.test(words.join('-')));
  const getMinLength = (word: string): number =>
    /\d|[a-z][A-Z]/.test(word) ? MIN_TOKEN_LENGTH : MIN_LETTER_TOKEN_LENGTH;
  return isBase64 || words.some((word) => word.length >= getMinLength(word));
}
