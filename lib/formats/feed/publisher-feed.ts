import { compact, uniq } from 'es-toolkit';
import { toAlphanumeric } from '@/lib/model/aliases';
import type { ArticleRecord } from '@/lib/model/article';
import { toPlainText } from '@/lib/model/rich-text';
import { DAY_MS, toIsoDate } from '@/lib/model/time/days';
import { detectAuthorLayout, normalizeAuthorField } from './authors';
import { parseChannel, type FeedItem } from './channel';
import { findDate } from './dates';
import { MAX_FEED_AUTHOR_COUNT, MAX_FIELD_LENGTH } from './limits';
import { normalizeArticleLink, resolveLink } from './links';
import { readField, readIssns, toArticleRecord, type FeedContext } from './record';
import { assertWithinLimit } from './scan-elements';
import { parseChannelTitle } from './titles';

export interface PublisherFeed {
  /** The journal's name, or else the feed's title. May be empty. */
  title: string;
  /** The ISSNs that the channel states, or else those that every item states. */
  issns: string[];
  records: ArticleRecord[];
  /** For the record at the same index, a key that identifies its item in every poll of the feed. */
  itemKeys: string[];
  /** The number of items that were omitted because they are malformed or have no title. */
  invalidItemCount: number;
}

/**
 * Parses a journal's RSS 1.0, RSS 2.0 or Atom feed. Relative links are resolved against `feedUrl`.
 * Throws a `FeedFormatError` if `text` is no feed or exceeds a limit.
 */
export function parsePublisherFeed(text: string, feedUrl?: string): PublisherFeed {
  const channel = parseChannel(text);
  const { items, itemCount } = channel;
  const authorFieldLists = items.map(({ authors }) => compact(authors.map(normalizeAuthorField)));
  const publicationName = readField(channel.prism?.publicationName);
  const context: FeedContext = {
    publicationName,
    title: publicationName ?? parseChannelTitle(channel.title),
    issns: readIssns(channel),
    coverDate: findDate(readField(channel.prism?.coverDisplayDate)),
    baseUrl: (resolveLink(feedUrl) ?? resolveLink(channel.link))?.href,
    authorLayout: detectAuthorLayout(
      authorFieldLists,
      items.flatMap(({ authors }) => authors),
    ),
    // The publisher's calendar may be one day ahead of UTC.
    maxCreatedOn: toIsoDate(Date.now() + DAY_MS),
  };
  let authorCount = 0;
  const entries = items.flatMap((item, index) => {
    const record = toArticleRecord(item, authorFieldLists[index], context);
    authorCount += record?.authors.length ?? 0;
    assertWithinLimit(authorCount, MAX_FEED_AUTHOR_COUNT, 'authors');
    return record ? { record, key: getItemKey(item, record) } : [];
  });
  const records = entries.map(({ record }) => record);
  const ambiguousKeys = findAmbiguousValues(records, (_, index) => entries[index].key);
  removeAmbiguousDois(records);
  return {
    title: context.title,
    issns: findCommonIssns(records) ?? context.issns,
    records,
    itemKeys: entries.map(({ key, record }) =>
      !key || ambiguousKeys.has(key) ? `${key}#${normalizeTitle(record)}` : key,
    ),
    invalidItemCount: Math.max(0, itemCount - records.length),
  };
}

function getItemKey({ guid = '' }: FeedItem, { url = '' }: ArticleRecord): string {
  if (guid.startsWith('/') && url) return url;
  return normalizeArticleLink(guid) ?? (guid.slice(0, MAX_FIELD_LENGTH) || url);
}

const normalizeTitle = ({ title }: ArticleRecord): string => toAlphanumeric(toPlainText(title));

/** Returns the values of `getValue` that `records` with different titles share. */
function findAmbiguousValues(
  records: ArticleRecord[],
  getValue: (record: ArticleRecord, index: number) => string | undefined,
): Set<string | undefined> {
  const groups = [...Map.groupBy(records, getValue)].filter(
    ([value, group]) => value && group.length > 1 && uniq(group.map(normalizeTitle)).length > 1,
  );
  return new Set(groups.map(([value]) => value));
}

/** A DOI that different articles share is their issue's or journal's, and would merge them. */
function removeAmbiguousDois(records: ArticleRecord[]): void {
  const getDoi = ({ ids }: ArticleRecord): string | undefined => ids.doi?.toLowerCase();
  const ambiguousDois = findAmbiguousValues(records, getDoi);
  for (const record of records) if (ambiguousDois.has(getDoi(record))) delete record.ids.doi;
}

function findCommonIssns(records: ArticleRecord[]): string[] | undefined {
  const issnLists = records.map(({ journal }) => journal?.issns ?? []);
  return issnLists.at(0)?.filter((issn) => issnLists.every((issns) => issns.includes(issn)));
}
