import { decodeHTMLStrict } from 'entities/decode';
import { toPlainText, type RichText, type TextStyle } from './rich-text';

/**
 * The maximum element nesting depth. Deeper elements retain their text but lose their formatting.
 */
const MAX_DEPTH = 32;

const STYLES_BY_TAG = new Map<string, TextStyle>([
  ['i', 'italic'],
  ['em', 'italic'],
  ['italic', 'italic'],
  ['b', 'bold'],
  ['strong', 'bold'],
  ['bold', 'bold'],
  ['sub', 'subscript'],
  ['inf', 'subscript'],
  ['sup', 'superscript'],
]);

/** The style of each child of a MathML script element, by child index. */
const SCRIPT_STYLES = new Map<string, (TextStyle | undefined)[]>([
  ['msub', [undefined, 'subscript']],
  ['msup', [undefined, 'superscript']],
  ['msubsup', [undefined, 'subscript', 'superscript']],
]);

const BLOCK_TAGS = new Set(['p', 'br', 'div', 'li', 'list-item', 'sec', 'title']);

// Matches a tag, a comment, a processing instruction or a CDATA section. No alternative scans past
// the next "<".
const TOKEN_PATTERN =
  /<(\/?)(?:[a-z]+:)?([a-z][\w-]*)((?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*\s*\/?)>|<(?:\?|!--)[^<>]*>|<!\[CDATA\[([^<]*?)\]\]>/gi;

interface OpenElement {
  name: string;
  content: RichText;
  style?: TextStyle;
  childCount: number;
}

/**
 * Parses inline XML or HTML (PubMed, JATS, MathML) into rich text. Tolerates unbalanced tags,
 * retains the text of unknown tags, decodes entities and collapses whitespace.
 */
export function parseMarkup(source: string): RichText {
  const markup = undoDoubleEscaping(source);
  const builder = new TextBuilder();
  let position = 0;
  for (const token of markup.includes('<') ? markup.matchAll(TOKEN_PATTERN) : []) {
    const [tokenText, slash, name, attributes, cdata] = token;
    builder.write(decodeEntities(markup.slice(position, token.index)));
    position = token.index + tokenText.length;
    if (cdata) builder.write(cdata);
    if (!name) continue;
    const tag = name.toLowerCase();
    if (BLOCK_TAGS.has(tag)) builder.write(' ');
    else if (slash) builder.close(tag);
    else builder.open(tag);
    if (attributes.endsWith('/')) builder.close(tag);
  }
  builder.write(decodeEntities(markup.slice(position)));
  return builder.finish();
}

/** Returns the plain text of inline `markup`. */
export function stripMarkup(markup: string): string {
  return /[<&\t\r\n]| {2}/.test(markup) ? toPlainText(parseMarkup(markup)) : markup.trim();
}

/** Escapes `text` so that `parseMarkup` reads it literally. */
export function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&#38;').replaceAll('<', '&#60;');
}

/**
 * Removes the second level of escaping that some publishers apply to entities and formatting tags.
 */
function undoDoubleEscaping(markup: string): string {
  if (!markup.includes('&')) return markup;
  const unescapedMarkup = markup.replace(/&amp;(?=#?\w{2,8};)/g, '&');
  if (!unescapedMarkup.includes('&lt;/')) return unescapedMarkup;
  return unescapedMarkup.replace(/&lt;(\/?(?:p|sup|sub|inf|scp|italic))&gt;/g, '<$1>');
}

function decodeEntities(text: string): string {
  return text.includes('&') ? decodeHTMLStrict(text) : text;
}

class TextBuilder {
  private readonly elements: OpenElement[] = [{ name: '', content: [], childCount: 0 }];
  private hasText = false;
  /**
   * A space is deferred until more text follows, which prevents double, leading and trailing
   * spaces.
   */
  private hasPendingSpace = false;

  write(text: string): void {
    const collapsedText = text.replace(/[ \t\r\n]{2,}|[\t\r\n]/g, ' ');
    const trimmedText = collapsedText.slice(
      collapsedText.startsWith(' ') ? 1 : 0,
      collapsedText.endsWith(' ') ? -1 : undefined,
    );
    this.hasPendingSpace ||= collapsedText.startsWith(' ');
    if (!trimmedText) return;
    if (this.hasPendingSpace && this.hasText) {
      const lastNonEmptyElement = this.elements.findLast(({ content }) => content.length > 0);
      appendText((lastNonEmptyElement ?? this.currentElement).content, ' ');
    }
    appendText(this.currentElement.content, trimmedText);
    this.hasText = true;
    this.hasPendingSpace = collapsedText.endsWith(' ');
  }

  open(name: string): void {
    if (this.elements.length > MAX_DEPTH) return;
    const parent = this.currentElement;
    const childIndex = parent.childCount++;
    const requestedStyle = SCRIPT_STYLES.get(parent.name)?.[childIndex] ?? STYLES_BY_TAG.get(name);
    const style = this.elements.some((element) => element.style === requestedStyle)
      ? undefined
      : requestedStyle;
    this.elements.push({ name, style, content: style ? [] : parent.content, childCount: 0 });
  }

  close(name: string): void {
    const depth = this.elements.findLastIndex((element) => element.name === name);
    if (depth > 0) this.closeToDepth(depth);
  }

  finish(): RichText {
    this.closeToDepth(1);
    return this.currentElement.content;
  }

  private get currentElement(): OpenElement {
    return this.elements[this.elements.length - 1];
  }

  private closeToDepth(depth: number): void {
    while (this.elements.length > depth) {
      const { style, content } = this.currentElement;
      this.elements.pop();
      if (style && content.length > 0)
        this.currentElement.content.push({ style, children: content });
    }
  }
}

function appendText(content: RichText, text: string): void {
  const lastNode = content.at(-1);
  if (typeof lastNode === 'string') content[content.length - 1] = lastNode + text;
  else content.push(text);
}
