import { db } from '@/lib/db/database';
import { getLatestSequence, isLive } from '@/lib/db/user-data-rows';
import { queryClaims, type AuthoredClaim, type ClaimLookup } from './queries';

/** Up to this number of articles, one request per article is faster than loading all claims. */
const MAX_UNCACHED_ARTICLE_COUNT = 2000;

/** Returns a loaded cache if an import or export of `articleCount` articles benefits from one. */
export async function loadClaimCache(articleCount: number): Promise<ClaimCache | undefined> {
  if (articleCount <= MAX_UNCACHED_ARTICLE_COUNT) return undefined;
  const cache = new ClaimCache();
  await cache.reloadIfStale();
  return cache;
}

/** An in-memory copy of all key claims. Reloads whenever another writer has written a claim. */
export class ClaimCache {
  private throughSequence?: number;
  private readonly claims = {
    articleId: new Map<unknown, AuthoredClaim[]>(),
    lowerCaseKey: new Map<unknown, AuthoredClaim[]>(),
  };

  readonly getClaims: ClaimLookup = async (index, values) => {
    await this.reloadIfStale();
    const claims = [...new Set(values)].flatMap((value) => this.claims[index].get(value) ?? []);
    return Map.groupBy(claims, (claim) => claim[index]);
  };

  /**
   * Rereads the cache hits from the database, because undoing an import deletes claims without a
   * tombstone, which the cache cannot detect.
   */
  readonly getVerifiedClaims: ClaimLookup = async (index, values) =>
    queryClaims(index, [...(await this.getClaims(index, values)).keys()]);

  /** All claimed keys in lowercase, as of the latest lookup. */
  readonly claimedKeys: Pick<Set<string>, 'has'> = this.claims.lowerCaseKey;

  /** Must be called in the transaction that wrote `claims`, after a lookup. */
  async addClaims(claims: AuthoredClaim[]): Promise<void> {
    for (const claim of claims) {
      for (const index of ['articleId', 'lowerCaseKey'] as const) {
        if (!this.claims[index].get(claim[index])?.push(claim))
          this.claims[index].set(claim[index], [claim]);
      }
    }
    this.throughSequence = await getLatestSequence();
  }

  reloadIfStale(): Promise<void> {
    return db.transaction('r', db.citationKeys, db.clock, async () => {
      const isCurrent =
        this.throughSequence !== undefined &&
        (await db.citationKeys.where('sequence').above(this.throughSequence).count()) === 0;
      if (isCurrent) return;
      for (const claims of Object.values(this.claims)) claims.clear();
      await this.addClaims((await db.citationKeys.toArray()).filter(isLive));
    });
  }
}
