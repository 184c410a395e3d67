import type { FeedRequest } from './feed';

const SEARCH_ID_PREFIX = 'search:';
/** Matches a quoted phrase, a field tag, a word or a single delimiter. */
const QUERY_TOKEN_PATTERN = /"[^"]*"|\[[^[\]]*\]|[^\s"()[\]]+|\S/g;

/** Returns a deterministic id, so that the same feed from two devices merges into one row. */
export function toFeedId(request: FeedRequest): string {
  switch (request.kind) {
    case 'journal':
      return `journal:${request.nlmId}`;
    case 'crossref':
      return `crossref:${request.issns.toSorted()[0]}`;
    case 'preprints':
      return `${request.server}:${normalizeSubject(request.subject)}`;
    case 'arxiv':
      return `arxiv:${request.scope}:${normalizeQuery(request.terms.toLowerCase().normalize())}`;
    case 'publisher':
      return `publisher:${request.url}`;
    default:
      return normalizeFeedId(SEARCH_ID_PREFIX + request.query);
  }
}

/** Returns the current form of `id`. Releases 1.0 and 2.0 kept a query's case and spacing in it. */
export function normalizeFeedId(id: string): string {
  if (!id.startsWith(SEARCH_ID_PREFIX)) return id;
  return SEARCH_ID_PREFIX + normalizeQuery(id.slice(SEARCH_ID_PREFIX.length));
}

/** Normalizes spacing and case. Boolean operators are case-sensitive in PubMed, and are preserved. */
function normalizeQuery(query: string): string {
  return (query.match(QUERY_TOKEN_PATTERN) ?? [])
    .map((token) =>
      /^(AND|OR|NOT)$/.test(token)
        ? token
        : token
            .toLowerCase()
            .replace(/\s+/g, ' ')
            .replace(/(?<=^["[]) | (?=["\]]$)/g, ''),
    )
    .join(' ')
    .replace(/(?<=\() | (?=[[)])/g, '');
}

/**
 * Normalizes the servers' different spellings of one subject, such as "HIV/AIDS" and "hiv aids".
 */
export function normalizeSubject(subject: string): string {
  return subject.toLowerCase().replace(/[^a-z]/g, '');
}
