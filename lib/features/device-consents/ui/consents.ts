import { uniqBy } from 'es-toolkit';
import { allPubmedOptionsStore } from '@/lib/features/all-pubmed/state';
import { automaticBackupStore, updateAutomaticBackup } from '@/lib/features/backup/state';
import { citedForEnabledStore } from '@/lib/features/cited-for/citing-papers';
import { citationLookupEnabledStore } from '@/lib/features/cites-yours/weekly-state';
import { openCopyConsentStore } from '@/lib/features/fulltext/settings';
import { listAdditions } from '@/lib/features/own-papers/additions';
import { newPaperCheckEnabledStore } from '@/lib/features/own-papers/new-paper-state';
import { isAuthorFeed, type Feed } from '@/lib/model/feed';
import { parseFeedUrl } from '@/lib/model/feed-url';
import { EUROPE_PMC_PERMISSION } from '@/lib/sources/europepmc/access';
import { getSourceName, SERVICE_IDS } from '@/lib/sources/origins';
import { requestDataConsent } from '@/lib/ui/data-consent';
import {
  hasSourcePermission,
  requireHostPermission,
  requirePublisherPermission,
  requireSourcePermission,
  SERVICE_NAMES,
} from '@/lib/ui/require-host-permission';
import { hasDataConsent } from '@/lib/worker/data-consent';
import { sendRequest } from '@/lib/worker/messaging';
import { isPublisherHostAllowed } from '@/lib/worker/publisher-hosts';

/** A permission or device-local switch, which a backup cannot carry. */
export interface DeviceConsent {
  name: string;
  /** What the user agrees to, or what fails without it. */
  description: string;
  isEnabled: () => Promise<boolean>;
  /** Must be called during a user gesture. */
  enable: () => Promise<unknown>;
}

const SWITCHES: DeviceConsent[] = [
  {
    name: 'Weekly backups',
    description: 'Saved in your downloads folder.',
    isEnabled: async () => (await automaticBackupStore.get()).state === 'on',
    enable: () => updateAutomaticBackup({ state: 'on' }),
  },
  {
    name: 'All of PubMed',
    description: 'Downloads about 20 MB a day.',
    isEnabled: async () => (await allPubmedOptionsStore.get()).on,
    enable: () => allPubmedOptionsStore.update((options) => ({ ...options, on: true })),
  },
  {
    name: 'Who cites your papers',
    description: 'Tells NCBI once a week which papers you watch.',
    isEnabled: citationLookupEnabledStore.get,
    enable: () => citationLookupEnabledStore.set(true),
  },
  {
    name: 'New papers of yours',
    description: 'Sends your or your supervisor’s name daily to its source, NCBI or arXiv.',
    isEnabled: async () =>
      (await newPaperCheckEnabledStore.get()) ?? (await listAdditions()).length === 0,
    enable: () => requestDataConsent('names').then(() => newPaperCheckEnabledStore.set(true)),
  },
  {
    name: 'Cited for',
    description: 'Shows NCBI which papers you found interesting.',
    isEnabled: citedForEnabledStore.get,
    enable: () => citedForEnabledStore.set(true).then(() => sendRequest('fetchCitingSentences')),
  },
  {
    name: 'Free copies',
    description: 'Tells Europe PMC which PDF you open.',
    isEnabled: openCopyConsentStore.get,
    enable: () =>
      requireHostPermission('Europe PMC', EUROPE_PMC_PERMISSION).then(() =>
        openCopyConsentStore.set(true),
      ),
  },
];

const ACCESS_DESCRIPTION = 'What you follow there is not fetched without it.';

const AUTHOR_CONSENT: DeviceConsent = {
  name: 'Followed authors',
  description: 'Sends their names to PubMed or arXiv. They are not fetched without it.',
  isEnabled: () => hasDataConsent('names'),
  enable: () => requestDataConsent('names'),
};

/** Returns the permissions that `feeds` need, followed by all switches. */
export function listDeviceConsents(feeds: Feed[]): DeviceConsent[] {
  const sourceConsents = SERVICE_IDS.filter((source) =>
    feeds.some((feed) => getSourceName(feed) === source),
  ).map((source) => ({
    name: `Access to ${SERVICE_NAMES[source]}`,
    description: ACCESS_DESCRIPTION,
    isEnabled: () => hasSourcePermission(source),
    enable: () => requireSourcePermission(source),
  }));
  const urls = feeds.flatMap((feed) => (feed.kind === 'publisher' && parseFeedUrl(feed.url)) || []);
  const hostConsents = uniqBy(urls, ({ host }) => host).map(({ host, href }) => ({
    name: `Access to ${host}`,
    description: ACCESS_DESCRIPTION,
    isEnabled: () => isPublisherHostAllowed(href),
    enable: () => requirePublisherPermission([href]),
  }));
  return [
    ...sourceConsents,
    ...hostConsents,
    ...(feeds.some(isAuthorFeed) ? [AUTHOR_CONSENT] : []),
    ...SWITCHES,
  ];
}
