import { isPlainObject, sumBy } from 'es-toolkit';
import temml, { type Options } from 'temml';
import { MAX_FORMULA_LENGTH } from '@/lib/formats/tex/math-spans';

interface MathTree {
  toMarkup(): string;
  toNode(): MathMLElement;
}

/** `maxSize` limits a length that the formula specifies, in em and in pt. */
const OPTIONS: Options = {
  throwOnError: true,
  trust: false,
  wrap: 'tex',
  maxExpand: 500,
  maxSize: [2, 20],
};
/** Temml builds the arguments of some commands twice, so its time is exponential in the depth. */
const MAX_DEPTH = 9;
/** Matches macro definitions, and the commands that copy their arguments into the output. */
const AMPLIFYING_COMMAND =
  /\\(?:[gex]?def|(?:future)?let|(?:re|provide)?(?:new)?command|cancelto|(?:math)?llap|equilibrium(?:Left|Right))(?![a-z])/;
/**
 * Matches `alignat` and `alignedat`, for which Temml allocates as many columns as their argument
 * says, and any environment whose name is not written literally.
 */
const UNBOUNDED_ENVIRONMENT = /\\begin(?![a-z]|\s*\{(?!align(?:ed)?at)[a-z]+\*?\})/i;
/** Each nested chemical formula can double the text that Temml parses. */
const MAX_CHEMISTRY_COMMANDS = 5;
const CHEMISTRY_COMMAND = /\\(?:ce|pu)(?![a-z])/g;
/** Matches the attributes for links, IDs, colors and sizes, which Temml allows without `trust`. */
const FORBIDDEN_ATTRIBUTE =
  /\s(?:href|src|id|mathcolor|mathbackground)=["']|\smathsize="[^"]*em"|\sstyle="[^"]*color/;
/** `maxSize` does not limit negative lengths, which move a formula over the text around it. */
const MAX_NEGATIVE_LENGTH_EM = 5;
const NEGATIVE_LENGTH = /[:"]-([\d.]+(?:e\+\d+)?)(em|pt|px|mm|cm|in)/g;
const EM_PER_UNIT: Record<string, number> = {
  em: 1,
  pt: 0.1,
  px: 0.075,
  mm: 0.28,
  cm: 2.8,
  in: 7.2,
};

/**
 * Returns the MathML tree for the untrusted formula `tex`, or undefined if it is invalid, exceeds a
 * limit, or would be more than mathematics in the color and size of its text.
 */
export function typesetMath(tex: string): MathTree | undefined {
  if (mayExhaustParser(tex)) return undefined;
  try {
    if (exceedsDepth(temml.__parse(tex, OPTIONS), MAX_DEPTH)) return undefined;
    const tree = temml.__renderToMathMLTree(tex, OPTIONS) as MathTree;
    const markup = tree.toMarkup();
    if (sumNegativeLengths(markup) > MAX_NEGATIVE_LENGTH_EM) return undefined;
    return FORBIDDEN_ATTRIBUTE.test(markup) ? undefined : tree;
  } catch {
    // Besides its ParseError, Temml throws a TypeError or RangeError for some malformed input.
    return undefined;
  }
}

/** Returns the total magnitude of the negative lengths in the MathML `markup`, in em. */
function sumNegativeLengths(markup: string): number {
  const lengths = [...markup.matchAll(NEGATIVE_LENGTH)];
  return sumBy(lengths, ([, value, unit]) => Number(value) * EM_PER_UNIT[unit]);
}

function mayExhaustParser(tex: string): boolean {
  return (
    tex.length > MAX_FORMULA_LENGTH ||
    AMPLIFYING_COMMAND.test(tex) ||
    UNBOUNDED_ENVIRONMENT.test(tex) ||
    (tex.match(CHEMISTRY_COMMAND) ?? []).length > MAX_CHEMISTRY_COMMANDS
  );
}

/** Returns whether `node` of Temml's parse tree has over `maxDepth` levels, not counting groups. */
function exceedsDepth(node: unknown, maxDepth: number): boolean {
  if (Array.isArray(node)) return node.some((child) => exceedsDepth(child, maxDepth));
  if (!isPlainObject(node)) return false;
  const remainingDepth = node.type === 'ordgroup' ? maxDepth : maxDepth - 1;
  return remainingDepth < 0 || exceedsDepth(Object.values(node), remainingDepth);
}
