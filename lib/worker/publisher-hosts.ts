import { union } from 'es-toolkit';
import { browser } from 'wxt/browser';
import { updateFeedStates } from '@/lib/db/feeds';
import { listFeedsWithStates } from '@/lib/db/list-feeds';
import { defineLocal } from '@/lib/db/values';
import { parseFeedUrl } from '@/lib/model/feed-url';
import { getPublisherPermission } from '@/lib/sources/origins';

/**
 * The hosts, with their ports, that the user allowed for feeds on this device. A browser permission
 * alone is not consent: it may cover all sites, or have been granted for sync.
 */
const allowedHostsStore = defineLocal<string[]>('publisherHosts', []);

/**
 * Records the user's consent to fetch feeds from the hosts of `urls`, and makes the feeds that were
 * waiting for it due.
 */
export async function allowPublisherHosts(urls: string[]): Promise<void> {
  const hosts = urls.flatMap((url) => parseFeedUrl(url)?.host ?? []);
  await allowedHostsStore.update((allowedHosts) => union(allowedHosts, hosts));
  const waitingIds = (await listFeedsWithStates()).flatMap(({ feed, state }) =>
    hosts.includes(parseFeedUrl(state.problem?.url ?? '')?.host ?? '') ? feed.id : [],
  );
  await updateFeedStates(waitingIds, ({ problem, round, ...state }) => state);
}

/** Returns whether the host of `url` has both the user's consent and the browser's permission. */
export async function isPublisherHostAllowed(url: string): Promise<boolean> {
  const host = parseFeedUrl(url)?.host;
  if (!host || !(await allowedHostsStore.get()).includes(host)) return false;
  return browser.permissions.contains(getPublisherPermission(url));
}
