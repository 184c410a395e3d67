import type { RichText, TextStyle } from '@/lib/model/rich-text';

/** The same content as escaped HTML and as plain text. */
export interface FormattedText {
  html: string;
  text: string;
}

const TAGS: Record<TextStyle, string> = {
  italic: 'i',
  bold: 'b',
  subscript: 'sub',
  superscript: 'sup',
};

export function renderRichTextHtml(text: RichText, escape: (run: string) => string): string {
  return text
    .map((node) => {
      if (typeof node === 'string') return escape(node);
      const html = renderRichTextHtml(node.children, escape);
      return 'tex' in node ? html : `<${TAGS[node.style]}>${html}</${TAGS[node.style]}>`;
    })
    .join('');
}
