import { chunk, difference, mapValues, uniqBy } from 'es-toolkit';
import { getArticlesByAlias } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { getRowsByIndex } from '@/lib/db/get-rows-by-index';
import type { Changes } from '@/lib/db/indexes/cursor';
import { updateIndex } from '@/lib/db/indexes/update-index';
import { getIdentifierAliases, getLookupAliases } from '@/lib/model/aliases';
import type { Article, Notice } from '@/lib/model/article';
import { getWarningType } from '@/lib/model/notices';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { addNotices } from './add-notices';
import { FlaggedWorks, toPreprintNotices, getJournalVersions, NOTICE_TYPES } from './flagged-works';
import {
  updateLibraryWarnings,
  flaggedIdentitiesStore,
  flaggedListVersionStore,
  flaggedPmidsStore,
  noticeScanIndex,
  type FeedNotice,
  type NoticeScan,
} from './notices';

/** The number of newly flagged aliases that are looked up at once. */
const ALIAS_BATCH_SIZE = 5000;

/**
 * Matches the stored articles against the lists of flagged records locally. It reads the articles
 * that changed since the last scan, and those that share an alias with a newly flagged record.
 */
export async function flagArticles(onArticles: () => void): Promise<NoticeScan> {
  const flaggedWorks = new FlaggedWorks();
  const listVersion = await flaggedListVersionStore.get();
  const checkArticles = async (articles: Article[], feedNotices: FeedNotice[]): Promise<void> => {
    const newNotices = await findNewNotices(flaggedWorks, articles, feedNotices);
    if (newNotices.size > 0 && (await addNotices(newNotices)) > 0) onArticles();
  };
  // An article that gains a notice is logged, so it is visited again.
  const applyChanges = async (scan: NoticeScan, changes: Changes<Article>): Promise<void> => {
    scan.matchedLists ??= (await readListAdditions(listVersion)).matchedLists;
    const feedNotices = changes.rows.flatMap(extractFeedNotices);
    const affectedArticles = await getArticlesByAlias(
      feedNotices.flatMap(({ ids }) => getIdentifierAliases(ids)),
    );
    await checkArticles(
      [...changes.rows, ...affectedArticles],
      [...scan.feedNotices, ...feedNotices],
    );
    recordChanges(scan, changes, feedNotices);
  };
  const matchListAdditions = async (scan: NoticeScan): Promise<boolean> => {
    if (scan.matchedLists?.version === listVersion) return false;
    const { aliases, matchedLists } = await readListAdditions(listVersion, scan.matchedLists);
    for (const batch of chunk(aliases, ALIAS_BATCH_SIZE)) {
      const preprints = await getRowsByIndex(db.articles, 'otherVersions', batch);
      await checkArticles([...(await getArticlesByAlias(batch)), ...preprints], scan.feedNotices);
    }
    scan.matchedLists = matchedLists;
    return true;
  };
  await updateIndex(noticeScanIndex, { applyChanges, amendState: matchListAdditions });
  const { state } = await updateIndex(noticeScanIndex, { applyChanges });
  await updateLibraryWarnings();
  return state;
}

/** Returns the aliases of the records that were flagged or identified after `previous`, if given. */
async function readListAdditions(
  version: number,
  previous?: NoticeScan['matchedLists'],
): Promise<Pick<NoticeScan, 'matchedLists'> & { aliases: string[] }> {
  const [lists, identities] = await Promise.all([
    flaggedPmidsStore.get(),
    flaggedIdentitiesStore.get(),
  ]);
  const pmidCounts = mapValues(lists, ({ length }) => length);
  const matchedLists = { version, pmidCounts, identityCount: identities.length };
  if (!previous) return { matchedLists, aliases: [] };
  const newPmids = new Set(
    NOTICE_TYPES.flatMap((type) => lists[type].slice(previous.pmidCounts[type])).map(String),
  );
  const newIdentities = identities.filter(
    ({ ids: { pmid = '' } }, index) => index >= previous.identityCount || newPmids.has(pmid),
  );
  const aliases = [
    ...[...newPmids].flatMap((pmid) => getIdentifierAliases({ pmid })),
    ...newIdentities.flatMap(getLookupAliases),
  ];
  return { matchedLists, aliases };
}

/** Returns the notices of `articles` and of their preprints, by article ID. */
async function findNewNotices(
  flaggedWorks: FlaggedWorks,
  articles: Article[],
  feedNotices: FeedNotice[],
): Promise<Map<number, Notice[]>> {
  const noticeLists = await flaggedWorks.findNotices(articles, feedNotices);
  const noticesById = new Map<number, Notice[]>();
  const queueNotices = (id: number, notices: Notice[]): void => {
    if (notices.length > 0) noticesById.set(id, [...(noticesById.get(id) ?? []), ...notices]);
  };
  for (const [index, { id, form, notices, versionIds = [] }] of articles.entries()) {
    queueNotices(id, noticeLists[index]);
    if (form !== 'preprint')
      for (const versionId of versionIds) queueNotices(versionId, toPreprintNotices(notices));
  }
  return noticesById;
}

function recordChanges(
  scan: NoticeScan,
  { articleIds, rows }: Changes<Article>,
  feedNotices: FeedNotice[],
): void {
  const replaceIds = (ids: number[], isIncluded: (article: Article) => unknown): number[] => [
    ...difference(ids, articleIds),
    ...rows.filter(isIncluded).map(({ id }) => id),
  ];
  scan.flaggedIds = replaceIds(scan.flaggedIds, ({ notices }) => getWarningType(notices));
  scan.unidentifiedIds = replaceIds(scan.unidentifiedIds, needsIdentity);
  scan.feedNotices = uniqBy(
    [...scan.feedNotices, ...feedNotices.filter(({ notice }) => notice.type !== 'erratum')],
    (feedNotice) => JSON.stringify(feedNotice),
  );
}

function extractFeedNotices({
  noticeOf: noticeTargets = [],
  ids: { pmid },
}: Article): FeedNotice[] {
  return noticeTargets.map(({ type, ids }) => ({ ids, notice: omitUndefined({ type, pmid }) }));
}

/**
 * Returns whether `article` or its journal version can be matched only by fingerprint, for lack of
 * a PMID. Must not depend on marks, or the requests would reveal them.
 */
function needsIdentity(article: Article): boolean {
  // Few of the journal versions of arXiv's papers are in PubMed.
  if (article.source === 'arxiv') return false;
  const versions = getJournalVersions(article);
  if (versions.length > 0 && versions.every(({ ids }) => !ids.pmid)) return true;
  return article.source === 'import' && !article.ids.pmid;
}
