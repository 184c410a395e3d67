import { maxBy, sortBy, uniq } from 'es-toolkit';

/**
 * An article's claim to a citation key. A merge retains the claims of both devices. If they
 * assigned one key to different papers, each device continues to resolve the key to its previous
 * owner.
 */
export interface CitationKey {
  id: string;
  key: string;
  lowerCaseKey: string;
  articleId: number;
  claimedAt: number;
  /** Set if the article already had a key when this one was claimed. */
  secondary?: true;
  /** The timestamp at which the user selected this key as the article's preferred key. */
  preferredAt?: number;
  /**
   * Set on the conflicting claim that owns the key on this device. Ignored when row versions are
   * compared in a merge.
   */
  heldHere?: true;
}

export function sortByClaimTime<Claim extends CitationKey>(claims: Claim[]): Claim[] {
  return sortBy(claims, ['claimedAt', 'id']);
}

/** Returns the claim that owns the key on this device. All `claims` must be for the same key. */
export function getOwningClaim<Claim extends CitationKey>(claims: Claim[]): Claim {
  const sortedClaims = sortByClaimTime(claims);
  return sortedClaims.find(({ heldHere }) => heldHere) ?? sortedClaims[0];
}

const FALLBACK_ID_SUFFIX = '/moved';

export const isFallbackClaimId = (id: string): boolean => id.endsWith(FALLBACK_ID_SUFFIX);
export const toConflictingClaimId = (fallbackId: string): string =>
  fallbackId.slice(0, -FALLBACK_ID_SUFFIX.length);

/**
 * Creates a claim to a fallback key for a paper whose key has a conflict. The result is
 * deterministic, so all devices create the same claim.
 */
export function createFallbackClaim<Claim extends CitationKey>({
  heldHere,
  ...claim
}: Claim): Claim {
  const key = `${claim.key}-${claim.id.slice(0, 4)}`;
  return {
    ...claim,
    id: claim.id + FALLBACK_ID_SUFFIX,
    key,
    lowerCaseKey: key.toLowerCase(),
  } as Claim;
}

/**
 * Returns one article's keys. The first is the user's latest selection or, without one, the
 * earliest assigned key.
 */
export function getKeysByPreference(claims: CitationKey[]): string[] {
  const sortedClaims = sortByClaimTime(claims);
  const preferredClaim = maxBy(
    sortedClaims,
    (claim) => claim.preferredAt ?? (claim.secondary ? -1 : 0),
  );
  return preferredClaim ? uniq([preferredClaim, ...sortedClaims].map(({ key }) => key)) : [];
}
