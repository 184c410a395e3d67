import { CITATION_PREFIX } from './citation-line';
import { createParagraph, type Paragraph } from './html';

const SECTION_NAMES =
  'Background|Introduction|Context|Importance|Significance|Objectives?|Aims?|Purpose|(?:Materials? and )?[Mm]ethods?|Methodology|Results?|Findings|Discussion|Conclusions?';

export const ABSTRACT_HEADING = /^(?:abstract|summary|resumen|resumo|résumé) ?[:.]?$/i;
const SECTION_HEADING = new RegExp(String.raw`^(?:${SECTION_NAMES})\b[^.,;]{0,40}[.:]?$`, 'i');

/**
 * Matches "Abstract" at the start of a paragraph's markup, unless it begins a sentence, as in
 * "Abstract algebra is" or "Abstract Meaning Representation is".
 */
const INLINE_ABSTRACT_HEADING = new RegExp(
  String.raw`^(?:<\w+>\s*){0,3}(?:Abstract|ABSTRACT|Summary|SUMMARY)(?:\s*[:.—–](?:\s*</\w+>)*|(?:\s*</\w+>)+\s*[:.]?|(?<=ACT|ARY)|[^\S\n]*\n|(?=\p{Lu})|\s+(?=${SECTION_NAMES}|\p{Lu}(?!\p{Ll}+ \p{Lu}\p{Ll})))`,
  'u',
);
/** Matches a heading whose tags the publisher has stripped, as in "grew.MethodsWe counted". */
const CONCATENATED_HEADING = new RegExp(
  String.raw`(?<=^|[.?)] ?)(?=\p{Lu})(${SECTION_NAMES})(?=\p{Lu})`,
  'u',
);

/** Matches a label at the start of a paragraph's markup, such as "<b>METHODS:</b>". */
const INLINE_SECTION_HEADING = new RegExp(
  String.raw`^(?:<(?:b|strong)>)?(?:${SECTION_NAMES})(?:</\w+>)?:\s*(?:</\w+>)?`,
  'i',
);

export const isSectionHeading = (text: string): boolean => SECTION_HEADING.test(text);

/** Returns `paragraph` with each heading and leading citation as a separate paragraph. */
export function separateHeadings(paragraph: Paragraph): Paragraph[] {
  const heading =
    (INLINE_ABSTRACT_HEADING.exec(paragraph.markup) ??
      CITATION_PREFIX.exec(paragraph.markup))?.[0] ?? '';
  const markup = paragraph.markup.slice(heading.length).trimStart();
  const label = INLINE_SECTION_HEADING.exec(markup)?.[0] ?? '';
  const parts = markup.slice(label.length).split(CONCATENATED_HEADING);
  if (!heading && !label && parts.length === 1) return [paragraph];
  return [heading, label, ...parts].map(createParagraph).filter(({ text }) => text);
}
