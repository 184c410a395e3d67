import { omit } from 'es-toolkit';
import { formatDottedAbbreviation } from '@/lib/formats/journal-name';
import { toCslItem, type CslItem } from '@/lib/formats/write/csl-json';
import { renderRichTextHtml } from '@/lib/formats/write/html';
import type { ArticleRecord } from '@/lib/model/article';
import { toArxivUrl } from '@/lib/model/arxiv';
import { readEprintField } from '@/lib/model/eprint';
import { getDisplayTitle } from '@/lib/model/format-article';
import type { Reference } from '@/lib/model/reference';

/**
 * A noncharacter that replaces the `<` of a tag in text. citeproc-js parses tags in every field,
 * and has no escape for them.
 */
export const LESS_THAN_PLACEHOLDER = '\uFDD0';

const maskTags = (text: string): string => text.replace(/<(?=[a-z/]|$)/gi, LESS_THAN_PLACEHOLDER);

/** In BibTeX, the entry type implies these unless a `type` field overrides them. */
const GENRES_BY_ENTRY_TYPE: Partial<Record<string, string>> = {
  phdthesis: 'PhD thesis',
  mastersthesis: 'Master’s thesis',
};

export const isAwaitingVolume = ({ aheadOfPrint, volume }: ArticleRecord): boolean =>
  !!aheadOfPrint && !volume;

/** Returns the exported CSL-JSON item, adjusted for printing in the style `styleXml`. */
export function toPrintableItem(reference: Reference, id: string, styleXml: string): CslItem {
  const { record, fields, entryType = '' } = reference;
  const exportedItem = toCslItem(
    { ...reference, key: id },
    { journalNames: 'full', abstracts: false },
  );
  const isPreprint = record.form === 'preprint';
  // arXiv exports a preprint as `@misc`, with its identifier in `eprint`.
  const arxivId = exportedItem.type === 'document' ? readEprintField(fields) : undefined;
  // Other styles omit `number`, or print it as an issue or report number.
  const printsArticleNumber =
    record.volume !== undefined &&
    exportedItem.page === record.articleNumber &&
    styleXml.includes('article-locator');
  const item = {
    // citeproc-js would parse lines of `note` as variables.
    ...omit(exportedItem, ['citation-key', 'custom', 'note']),
    'container-title-short': formatDottedAbbreviation(record),
    genre: exportedItem.genre ?? GENRES_BY_ENTRY_TYPE[entryType],
    ...(printsArticleNumber && { number: record.articleNumber, page: undefined }),
    // Until the article has a volume, its DOI is its locator.
    ...(isAwaitingVolume(record) && {
      status: 'Advance online publication',
      page: exportedItem.DOI ? undefined : exportedItem.page,
    }),
    // Styles print a preprint's server as its publisher.
    ...(isPreprint && {
      genre: exportedItem.genre ?? 'Preprint',
      publisher: exportedItem['container-title'] ?? exportedItem.publisher,
      'container-title': undefined,
      'container-title-short': undefined,
    }),
    ...(arxivId && {
      type: 'article',
      genre: 'Preprint',
      publisher: 'arXiv',
      URL: toArxivUrl(arxivId),
    }),
  };
  return {
    ...(JSON.parse(
      JSON.stringify(item, (_, value: unknown) =>
        typeof value === 'string' ? maskTags(value) : value,
      ),
    ) as CslItem),
    title: renderRichTextHtml(getDisplayTitle(record), maskTags),
  };
}
