import { parseMarkup } from '@/lib/model/markup';
import { toPlainText, type RichText } from '@/lib/model/rich-text';
import { normalizeText } from '../read/formatted-text';
import { parseMarkupWithMath } from '../tex/markup-math';
import { MAX_MARKUP_LENGTH } from './limits';

export interface Paragraph {
  /** Inline markup that `parseMarkup` accepts. */
  markup: string;
  text: string;
}

const BLOCK_NAMES =
  'p|br|hr|div|h[1-6]|li|ul|ol|dl|dt|dd|tr|table|blockquote|section|header|footer|sec|st|title|abstract';
const INLINE_NAMES =
  'a|b|i|u|em|strong|sub|sup|span|font|small|cite|img|input|link|meta|base|embed|source|form|button';

/** Matches an element whose content is not prose, up to the end of the text if it is unclosed. */
const HIDDEN_ELEMENT =
  /<(script|style|iframe|object|svg|noscript|template|video|audio|figure|textarea)(?=[\s>/])[^]*?(?:<\/\1\s*>|$)|<!--[^]*?(?:-->|$)/gi;
/** Matches an HTML tag. Attributes may be unquoted, but "a<b and c>d" is not a tag. */
const HTML_TAG = new RegExp(
  String.raw`<(/?)(?:jats:)?(${BLOCK_NAMES}|${INLINE_NAMES})((?:[\s/](?=[^<>=]*=)(?:"[^"<]*"|[^<>"])*|[\s/]*))>`,
  'gi',
);
const BLOCK_BOUNDARY = new RegExp(`</?(?:${BLOCK_NAMES})>`);
const PLAIN_TEXT_BOUNDARY = /\n[^\S\n]*\n/;
/** Matches a label such as "[ Author ] ". */
const BRACKETED_LABEL = /^\[ (\p{L}[\p{L} ]{1,30}) \] ?/u;
const STYLE_CLASS = /class=["']?(?:[a-z]+-)?(italic|bold|sub|sup)\b/;

/** Splits the HTML or plain text `html` into its non-empty paragraphs and lines. */
export function splitParagraphs(html: string): Paragraph[] {
  const markup = normalizeTags(html);
  return markup
    .split(BLOCK_BOUNDARY.test(markup) ? BLOCK_BOUNDARY : PLAIN_TEXT_BOUNDARY)
    .map((part) => createParagraph(part))
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
}

export function createParagraph(rawMarkup: string): Paragraph {
  const markup = rawMarkup.trim().replace(BRACKETED_LABEL, '$1: ');
  return { markup, text: toLine(markup) };
}

/** Returns the text of `html` as one line. */
export function stripHtml(html = ''): string {
  return toLine(normalizeTags(html));
}

/** Converts the `markup` of a paragraph to rich text. */
export function parseParagraph(markup: string): RichText {
  return parseMarkupWithMath(normalizeText(markup));
}

/** Removes hidden elements and HTML attributes, and converts styled spans to formatting tags. */
export function normalizeTags(html: string): string {
  const markup = html
    .slice(0, MAX_MARKUP_LENGTH)
    .replace(/[\ufeff\u200b]/g, '')
    .replace(/&nbsp(?!;)/g, ' ');
  if (!markup.includes('<')) return markup;
  const openSpanNames: string[] = [];
  return markup
    .replace(HIDDEN_ELEMENT, ' ')
    .replace(HTML_TAG, (_, slash: string, rawName: string, attributes: string) => {
      const name = rawName.toLowerCase();
      if (name === 'img') return '';
      if (name !== 'span') return `<${slash}${name}>`;
      if (slash) return `</${openSpanNames.pop() ?? name}>`;
      openSpanNames.push(STYLE_CLASS.exec(attributes)?.[1] ?? name);
      return `<${openSpanNames.at(-1)}>`;
    });
}

function toLine(markup: string): string {
  return normalizeText(/[<&]/.test(markup) ? toPlainText(parseMarkup(markup)) : markup);
}
