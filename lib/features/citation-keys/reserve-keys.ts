import { addKeyBatches } from '@/lib/db/batches/add-batches';
import { db } from '@/lib/db/database';
import { addUserDataRows, incrementClock, withUserDataTransaction } from '@/lib/db/user-data-rows';
import { isValidKey } from '@/lib/formats/keys/unique';
import type { CitationKey } from '@/lib/model/citation-key';
import { createClaim } from '@/lib/model/create-claim';
import type { ClaimCache } from './claim-cache';
import { getCitationKeys, getKeyOwners } from './queries';

interface KeyRequest {
  articleId: number;
  key: string;
  /** If true, exports use this key. Otherwise the article's preferred key is unchanged. */
  isPreferred?: boolean;
}

/**
 * Reserves the keys from an imported file and returns the new claims. Skips a key that another
 * article owns or that is invalid in TeX.
 */
export function reserveKeys(requests: KeyRequest[], cache?: ClaimCache): Promise<CitationKey[]> {
  return withUserDataTransaction([db.citationKeys, db.keyBatches], async () => {
    const requestedKeys = requests.map(({ key }) => key);
    const articleIds = requests.map(({ articleId }) => articleId);
    const owners = await getKeyOwners(requestedKeys, cache?.getVerifiedClaims);
    const keysByArticle = await getCitationKeys(articleIds, cache?.getVerifiedClaims);
    const clock = await incrementClock();
    const { time: now, computer: changedBy } = clock;
    // IDs with a common prefix are much faster to insert than random ones.
    const idPrefix = crypto.randomUUID();
    const firstKeys: KeyRequest[] = [];
    const otherClaims: CitationKey[] = [];
    for (const { articleId, key, isPreferred } of requests) {
      if (!isValidKey(key) || (owners.get(key.toLowerCase()) ?? articleId) !== articleId) continue;
      const keys = keysByArticle.get(articleId) ?? [];
      if (isPreferred ? keys[0] === key : keys.includes(key)) continue;
      if (!isPreferred && keys.length === 0) firstKeys.push({ articleId, key });
      else {
        otherClaims.push({
          ...createClaim(articleId, key, now, `${idPrefix}-${otherClaims.length}`),
          ...(isPreferred ? { preferredAt: now } : { secondary: true }),
        });
      }
      owners.set(key.toLowerCase(), articleId);
      keysByArticle.set(articleId, isPreferred ? [key, ...keys] : [...keys, key]);
    }
    const claims = [...(await addKeyBatches(firstKeys, clock)), ...otherClaims];
    await addUserDataRows(db.citationKeys, otherClaims);
    await cache?.addClaims(claims.map((claim) => ({ ...claim, changedBy })));
    return claims;
  });
}
