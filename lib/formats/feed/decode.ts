import { ensureString } from 'ensure-string';
import { attempt } from 'es-toolkit';

const DECLARED_ENCODING = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)/;
const CHARSET_PARAMETER = /;\s*charset="?([\w.:-]+)/i;
/** Labels that servers also apply to UTF-8 text. `ensureString` tells these encodings apart. */
const UNRELIABLE_LABEL = /^(?:utf-16.*|iso-?8859-1|latin-?1|windows-1252|(?:us-)?ascii)$/i;
const DECLARATION_BYTE_COUNT = 200;

/**
 * Decodes a feed or a web page by its byte-order mark, its XML declaration or the charset in
 * `contentType`, in this order. The default is UTF-8, or Windows-1252 if that is invalid.
 */
export function decodeFeed(bytes: Uint8Array, contentType?: string | null): string {
  const start = String.fromCharCode(...bytes.subarray(0, DECLARATION_BYTE_COUNT));
  const hasByteOrderMark = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/.test(start);
  const label = (DECLARED_ENCODING.exec(start) ?? CHARSET_PARAMETER.exec(contentType ?? ''))?.[1];
  if (hasByteOrderMark || !label || UNRELIABLE_LABEL.test(label)) return ensureString(bytes);
  const [, text] = attempt(() => new TextDecoder(label).decode(bytes));
  return text ?? ensureString(bytes);
}
