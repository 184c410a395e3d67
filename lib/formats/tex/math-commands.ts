import { createWordSet } from '../read/tex';
import { TEX_CHARACTERS } from './characters';

// The allow-list of exported mathematics. LaTeX defines each command without a package, none reads
// a file or changes a definition, and the BibTeX reader decodes each to the letters of its plain
// rendering. `npm run check:tex -- math` typesets them all.

/** The commands that may follow `\left` and `\right`. */
export const DELIMITER_COMMANDS = createWordSet(
  'langle rangle lbrace rbrace lfloor rfloor lceil rceil vert Vert',
);

/** The commands without an argument. */
export const SYMBOL_COMMANDS = new Set([
  ...DELIMITER_COMMANDS,
  ...[',', ';', ':', '!'],
  ...createWordSet(`alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa
    lambda mu nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma
    Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell hbar aleph infty partial nabla prime
    emptyset forall exists neg top bot angle triangle surd pm mp times div cdot circ bullet ast star
    dagger ddagger oplus ominus otimes odot cap cup sqcup wedge vee setminus diamond le leq ge geq
    ne neq ll gg sim simeq approx cong equiv asymp propto prec preceq succ succeq perp parallel mid
    in notin ni subset subseteq supset supseteq models vdash to rightarrow leftarrow leftrightarrow
    longrightarrow hookrightarrow uparrow downarrow Rightarrow Leftarrow Leftrightarrow mapsto
    rightleftharpoons sum prod int oint bigcup bigcap bigoplus bigotimes ldots cdots log ln lg exp
    sin cos tan min max lim sup inf det dim gcd`),
]);

export const ACCENT_COMMANDS = createWordSet(
  'hat widehat tilde widetilde bar overline vec dot ddot check breve acute grave',
);

export const ARGUMENT_COUNTS = new Map([
  ...[
    ...ACCENT_COMMANDS,
    ...createWordSet('mathrm mathit mathbf mathsf mathtt mathcal underline sqrt'),
  ].map((name) => [name, 1] as const),
  ['frac', 2],
]);

/** Maps a token that needs a package, or that BibTeX or biber would misread, to an allowed one. */
export const SUBSTITUTES = new Map([
  ['\\ ', '~'],
  ...TEX_CHARACTERS.entries().flatMap(([character, tex]) => {
    const command = /^\{\$(.+)\$\}$/.exec(tex)?.[1];
    return command ? [[character, command] as const] : [];
  }),
  ...Object.entries({
    '\\mathbf': '\\mathbb \\Bbb \\mathbbm \\mathds \\boldsymbol \\bm \\pmb',
    '\\mathrm': '\\mathfrak \\operatorname',
    '\\mathcal': '\\mathscr',
    '\\frac': '\\tfrac \\dfrac',
    '\\lbrace': '\\{',
    '\\rbrace': '\\}',
    '\\vert': '\\lvert \\rvert',
    '\\Vert': '\\| \\lVert \\rVert',
    '\\leq': '\\leqslant',
    '\\geq': '\\geqslant',
    '\\ldots': '\\dots …',
    '\\emptyset': '\\varnothing',
    '\\;': '\\quad \\qquad',
    '\\times': '×',
    '\\pm': '±',
    '\\cdot': '·',
    '<': '\\lt',
    '>': '\\gt',
  }).flatMap(([substitute, tokens]) =>
    tokens.split(' ').map((token) => [token, substitute] as const),
  ),
]);

/** Maps each command whose argument is text to the mathematical font that resembles it. */
export const TEXT_FONTS = new Map<string, string>(
  Object.entries({
    mathrm: 'text textrm textnormal textup mbox hbox',
    mathit: 'textit emph',
    mathbf: 'textbf',
    mathsf: 'textsf',
    mathtt: 'texttt',
  }).flatMap(([font, names]) => names.split(' ').map((name) => [`\\${name}`, font] as const)),
);

/** Maps each common relation that needs a package to a stack of allowed symbols. */
export const STACKED_RELATIONS = new Map([
  ['\\lesssim', '\\;{}^{<}_{\\sim}\\;'],
  ['\\gtrsim', '\\;{}^{>}_{\\sim}\\;'],
]);

/** Maps each obsolete font switch, which some document classes reject, to its command. */
export const FONT_SWITCHES = new Map(
  ['rm', 'it', 'bf', 'sf', 'tt', 'cal'].map((name) => [`\\${name}`, `math${name}`]),
);

/** Matches the commands that affect only size or position, which are omitted. */
export const OMITTED_COMMAND = /^\\(?:[bB]igg?[lrm]?|(?:no)?limits|(?:display|text)style)$/;
