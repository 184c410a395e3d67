import { uniq } from 'es-toolkit';
import { listFeeds } from '@/lib/db/list-feeds';
import { openPage } from '@/lib/ui/kit/routes';
import { hasSourcePermission, requirePublisherPermission } from '@/lib/ui/require-host-permission';
import { isPublisherHostAllowed } from '@/lib/worker/publisher-hosts';
import type { FeedEntry } from '../feed-entries';

/** The route parameter that holds the initial text of "Add a journal". */
export const ENTRY_TEXT_PARAM = 'add';

const listUrls = (entries: FeedEntry[]): string[] =>
  entries.flatMap(({ kind, text }) => (kind === 'url' ? text : []));
const hasCategory = (entries: FeedEntry[]): boolean =>
  entries.some(({ kind }) => kind === 'category');

/** Returns the host that following `entry` contacts, if any. */
export function getEntryHost(entry: FeedEntry): string | undefined {
  if (entry.kind === 'invalidUrl') return undefined;
  return entry.kind === 'url' ? entry.host : 'arXiv';
}

export function listEntryHosts(entries: FeedEntry[]): string[] {
  return uniq(entries.flatMap((entry) => getEntryHost(entry) ?? []));
}

/** Returns the sentence that must be on screen when the hosts of `entries` are requested. */
export function describeContactedHosts(entries: FeedEntry[]): string | undefined {
  const hosts = new Intl.ListFormat('en-GB').format(listEntryHosts(entries));
  return hosts ? `Tocsin will contact ${hosts}.` : undefined;
}

/** Requests the hosts of `entries` in one prompt. Call it first in a handler, on the full page. */
export async function requireEntryPermissions(entries: FeedEntry[]): Promise<void> {
  if (listEntryHosts(entries).length > 0)
    await requirePublisherPermission(listUrls(entries), hasCategory(entries) ? ['arxiv'] : []);
}

/**
 * Passes `text` to the full page and returns true if `entries` need a permission, which the popup
 * cannot request.
 */
export async function openFullPageIfNeeded(
  entries: FeedEntry[],
  text = entries.map((entry) => entry.text).join('\n'),
): Promise<boolean> {
  const states = await Promise.all([
    !hasCategory(entries) || hasSourcePermission('arxiv'),
    ...listUrls(entries).map(isPublisherHostAllowed),
  ]);
  if (states.every(Boolean)) return false;
  await openFullPageWithText(text);
  return true;
}

/** Opens "Add a journal" with `text`, on the welcome screen if nothing is followed. */
export async function openFullPageWithText(text: string): Promise<void> {
  openPage((await listFeeds()).length > 0 ? 'feeds' : 'inbox', { [ENTRY_TEXT_PARAM]: text });
}
