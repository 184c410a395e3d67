import { trimEnd } from 'es-toolkit';
import type { ArticleRecord, Notice } from '@/lib/model/article';
import { toPlainText } from '@/lib/model/rich-text';

/** Note text per notice type, in descending order of severity. */
const NOTICE_LABELS: Record<Notice['type'], { standalone: string; citationPrefix: string }> = {
  retraction: { standalone: 'RETRACTED', citationPrefix: 'RETRACTED. Retraction in' },
  concern: {
    standalone: 'Subject to an expression of concern',
    citationPrefix: 'Expression of concern in',
  },
  erratum: { standalone: 'Has an erratum', citationPrefix: 'Erratum in' },
};

const NOTICE_TYPES = Object.keys(NOTICE_LABELS) as Notice['type'][];

/** A warning for a paper being cited: its most severe notice, or a conflicting citation key. */
export interface CitationWarning {
  type: Notice['type'] | 'contested';
  key: string;
  title: string;
  /** For a conflicting key, a fallback key that identifies this paper on every device. */
  fallbackKey?: string;
}

export function getCitationWarnings(record: ArticleRecord, key: string): CitationWarning[] {
  const type = NOTICE_TYPES.find((noticeType) =>
    record.notices?.some(({ type }) => type === noticeType),
  );
  return type ? [{ type, key, title: toPlainText(record.title) }] : [];
}

/** Returns `note` prefixed with the record's notices, omitting those that it already mentions. */
export function formatNoteWithNotices({ notices = [] }: ArticleRecord, note = ''): string {
  if (notices.length === 0) return note;
  const sentences = NOTICE_TYPES.flatMap((type) => {
    const matchingNotices = notices.filter((notice) => notice.type === type);
    const { standalone, citationPrefix } = NOTICE_LABELS[type];
    if (matchingNotices.length === 0 || note.includes(standalone) || note.includes(citationPrefix))
      return [];
    const citations = matchingNotices.flatMap(({ citation, pmid }) => {
      // Strip the DOI, which would be a long unbreakable word in a printed reference.
      const citationText = citation && trimEnd(citation.replace(/doi:.*/i, ''), ['.', ':', ' ']);
      return citationText || (pmid ? `PMID ${pmid}` : []);
    });
    return citations.length > 0 ? `${citationPrefix}: ${citations.join('; ')}` : standalone;
  });
  return [...sentences, note].filter(Boolean).join('. ');
}

const PRINTED_NOTE_PREFIX = 'Printed note: ';

/** Prefixes `note` to mark it as printable. RIS has a single note tag, private by default. */
export function encodePrintedNote(note: string): string {
  return !note || parsePrintedNote(note) === note ? note : PRINTED_NOTE_PREFIX + note;
}

export function parsePrintedNote(text: string): string | undefined {
  if (text.startsWith(PRINTED_NOTE_PREFIX)) return text.slice(PRINTED_NOTE_PREFIX.length);
  const { standalone, citationPrefix } = NOTICE_LABELS.retraction;
  return text === standalone || text.startsWith(`${citationPrefix}: `) ? text : undefined;
}
