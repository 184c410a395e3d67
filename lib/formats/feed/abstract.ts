import { maxBy, sumBy } from 'es-toolkit';
import type { AbstractSection } from '@/lib/model/article';
import { escapeMarkup } from '@/lib/model/markup';
import { isSectionHeading } from './headings';
import { parseParagraph, type Paragraph } from './html';
import { MAX_ABSTRACT_LENGTH } from './limits';

/** Matches the ellipsis with which a publisher ends a truncated abstract. */
const TRUNCATION_MARK = / ?\[?(?:\.\.\.|…|&#8230;|&hellip;)\]?$/;
const MAX_LABEL_LENGTH = 50;

/**
 * Converts the most complete of `bodies`, which are in order of preference, to an abstract. A
 * truncated abstract ends with "…".
 */
export function selectAbstract(bodies: Paragraph[][]): AbstractSection[] {
  const candidates = bodies
    .map((body) => ({ body, length: sumBy(body, ({ text }) => text.length) }))
    .filter(({ length }) => length > 0);
  const abstracts = candidates.filter(({ length }) => length <= MAX_ABSTRACT_LENGTH);
  const longest = maxBy(abstracts, ({ length }) => length);
  if (!longest) return convertToSections(truncateBody(candidates.at(0)?.body ?? []));
  const complete = abstracts.find(
    ({ body, length }) =>
      length >= longest.length / 2 && !TRUNCATION_MARK.test(body[body.length - 1].text),
  );
  return convertToSections((complete ?? longest).body);
}

function truncateBody(body: Paragraph[]): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let remainingLength = MAX_ABSTRACT_LENGTH;
  for (const paragraph of body) {
    if (paragraph.text.length >= remainingLength) {
      const text = `${paragraph.text.slice(0, remainingLength - 1).toWellFormed()}…`;
      return [...paragraphs, { text, markup: escapeMarkup(text) }];
    }
    paragraphs.push(paragraph);
    remainingLength -= paragraph.text.length;
  }
  return paragraphs;
}

function convertToSections(body: Paragraph[]): AbstractSection[] {
  const sections: AbstractSection[] = [];
  let label: string | undefined;
  for (const [index, { text, markup }] of body.entries()) {
    const isLast = index === body.length - 1;
    if (!isLast && !label && isLabel(text)) label = text.replace(/ ?[:.]$/, '');
    else {
      const richText = parseParagraph(isLast ? markup.replace(TRUNCATION_MARK, '…') : markup);
      sections.push(label ? { label, text: richText } : { text: richText });
      label = undefined;
    }
  }
  return sections;
}

function isLabel(text: string): boolean {
  if (text.length > MAX_LABEL_LENGTH) return false;
  return isSectionHeading(text) || /^\p{Lu}[\p{L} ,/&-]+:?$/u.test(text);
}
