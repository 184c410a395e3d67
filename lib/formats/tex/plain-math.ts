import { escapeMarkup, parseMarkup } from '@/lib/model/markup';
import type { RichText } from '@/lib/model/rich-text';
import { createWordSet, TexReader, tokenizeTex } from '../read/tex';
import { decodeTexSymbol } from '../read/tex-symbols';
import { OPERATOR_NAMES } from './operators';

const TEXT_COMMANDS = createWordSet('text textrm textnormal textup textsf texttt textsc mbox hbox');
const STYLED_TEXT_COMMANDS = createWordSet('textit textbf emph');
const LAYOUT_COMMANDS = createWordSet(`big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr
  bigm Bigm middle limits nolimits scriptstyle scriptscriptstyle cal mit frak Bbb bold pmb boldmath
  unboldmath mathnormal mathbbm mathds mathop mathbin mathrel mathord tiny scriptsize footnotesize
  normalsize large Large nonumber notag hline allowbreak strut mathstrut underbrace overbrace
  LARGE huge Huge negthinspace negmedspace negthickspace nobreak boxed`);
const SPACING_COMMANDS = createWordSet(
  'quad qquad enspace enskip thinspace space cr choose atop >',
);
const COMMANDS_WITH_HIDDEN_ARGUMENT = createWordSet('end label tag phantom hphantom mspace');
const MARKS_BY_COMMAND = new Map(
  Object.entries({
    vec: '\u20d7',
    overrightarrow: '\u20d7',
    widetilde: '\u0303',
    mathring: '\u030a',
  }),
);
const SYMBOLS = new Map(
  Object.entries({
    '|': '‖',
    le: '≤',
    ge: '≥',
    ne: '≠',
    to: '→',
    lt: '<',
    gt: '>',
    mid: '|',
    vert: '|',
    lvert: '|',
    rvert: '|',
    dots: '…',
    dagger: '†',
    sun: '⊙',
    arcmin: '′',
    arcsec: '″',
    bmod: ' mod ',
    lVert: '‖',
    rVert: '‖',
    land: '∧',
    lor: '∨',
    gets: '←',
    xrightarrow: '→',
    leadsto: '→',
    iff: '⇔',
    implies: '⇒',
    colon: ':',
    coloneqq: '≔',
    dotsc: '…',
    dotsb: '⋯',
    Earth: '⊕',
  }),
);
/** The delimiters that `\left` and `\right` print differently. The keys are escaped markup. */
const DELIMITERS = new Map([
  ['.', ''],
  [escapeMarkup('<'), '⟨'],
  ['>', '⟩'],
]);
const GREEK_VARIANT_PREFIX = /^(?:var(?=[A-Z])|up(?!silon|arrow|down|lus|harpoon))/;
const RELATION = /[=<>≤≥≠≈≃≅≡≲≳≪≫∝∈∉⊂⊆→↔⇒↦]/g;

/**
 * Returns the formula `tex` as text with subscripts and superscripts. It contains no name of a
 * formatting command. Throws a `TexNestingError`.
 */
export function renderPlainMath(tex: string): RichText {
  return parseMarkup(new FormulaReader(tokenizeTex(tex), true).readAll().normalize());
}

class FormulaReader extends TexReader {
  private isInText = false;

