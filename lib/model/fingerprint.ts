import type { ArticleRecord, Author, Eprint, Identifiers, Person } from './article';
import { omitArxivDoi, toArxivDoi } from './arxiv';
import { findEprint } from './eprint';
import { isEtAl } from './et-al';
import { foldWord } from './fold';
import { omitUndefined } from './omit-undefined';
import { computeQualifiers, type QualifierInput, type WorkQualifiers } from './qualifiers';
import { toPlainText } from './rich-text';

/** The fields needed to distinguish works. Small enough to cache in memory for a whole library. */
export interface Fingerprint {
  ids: Identifiers;
  form: ArticleRecord['form'];
  /**
   * True if the record is from a file, a reference list or a web page, whose identifiers may be
   * wrong.
   */
  isTyped: boolean;
  /** True for an item of a publisher's feed, which its URL identifies if it has no DOI. */
  isFeedItem?: true;
  isCorrection: boolean;
  title: string;
  /**
   * The title folded to lowercase letters and digits, which removes formatting differences between
   * databases.
   */
  letters: string;
  firstAuthor: string;
  /** Set if the first author is a group, which many databases omit. */
  firstPerson?: string;
  /** The given names or initials of the first author that is a person. */
  firstGivenNames?: string;
  /** The family name of the second author that is a person. */
  secondPerson?: string;
  firstEditor?: string;
  /** The container title: the journal, or the book of a chapter. */
  journal?: string;
  publisher?: string;
  year?: number;
  volume?: string;
  issue?: string;
  pages?: string;
  articleNumber?: string;
  url?: string;
  /** Undefined if the record has no imported entry, or if that entry was not loaded. */
  qualifiers?: WorkQualifiers;
}

export type FingerprintInput = Pick<ArticleRecord, 'ids' | 'form' | 'title' | 'authors'> &
  Partial<ArticleRecord>;

/** A record without `source` is treated as imported. `entry` is the record's imported entry. */
export function computeFingerprint(record: FingerprintInput, entry?: QualifierInput): Fingerprint {
  const { authors, publisher, year, volume, issue, pages, articleNumber, url } = record;
  const title = toPlainText(record.title).replace(/^(RETRACTED|WITHDRAWN)( ARTICLE)?: */i, '');
  const [firstAuthor, firstEditor] = [authors.at(0), record.editors?.at(0)];
  const persons = authors.filter(
    (author): author is Person => 'family' in author && !isEtAl(author),
  );
  const firstPerson = persons.at(0);
  const isTyped = (record.source ?? 'import') === 'import';
  const eprint = isTyped && entry ? findEprint(record, entry) : undefined;
  return {
    ...getIdentity(record, eprint ?? record.eprint),
    isTyped,
    ...(record.source === 'publisher' && { isFeedItem: true }),
    isCorrection: record.kind === 'correction',
    title,
    letters: foldToAlphanumeric(title),
    firstAuthor: firstAuthor ? getFamilyName(firstAuthor) : '',
    firstPerson: firstPerson === firstAuthor ? undefined : firstPerson?.family,
    firstGivenNames: firstPerson?.given ?? firstPerson?.initials,
    secondPerson: persons.at(1)?.family,
    firstEditor: firstEditor && getFamilyName(firstEditor),
    journal: record.journal?.title ?? record.bookTitle,
    publisher,
    year,
    volume,
    issue,
    pages,
    articleNumber,
    url,
    qualifiers: entry && computeQualifiers(entry),
  };
}

function getIdentity(
  { ids, form }: FingerprintInput,
  eprint?: Eprint,
): Pick<Fingerprint, 'ids' | 'form'> {
  if (!eprint) return { ids, form };
  if (eprint.isPublished) return { ids: omitArxivDoi(ids), form };
  return { ids: { ...ids, doi: toArxivDoi(eprint.arxivId) }, form: 'preprint' };
}

/** Returns `fingerprint` with its missing fields filled from `fallback`, which is the same work. */
export function fillFingerprint(fingerprint: Fingerprint, fallback: Fingerprint): Fingerprint {
  return {
    ...fallback,
    ...omitUndefined(fingerprint),
    ids: { ...fallback.ids, ...omitUndefined(fingerprint.ids) },
    firstAuthor: fingerprint.firstAuthor || fallback.firstAuthor,
    qualifiers: fingerprint.qualifiers
      ? { ...fallback.qualifiers, ...omitUndefined(fingerprint.qualifiers) }
      : fallback.qualifiers,
  };
}

/** Creates the fingerprint of a work for which only `ids` are available. */
export function createIdentifierFingerprint(ids: Identifiers): Fingerprint {
  return computeFingerprint({ ids, form: 'article', title: [], authors: [] });
}

export function foldToAlphanumeric(text: string): string {
  return foldWord(text.replaceAll('&', 'and')).replace(/[^\p{L}\p{N}]+/gu, '');
}

export function toFoldedWords(text: string): string[] {
  return text
    .split(/[\s\p{P}]+/u)
    .map(foldToAlphanumeric)
    .filter(Boolean);
}

export function getFamilyName(author: Author): string {
  return 'group' in author ? author.group : author.family;
}
