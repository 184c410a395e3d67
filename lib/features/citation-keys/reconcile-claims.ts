import { uniqBy } from 'es-toolkit';
import { db } from '@/lib/db/database';
import { getRowsByIndex } from '@/lib/db/get-rows-by-index';
import { isLive } from '@/lib/db/user-data-rows';
import {
  sortByClaimTime,
  getOwningClaim,
  createFallbackClaim,
  type CitationKey,
} from '@/lib/model/citation-key';
import type { RichText } from '@/lib/model/rich-text';
import type { UserData } from '@/lib/model/user-data';

type Claim = UserData<CitationKey>;

/** A citation key that two devices assigned to different papers. */
export interface KeyConflict {
  key: string;
  /** The title of the paper that owns the key on this device. */
  keptBy: RichText;
  /** The title of the other paper, which is cited by `newKey` on this device. */
  lostBy: RichText;
  newKey: string;
}

/**
 * Returns the claims to write in addition to `incomingClaims`, so that each key retains its owner
 * on this device and each paper with a conflicting key gets a fallback key that is identical on all
 * devices.
 */
export async function reconcileKeyClaims(
  incomingClaims: Claim[],
  getTitle: (articleId: number) => Promise<RichText>,
): Promise<{ claims: Claim[]; keyConflicts: KeyConflict[] }> {
  const keys = incomingClaims.map(({ lowerCaseKey }) => lowerCaseKey);
  const storedClaims = await getRowsByIndex(db.citationKeys, 'lowerCaseKey', keys);
  const [storedByKey, mergedByKey] = [
    groupLiveClaimsByKey(storedClaims),
    groupLiveClaimsByKey(uniqBy([...incomingClaims, ...storedClaims], ({ id }) => id)),
  ];
  const incomingIds = new Set(incomingClaims.map(({ id }) => id));
  const claims: Claim[] = [];
  const keyConflicts: KeyConflict[] = [];
  for (const key of new Set(keys)) {
    const [existingClaims, keyClaims] = [storedByKey.get(key) ?? [], mergedByKey.get(key) ?? []];
    const articleClaims = uniqBy(sortByClaimTime(keyClaims), ({ articleId }) => articleId);
    if (articleClaims.length < 2) continue;
    const previousOwnerId =
      existingClaims.length > 0 ? getOwningClaim(existingClaims).articleId : undefined;
    const ownerClaim =
      articleClaims.find(({ articleId }) => articleId === previousOwnerId) ??
      getOwningClaim(keyClaims);
    claims.push(
      ...keyClaims
        .filter((claim) => (claim === ownerClaim) !== Boolean(claim.heldHere))
        .map((claim): Claim => ({ ...claim, heldHere: claim === ownerClaim || undefined })),
    );
    for (const claim of articleClaims) {
      const fallbackClaim = createFallbackClaim(claim);
      if (!incomingIds.has(fallbackClaim.id) && !(await db.citationKeys.get(fallbackClaim.id)))
        claims.push(fallbackClaim);
      const isNewConflict =
        previousOwnerId !== undefined &&
        !existingClaims.some((existingClaim) => existingClaim.articleId === claim.articleId);
      if (!isNewConflict || claim.articleId === ownerClaim.articleId) continue;
      const [ownerTitle, otherTitle] = [
        await getTitle(ownerClaim.articleId),
        await getTitle(claim.articleId),
      ];
      keyConflicts.push({
        key: ownerClaim.key,
        keptBy: ownerTitle,
        lostBy: otherTitle,
        newKey: fallbackClaim.key,
      });
    }
  }
  return { claims, keyConflicts };
}

function groupLiveClaimsByKey(claims: Claim[]): Map<string, Claim[]> {
  return Map.groupBy(claims.filter(isLive), ({ lowerCaseKey }) => lowerCaseKey);
}
