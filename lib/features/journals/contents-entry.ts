import type { Article } from '@/lib/model/article';

/** The fields of an article that determine its issue and its position in it. */
export interface ContentsEntry extends Pick<
  Article,
  'id' | 'kind' | 'volume' | 'issue' | 'year' | 'month' | 'createdOn' | 'aheadOfPrint'
> {
  /** The page range, or else the article number. */
  pages?: string;
  pmid?: string;
  /** True if the fields come from the user's file and not from a service. */
  isImported: boolean;
}

export function toContentsEntry(article: Article): ContentsEntry {
  const { id, kind, volume, issue, year, month, aheadOfPrint } = article;
  return {
    ...{ id, kind, volume, issue, year, month, aheadOfPrint },
    // The creation date of a record that was added late says nothing about its publication.
    createdOn: article.addedLate ? undefined : (article.announcedOn ?? article.createdOn),
    pages: article.pages ?? article.articleNumber,
    pmid: article.ids.pmid,
    isImported: article.source === 'import',
  };
}

/** Returns a device-independent string that sorts entries by the time of their creation. */
export function getCreationKey({ createdOn = '', pmid = '' }: ContentsEntry): string {
  return `${createdOn} ${pmid.padStart(9, '0')}`;
}
