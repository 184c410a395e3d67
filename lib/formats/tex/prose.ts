import { escapeMarkup, parseMarkup } from '@/lib/model/markup';
import { replaceStrings, type RichText } from '@/lib/model/rich-text';
import { normalizeText } from '../read/formatted-text';
import { TexNestingError, TexReader, tokenizeTex } from '../read/tex';
import { decodeTexSymbol } from '../read/tex-symbols';
import { splitMathSpans } from './math-spans';
import { renderPlainMath } from './plain-math';

/** Surrounds a formula's index. `normalizeText` removes this control character from the input. */
const FORMULA_MARKER = '\0';

/** Matches a tilde that is a non-breaking space ("Fig.~2", "5~nm") and not "about" ("z~2"). */
const TIE = new RegExp(
  [
    String.raw`(?<=[a-z]{3}|[\d.}]|^)~(?=[a-z[(]|$)`,
    String.raw`(?<=[a-z]\.|Theorem|Lemma|Section|Figure|Table)~`,
    String.raw`(?<=[^\s\\(])~(?=\\|$)`,
  ].join('|'),
  'gi',
);
const SINGLE_QUOTATION = /(?<![`\\\w])`([^`']{1,200})'(?!\w)/g;
/** Matches a URL, a command, or a character that TeX would interpret but that prose means literally. */
const LITERAL = /\\url\{[^{}]*\}|(https?:\/\/(?:[^\s{}\\]|\\[_%#&~])+)|\\.|``|([$~`])/g;
const LITERAL_COMMANDS: Record<string, string> = {
  $: '\\$',
  '~': '\\textasciitilde{}',
  '`': '\\textasciigrave{}',
};

/**
 * Parses a title or abstract that is plain text with TeX in it: formulas, accents, styles, quotes
 * and dashes. Unlike in a TeX file, a bare `%`, `&`, `#`, `_`, `~` or `<` and a price are literal.
 */
export function parseTexProse(text: string): RichText {
  const line = normalizeText(text).replace(/\\(?:begin|end)\{equation\*?\}/g, '$$$$');
  const parts = splitMathSpans(line);
  const tokens = parts.flatMap((part, index) =>
    typeof part === 'string' ? tokenizeTex(protectLiterals(part)) : `$${index}$`,
  );
  return readOrKeepLiteral(line, () =>
    replaceStrings(parseMarkup(new ProseReader(tokens, false).readAll().normalize()), (run) =>
      run
        .split(FORMULA_MARKER)
        .flatMap((piece, index) => (index % 2 ? toNodes(parts[Number(piece)]) : piece || [])),
    ),
  );
}

/** Returns `text`, which was parsed from HTML or XML, with its TeX formulas as math nodes. */
export function parseEmbeddedMath(text: RichText): RichText {
  return replaceStrings(text, (run) =>
    /[$\\]/.test(run) ? splitMathSpans(run).flatMap(toNodes) : [run],
  );
}

function toNodes(part: string | { tex: string }): RichText {
  if (typeof part === 'string') return [part];
  const { tex } = part;
  return readOrKeepLiteral(tex, () => [{ tex, children: renderPlainMath(tex) }]);
}

function readOrKeepLiteral(source: string, read: () => RichText): RichText {
  try {
    return read();
  } catch (error) {
    if (error instanceof TexNestingError) return [source];
    throw error;
  }
}

function protectLiterals(text: string): string {
  return text
    .replace(TIE, ' ')
    .replace(SINGLE_QUOTATION, '‘$1’')
    .replace(LITERAL, (token, url?: string, character?: string) => {
      if (url) return `\\url{${url}}`;
      return character ? LITERAL_COMMANDS[character] : token;
    });
}

/** Reads tokens among which each formula is the token `$INDEX$`. */
class ProseReader extends TexReader {
  private expectsArgument = false;

  protected override decodeToken(token: string): string {
    const isArgument = this.expectsArgument;
    this.expectsArgument = /^\\[a-z]+ ?$/i.test(token);
    if (token === '{' && !isArgument) return this.readBareGroup();
    if (token.startsWith('\\url{')) return escapeMarkup(token.slice(5, -1).replaceAll('\\', ''));
    return /^[\\{$^_`'-]/.test(token) ? super.decodeToken(token) : escapeMarkup(token);
  }

  protected override decodeMath(index: string): string {
    return FORMULA_MARKER + index + FORMULA_MARKER;
  }

  protected override decodeCommand(token: string, name: string): string {
    if (name === 'href') return this.readLink();
    if (name === 'ion') return `${this.readArgument()} ${this.readArgument()}`;
    if (!/^(?:cite[pt]?|ref|eqref)$/.test(name)) return super.decodeCommand(token, name);
    const note = /^\[.*\]$/.test(this.tokens.at(-1) ?? '') ? this.tokens.pop() : undefined;
    return `[${this.readArgument()}${note ? `, ${escapeMarkup(note.slice(1, -1))}` : ''}]`;
  }

  protected override decodeSymbol(token: string, name: string): string {
    const symbol = decodeTexSymbol(name);
    if (!symbol) return super.decodeSymbol(token, name);
    // TeX drops the space after a command, which authors intend only within a word: "Stra\ss e".
    const endsWord = token.endsWith(' ') && !/^\p{sc=Latin}$/u.test(symbol);
    return escapeMarkup(symbol) + (endsWord ? ' ' : '');
  }

  /** Retains the braces of a set such as {0, 1}, but not those of `{\it a}` or `{B}ayes`. */
  private readBareGroup(): string {
    const startsWithCommand = /^[\\$]/.test(this.tokens.at(-1) ?? '');
    const text = this.readRestOfGroup();
    if (!this.tokens.pop()) return `{${text}`;
    return startsWithCommand || !/.[,|]/.test(text) ? text : `{${text}}`;
  }

  private readLink(): string {
    const [url, label] = [this.readArgument(), this.readArgument()];
    return url.includes(label) ? url : `${label} (${url})`;
  }

  protected override readArgument(): string {
    this.expectsArgument = true;
    const argument = super.readArgument();
    this.expectsArgument = false;
    return argument;
  }
}
