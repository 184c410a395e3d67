import { uniqBy } from 'es-toolkit';
import { getCurrentTopic } from '@/lib/db/topics';
import { formatIdentifier, parsePaperIdentifier } from '@/lib/formats/read/paper-identifier';
import { parsePastedText } from '@/lib/formats/read/pasted';
import type { LinkIdentifiers } from '@/lib/model/identifier-candidates';
import { lastRightClickStore, type RightClickState } from './last-right-click';
import { markPaper } from './papers';

/** Maximum number of characters of link or selection text to scan. */
const MAX_SELECTION_LENGTH = 10_000;

export interface ContextMenuClick {
  linkUrl?: string;
  /** Provided only by Firefox. */
  linkText?: string;
  selectionText?: string;
}

let latestClick: RightClickState | undefined;

/**
 * Marks the paper identified by the link or selection in `clickInfo` as a new pick, and stores the
 * outcome in `lastRightClickStore`.
 */
export async function addClickedPaper(clickInfo: ContextMenuClick, tabId?: number): Promise<void> {
  const click: RightClickState = { at: Date.now(), tabId };
  latestClick = click;
  try {
    click.ids = extractIdentifiers(clickInfo);
    await lastRightClickStore.set(click);
    const topicId = (await getCurrentTopic()).id;
    click.articleId = await markPaper({ paper: { ids: click.ids }, topicId });
  } catch (error) {
    click.problem = (error as Error).message;
  }
  // Stores the outcome only if no later click has superseded this one.
  if (latestClick === click) await lastRightClickStore.set(click);
}

function extractIdentifiers({
  linkUrl = '',
  linkText,
  selectionText,
}: ContextMenuClick): LinkIdentifiers {
  const linkIds = parsePaperIdentifier(linkUrl);
  if (linkIds) return linkIds;
  const text = (linkText ?? selectionText ?? '').slice(0, MAX_SELECTION_LENGTH);
  // Numbers of up to four digits, such as "[12]" or "2024", are not treated as PMIDs.
  const parsedIds = /^\W*\d{1,4}\W*$/.test(text)
    ? []
    : parsePastedText(text).flatMap(({ papers }) => papers);
  const papers = uniqBy(parsedIds, (ids) => (ids.doi ?? formatIdentifier(ids)).toLowerCase());
  const papersWithPmid = papers.filter(({ pmid }) => pmid);
  // One reference often lists a PMID, a DOI and a PMCID, so distinct identifier types count as one
  // paper.
  const isOnePaper = uniqBy(papers, (ids) => Object.keys(ids)[0]).length === papers.length;
  if (papers.length > 0 && isOnePaper) return papersWithPmid.at(0) ?? papers[0];
  if (papers.length > 0) throw new Error('That names several papers. Paste them under Import.');
  throw new Error(
    linkUrl
      ? 'That link shows no DOI, PMID or arXiv ID. Open it, and press Tocsin’s button there.'
      : 'The selected text holds no DOI, PMID or arXiv ID.',
  );
}
