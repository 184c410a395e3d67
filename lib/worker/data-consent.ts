import { browser, type Browser } from 'wxt/browser';
import { SourceError } from '@/lib/sources/source-error';

/**
 * The Mozilla data collection types that each use transmits. The manifest declares them as optional,
 * so the user can withdraw them in about:addons at any time.
 */
const DATA_USES = {
  names: {
    types: ['personallyIdentifyingInfo'],
    description: 'names and ORCIDs to PubMed or arXiv',
  },
  apiKey: { types: ['authenticationInfo'], description: 'your API key to NCBI' },
  webdav: {
    types: ['authenticationInfo', 'websiteContent'],
    description: 'your password and library to your server',
  },
  zoteroAccount: {
    types: ['authenticationInfo', 'websiteContent'],
    description: 'your key and papers to Zotero',
  },
  zoteroDesktop: { types: ['websiteContent'], description: 'papers to Zotero' },
};

export type DataUse = keyof typeof DATA_USES;

type Permissions = Browser.permissions.Permissions & { data_collection?: string[] };

/** Returns the `permissions.request` fields with which Firefox requests consent to `dataUse`. */
export function buildDataConsentRequest(dataUse: DataUse): Permissions {
  return import.meta.env.BROWSER === 'firefox' ? { data_collection: DATA_USES[dataUse].types } : {};
}

/** Call before each transmission. Always true in browsers without built-in data consent. */
export async function hasDataConsent(dataUse: DataUse): Promise<boolean> {
  if (import.meta.env.BROWSER !== 'firefox') return true;
  const { data_collection: grantedTypes }: Permissions = await browser.permissions.getAll();
  return DATA_USES[dataUse].types.every((type) => grantedTypes?.includes(type));
}

export function formatMissingConsent(dataUse: DataUse): string {
  return `Firefox does not have your consent for Tocsin to send ${DATA_USES[dataUse].description}.`;
}

/** Throws a user-facing `SourceError` unless the user currently consents to `dataUse`. */
export async function requireDataConsent(dataUse: DataUse): Promise<void> {
  if (await hasDataConsent(dataUse)) return;
  const advice = 'You can give it in about:addons, under “Permissions and data”.';
  throw new SourceError(`${formatMissingConsent(dataUse)} ${advice}`, 'refused');
}
