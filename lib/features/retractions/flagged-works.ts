import { groupBy, mapValues, once } from 'es-toolkit';
import { readIndex } from '@/lib/db/indexes/stored-index';
import { getIdentifierAliases, parseIdentifierAlias, getLookupAliases } from '@/lib/model/aliases';
import type { Notice } from '@/lib/model/article';
import {
  createIdentifierFingerprint,
  computeFingerprint,
  type FingerprintInput,
  type Fingerprint,
} from '@/lib/model/fingerprint';
import { getWarningType, type WarningType } from '@/lib/model/notices';
import { isSameWork } from '@/lib/model/same-work';
import { WorkIndex } from '@/lib/model/work-index';
import {
  flaggedIdentitiesStore,
  flaggedPmidsStore,
  noticeScanIndex,
  type FeedNotice,
} from './notices';

export const NOTICE_TYPES = ['retraction', 'concern', 'erratum'] as const;

/**
 * Looks up articles in PubMed's lists of flagged records. Each list is loaded lazily and at most
 * once.
 */
export class FlaggedWorks {
  private readonly loadIdentities = once(flaggedIdentitiesStore.get);
  private readonly loadPmidSets = once(async () =>
    mapValues(await flaggedPmidsStore.get(), (pmids) => new Set(pmids)),
  );

  /**
   * Returns the notices for each of `articles`, including, for a preprint, those of its journal
   * version.
   */
  async findNotices(articles: FingerprintInput[], feedNotices: FeedNotice[]): Promise<Notice[][]> {
    const fingerprintGroups = articles.map((article) => [
      computeFingerprint(article),
      ...getJournalVersions(article),
    ]);
    const [pmidSets, resolvePmid] = await Promise.all([
      this.loadPmidSets(),
      this.createPmidResolver(fingerprintGroups.flat()),
    ]);
    const noticesByAlias: Partial<Record<string, FeedNotice[]>> = groupBy(
      feedNotices.flatMap((feedNotice) =>
        getIdentifierAliases(feedNotice.ids).map((alias) => ({ ...feedNotice, alias })),
      ),
      ({ alias }) => alias,
    );
    const getWorkNotices = (work: Fingerprint): Notice[] => {
      const pmid = Number(resolvePmid(work));
      const matchingNotices = getIdentifierAliases(work.ids)
        .flatMap((alias) => noticesByAlias[alias] ?? [])
        .filter(({ ids }) => isSameWork(work, createIdentifierFingerprint(ids)));
      return [
        ...matchingNotices.map(({ notice }) => notice),
        ...NOTICE_TYPES.filter((type) => pmidSets[type].has(pmid)).map((type) => ({ type })),
      ];
    };
    return fingerprintGroups.map(([articleFingerprint, ...versions]) => [
      ...getWorkNotices(articleFingerprint),
      ...toPreprintNotices(versions.flatMap(getWorkNotices)),
    ]);
  }

  private async createPmidResolver(
    works: Fingerprint[],
  ): Promise<(work: Fingerprint) => string | undefined> {
    const requestedAliases = new Set(
      works.filter(({ ids }) => !ids.pmid).flatMap(getLookupAliases),
    );
    const workIndex = new WorkIndex<{ fingerprint: Fingerprint }>();
    for (const work of requestedAliases.size > 0 ? await this.loadIdentities() : []) {
      if (getLookupAliases(work).some((alias) => requestedAliases.has(alias)))
        workIndex.add({ fingerprint: work });
    }
    const findPmid = (work: Fingerprint): string | undefined =>
      workIndex.find(work).at(0)?.fingerprint.ids.pmid;
    // Falls back to the identifiers alone: an entry whose metadata contradicts its DOI still links
    // to the flagged paper.
    return (work) =>
      work.ids.pmid ?? findPmid(work) ?? findPmid(createIdentifierFingerprint(work.ids));
  }
}

/**
 * Returns the locally stored notices for each of `works`, which need not be stored articles. Sends
 * no request.
 */
export async function findLocalNotices(works: FingerprintInput[]): Promise<Notice[][]> {
  const scan = await readIndex(noticeScanIndex);
  return new FlaggedWorks().findNotices(works, scan?.state.feedNotices ?? []);
}

/**
 * Converts a journal version's `notices` to notices for its preprint. Retractions and concerns
 * apply to the preprint; errata do not.
 */
export function toPreprintNotices(notices: Notice[] = []): Notice[] {
  return notices
    .filter(({ type }) => type !== 'erratum')
    .map((notice) => ({ ...notice, ofJournalVersion: true }));
}

/**
 * Returns fingerprints of the journal versions in a preprint's `otherVersions`, which need not be
 * stored.
 */
export function getJournalVersions({ form, otherVersions = [] }: FingerprintInput): Fingerprint[] {
  if (form !== 'preprint') return [];
  const versionIdentifiers = otherVersions
    .map(parseIdentifierAlias)
    .filter(({ pmid, doi }) => pmid ?? doi);
  return versionIdentifiers.map(createIdentifierFingerprint);
}

/** Returns the most severe warning among `notices` and the locally stored notices for `ids`. */
export async function findWarningType({
  ids,
  notices = [],
}: Pick<FingerprintInput, 'ids' | 'notices'>): Promise<WarningType | undefined> {
  const [localNotices] = await findLocalNotices([{ ids, form: 'article', title: [], authors: [] }]);
  return getWarningType([...notices, ...localNotices]);
}
