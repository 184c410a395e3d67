import { uniq } from 'es-toolkit';
import { db } from '@/lib/db/database';
import { getRowsByIndex } from '@/lib/db/get-rows-by-index';
import { isLive } from '@/lib/db/user-data-rows';
import { getKeysByPreference, getOwningClaim, type CitationKey } from '@/lib/model/citation-key';

export type AuthoredClaim = CitationKey & { changedBy: string };

/** Returns the live claims for each of `values` in `index`. Values without claims are omitted. */
export type ClaimLookup = <Index extends 'articleId' | 'lowerCaseKey'>(
  index: Index,
  values: CitationKey[Index][],
) => Promise<Map<CitationKey[Index], AuthoredClaim[]>>;

export const queryClaims: ClaimLookup = async (index, values) => {
  const claims = await getRowsByIndex(db.citationKeys, index, values);
  return Map.groupBy(claims.filter(isLive), (claim) => claim[index]);
};

/** Returns each article's keys, the preferred key first. Articles without keys are omitted. */
export async function getCitationKeys(
  articleIds: number[],
  getClaims = queryClaims,
): Promise<Map<number, string[]>> {
  const claims = await getClaims('articleId', articleIds);
  const owners = await getKeyOwners(
    [...claims.values()].flat().map(({ key }) => key),
    getClaims,
  );
  const keys = new Map<number, string[]>();
  for (const [articleId, articleClaims] of claims) {
    const ownedClaims = articleClaims.filter(
      ({ lowerCaseKey }) => owners.get(lowerCaseKey) === articleId,
    );
    if (ownedClaims.length > 0) keys.set(articleId, getKeysByPreference(ownedClaims));
  }
  return keys;
}

/** Returns the id of the article that owns each of `keys`, keyed by the lowercase key. */
export async function getKeyOwners(
  keys: string[],
  getClaims = queryClaims,
): Promise<Map<string, number>> {
  const lowerCaseKeys = keys.map((key) => key.toLowerCase());
  return toKeyOwners(await getClaims('lowerCaseKey', lowerCaseKeys));
}

export function toKeyOwners(claimsByKey: Map<string, CitationKey[]>): Map<string, number> {
  return new Map(
    [...claimsByKey].map(([key, keyClaims]) => [key, getOwningClaim(keyClaims).articleId]),
  );
}

export async function getKeyedArticleIds(): Promise<number[]> {
  return uniq((await db.citationKeys.toArray()).filter(isLive).map(({ articleId }) => articleId));
}
