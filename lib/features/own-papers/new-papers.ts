import { intersection, orderBy } from 'es-toolkit';
import type { ArticleRecord } from '@/lib/model/article';
import { DAY_MS, HOUR_MS } from '@/lib/model/time/days';
import { SourceError } from '@/lib/sources/source-error';
import { isCommonSurname } from '@/lib/text/common-surnames';
import { requireDataConsent } from '@/lib/worker/data-consent';
import { getOwnPapers, listAdditions, type OwnPaperAddition } from './additions';
import { parseNameVariants, type NameVariant } from './author-query';
import { matchesName } from './author-search';
import { clusterMentions } from './cluster-mentions';
import { findMention, toOwnPaper, type AuthorMention } from './mentions';
import { fetchNewMentions } from './new-mentions';
import {
  listProposals,
  newPaperCheckEnabledStore,
  newPaperChecksStore,
  newPaperErrorStore,
  type NewPaper,
  type NewPaperCheck,
} from './new-paper-state';

/** Less than a day, so that the check does not drift to a later fetch each day. */
const CHECK_INTERVAL_MS = 20 * HOUR_MS;
/** Number of an addition's newest papers with which new records are compared. */
const MAX_COMPARED_PAPER_COUNT = 200;
/** With more unlinked records than this in one check, they are taken to be by namesakes. */
const MAX_UNLINKED_COUNT = 3;
/** How long an answered paper is retained, so that an undo can propose it again. */
const ANSWERED_RETENTION_MS = 30 * DAY_MS;

/**
 * Searches each addition's source for new papers under its name, if enabled. Unless `isUserRequest`
 * is set, checks each addition at most once a day. Never adds a paper.
 */
export async function checkForNewPapers(isUserRequest = false): Promise<void> {
  if (!(await newPaperCheckEnabledStore.get())) return;
  let errorMessage = '';
  for (const addition of await listAdditions()) {
    const lastCheck = (await newPaperChecksStore.get())[addition.id];
    const elapsedMs = Math.abs(Date.now() - (lastCheck?.checkedAt ?? addition.addedAt));
    if (!isUserRequest && elapsedMs < CHECK_INTERVAL_MS) continue;
    try {
      await checkAddition(addition, lastCheck);
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      errorMessage = error.message;
    }
  }
  if (errorMessage !== (await newPaperErrorStore.get())) await newPaperErrorStore.set(errorMessage);
}

async function checkAddition(addition: OwnPaperAddition, lastCheck?: NewPaperCheck): Promise<void> {
  const records = (await getOwnPapers([addition])).map(({ record }) => record);
  // Keeps the readings of a name that the papers confirm. Pasted papers have no such name.
  const nameVariants = (addition.author?.names ?? [addition.name])
    .flatMap(parseNameVariants)
    .filter((variant) => records.some((record) => toKnownMention(record, [variant], addition)));
  if (nameVariants.length === 0) return;
  await requireDataConsent('names');

  const checkedAt = Date.now();
  const { mentions, examinedIds } = await fetchNewMentions(addition, {
    nameVariants,
    lastCheckedAt: lastCheck?.checkedAt,
    examinedIds: [...(lastCheck?.examinedIds ?? []), ...records.map(getRecordId)],
  });
  const knownMentions = orderBy(records, [({ year = 0 }) => year], ['desc'])
    .slice(0, MAX_COMPARED_PAPER_COUNT)
    .flatMap((record) => toKnownMention(record, nameVariants, addition) ?? []);
  const newPapers = selectNewPapers(mentions, knownMentions, addition.author?.orcid);

  const openIds = (await listProposals()).map(({ record }) => getRecordId(record));
  const retainedPapers = (lastCheck?.papers ?? []).filter(
    ({ record, foundAt }) =>
      openIds.includes(getRecordId(record)) || checkedAt - foundAt < ANSWERED_RETENTION_MS,
  );
  const check = { checkedAt, examinedIds, papers: [...retainedPapers, ...newPapers] };
  // The addition may have been undone during the requests.
  if ((await listAdditions()).some(({ id }) => id === addition.id))
    await newPaperChecksStore.update((checks) => ({ ...checks, [addition.id]: check }));
}

const getRecordId = ({ ids }: ArticleRecord): string => ids.pmid ?? ids.doi ?? '';

/** Stored records lack affiliations and ORCIDs, so those of the addition are substituted. */
function toKnownMention(
  record: ArticleRecord,
  nameVariants: NameVariant[],
  { author }: OwnPaperAddition,
): AuthorMention | undefined {
  const mention = findMention(record, (person) =>
    nameVariants.some((variant) => matchesName(person, variant)),
  );
  if (!mention) return undefined;
  mention.person.orcid = author?.orcid;
  mention.person.affiliations = author?.institution ? [author.institution] : [];
  return mention;
}

/**
 * Returns the `mentions` that cluster with `knownMentions`, and the others only if the name is rare
 * enough for them to be the same person's. Another ORCID rules a mention out.
 */
function selectNewPapers(
  mentions: AuthorMention[],
  knownMentions: AuthorMention[],
  orcid?: string,
): NewPaper[] {
  const candidates = mentions.filter(({ person }) => !orcid || (person.orcid ?? orcid) === orcid);
  const linkedMentions = new Set(
    clusterMentions([...knownMentions, ...candidates])
      .filter((cluster) => intersection(cluster, knownMentions).length > 0)
      .flat(),
  );
  const unlinkedCount = candidates.filter((mention) => !linkedMentions.has(mention)).length;
  return candidates.flatMap((mention) => {
    const isLinked = linkedMentions.has(mention);
    const isRareName =
      unlinkedCount <= MAX_UNLINKED_COUNT && !isCommonSurname(mention.person.family);
    if (!isLinked && !isRareName) return [];
    const affiliation = mention.person.affiliations.at(0);
    return { ...toOwnPaper(mention), affiliation, isLinked, foundAt: Date.now() };
  });
}
