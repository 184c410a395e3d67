import { getAbstractText, type ArticleRecord } from './article';

type AbstractFields = Pick<ArticleRecord, 'source' | 'abstract' | 'isAbstractFromFeed'>;

/** A publisher's feed may carry a truncated abstract or a teaser, without marking it as such. */
export function hasFeedAbstract({ source, isAbstractFromFeed }: AbstractFields): boolean {
  return source === 'publisher' || isAbstractFromFeed === true;
}

/**
 * Returns whether the abstract of `candidate` should replace that of `current`, a record of higher
 * precedence: if `current` has none, or if it may be truncated and is shorter.
 */
export function isBetterAbstract(candidate: AbstractFields, current: AbstractFields): boolean {
  if (candidate.abstract.length === 0) return false;
  if (current.abstract.length === 0) return true;
  if (!hasFeedAbstract(candidate) && !hasFeedAbstract(current)) return false;
  const [candidateText, currentText] = [candidate, current].map(getAbstractText);
  const isFromService = candidate.source !== 'import' && !hasFeedAbstract(candidate);
  if (isFromService && !isVisiblyTruncated(candidateText)) return true;
  const mayBeTruncated = hasFeedAbstract(current) || isVisiblyTruncated(currentText);
  return mayBeTruncated && candidateText.length > currentText.length;
}

const isVisiblyTruncated = (text: string): boolean => /(…|\.\.\.)\]?$/.test(text.slice(-4));
