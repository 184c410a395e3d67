import { isArxivDoi } from '@/lib/model/arxiv';
import type { LinkIdentifiers } from '@/lib/model/identifier-candidates';
import { CODE_FENCE_PATTERN } from './code-fences';
import { extractIdsFromUrl, readArxivDoi, readDoi, readPmcid, readPmid } from './identifiers';

export interface PastedLine {
  line: number;
  source: string;
  /** One element per paper identified in the line. */
  papers: LinkIdentifiers[];
}

const LIST_NUMBER = /^(\d{1,3}[.)]|\[\d{1,4}\])\s+(?!doi:|Epub)/;
/**
 * Matches the start of a numbered reference. Wrapped lines are joined only in numbered lists, where
 * the end of each reference is unambiguous.
 */
const WRAPPED_START = /^(\d{1,3}[.)]|\[\d{1,4}\])\s+(?!doi|DOI|PM|http|ar[xX]iv)\p{L}/u;

/**
 * Extracts the PMIDs, PMCIDs, DOIs, arXiv IDs and paper URLs from each line or numbered reference in
 * `text`.
 */
export function parsePastedText(text: string): PastedLine[] {
  const lines: Omit<PastedLine, 'papers'>[] = [];
  let isOpen = false;
  for (const [index, rawLine] of text.split(/\r\n?|\n/).entries()) {
    // Word inserts invisible format characters into long URLs.
    const source = rawLine
      .replace(/\p{Cf}/gu, '')
      .replace(CODE_FENCE_PATTERN, '')
      .trim();
    const previousLine = lines.at(-1);
    if (previousLine && isOpen && isContinuationLine(source))
      previousLine.source += /[^\s][-/]$/.test(previousLine.source.slice(-2))
        ? source
        : ` ${source}`;
    else if (source) lines.push({ line: index + 1, source });
    isOpen = source !== '' && WRAPPED_START.test(lines[lines.length - 1].source.slice(0, 40));
  }
  return lines.map((line) => ({ ...line, papers: extractPaperIds(line.source) }));
}

function isContinuationLine(line: string): boolean {
  return line !== '' && !LIST_NUMBER.test(line);
}

function extractPaperIds(line: string): LinkIdentifiers[] {
  const words = line
    .replace(/^(\d+[.)]|\[\d+\]|[-*•])\s+/, '')
    // Separates Markdown's inline code and link syntax from the identifiers.
    .replace(/`|\](?=\()/g, ' ')
    .replace(/\b(PMID|PMCID|DOI)s?\b(?![./])[\s:-]*/gi, ' $1 ')
    .replace(/[,;](?=10\.\d{4}|https?:|PMC|arxiv|\d{4}\.\d{4}|[a-z.-]{2,18}\/\d{7})/gi, ' ')
    .replace(/\barxiv(?: preprint| id)?:? (?=\d{4}\.\d{4}|[a-z.-]{2,18}\/\d{7})/gi, 'arXiv:')
    .split(/\s+/)
    .flatMap((word) => (/^[\d,;"']+$/.test(word) ? word.split(/[,;]/) : word))
    .map(stripPunctuation)
    .filter(Boolean);
  const isLabel = (word: string): boolean => /^(PMID|PMCID|DOI)$/i.test(word);
  const isList = words.every((word) => isLabel(word) || /^\d+$/.test(word) || parseWordIds(word));
  // In prose, a number is an identifier only after a label; it could be a year or a page.
  const papers = words.flatMap((word, index): LinkIdentifiers | [] => {
    if (!isList && /^\d{4}\.\d+$/.test(word)) return [];
    const mayBePmid = /^\d+$/.test(word) && (isList || /^PMID$/i.test(words[index - 1] ?? ''));
    const pmid = mayBePmid ? readPmid(word) : undefined;
    return pmid ? { pmid } : (parseWordIds(word) ?? []);
  });
  // A reference to a published paper may also give its preprint, which is not a second paper.
  const publishedPapers = papers.filter(({ doi }) => !isArxivDoi(doi));
  return isList || publishedPapers.length === 0 ? papers : publishedPapers;
}

function parseWordIds(word: string): LinkIdentifiers | undefined {
  const arxivDoi = readArxivDoi(readDoi(word) ?? word);
  if (arxivDoi) return { doi: arxivDoi };
  if (/^(https?:\/\/|[a-z][\w.-]*\.[a-z]+\/)/i.test(word)) {
    const ids = extractIdsFromUrl(word);
    return Object.keys(ids).length > 0 ? ids : undefined;
  }
  const [doi, pmcid] = [readDoi(word), readPmcid(word)];
  return doi ? { doi } : pmcid ? { pmcid } : undefined;
}

/** Strips surrounding punctuation. A balanced closing parenthesis is preserved as part of a DOI. */
function stripPunctuation(word: string): string {
  const inner = word.replace(/^[([<"'“]+|[.,;:>\]"'”]{1,5}$/g, '');
  const isUnbalanced = inner.split(')').length > inner.split('(').length;
  return isUnbalanced ? inner.replace(/\.?\)$/, '') : inner;
}
