import { foldToAlphanumeric } from '@/lib/model/fingerprint';
import { escapeMarkup, parseMarkup } from '@/lib/model/markup';
import { toPlainText, type RichText } from '@/lib/model/rich-text';
import { parseEmbeddedMath } from './prose';

const MAY_HAVE_TEX = /[$\\]|tex-math/;
const ALTERNATIVES = createElementPattern('alternatives');
const TEX_MATH = createElementPattern('tex-math');
/** The TeX source inside MathML, which repeats the formula. */
const ANNOTATION = createElementPattern('annotation');
/** Springer wraps each formula in a whole LaTeX document. */
const DOCUMENT_WRAPPER =
  /\\documentclass(?:(?!\\documentclass).){0,1000}?\\begin\{document\}|\\end\{document\}/gs;

/** Like `parseMarkup`, but also reads TeX formulas, bare or in JATS `tex-math` elements. */
export function parseMarkupWithMath(markup: string): RichText {
  if (!MAY_HAVE_TEX.test(markup)) return parseMarkup(markup);
  const simplifiedMarkup = markup
    .replace(DOCUMENT_WRAPPER, '')
    .replace(ANNOTATION, '')
    .replace(ALTERNATIVES, (element) => element.match(TEX_MATH)?.[0] ?? element)
    .replace(TEX_MATH, (_, content: string) => delimitFormula(content));
  return parseEmbeddedMath(parseMarkup(simplifiedMarkup));
}

/**
 * Parses a title from a source whose records are already stored with aliases of their literal
 * titles. Reads its formulas only if that leaves the title's letters, and so its aliases, unchanged.
 */
export function parseTitleWithMath(markup: string): RichText {
  const literalTitle = parseMarkup(markup);
  if (!MAY_HAVE_TEX.test(markup)) return literalTitle;
  const title = parseMarkupWithMath(markup);
  const [letters, literalLetters] = [title, literalTitle].map(toPlainText).map(foldToAlphanumeric);
  return letters === literalLetters ? title : literalTitle;
}

function delimitFormula(content: string): string {
  const source = content.replace(/<\?[^<>]*>/g, '').trim();
  const cdata = /^<!\[CDATA\[(.*)\]\]>$/s.exec(source)?.[1];
  const tex = cdata === undefined ? source : escapeMarkup(cdata.trim());
  return /^(?:\$|\\[([])/.test(tex) ? tex : tex && `\\(${tex}\\)`;
}

/** Captures the content of a `name` element. It never scans past the next tag of that name. */
function createElementPattern(name: string): RegExp {
  const tag = String.raw`(?:\w+:)?${name}(?=[\s>])`;
  return new RegExp(`<${tag}[^<>]*>((?:(?!</?${tag}).){0,20000})</${tag}>`, 'gs');
}
