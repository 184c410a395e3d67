import { chunk } from 'es-toolkit';
import { getArticles, saveArticles } from '@/lib/db/articles';
import { DAY_MS } from '@/lib/model/time/days';
import { findWorks } from '@/lib/sources/pubmed/find-works';
import { SourceError } from '@/lib/sources/source-error';
import { getWatchedArticles, listMissingPubmedWorks } from './watch-list';
import { citationLookupEnabledStore, identifierLookupsStore } from './weekly-state';

const RETRY_INTERVAL_MS = 7 * DAY_MS;
const BATCH_SIZE = 50;

/** Permits and schedules the lookup of `articleIds`, at the user's request on this device. */
export async function requestIdentifierLookup(articleIds: number[]): Promise<void> {
  const newLookups = Object.fromEntries(articleIds.map((id) => [id, { isRequested: true }]));
  await identifierLookupsStore.update((lookups) => ({ ...lookups, ...newLookups }));
}

/**
 * Like `requestIdentifierLookup`, but omits the articles without a DOI. Their lookup sends title
 * words, which may be those of an unpublished manuscript, so watching one does not permit it.
 */
export async function requestDoiLookup(articleIds: number[]): Promise<void> {
  const articles = await getArticles(articleIds);
  await requestIdentifierLookup(articles.flatMap(({ id, ids }) => (ids.doi ? id : [])));
}

/**
 * Stores the PubMed records of the watched works that lack one, because most references give only a
 * PMID. Without the weekly lookup, names only the papers passed to `requestIdentifierLookup` and
 * the user's own that are not from arXiv. Returns whether any record was stored.
 */
export async function lookUpMissingIdentifiers(): Promise<boolean> {
  const [lookups, isWeeklyLookupEnabled] = await Promise.all([
    identifierLookupsStore.get(),
    citationLookupEnabledStore.get(),
  ]);
  const dueArticles = (await getWatchedArticles()).flatMap(({ article, isOwn }) => {
    const { isRequested, completedAt = 0 } = lookups[article.id] ?? {};
    const isPermitted =
      (isOwn && article.source !== 'arxiv') || isWeeklyLookupEnabled || isRequested;
    const isDue = Math.abs(Date.now() - completedAt) >= RETRY_INTERVAL_MS;
    return isPermitted && isDue && listMissingPubmedWorks(article).length > 0 ? article : [];
  });
  let hasStoredRecords = false;
  try {
    for (const batch of chunk(dueArticles, BATCH_SIZE)) {
      const records = (await findWorks(batch.flatMap(listMissingPubmedWorks))).filter(
        (record) => !!record,
      );
      await saveArticles(records.map((record) => ({ record })));
      hasStoredRecords ||= records.length > 0;
      await identifierLookupsStore.update((current) => ({
        ...current,
        ...Object.fromEntries(
          batch.map(({ id }) => [id, { ...current[id], completedAt: Date.now() }]),
        ),
      }));
    }
  } catch (error) {
    // The remaining articles are still due at the next poll.
    if (!(error instanceof SourceError)) throw error;
  }
  return hasStoredRecords;
}
