import { toPlainText, type RichText } from './rich-text';

export interface Person {
  family: string;
  given?: string;
  initials?: string;
  suffix?: string;
}

export type Author = Person | { group: string };

export interface Identifiers {
  pmid?: string;
  /** In the source's letter case. Compare DOIs by their aliases, which are case-insensitive. */
  doi?: string;
  pmcid?: string;
}

export interface Journal {
  title: string;
  abbreviation?: string;
  nlmId?: string;
  issns: string[];
}

export interface AbstractSection {
  label?: string;
  text: RichText;
}

export const ARTICLE_KINDS = ['research', 'review', 'news', 'comment', 'correction'] as const;
export type ArticleKind = (typeof ARTICLE_KINDS)[number];

/** A later publication that affects the reliability of an article. */
export interface Notice {
  type: 'retraction' | 'concern' | 'erratum';
  pmid?: string;
  citation?: string;
  /** Set on a preprint's notice if the notice applies to the journal version. */
  ofJournalVersion?: true;
}

/** The arXiv paper that an imported entry names. */
export interface Eprint {
  arxivId: string;
  /** True if the entry is the paper's journal or conference version, and false if it is the paper. */
  isPublished: boolean;
}

/** The metadata of one publication, from a source or an imported file. */
export interface ArticleRecord {
  /** `publisher` is an item of a publisher's RSS or Atom feed. */
  source: 'pubmed' | 'crossref' | 'biorxiv' | 'medrxiv' | 'arxiv' | 'publisher' | 'import';
  form: 'article' | 'preprint' | 'book' | 'chapter' | 'other';
  kind: ArticleKind;
  ids: Identifiers;
  title: RichText;
  abstract: AbstractSection[];
  /** True if `source` has no abstract, and `abstract` is that of a publisher's feed. */
  isAbstractFromFeed?: true;
  authors: Author[];
  /** The last author's first affiliation. Only PubMed provides it. */
  lastAuthorAffiliation?: string;
  editors?: Author[];
  keywords: string[];
  mesh: string[];
  /** The codes of an arXiv paper's categories, the primary one first. Undefined for a file entry. */
  arxivCategories?: string[];
  /** The date of an arXiv paper's first known announcement. `createdOn` is that of its last version. */
  announcedOn?: string;
  /** The ID of the publisher's feed that last listed the paper, even if it did not deliver it. */
  publisherFeedId?: string;
  /**
   * Derived from the entry of an article without a fetched record. It overrides `ids` and `form` in
   * matching only, because those determine the entry's signature and its exported text.
   */
  eprint?: Eprint;
  journal?: Journal;
  bookTitle?: string;
  publisher?: string;
  volume?: string;
  issue?: string;
  /** In the source's format, such as `1187-93`. */
  pages?: string;
  articleNumber?: string;
  year?: number;
  month?: number;
  /** An ISO 639-2 code, such as `eng`. */
  language?: string;
  url?: string;
  /** The publisher's PDF. Only Crossref provides it. */
  pdfUrl?: string;
  /** The date on which the source created the record, as YYYY-MM-DD. */
  createdOn?: string;
  /** True if published more than a year before the source created the record. */
  addedLate?: boolean;
  aheadOfPrint?: boolean;
  /** The date on which the PubMed Central embargo ends, as YYYY-MM-DD. */
  pmcReleaseOn?: string;
  notices?: Notice[];
  /**
   * If this record is itself a notice, such as a retraction: its type and the identifiers of each
   * affected work.
   */
  noticeOf?: { type: Notice['type']; ids: Identifiers }[];
  /** The aliases of the cited works. */
  references: string[];
  /** The aliases of this article's preprint, or of this preprint's journal version. */
  otherVersions?: string[];
}

/** A stored record. Each paper is stored as one article, regardless of its sources. */
export interface Article extends ArticleRecord {
  /** The primary key. Immutable and local to this device. */
  id: number;
  /** The lookup keys: identifier aliases, the title alias, and former aliases. */
  aliases: string[];
  /**
   * The ids of this article's stored preprints, or of this preprint's journal version. Any of them
   * may have been pruned.
   */
  versionIds?: number[];
  /** The fields that the sources lack and that were backfilled from an imported entry. */
  borrowed?: (keyof Identifiers | 'abstract' | 'otherVersions')[];
  /** The shorter abstract from a publisher's feed that a backfilled abstract has replaced. */
  replacedAbstract?: AbstractSection[];
  /** The feeds that delivered the article. If empty, the article never appears in an inbox. */
  feedIds: string[];
  /** The timestamp of the first delivery by a feed, or of storage if no feed delivered it. */
  arrivedAt: number;
}

export function getAbstractText(record: Pick<ArticleRecord, 'abstract'>): string {
  return record.abstract.map((section) => toPlainText(section.text)).join(' ');
}

/** Formats `author` in PubMed's short form, such as "Tarwick OJ". */
export function formatShortName(author: Author): string {
  if ('group' in author) return author.group;
  const initials = author.initials ?? author.given?.match(/\p{Lu}/gu)?.join('');
  return initials ? `${author.family} ${initials}` : author.family;
}
