import { omit } from 'es-toolkit';
import type { Identifiers } from './article';

/** arXiv registers one DOI for all versions of a paper, which is the paper's identifier here. */
const DOI_PREFIX = '10.48550/arXiv.';

/** Before April 2007: an archive, an optional subject class, a year, a month and a number. */
const OLD_ID = String.raw`([a-z]{1,5}-[a-z]{2,4}|cs|math|nlin|physics)(?:\.[a-z-]{2,9})?(/[09]\d(?:0[1-9]|1[0-2])\d{3})`;
const ID = String.raw`(?:${OLD_ID}|(\d{4}\.\d{4,5}))(v\d{1,3})?`;
const LINK = String.raw`arxiv[.-]org[\w.:-]{0,80}/(?:abs|pdf|html|format)/(?:arxiv:)?`;
const LABEL = String.raw`${LINK}|10\.48550/arxiv\.|arxiv(?: preprint(?: arxiv)?)?[:/]? ?|abs/`;
const LINK_PREFIX = String.raw`(?:https?://)?(?:[a-z]{2,6}[.-])?(?:doi\.org/)?`;
const SUFFIX = String.raw`(?:\.pdf)?/?(?:[?#]\S*| ?\[[\w., -]+\]?)?`;
const WHOLE_ID_PATTERN = new RegExp(`^(?:${LINK_PREFIX}(?:${LABEL}))?${ID}${SUFFIX}$`, 'i');
const LABELED_ID_PATTERN = new RegExp(String.raw`\b(?!abs/)(?:${LABEL})${ID}(?!\d)`, 'i');
/** A year, a month, and a number that has had five digits since 2015. */
const VALID_NUMBER_PATTERN =
  /^(?=(?:0[7-9]|1[0-4])\d\d\.\d{4}(?!\d)|(?:1[5-9]|[2-9]\d)\d\d\.\d{5})\d\d(?:0[1-9]|1[0-2])/;

/** `arxivId` has no version, as in `2401.01234` or `hep-th/9901001`. */
export const toArxivDoi = (arxivId: string): string => DOI_PREFIX + arxivId;

export const toArxivUrl = (arxivId: string): string => `https://arxiv.org/abs/${arxivId}`;

/** Such a DOI is DataCite's, so neither Crossref nor PubMed has it. */
export function isArxivDoi(doi = ''): boolean {
  return doi.toLowerCase().startsWith(DOI_PREFIX.toLowerCase());
}

/** For a published paper, whose entry may give the DOI of its preprint. */
export function omitArxivDoi(ids: Identifiers): Identifiers {
  return isArxivDoi(ids.doi) ? omit(ids, ['doi']) : ids;
}

/** Returns the arXiv ID in `doi`, or undefined if `doi` is not arXiv's. */
export function getArxivId({ doi }: Identifiers): string | undefined {
  return isArxivDoi(doi) ? parseArxivId(doi) : undefined;
}

/**
 * Returns the ID, without version or subject class, if all of `text` is an arXiv ID, link or DOI.
 * With `keepsVersion`, a version in `text` is appended.
 */
export function parseArxivId(text = '', { keepsVersion = false } = {}): string | undefined {
  if (/^\d{4}\./.test(text) && !VALID_NUMBER_PATTERN.test(text)) return undefined;
  return formatMatch(WHOLE_ID_PATTERN.exec(text), keepsVersion);
}

/** Returns the first ID in `prose` that has arXiv's name or is in its link or DOI. */
export function findArxivId(prose = ''): string | undefined {
  return formatMatch(LABELED_ID_PATTERN.exec(prose), false);
}

function formatMatch(match: RegExpExecArray | null, keepsVersion: boolean): string | undefined {
  if (!match) return undefined;
  const [, archive = '', oldNumber = '', newId = '', version = ''] = match;
  return (archive + oldNumber + newId + (keepsVersion ? version : '')).toLowerCase();
}
