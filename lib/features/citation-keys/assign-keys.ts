import { uniq, uniqBy } from 'es-toolkit';
import { addKeyBatches } from '@/lib/db/batches/add-batches';
import { db } from '@/lib/db/database';
import { incrementClock, isLive, withUserDataTransaction } from '@/lib/db/user-data-rows';
import { generateKey } from '@/lib/formats/keys/pattern';
import { createKeyAllocator } from '@/lib/formats/keys/unique';
import type { Article } from '@/lib/model/article';
import type { ClaimCache } from './claim-cache';
import { keyPatternSetting } from './key-pattern';
import { getCitationKeys } from './queries';

/** Like `getCitationKeys`, but first assigns a permanent key to each article that has none. */
export function assignKeys(
  articles: Article[],
  cache?: ClaimCache,
): Promise<Map<number, string[]>> {
  return withUserDataTransaction([db.citationKeys, db.keyBatches, db.settings], async () => {
    const articleIds = articles.map(({ id }) => id);
    const keys = await getCitationKeys(articleIds, cache?.getClaims);
    const keylessArticles = uniqBy(articles, ({ id }) => id).filter(({ id }) => !keys.has(id));
    if (keylessArticles.length === 0) return keys;
    const pattern = await keyPatternSetting.get();
    const baseKeys = keylessArticles.map((article) => generateKey(article, pattern));
    const allocateKey = createKeyAllocator(
      cache?.claimedKeys ?? new Set(await getKeysWithPrefixes(baseKeys)),
    );
    const claims = await addKeyBatches(
      keylessArticles.map(({ id }, index) => ({
        articleId: id,
        key: allocateKey(baseKeys[index]),
      })),
      await incrementClock(),
    );
    await cache?.addClaims(claims);
    for (const { articleId, key } of claims) keys.set(articleId, [key]);
    return keys;
  });
}

async function getKeysWithPrefixes(prefixes: string[]): Promise<string[]> {
  const claimLists = await Promise.all(
    uniq(prefixes).map((prefix) =>
      db.citationKeys.where('lowerCaseKey').startsWith(prefix.toLowerCase()).toArray(),
    ),
  );
  return claimLists.flatMap((claims) =>
    claims.filter(isLive).map(({ lowerCaseKey }) => lowerCaseKey),
  );
}
