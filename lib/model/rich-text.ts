export type TextStyle = 'italic' | 'bold' | 'subscript' | 'superscript';

interface MathNode {
  /** The untrusted TeX source, without delimiters. */
  tex: string;
  /** The plain rendering, which is used wherever the formula is not typeset. */
  children: RichText;
}

type RichNode = string | { style: TextStyle; children: RichText } | MathNode;

/**
 * Untrusted formatted text, represented as a typed tree so that it is never interpreted as markup.
 */
export type RichText = RichNode[];

export function toPlainText(text: RichText): string {
  let result = '';
  for (const node of text) result += typeof node === 'string' ? node : toPlainText(node.children);
  return result;
}

/** Returns `text` with each string outside its formulas replaced by the nodes from `replace`. */
export function replaceStrings(text: RichText, replace: (run: string) => RichText): RichText {
  return text.flatMap((node) => {
    if (typeof node === 'string') return replace(node);
    return 'tex' in node ? node : { ...node, children: replaceStrings(node.children, replace) };
  });
}
