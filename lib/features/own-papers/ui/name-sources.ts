import { uniq } from 'es-toolkit';
import { listFeeds } from '@/lib/db/list-feeds';
import { getSourcePermission } from '@/lib/sources/origins';
import { isPopup, openPage } from '@/lib/ui/kit/routes';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import {
  hasSourcePermission,
  requireHostPermission,
  SERVICE_NAMES,
} from '@/lib/ui/require-host-permission';
import { buildDataConsentRequest, hasDataConsent } from '@/lib/worker/data-consent';
import { getNameSource, listAdditions, type NameSource } from '../additions';

const RECIPIENT_NAMES: Record<NameSource, string> = { pubmed: 'NCBI', arxiv: 'arXiv' };

/** Returns the sources that the check for new papers searches. */
export function useNameSources(): NameSource[] {
  return uniq(
    useLiveQuery(listAdditions, [], []).flatMap((addition) => getNameSource(addition) ?? []),
  );
}

export function formatSources(sources: NameSource[]): string {
  return sources.map((source) => SERVICE_NAMES[source]).join(' and ');
}

export function formatRecipients(sources: NameSource[]): string {
  return sources.map((source) => RECIPIENT_NAMES[source]).join(' and ');
}

/**
 * Requests arXiv's hosts and, if `sendsName`, the consent for names. A prompt would close the popup,
 * so it returns false if one is needed there. Call it before any `await` in the click handler.
 */
export async function requestArxivAccess(sendsName: boolean): Promise<boolean> {
  if (isPopup()) {
    const hasConsent = !sendsName || (await hasDataConsent('names'));
    return hasConsent && hasSourcePermission('arxiv');
  }
  await requireHostPermission(SERVICE_NAMES.arxiv, {
    ...getSourcePermission('arxiv'),
    ...(sendsName && buildDataConsentRequest('names')),
  });
  return true;
}

/** Opens the form on the full page. The welcome screen exists only while no feed is followed. */
export async function openFinderPage(author: string, source: NameSource): Promise<void> {
  if ((await listFeeds()).length === 0) openPage('inbox', { author, source });
  else openPage('settings', { author, source, show: 'papers' });
}
