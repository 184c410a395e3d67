import { db } from '@/lib/db/database';
import { isLive } from '@/lib/db/user-data-rows';
import { defineSetting } from '@/lib/db/values';

// Each opened issue is one settings row, so it is synced and backed up, and merges with the issues
// opened on other devices. Its value is the `getOpenedKey` of its articles at that time.

const KEY_PREFIX = 'openedIssue:';

const getKeyPrefix = (journalId = ''): string => KEY_PREFIX + (journalId && `${journalId}:`);

/** Maps an issue's key to its `getOpenedKey` when it was last opened. */
export type OpenedIssues = Map<string, string>;

export async function getOpenedIssues(journalId?: string): Promise<OpenedIssues> {
  const prefix = getKeyPrefix(journalId);
  const rows = await db.settings.where('key').startsWith(prefix).toArray();
  return new Map(
    rows.filter(isLive).map(({ key, value }) => [key.slice(prefix.length), String(value)]),
  );
}

/**
 * Records that the user has seen an issue through `openedKey`. This is not a command, because the
 * undo key must still revert the user's last mark.
 */
export async function recordOpenedIssue(
  journalId: string,
  issueKey: string,
  openedKey: string,
): Promise<void> {
  const setting = defineSetting(getKeyPrefix(journalId) + issueKey, '');
  if ((await setting.get()) < openedKey) await setting.set(openedKey);
}
