import { difference, intersectionBy, partition } from 'es-toolkit';
import { findIdsByAlias, getArticlesByAlias } from '@/lib/db/articles';
import { db, type KeyValueRow } from '@/lib/db/database';
import { isLive } from '@/lib/db/user-data-rows';
import { defineSetting } from '@/lib/db/values';
import type { Article } from '@/lib/model/article';
import { listVersions } from '@/lib/model/row-history';
import { listDecisions, type PaperDecision } from './decisions';
import type { OwnPaper } from './weights';

/** A service in which an author's name is searched. */
export type NameSource = 'pubmed' | 'arxiv';

export interface AuthorIdentity {
  names: string[];
  /** Where the papers were found, and new ones are searched. Undefined means PubMed. */
  source?: NameSource;
  orcid?: string;
  institution?: string;
}

/** A set of own papers that the user added in one operation, with the data needed to undo it. */
export interface OwnPaperAddition {
  id: string;
  name: string;
  /** What identifies the author in a new paper. Release 2.0 stored only `name`. */
  author?: AuthorIdentity;
  /** True if the papers are someone else's, such as a supervisor's. */
  isByOthers?: boolean;
  /** The topic that the papers train. */
  topicId: string;
  addedAt: number;
  /** Includes the proposed papers that the user accepted, which are stored as decisions. */
  papers: { alias: string; isLead: boolean; isAccepted?: true }[];
  /** The IDs of the feeds that this addition newly followed. */
  feedIds: string[];
  /** The interests that this addition newly named, and their topic, which `topicId` may not stay. */
  interests?: { topicId: string; names: string[] };
  /** Set only by release 2.0, which had no separate undo record. */
  isUndone?: true;
}

/**
 * Each addition is a separate setting, so that additions made on two devices both survive a merge.
 */
const SETTING_KEY_PREFIX = 'ownPapers:';

const UNDO_KEY_PREFIX = 'undoneOwnPapers:';

/** The `name` of an addition whose papers were given by identifier. */
export const PASTED_PAPERS_NAME = 'Pasted papers';

/** The `CustomInverse` kind of an addition's undo step, whose payload is the addition's ID. */
export const ADDITION_STEP_KIND = 'ownPapers';

/** What a device needs to find the articles of an undone addition. Names no person or paper. */
export type UndoScope = Pick<OwnPaperAddition, 'addedAt' | 'feedIds'>;

/** Returns undefined for pasted papers, which have no name to search for. */
export function getNameSource({ name, author }: OwnPaperAddition): NameSource | undefined {
  return name === PASTED_PAPERS_NAME ? undefined : (author?.source ?? 'pubmed');
}

export const toAdditionKey = (additionId: string): string => SETTING_KEY_PREFIX + additionId;

/** Returns a separate setting, so that no concurrent edit of the addition can revert its undo. */
export function toUndoRecord(additionId: string, scope: UndoScope): KeyValueRow {
  return { key: UNDO_KEY_PREFIX + additionId, value: scope };
}

/** Returns the ID of the addition that the setting `key` undoes, if it is an undo record. */
export function getUndoneAdditionId(key: string): string | undefined {
  return key.startsWith(UNDO_KEY_PREFIX) ? key.slice(UNDO_KEY_PREFIX.length) : undefined;
}

/** Returns the undo records by addition ID. */
export function getUndoScopes(): Promise<Record<string, UndoScope>> {
  return getSettingsByPrefix(UNDO_KEY_PREFIX);
}

/** Returns the active additions, oldest first. */
export async function listAdditions(): Promise<OwnPaperAddition[]> {
  const [[, additions], decisions] = await Promise.all([partitionAdditions(), listDecisions()]);
  return additions
    .map((addition) => withAcceptedPapers(addition, decisions))
    .sort((a, b) => a.addedAt - b.addedAt);
}

