import type { CitationKey } from './citation-key';

/** Apart from `citation-key.ts`, because the popup's first script needs only this function. */
export function createClaim(
  articleId: number,
  key: string,
  claimedAt: number,
  id: string = crypto.randomUUID(),
): CitationKey {
  return { id, key, lowerCaseKey: key.toLowerCase(), articleId, claimedAt };
}
