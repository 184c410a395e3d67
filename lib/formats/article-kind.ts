import type { ArticleKind } from '@/lib/model/article';

const NOTICE_TITLE =
  /^((author |publisher )?correction|erratum|corrigendum|(notice of )?retraction( note| notice)?|(editorial )?expression of concern)(:| to\b|$)|^((erratum|corrigendum)\b|(corrections?|retraction) (for .{1,60} et al|(to|of|for) [“"‘]))/i;

/** Infers the kind from `title`, for sources that give every item the same type. */
export function inferArticleKind(title: string): ArticleKind {
  if (NOTICE_TITLE.test(title)) return 'correction';
  return /^editorial(:|$)/i.test(title) ? 'comment' : 'research';
}
