import { toAlphanumeric } from '@/lib/model/aliases';
import { isNameList } from './authors';
import { isCitationLine } from './citation-line';
import { splitParagraphs, type Paragraph } from './html';
import { ABSTRACT_HEADING, isSectionHeading, separateHeadings } from './headings';
import { MAX_FIELD_LENGTH } from './limits';

/** The parts of an item's description. */
export interface Description {
  /** The abstract's paragraphs and headings. */
  body: Paragraph[];
  authorList?: string;
  /** The citation lines before the abstract. */
  citationLines: string[];
  trailingCitationLines: string[];
}

/** Any other citation after the abstract is a reference to another work. */
const OWN_TRAILING_CITATION = /^(?:\[\p{L}|doi ?:)/iu;
const AUTHOR_LABEL = /^(?:authors?|author\(s\)) ?: ?/i;
/** The number of leading characters tested against `BOILERPLATE`, which is quadratic at worst. */
const MAX_BOILERPLATE_LENGTH = 350;
/** Matches a line that is a placeholder, a link's label, a licence or other publisher text. */
const BOILERPLATE =
  /^(?:(?:null|n\/?a|none|html|xml|pdf|full[ -]?text(?: pdf| html)?|open access|free|(?:read|view|download) (?:more|(?:the )?(?:full )?(?:article|text|pdf))|continue reading|graphical abstract|no abstract(?: is)?(?: available)?(?: for this article)?|abstract (?:is )?(?:not |un)available|https?:\S+)\W*$|©|copyright (?:©|\(c\)|\d)|this article is (?:licensed under|protected by)|to cite this article|the content of this rss feed|the post .{1,300} appeared first on|key ?words? ?:|[^()]{1,100}\(discussion: [^()]+\)$)/i;

/**
 * Separates the abstract in `html` from the lines around it, by their shape. Omits the lines that
 * repeat the item's `title` or one of `journalTitles`.
 */
export function parseDescription(
  html: string,
  title: string,
  journalTitles: string[],
): Description {
  const description: Description = { body: [], citationLines: [], trailingCitationLines: [] };
  const { body, citationLines } = description;
  const repeatedTexts = new Set([title, ...journalTitles].map(toAlphanumeric));
  let hasAbstractHeading = false;
  let hasReferences = false;
  for (const paragraph of splitParagraphs(html).flatMap(separateHeadings)) {
    const { text, markup } = paragraph;
    const isLeading = body.length === 0;
    const isShort = text.length <= Math.min(MAX_FIELD_LENGTH, title.length + 100);
    if (
      BOILERPLATE.test(text.slice(0, MAX_BOILERPLATE_LENGTH)) ||
      (isShort && repeatedTexts.has(toAlphanumeric(text)))
    )
      continue;
    if (isShort && text.endsWith(`: ${title}`)) continue;
    if (ABSTRACT_HEADING.test(text)) {
      // The text before the first "Abstract" heading is a teaser or a caption.
      if (!hasAbstractHeading && /^abstract/i.test(text)) body.length = 0;
      hasAbstractHeading = true;
    } else if (AUTHOR_LABEL.test(text)) description.authorList = text.replace(AUTHOR_LABEL, '');
    else if (isShort && /^<cite>[^<]*<\/cite>$/.test(markup)) citationLines.push(`Source: ${text}`);
    else if (isCitationLine(text) || (isShort && isDatedTitle(text, repeatedTexts))) {
      if (isLeading) citationLines.push(text);
      else {
        hasReferences ||=
          !OWN_TRAILING_CITATION.test(text) || body.slice(-2).some(introducesReferences);
        if (!hasReferences) description.trailingCitationLines.push(text);
      }
    } else if (isLeading && !isSectionHeading(text) && isNameList(text.replace(/^by /i, '')))
      description.authorList ??= text.replace(/^by /i, '');
    else body.push(paragraph);
  }
  return description;
}

/** Returns whether `text` is one of `titles` and a date, as in "Moss Letters, May 2026." */
function isDatedTitle(text: string, titles: Set<string>): boolean {
  const [, title] = /^(.+), (?:\p{L}+[ -]){0,2}\d{4}\.?$/u.exec(text) ?? [];
  return Boolean(title) && titles.has(toAlphanumeric(title));
}

function introducesReferences({ text }: Paragraph): boolean {
  return !isSectionHeading(text) && /:$|^references?\b|\bet al\b/i.test(text);
}
