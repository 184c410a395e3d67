import {
  ACCENT_COMMANDS,
  ARGUMENT_COUNTS,
  DELIMITER_COMMANDS,
  FONT_SWITCHES,
  OMITTED_COMMAND,
  STACKED_RELATIONS,
  SUBSTITUTES,
  SYMBOL_COMMANDS,
  TEXT_FONTS,
} from './math-commands';
import { MAX_FORMULA_LENGTH } from './math-spans';
import { OPERATOR_NAMES } from './operators';

const MAX_DEPTH = 20;
const TOKEN = /\\[a-zA-Z]+|\\?./gsu;
const ALLOWED_CHARACTER = /^[a-zA-Z\d+\-=<>()[\]/|,.;:!?*~]$/;
const DELIMITER_CHARACTER = /^[()[\]<>/|.]$/;
const SCRIPT_MARKER = /^[_^']$/;
const ACCENT = new RegExp(String.raw`\\(?:${[...ACCENT_COMMANDS].join('|')})\{`);

class UnsupportedMathError extends Error {}

/**
 * Returns the formula `tex` rewritten with allowed commands only, without delimiters. Returns
 * undefined if it has any other command or character, or a structure that LaTeX would reject.
 */
export function encodeTexMath(tex: string): string | undefined {
  if (tex.length > MAX_FORMULA_LENGTH) return undefined;
  try {
    return new MathEncoder(tex).encodeAll() || undefined;
  } catch (error) {
    if (error instanceof UnsupportedMathError) return undefined;
    throw error;
  }
}

function assertSupported(condition: unknown): asserts condition {
  if (!condition) throw new UnsupportedMathError();
}

/** A recursive descent parser that writes each token anew, so that nothing passes unchecked. */
class MathEncoder {
  /** The remaining tokens, last first. */
  private readonly tokens: string[];
  private depth = 0;

  constructor(tex: string) {
    this.tokens = (tex.match(TOKEN) ?? [])
      .filter((token) => !OMITTED_COMMAND.test(token))
      .map((token) => SUBSTITUTES.get(token) ?? token)
      .reverse();
  }

  encodeAll(): string {
    const tex = this.encodeList();
    assertSupported(this.tokens.length === 0);
    // biber deletes a comma before two closing braces, which would leave an escaped brace.
    return tex.replaceAll('\\,}', '\\,{}}');
  }

  private peekToken(): string | undefined {
    while (this.tokens.at(-1) === ' ') this.tokens.pop();
    return this.tokens.at(-1);
  }

  private takeToken(): string {
    this.peekToken();
    const token = this.tokens.pop();
    assertSupported(token);
    return token;
  }

  /** Encodes the tokens up to the end of the formula, a closing brace or `\right`. */
  private encodeList(): string {
    const pieces: string[] = [];
    for (let token; (token = this.peekToken()) && token !== '}' && token !== '\\right';)
      pieces.push(SCRIPT_MARKER.test(token) ? this.encodeScripts() : this.encodeAtom());
    return joinPieces(pieces);
  }

  /** Encodes at most one subscript and one superscript, which may start with primes. */
  private encodeScripts(): string {
    let [tex, markers] = ['', ''];
    while (SCRIPT_MARKER.test(this.peekToken() ?? '')) {
      const marker = this.takeToken();
      markers += marker;
      assertSupported(/^(?:_'*\^?|'*\^?_?)$/.test(markers));
      tex += marker === "'" ? marker : marker + this.encodeArgument(true);
    }
    return tex;
  }

  private encodeArgument(isScript = false): string {
    const token = this.peekToken() ?? '';
    assertSupported(!FONT_SWITCHES.has(token));
    const tex = this.encodeAtom();
    return token === '{' || (isScript && /^[a-z\d]$/i.test(tex)) ? tex : `{${tex}}`;
  }

  private encodeAtom(): string {
    assertSupported(++this.depth <= MAX_DEPTH);
    const tex = this.encodeToken(this.takeToken());
    this.depth--;
    return tex;
  }

  private encodeToken(token: string): string {
    if (ALLOWED_CHARACTER.test(token) || token === '\\%') return token;
    if (token === '{') return this.encodeGroup();
    if (token === '\\left') return this.encodeFence();
    const relation = STACKED_RELATIONS.get(token);
    if (relation) return relation;
    const textFont = TEXT_FONTS.get(token);
    if (textFont) return this.encodeText(textFont);
    const font = FONT_SWITCHES.get(token);
    if (font) return formatCommand(font, encloseList(this.encodeList()));
    assertSupported(token.startsWith('\\'));
    const name = token.slice(1);
    if (SYMBOL_COMMANDS.has(name)) return token;
    if (OPERATOR_NAMES.has(name)) return `\\,\\mathrm{${name}}\\,`;
    const length = ARGUMENT_COUNTS.get(name);
    assertSupported(length && this.peekToken() !== '[');
    return formatCommand(name, Array.from({ length }, () => this.encodeArgument()).join(''));
  }

  private encodeGroup(): string {
    const tex = this.encodeList();
    assertSupported(this.takeToken() === '}');
    return encloseList(tex);
  }

  private encodeFence(): string {
    const pieces = ['\\left', this.takeDelimiter(), this.encodeList(), this.takeToken()];
    assertSupported(pieces.at(-1) === '\\right');
    return joinPieces([...pieces, this.takeDelimiter()]);
  }

  private takeDelimiter(): string {
    const token = this.takeToken();
    assertSupported(DELIMITER_CHARACTER.test(token) || DELIMITER_COMMANDS.has(token.slice(1)));
    // biber converts these two commands to characters that are not delimiters.
    return token.replace('\\langle', '<').replace('\\rangle', '>');
  }

  /** Uses `\mbox` only for words with spaces or hyphens, because it does not shrink in a script. */
  private encodeText(font: string): string {
    assertSupported(this.peekToken() === '{');
    const end = this.tokens.lastIndexOf('}');
    const text = this.tokens
      .slice(end + 1, -1)
      .reverse()
      .join('');
    if (end < 0 || !/[ -]/.test(text)) return formatCommand(font, this.encodeArgument());
    assertSupported(font === 'mathrm' && /^[a-zA-Z\d .,:;()/-]+$/.test(text));
    this.tokens.length = end;
    return `\\mbox{${text}}`;
  }
}

function formatCommand(name: string, argumentList: string): string {
  // The calligraphic font has other symbols in place of lowercase letters and digits.
  assertSupported(name !== 'mathcal' || /^[{}A-Z]+$/.test(argumentList));
  return `\\${name}${argumentList}`;
}

/**
 * Puts `tex` in braces. TeX ignores those around a lone accented atom, which would make
 * `{\hat{x}^a}^b` a double superscript, so an empty atom is added.
 */
function encloseList(tex: string): string {
  return ACCENT.test(tex) && /[_^']/.test(tex) ? `{${tex}{}}` : `{${tex}}`;
}

/** Concatenates `pieces`, with a space wherever a letter would otherwise extend a command's name. */
function joinPieces(pieces: string[]): string {
  return pieces
    .map((piece, index) =>
      /^[a-z]/i.test(piece) && /\\[a-z]+$/i.test(pieces[index - 1] ?? '') ? ` ${piece}` : piece,
    )
    .join('');
}