  protected override decodeToken(token: string): string {
    if (!/^[\\{}$^_~`'-]/.test(token))
      return this.isInText ? escapeMarkup(token) : formatSymbols(token.replace(/\s/g, ''));
    return token === '\\' ? '' : super.decodeToken(token);
  }

  protected override readArgument(): string {
    const token = this.tokens.pop()?.trimStart();
    if (token) this.tokens.push(token);
    const argument = super.readArgument();
    // An argument of one character is not decoded, and a bare `<` could start a tag.
    return argument.length === 1 ? escapeMarkup(argument) : argument;
  }

  protected override decodeCommand(token: string, name: string): string {
    if (TEXT_COMMANDS.has(name)) return this.readAsText(() => this.readArgument());
    if (STYLED_TEXT_COMMANDS.has(name))
      return this.readAsText(() => super.decodeCommand(token, name));
    if (name === 'unicode') return decodeCodePoint(this.readArgument());
    if (OPERATOR_NAMES.has(name) || name === 'mod') return this.formatOperator(name);
    if (name === 'operatorname') return this.formatOperator(this.readArgument());
    if (SPACING_COMMANDS.has(name)) return ' ';
    if (LAYOUT_COMMANDS.has(name)) return '';
    if (/^[tdc]?frac$/.test(name)) return `${this.readOperand()}/${this.readOperand()}`;
    if (/^[td]?binom$/.test(name)) return `C(${this.readArgument()}, ${this.readArgument()})`;
    if (name === 'ket') return `|${this.readArgument()}⟩`;
    if (name === 'bra') return `⟨${this.readArgument()}|`;
    if (name === 'over') return '/';
    if (name === 'pmod') return ` (mod ${this.readArgument()})`;
    if (name === 'sqrt') return `${this.readRootIndex()}√${this.readOperand()}`;
    if (name === 'left' || name === 'right') return this.readDelimiter();
    if (name === 'begin' && this.readArgument() === 'array') this.readArgument();
    if (COMMANDS_WITH_HIDDEN_ARGUMENT.has(name)) this.readArgument();
    if (name === 'begin' || COMMANDS_WITH_HIDDEN_ARGUMENT.has(name)) return ' ';
    const mark = MARKS_BY_COMMAND.get(name);
    return mark ? this.readArgument().trimEnd() + mark : super.decodeCommand(token, name);
  }

  protected override decodeSymbol(_token: string, name: string): string {
    if (name === '&') return escapeMarkup(name);
    const symbol = SYMBOLS.get(name) ?? decodeTexSymbol(name.replace(GREEK_VARIANT_PREFIX, ''));
    if (symbol) return formatSymbols(symbol);
    // An unknown command with an argument formats it. One without is an author's abbreviation.
    return this.tokens.at(-1) === '{' || /^(?:math|text)/.test(name) ? '' : escapeMarkup(name);
  }

  private readAsText(read: () => string): string {
    const wasInText = this.isInText;
    this.isInText = true;
    const text = read();
    this.isInText = wasInText;
    return text;
  }

  private readDelimiter(): string {
    const delimiter = this.readArgument();
    return DELIMITERS.get(delimiter) ?? delimiter;
  }

  /** Reads an argument, in parentheses if it has several terms. */
  private readOperand(): string {
    const operand = this.readArgument().trim();
    const outline = operand.replace(/<(su[bp])>[^<]*<\/\1>|<[^<>]*>|\([^()]*\)/g, '');
    return /.[-+−±×⋅/ ]|\d\p{L}/u.test(outline) ? `(${operand})` : operand;
  }

  private readRootIndex(): string {
    const index = /^\[(\w+)\]$/.exec(this.tokens.at(-1) ?? '')?.[1];
    if (index) this.tokens.pop();
    return index ? `<sup>${index}</sup>` : '';
  }

  private formatOperator(name: string): string {
    return /^[(^_]/.test(this.tokens.at(-1) ?? '') ? ` ${name}` : ` ${name} `;
  }
}

/** Decodes the argument of MathJax's `\unicode`, such as `x2013`. Omits a control character. */
function decodeCodePoint(argument: string): string {
  const codePoint = Number(argument.replace(/^x/i, '0x'));
  if (!Number.isInteger(codePoint) || codePoint < 0 || codePoint > 0x10ffff) return '';
  return escapeMarkup(String.fromCodePoint(codePoint).replace(/\p{C}/u, ''));
}

/** Puts spaces around relations, as TeX does, and in place of the alignment character. */
function formatSymbols(text: string): string {
  return escapeMarkup(text.replaceAll('&', ' ').replace(RELATION, ' $& '));
}
