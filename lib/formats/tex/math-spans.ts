import { OPERATOR_NAMES } from './operators';

/** The maximum length of a formula's source. A longer one remains text. */
export const MAX_FORMULA_LENGTH = 2000;

const DOLLAR_BODY = String.raw`((?:\\.|[^$\\]){1,${MAX_FORMULA_LENGTH}})`;
const BRACKET_BODY = String.raw`((?:\\[^()[\]]|[^\\]){1,${MAX_FORMULA_LENGTH}})`;
/**
 * Matches a delimited formula, one that is cut off with its abstract, a URL or an escape. No alternative
 * scans past the next delimiter of its kind.
 */
const SPAN_PATTERN = new RegExp(
  [
    String.raw`\$\$${DOLLAR_BODY}\$\$`,
    String.raw`\$${DOLLAR_BODY}\$`,
    String.raw`\$(?=[\\{^_])${DOLLAR_BODY}(?=(?:…|\.{3})$)`,
    String.raw`\\\(${BRACKET_BODY}\\\)`,
    String.raw`\\\[${BRACKET_BODY}\\\]`,
    String.raw`\\url\{[^{}]*\}|\\.`,
  ].join('|'),
  'gs',
);

const TEX_SYNTAX = /\\[a-z]|[_^]/i;
const COMMAND_OR_GROUP = /\\[a-z]+|\{[^{}]*\}/gi;
const PROSE_WORD = /(?<=\s)(?:[A-Za-z][a-z]{2,}|to|or|in|of|at|on|by|vs|is)(?![\w(^])/g;

/** Splits `text` into its formulas, without their delimiters, and the text between them. */
export function splitMathSpans(text: string): (string | { tex: string })[] {
  const parts: (string | { tex: string })[] = [];
  let position = 0;
  for (let match; (match = SPAN_PATTERN.exec(text));) {
    const tex = match.slice(1).find(Boolean);
    const end = SPAN_PATTERN.lastIndex;
    if (!tex) continue;
    if (
      match[0].startsWith('$') &&
      !isFormula(tex, text.charAt(match.index - 1), text.charAt(end))
    ) {
      // The closing dollar sign may open a formula.
      SPAN_PATTERN.lastIndex = match.index + (match[0].startsWith('$$') ? 2 : 1);
      continue;
    }
    // A final control space must not leave a lone backslash.
    parts.push(text.slice(position, match.index), { tex: tex.replace(/(?<!\\)\\\s+$/, '').trim() });
    position = end;
  }
  return [...parts, text.slice(position)].filter(Boolean);
}

/** Distinguishes a formula from the text between two currency signs, as in "$5 and $10". */
function isFormula(body: string, previousCharacter: string, nextCharacter: string): boolean {
  const words = body.replace(COMMAND_OR_GROUP, '').match(PROSE_WORD) ?? [];
  const hasProse = words.some((word) => !OPERATOR_NAMES.has(word));
  const startsWithAmount = /^\s?\.?\d/.test(body);
  const precedesAmount = /\d/.test(nextCharacter);
  if (TEX_SYNTAX.test(body))
    return !(hasProse && startsWithAmount && (precedesAmount || /[\s(]$/.test(body)));
  const isIncomplete = /^\s*$|[,;(]\s$|\($/.test(body);
  // The signs may also follow their amounts, as in "5$, 10$".
  const followsAmounts =
    /\d/.test(previousCharacter) && /^[,;/]|^\.?\s/.test(body) && /\d$/.test(body);
  return !hasProse && !isIncomplete && !followsAmounts && !(startsWithAmount && precedesAmount);
}
