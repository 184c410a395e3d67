import { compact, union } from 'es-toolkit';
import { db, type UserDataTableName } from '@/lib/db/database';
import { readClock } from '@/lib/db/user-data-rows';
import type { Flag } from '@/lib/model/annotations';
import { getOwningClaim, isFallbackClaimId } from '@/lib/model/citation-key';
import type { UserData } from '@/lib/model/user-data';
import { queryClaims, type AuthoredClaim } from './queries';

// The undo of a join retains the claims that the user has cited on this device. The `exported` flag
// cannot identify them, because an export leaves another device's flag as it is.

const KEY_PREFIX = 'citedClaims:';
/** The number of consecutive article IDs whose claims share a row. */
const ARTICLES_PER_ROW = 256;

export type CitedRowFilter = (
  table: UserDataTableName,
  row: { id?: string; name?: string; articleId?: number },
) => boolean;

/**
 * Records those of `claims` that a merge wrote, or whose article's flag in `exportedFlags` it wrote.
 * Writes nothing if they are recorded already.
 */
export async function recordCitedClaims(
  claims: AuthoredClaim[],
  exportedFlags: UserData<Flag>[],
): Promise<void> {
  const { computer } = await readClock();
  const remotelyFlaggedIds = new Set(
    exportedFlags.flatMap(({ articleId, changedBy }) => (changedBy === computer ? [] : articleId)),
  );
  const claimsByKey = Map.groupBy(
    claims.filter(
      ({ id, articleId, changedBy }) =>
        changedBy !== computer || isFallbackClaimId(id) || remotelyFlaggedIds.has(articleId),
    ),
    ({ articleId }) => `${KEY_PREFIX}${Math.floor(articleId / ARTICLES_PER_ROW)}`,
  );
  if (claimsByKey.size === 0) return;
  await db.transaction('rw', db.local, async () => {
    const storedRows = await db.local.bulkGet([...claimsByKey.keys()]);
    const changedRows = [...claimsByKey].flatMap(([key, rowClaims], index) => {
      const storedIds = (storedRows[index]?.value ?? []) as string[];
      const value = union(
        storedIds,
        rowClaims.map(({ id }) => id),
      );
      return value.length > storedIds.length ? { key, value } : [];
    });
    if (changedRows.length > 0) await db.local.bulkPut(changedRows);
  });
}

/**
 * Returns a filter that matches the recorded claims and the `exported` flags of their articles. It
 * also matches the claims that own their keys, whose `heldHere` decides a conflict.
 */
export async function loadCitedRowFilter(): Promise<CitedRowFilter> {
  const rows = await db.local.where('key').startsWith(KEY_PREFIX).toArray();
  const claims = compact(
    await db.citationKeys.bulkGet(rows.flatMap(({ value }) => value as string[])),
  );
  const keys = claims.map(({ lowerCaseKey }) => lowerCaseKey);
  const owningClaims = [...(await queryClaims('lowerCaseKey', keys)).values()].map(getOwningClaim);
  const claimIds = new Set<unknown>([...claims, ...owningClaims].map(({ id }) => id));
  const articleIds = new Set<unknown>(claims.map(({ articleId }) => articleId));
  return (table, { id, name, articleId }) =>
    table === 'flags'
      ? name === 'exported' && articleIds.has(articleId)
      : table === 'citationKeys' && claimIds.has(id);
}
