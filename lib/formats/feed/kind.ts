import type { ArticleKind } from '@/lib/model/article';
import { inferArticleKind } from '../article-kind';

/**
 * Section names per article kind. "Letter" is absent, because it is a research article in physics
 * and chemistry.
 */
const SECTION_PATTERNS: [ArticleKind, RegExp][] = [
  [
    'correction',
    /^(?:(?:author |publisher )?corrections?|errat(?:um|a)|corrigend(?:um|a)|retractions?(?: note| notice)?|expression of concern|additions? and corrections?)$/i,
  ],
  [
    'news',
    /^(?:news(?: feature| in brief| in focus)?|in depth|in brief|feature|interview|obituary|working life|research highlights?|announcements?|issue information|front ?matter|back ?matter|cover(?: image| picture)?|masthead|editorial board)$/i,
  ],
  [
    'comment',
    /^(?:(?:guest )?editorials?|comment(?:ary|aries|s)?|correspondence|letters? to the editors?|reply|opinion|viewpoint|preview|news (?:and|&) views|matters arising|book reviews?|books et al\.|policy forum|(?:expert )?voices)$/i,
  ],
  [
    'review',
    /^(?:(?:mini|systematic|tutorial|invited|topical)[ -]?)?reviews?(?: article| paper)?$/i,
  ],
];

/** Matches the DOIs of Nature's magazine pages, whose feed items have no section. */
const MAGAZINE_DOI = /^10\.1038\/d\d/;

/** Returns the kind that an item's `title`, the names of its `sections` or its `doi` indicate. */
export function classifyItem(title: string, sections: string[], doi = ''): ArticleKind {
  const titleKind = inferArticleKind(title);
  if (titleKind !== 'research') return titleKind;
  const match = SECTION_PATTERNS.find(([, pattern]) => sections.some((name) => pattern.test(name)));
  return match?.[0] ?? (MAGAZINE_DOI.test(doi) ? 'news' : 'research');
}
