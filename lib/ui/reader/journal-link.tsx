import { createContext, use, type MouseEvent, type ReactNode } from 'react';
import type { Article } from '@/lib/model/article';
import { getVenueName } from '@/lib/model/format-article';
import { buildRouteHash, isPopup } from '../kit/routes';
import type { ReaderAction } from './reader-extensions';

/** Replaces the journal name in the rows of a list that shows one journal. */
export const RowSourceContext = createContext<((article: Article) => ReactNode) | undefined>(
  undefined,
);

/** An arXiv paper leads to the first of its categories that delivered it, or else to the primary one. */
function buildJournalHash({ journal, arxivCategories = [], feedIds }: Article): string | undefined {
  const categoryIds = arxivCategories.map((code) => `arxiv:category:${code.toLowerCase()}`);
  const id =
    categoryIds.find((categoryId) => feedIds.includes(categoryId)) ??
    categoryIds.at(0) ??
    (journal && (journal.nlmId ?? journal.issns.at(0) ?? journal.title));
  return id ? buildRouteHash('journal', { id }) : undefined;
}

export const OPEN_JOURNAL_ACTION: ReaderAction = {
  name: 'Table of contents',
  appliesTo: ({ article }) => !!article?.journal,
  run: ({ article }) => (location.hash = (article && buildJournalHash(article)) ?? ''),
};

/**
 * The venue of `article`, as a link to the table of contents if it is a journal. The popup, which
 * has few controls, leaves that to the rows and to `OPEN_JOURNAL_ACTION`.
 */
export function JournalLink({ article }: { article: Article }): ReactNode {
  const href = buildJournalHash(article);
  const name = <i>{getVenueName(article)}</i>;
  return href && !isPopup() ? (
    <a data-link href={href}>
      {name}
    </a>
  ) : (
    name
  );
}

/**
 * The venue in a row, followed by `children`. A row is a button and cannot contain a link, so this
 * handles only clicks. `OPEN_JOURNAL_ACTION` serves the keyboard.
 */
export function RowSource({
  article,
  children,
}: {
  article: Article;
  children?: ReactNode;
}): ReactNode {
  const renderSource = use(RowSourceContext);
  if (renderSource) return renderSource(article);
  const hash = buildJournalHash(article);
  function openJournal(event: MouseEvent): void {
    // A click with a modifier key selects rows.
    if (!hash || event.shiftKey || event.ctrlKey || event.metaKey) return;
    event.stopPropagation();
    location.hash = hash;
  }
  return (
    <>
      <i data-link={hash} title={article.journal?.title} onClick={openJournal}>
        {getVenueName(article)}
      </i>
      {children}
    </>
  );
}
