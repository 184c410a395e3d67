import { difference } from 'es-toolkit';
import { getFlaggedIds, setFlag } from '@/lib/db/annotations';
import { getArticles } from '@/lib/db/articles';
import { db } from '@/lib/db/database';
import { isLive, rewriteRows } from '@/lib/db/user-data-rows';
import { OWN_PAPER_FLAGS, type Flag } from '@/lib/model/annotations';
import { listAdditions, getOwnPapers, type OwnPaperAddition } from './additions';
import { computeCitedWeights } from './weights';

export interface FlagRemovalPlan {
  /** The primary keys of the flag rows, including tombstones, that no addition accounts for. */
  obsoleteFlags: [name: Flag['name'], articleId: number][];
  /** The IDs of the articles that keep a flag. */
  retainedIds: Set<number>;
}

/**
 * Reconciles the `authored` and `citedByOwn` flags with the active additions. `newCitedIds` are
 * the IDs of cited articles that were just stored.
 */
export async function updateFlags(newCitedIds: number[] = []): Promise<void> {
  const expectedIds = await getExpectedIds(await listAdditions(), newCitedIds);
  for (const name of OWN_PAPER_FLAGS) {
    const currentIds = await getFlaggedIds(name);
    await setFlag(name, difference(expectedIds[name], currentIds));
    await setFlag(name, difference(currentIds, expectedIds[name]), false);
  }
}

/**
 * Makes sync send the existing flags of `ids` again, for an addition that now needs them. Another
 * device may have deleted its copies with the undo of an earlier addition, which leaves no tombstone.
 */
export async function resendFlags(ids: number[]): Promise<void> {
  const keys = OWN_PAPER_FLAGS.flatMap((name) =>
    ids.map((id): [typeof name, number] => [name, id]),
  );
  await rewriteRows(db.flags, (await db.flags.bulkGet(keys)).filter(isLive));
}

/** Plans the removal of the flags that `remainingAdditions` do not need. */
export async function planFlagRemoval(
  remainingAdditions: OwnPaperAddition[],
): Promise<FlagRemovalPlan> {
  const expectedIds = await getExpectedIds(remainingAdditions);
  const obsoleteFlags = await Promise.all(
    OWN_PAPER_FLAGS.map(async (name) => {
      const ids = new Set(expectedIds[name]);
      return (await queryFlagRows(name).primaryKeys()).filter(([, id]) => !ids.has(id));
    }),
  );
  return {
    obsoleteFlags: obsoleteFlags.flat(),
    retainedIds: new Set(Object.values(expectedIds).flat()),
  };
}

async function getExpectedIds(
  additions: OwnPaperAddition[],
  newCitedIds: number[] = [],
): Promise<Record<(typeof OWN_PAPER_FLAGS)[number], number[]>> {
  const papers = await getOwnPapers(additions);
  const storedAliases = new Set(papers.flatMap(({ record }) => record.aliases));
  // Sync may deliver a cited work before the paper that cites it.
  const isIncomplete = additions.some((addition) =>
    addition.papers.some(({ alias }) => !storedAliases.has(alias)),
  );
  const weights = computeCitedWeights(papers);
  const candidates = await getArticles([...(await getFlaggedIds('citedByOwn')), ...newCitedIds]);
  return {
    authored: papers.map(({ record }) => record.id),
    citedByOwn: candidates
      .filter(({ aliases }) => isIncomplete || aliases.some((alias) => weights.has(alias)))
      .map(({ id }) => id),
  };
}

export function countFlagRows(): Promise<number[]> {
  return Promise.all(OWN_PAPER_FLAGS.map((name) => queryFlagRows(name).count()));
}

const queryFlagRows = (name: string) =>
  db.flags.where('[name+articleId]').between([name, -Infinity], [name, Infinity]);
