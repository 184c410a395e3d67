import { uniq } from 'es-toolkit';
import { packColumns, unpackRowRange, type Columns } from '@/lib/db/indexes/columns';
import { SUPERSEDED_ID, type Segment } from '@/lib/db/indexes/segment';
import { defineSegmentedIndex } from '@/lib/db/indexes/segmented-index';
import type { Article, Journal } from '@/lib/model/article';
import { toQueryPhrase } from '@/lib/model/match-journals';
import { toContentsEntry, type ContentsEntry } from './contents-entry';

const KEY_SEPARATOR = '\n';

/** Its rows are grouped into one block per `BlockHeader`. Only the requested blocks are unpacked. */
export interface JournalSegment extends Segment {
  /** By block, as are `headers` and `firstRows`. */
  lookupKeys: string[];
  /** `BlockHeader` values, as JSON. */
  headers: string[];
  /** Has a last element for the end of the last block. */
  firstRows: Int32Array;
  entries: Columns<ContentsEntry>;
}

interface BlockHeader {
  journal?: Journal;
  /** The IDs of the publishers' feeds that listed the articles, and the keys of their arXiv categories. */
  listKeys: string[];
}

export interface JournalBlock extends BlockHeader {
  entries: ContentsEntry[];
}

export const journalIndex = defineSegmentedIndex('journals', { version: 3, build: buildSegment });

/** Keyed by a segment's `lookupKeys`, which all of its snapshots share. */
const blockIndexCache = new WeakMap<string[], Map<string, number[]>>();

/** Returns the NLM ID, the ISSNs and the normalized names of `journal`. */
export function getLookupKeys({ nlmId = '', issns, title, abbreviation = '' }: Journal): string[] {
  const names = [title.split(/ [:=] /)[0], abbreviation];
  return uniq([nlmId, ...issns, ...names].map(toQueryPhrase)).filter(Boolean);
}

export const toCategoryKey = (code: string): string => `arxiv:${code.toLowerCase()}`;

function toBlockHeader(article: Article): BlockHeader {
  const { journal, feedIds, publisherFeedId, arxivCategories = [] } = article;
  const listKeys = [
    ...feedIds.filter((id) => id.startsWith('publisher:')),
    ...(publisherFeedId ? [publisherFeedId] : []),
    // A paper is also in the archive of each category.
    ...arxivCategories.flatMap((code) => [code, code.split('.')[0]]).map(toCategoryKey),
  ];
  return { journal, listKeys: uniq(listKeys).sort() };
}

function buildSegment(articles: Article[]): JournalSegment {
  const groups = Map.groupBy(articles, (article) => JSON.stringify(toBlockHeader(article)));
  const rows: Article[] = [];
  const firstRows = [0];
  for (const group of groups.values()) firstRows.push(rows.push(...group));
  return {
    ids: Int32Array.from(rows, ({ id }) => id),
    lookupKeys: Array.from(groups.values(), ([article]) => {
      const { journal, listKeys } = toBlockHeader(article);
      return [...(journal ? getLookupKeys(journal) : []), ...listKeys].join(KEY_SEPARATOR);
    }),
    headers: [...groups.keys()],
    firstRows: Int32Array.from(firstRows),
    entries: packColumns(rows.map(toContentsEntry)),
  };
}

function getBlockIndexesByKey({ lookupKeys }: JournalSegment): Map<string, number[]> {
  const cachedIndexes = blockIndexCache.get(lookupKeys);
  if (cachedIndexes) return cachedIndexes;
  const indexesByKey = new Map<string, number[]>();
  lookupKeys.forEach((keys, blockIndex) => {
    for (const key of keys.split(KEY_SEPARATOR))
      if (!indexesByKey.get(key)?.push(blockIndex)) indexesByKey.set(key, [blockIndex]);
  });
  blockIndexCache.set(lookupKeys, indexesByKey);
  return indexesByKey;
}

/** Returns the blocks that have any of `keys`, from `getLookupKeys` or among their `listKeys`. */
export function findJournalBlocks(segments: JournalSegment[], keys: string[]): JournalBlock[] {
  return segments.flatMap((segment) => {
    const { ids, headers, firstRows, entries } = segment;
    const indexesByKey = getBlockIndexesByKey(segment);
    return uniq(keys.flatMap((key) => indexesByKey.get(key) ?? [])).map((blockIndex) => ({
      ...(JSON.parse(headers[blockIndex]) as BlockHeader),
      entries: unpackRowRange(entries, firstRows[blockIndex], firstRows[blockIndex + 1]).filter(
        (_, index) => ids[firstRows[blockIndex] + index] !== SUPERSEDED_ID,
      ),
    }));
  });
}
