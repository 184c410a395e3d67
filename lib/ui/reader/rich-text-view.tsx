import type { ReactNode } from 'react';
import { toPlainText, type RichText } from '@/lib/model/rich-text';
import { createLazyComponent } from '../kit/lazy-component';
import type { FormulaProps } from './formula';
import styles from './rich-text-view.module.css';

/** A text range that matches the search (`match`) or raised the article's score (`up`). */
export interface HighlightRange {
  start: number;
  end: number;
  tone: 'match' | 'up';
}

export type Highlighter = (text: string) => HighlightRange[];

const HTML_TAGS = { italic: 'i', bold: 'b', subscript: 'sub', superscript: 'sup' } as const;

const PlainFormula = ({ children }: FormulaProps): ReactNode => children;
const Formula = createLazyComponent(
  () =>
    import('./formula').then(
      (module) => module.Formula,
      () => PlainFormula,
    ),
  PlainFormula,
);

export function RichTextView({
  text,
  highlighter,
}: {
  text: RichText;
  highlighter?: Highlighter;
}): ReactNode {
  const highlights = highlighter?.(toPlainText(text)).sort((a, b) => a.start - b.start) ?? [];
  return renderNodes(text, 0, highlights);
}

function renderNodes(nodes: RichText, start: number, highlights: HighlightRange[]): ReactNode[] {
  let offset = start;
  return nodes.map((node, index) => {
    const nodeOffset = offset;
    offset += toPlainText([node]).length;
    if (typeof node === 'string') return renderString(node, nodeOffset, highlights);
    if ('tex' in node) {
      const formula = (
        <Formula key={index} tex={node.tex}>
          {renderNodes(node.children, 0, [])}
        </Formula>
      );
      // MathML has no character offsets, so a formula is highlighted as a whole.
      const tone = highlights.find(({ start, end }) => start < offset && end > nodeOffset)?.tone;
      return tone ? (
        <mark key={index} className={styles[tone]}>
          {formula}
        </mark>
      ) : (
        formula
      );
    }
    const Tag = HTML_TAGS[node.style];
    return <Tag key={index}>{renderNodes(node.children, nodeOffset, highlights)}</Tag>;
  });
}

function renderString(text: string, offset: number, highlights: HighlightRange[]): ReactNode[] {
  const segments: ReactNode[] = [];
  let textIndex = 0;
  for (const { start, end, tone } of highlights) {
    const highlightStart = Math.max(textIndex, start - offset);
    const highlightEnd = Math.min(text.length, end - offset);
    if (highlightStart >= highlightEnd) continue;
    segments.push(
      text.slice(textIndex, highlightStart),
      <mark key={highlightStart} className={styles[tone]}>
        {text.slice(highlightStart, highlightEnd)}
      </mark>,
    );
    textIndex = highlightEnd;
  }
  return [...segments, text.slice(textIndex)];
}