function withAcceptedPapers(
  addition: OwnPaperAddition,
  decisions: PaperDecision[],
): OwnPaperAddition {
  const acceptedPapers = decisions.flatMap(({ additionId, verdict, alias, isLead = false }) =>
    additionId === addition.id && verdict === 'accepted'
      ? { alias, isLead, isAccepted: true as const }
      : [],
  );
  return { ...addition, papers: [...addition.papers, ...acceptedPapers] };
}

/** Returns the undone additions that are still stored, because a merge has just delivered them. */
export async function listUndoneAdditions(): Promise<OwnPaperAddition[]> {
  return (await partitionAdditions())[0];
}

async function partitionAdditions(): Promise<[OwnPaperAddition[], OwnPaperAddition[]]> {
  const [additions, scopes] = await Promise.all([
    getSettingsByPrefix(SETTING_KEY_PREFIX, mergePaperRemovals),
    getUndoScopes(),
  ]);
  return partition(Object.values(additions), ({ id, isUndone }) => isUndone ?? id in scopes);
}

/** Papers are only ever removed, so one that any version lacks was removed on some device. */
function mergePaperRemovals([addition, ...others]: OwnPaperAddition[]): OwnPaperAddition {
  const papers = others.reduce(
    (remaining, other) => intersectionBy(remaining, other.papers, ({ alias }) => alias),
    addition.papers,
  );
  return { ...addition, papers };
}

/** `selectValue` receives the values of a setting's versions, best first. */
async function getSettingsByPrefix<Value>(
  prefix: string,
  selectValue = (values: Value[]): Value => values[0],
): Promise<Record<string, Value>> {
  const rows = await db.settings.where('key').startsWith(prefix).toArray();
  return Object.fromEntries(
    rows.filter(isLive).map((row) => [
      row.key.slice(prefix.length),
      selectValue(
        listVersions(row)
          .filter(isLive)
          .map(({ value }) => value as Value),
      ),
    ]),
  );
}

/** Keeps a cleanup, which spans many transactions, from deleting a new addition's articles. */
export async function withAdditionsLock(task: () => Promise<void>): Promise<void> {
  await navigator.locks.request('own-paper-additions', task);
}

export function putAddition(addition: OwnPaperAddition): Promise<void> {
  const value = { ...addition, papers: addition.papers.filter(({ isAccepted }) => !isAccepted) };
  return defineSetting(toAdditionKey(addition.id), value).set(value);
}

/** Returns the IDs of the added papers that no addition attributes to the user. Reads only keys. */
export async function getOtherAuthorsPaperIds(): Promise<number[]> {
  const additions = partition(await listAdditions(), ({ isByOthers }) => !!isByOthers);
  if (additions[0].length === 0) return [];
  const [otherAuthorsIds, userIds] = await Promise.all(additions.map(getPaperIds));
  return difference(otherAuthorsIds, userIds);
}

function getPaperIds(additions: OwnPaperAddition[]): Promise<number[]> {
  return findIdsByAlias(additions.flatMap(({ papers }) => papers.map(({ alias }) => alias)));
}

/** Returns the stored papers of `additions`, without duplicates. */
export async function getOwnPapers(
  additions: OwnPaperAddition[],
): Promise<(OwnPaper & { record: Article })[]> {
  const paperEntries = additions.flatMap(({ papers }) => papers);
  const leadAliases = new Set(
    paperEntries.filter(({ isLead }) => isLead).map(({ alias }) => alias),
  );
  const articles = await getArticlesByAlias(paperEntries.map(({ alias }) => alias));
  const fetchedAliases = new Set(
    articles.flatMap(({ source, aliases }) => (source === 'import' ? [] : aliases)),
  );
  // An entry that was split from an own paper may still have its identifier.
  const isSplitEntry = ({ source, aliases }: Article): boolean =>
    source === 'import' && aliases.some((alias) => fetchedAliases.has(alias));
  return articles
    .filter((article) => !isSplitEntry(article))
    .map((record) => ({
      record,
      isLead: record.aliases.some((alias) => leadAliases.has(alias)),
    }));
}
