import { findDate, type PartialDate } from './dates';

export interface Citation {
  journalTitle?: string;
  volume?: string;
  issue?: string;
  pages?: string;
  date?: PartialDate;
}

/** Maximum length of a citation line in characters. Bounds the regexes' quadratic worst case. */
const MAX_CITATION_LENGTH = 400;
/** A line with more lowercase words than this, apart from `CITATION_WORD`s, is prose. */
const MAX_PROSE_WORD_COUNT = 1;

const CITATION_MARKER =
  /\b(?:(?:vol(?:ume)?|issue|pp?|pages?)[.:]? ?\d|doi\b|ahead.of.print|early ?view|advance (?:article|publication)|accepted (?:article|manuscript)|in press|published\b|\d+ ?(?:\([\d-]+\))? ?[:,] ?e?\d+\b(?!%)|(?:19|20)\d\d\))/i;
const CITATION_WORD =
  /^(?:and|the|for|from|online|ahead|print|press|doi|vol|volume|issue|pages?|published|article|preprint|review|under|open|discussion|comments?|final|response|manuscript|accepted|status|revised|submitted)$/;
const CITATION_LABEL =
  /^(?:source|online publication|(?:publication |advance pub )?date|published(?: online| on)?|released|citation|journal(?: name)?|doi|pmid|pmcid) ?:/i;
/** Matches a line about another work: an unknown label, a list of authors, or a relation. */
const OTHER_WORK =
  /^[\p{L} ]+: ?(?:https?|doi):|\bet al\b|\b(?:comment(?:ary)? on|(?:reply|response|correction|erratum|refers) to)\b/iu;
/** Matches a citation at the start of a paragraph that continues with the abstract. */
export const CITATION_PREFIX =
  /^(?:[^<.]{1,150}, )?(?:Published online: [^;]{1,30}; doi:\S+|Volume \d+, Issue [^.<]{1,80}\d{4}\.|Ahead of Print\.|EarlyView\.)\s/;
const URL_OR_DOI = /https?:\S+|\b10\.\d{4,9}\/\S+/g;

const PAGES = String.raw`[a-z]{0,3}\d+(?: ?[-–] ?[a-z]{0,3}\d+)?`;
const LABELED_PAGES = new RegExp(String.raw`\b(?:pages?:?|pp?\.) ?(${PAGES})`, 'i');
/** Matches "85: 109-125", "18, 8841–8864", "2021;63(2):103-9" or "2020, 11, 40-52". */
const UNLABELED_LOCATOR = new RegExp(
  String.raw`^(?:([^\d]+?)[ ,]+)?(?:\d{4}(?:[^;:,]{0,8};|,) ?)?((?!(?:19|20)\d\d)\d{1,4})(?: ?\(([\d-]+)\))? ?[:,] ?(${PAGES})\b`,
  'i',
);
const LEADING_JOURNAL_TITLE =
  /^(?:Source: ?)?([^:]+?), (?:Vol(?:ume|\.)? ?(?:\d|ahead)|Published online|Ahead of Print|EarlyView)|^(?:Source|Journal(?: name)?): ?([^,;]+)$/i;

/** Returns whether `text` is a bibliographic line, such as "Moss, Volume 3, Issue 2, Page 7-9". */
export function isCitationLine(text: string): boolean {
  if (text.length > MAX_CITATION_LENGTH) return false;
  const isLabeled = CITATION_LABEL.test(text) && !/^Source: [a-z]+ [a-z]/.test(text);
  if (isLabeled || /^\[.+\d.+\] Published/.test(text)) return true;
  if (!CITATION_MARKER.test(text) || OTHER_WORK.test(text)) return false;
  const words = text.replace(URL_OR_DOI, '').match(/(?<![\p{L}\p{M}])\p{Ll}{3,}|\p{Lo}{8}/gu) ?? [];
  return words.filter((word) => !CITATION_WORD.test(word)).length <= MAX_PROSE_WORD_COUNT;
}

/** Parses citation `lines`. For each field, the first line that has it takes precedence. */
export function parseCitationLines(lines: string[]): Citation {
  const citation: Citation = {};
  for (const rawLine of lines) {
    const line = rawLine.replace(URL_OR_DOI, '').replace(/^\[/, '');
    const volume = /\bvol(?:ume)?s?[.:]? ?(\d+(?:[-–]\d+)?)/i.exec(line)?.[1];
    const locator = volume || /published|date:/i.test(line) ? null : UNLABELED_LOCATOR.exec(line);
    const titleMatch = LEADING_JOURNAL_TITLE.exec(line);
    citation.journalTitle ??= titleMatch?.[1] ?? titleMatch?.[2] ?? locator?.[1];
    citation.volume ??= volume ?? locator?.[2];
    citation.issue ??= /\b(?:issues?:?|no\.) ?(\d+(?:[-–]\d+)?)/i.exec(line)?.[1] ?? locator?.[3];
    citation.pages ??= (LABELED_PAGES.exec(line)?.[1] ?? locator?.[4])?.replace(/ ?[-–] ?/, '-');
    citation.date ??= findDate(line);
  }
  return citation;
}
