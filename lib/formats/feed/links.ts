import { parseWebUrl } from '@/lib/model/web-url';
import { MAX_FIELD_LENGTH } from './limits';

/** Matches a query parameter that identifies the referrer or the reader, not the article. */
const TRACKING_PARAMETER =
  /^(?:(?:utm_\w+|rss|dgcid|track|rft_dat|af|fbclid|gclid|mc_[ce]id|wt\.\w+|cmpid|sap-outbound-id)(?:=|$)|\w+=(?:rss|rssfeed|atom)$)/i;
/** Parameters that are tracking only beside the parameter that the first pattern matches. */
const COMPANION_PARAMETERS: [RegExp, RegExp][] = [
  [/^af=/, /^(?:ai|mi)=/],
  [/^ff=\d{14}$/, /^(?:fc|ff|v)=/],
];

/** Resolves `link` against `baseUrl`. Returns undefined unless the result is an http(s) URL. */
export function resolveLink(link = '', baseUrl?: string): URL | undefined {
  if (!link.trim() || link.length > MAX_FIELD_LENGTH) return undefined;
  const url = parseWebUrl(URL.parse(link, baseUrl)?.href);
  return url?.username || url?.password ? undefined : url;
}

/** Like `resolveLink`, and removes tracking parameters. Other parameters keep their encoding. */
export function normalizeArticleLink(link?: string, baseUrl?: string): string | undefined {
  const url = resolveLink(link, baseUrl);
  if (!url) return undefined;
  const parameters = url.search.slice(1).split('&');
  const patterns = COMPANION_PARAMETERS.filter(([marker]) =>
    parameters.some((parameter) => marker.test(parameter)),
  ).map(([, companion]) => companion);
  url.search = parameters
    .filter(
      (parameter) => ![TRACKING_PARAMETER, ...patterns].some((pattern) => pattern.test(parameter)),
    )
    .join('&');
  if (/^#(?:from)?rss/i.test(url.hash)) url.hash = '';
  return url.href;
}
