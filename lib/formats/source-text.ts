import type { RichText } from '@/lib/model/rich-text';
import { parseMarkupWithMath, parseTitleWithMath } from './tex/markup-math';

export const NO_TITLE = '[No title available]';

const SPELLED_GREEK =
  /\{([Aa]lpha|[Bb]eta|[Gg]amma|[Dd]elta|epsilon|zeta|eta|[Tt]heta|iota|kappa|[Ll]ambda|mu|micro|nu|xi|[Pp]i|rho|[Ss]igma|tau|[Pp]hi|chi|[Pp]si|[Oo]mega)\}/g;

/** Parses an abstract from PubMed or a preprint server, converting {beta} and similar to β. */
export function parseSourceText(markup: string): RichText {
  return parseMarkupWithMath(markup.replace(SPELLED_GREEK, '&$1;'));
}

/** Like `parseSourceText`, for a title. */
export function parseSourceTitle(markup: string): RichText {
  return parseTitleWithMath(markup.replace(SPELLED_GREEK, '&$1;'));
}
