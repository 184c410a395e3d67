import { FeedFormatError } from './errors';
import { MAX_DEPTH, MAX_ELEMENT_COUNT, MAX_ITEM_COUNT } from './limits';

export interface ScannedDocument {
  /** The root element, without its malformed items. */
  xml: string;
  /** The number of items, including the malformed ones. */
  itemCount: number;
}

/** Matches the start of a CDATA section or a comment, or a tag. Group 5 is absent if it is invalid. */
const TOKEN =
  /<(?:(!\[CDATA\[)|(!--)|(\/?)([a-z_][\w.:-]*)(?:((?![\w.:-])[^<>"']*(?:(?:"[^"<]*"|'[^'<]*')[^<>"']*){0,200})>)?)/gi;
const CDATA_DELIMITER = /\]\]>|<!\[CDATA\[/g;
const ITEM_NAME = /^(?:[\w.-]+:)?(?:item|entry)$/;
/** HTML elements without an end tag, which publishers leave unescaped in descriptions. */
const VOID_NAMES = new Set(['br', 'hr', 'img']);
/** The greatest depth of an item, below `rss` and `channel`. */
const MAX_ITEM_DEPTH = 2;

interface OpenItem {
  name: string;
  depth: number;
  start: number;
  isMalformed?: true;
}

/**
 * Scans the tags of `xml`, which starts with its root element, in linear time. Removes each item
 * with an unclosed field or CDATA section, which an XML parser would merge with the next item.
 * Throws a `FeedFormatError` if a limit is exceeded or the root element is not closed.
 */
export function scanElements(xml: string): ScannedDocument {
  const openNames: string[] = [];
  const retainedParts: string[] = [];
  let [retainedStart, itemCount, elementCount] = [0, 0, 0];
  let item: OpenItem | undefined;

  const closeItem = ({ start, depth, isMalformed }: OpenItem, end: number): void => {
    if (isMalformed) {
      retainedParts.push(xml.slice(retainedStart, start));
      retainedStart = end;
    }
    openNames.length = depth;
    item = undefined;
  };

  TOKEN.lastIndex = 0;
  for (let token; (token = TOKEN.exec(xml));) {
    const [, cdataStart, commentStart, slash, rawName] = token;
    const attributes = token.at(5);
    const end = TOKEN.lastIndex;
    if (commentStart) {
      const commentEnd = xml.indexOf('-->', end);
      if (commentEnd < 0) break;
      TOKEN.lastIndex = commentEnd;
    } else if (cdataStart) {
      CDATA_DELIMITER.lastIndex = end;
      const { 0: delimiter, index } = CDATA_DELIMITER.exec(xml) ?? { 0: '', index: xml.length };
      if (item && delimiter !== ']]>' && xml.slice(end, index).includes(`</${item.name}>`))
        item.isMalformed = true;
      else TOKEN.lastIndex = index;
    } else if (attributes === undefined) {
      // An invalid tag inside a field is text.
      if (item && openNames.length === item.depth + 1) item.isMalformed = true;
    } else if (slash) {
      const depth = openNames.lastIndexOf(rawName.toLowerCase());
      if (depth < 0) continue;
      if (item && depth <= item.depth) {
        const isOwnEndTag = depth === item.depth;
        if (!isOwnEndTag || openNames.length > depth + 1) item.isMalformed = true;
        closeItem(item, isOwnEndTag ? end : token.index);
      }
      openNames.length = depth;
      if (depth === 0)
        return { xml: retainedParts.join('') + xml.slice(retainedStart, end), itemCount };
    } else {
      assertWithinLimit(++elementCount, MAX_ELEMENT_COUNT, 'XML elements');
      const name = rawName.toLowerCase();
      if (attributes.endsWith('/') || VOID_NAMES.has(name)) {
        if (openNames.length === 0) return { xml: xml.slice(0, end), itemCount };
        continue;
      }
      if (name === item?.name && openNames.length === item.depth + 1)
        closeItem({ ...item, isMalformed: true }, token.index);
      if (!item && openNames.length <= MAX_ITEM_DEPTH && ITEM_NAME.test(name)) {
        assertWithinLimit(++itemCount, MAX_ITEM_COUNT, 'items');
        item = { name, depth: openNames.length, start: token.index };
      }
      assertWithinLimit(openNames.push(name), MAX_DEPTH, 'levels of nested elements');
    }
  }
  throw new FeedFormatError('truncated', 'It is cut off before its end.');
}

export function assertWithinLimit(count: number, maxCount: number, unit: string): void {
  if (count > maxCount)
    throw new FeedFormatError(
      'over-limit',
      `It has more than ${maxCount.toLocaleString('en')} ${unit}.`,
    );
}
