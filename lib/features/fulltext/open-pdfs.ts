import { withTimeout } from 'es-toolkit';
import { browser } from 'wxt/browser';
import { getArticles } from '@/lib/db/articles';
import { loadOtherVersions } from '@/lib/db/get-articles';
import { getLibraryEntries } from '@/lib/db/library';
import { toIsoDate } from '@/lib/model/time/days';
import { findOpenCopy } from '@/lib/sources/europepmc/open-copy';
import { emitChange } from '@/lib/worker/events';
import { needsOpenCopy } from './links';
import { flagAsOpened } from './opened-flag';
import { getPdfLinks } from './pdf-links';
import { libraryProxySetting, openCopyConsentStore } from './settings';

/**
 * Timeout of the Europe PMC lookup, in milliseconds. The user is waiting, so the publisher's page
 * opens after it.
 */
const LOOKUP_TIMEOUT_MS = 4000;
/** Each PDF is a tab, and publishers block an IP address that requests many at once. */
const MAX_PDF_COUNT = 20;

interface OpenPdfsResult {
  /** The label of each opened link. */
  labels: string[];
  hasLookupFailed: boolean;
}

/**
 * Opens the preferred link of each of `articleIds` in a background tab, in order. After one failed
 * lookup, the remaining articles open without one.
 */
export async function openPdfs(articleIds: number[]): Promise<OpenPdfsResult> {
  if (articleIds.length > MAX_PDF_COUNT)
    throw new Error(`Open PDF opens up to ${MAX_PDF_COUNT} tabs at once. Select fewer articles.`);
  const articles = await getArticles(articleIds);
  if (articles.length === 0) throw new Error('This article is no longer stored.');
  const [entries, proxy, hasConsent] = await Promise.all([
    getLibraryEntries(articles.map(({ id }) => id)),
    libraryProxySetting.get(),
    openCopyConsentStore.get(),
  ]);
  const access = { proxy, today: toIsoDate(Date.now()) };
  const result: OpenPdfsResult = { labels: [], hasLookupFailed: false };
  for (const [index, article] of articles.entries()) {
    const links = getPdfLinks(article, access, entries[index], await loadOtherVersions(article));
    let [link] = links;
    if (hasConsent && !result.hasLookupFailed && needsOpenCopy(article, links)) {
      try {
        link = (await withTimeout(() => findOpenCopy(article.ids), LOOKUP_TIMEOUT_MS)) ?? link;
      } catch {
        result.hasLookupFailed = true;
      }
    }
    await browser.tabs.create({ url: link.url, active: false });
    result.labels.push(link.label);
    if (await flagAsOpened(article.id)) emitChange('flags');
  }
  return result;
}
