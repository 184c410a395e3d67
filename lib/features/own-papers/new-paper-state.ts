import { uniqBy } from 'es-toolkit';
import { defineLocal } from '@/lib/db/values';
import { getPrimaryAliases } from '@/lib/model/aliases';
import { listAdditions, type OwnPaperAddition } from './additions';
import { listDecisions } from './decisions';
import type { OwnPaper } from './weights';

/** A new record under an addition's name. It is not an article until the user accepts it. */
export interface NewPaper extends OwnPaper {
  affiliation?: string;
  /** False if nothing but the name connects it to the addition's papers. */
  isLinked: boolean;
  foundAt: number;
}

export interface NewPaperCheck {
  checkedAt: number;
  /** The PMIDs or arXiv DOIs of the last response that have been examined. */
  examinedIds: string[];
  papers: NewPaper[];
}

export interface NewPaperProposal extends NewPaper {
  addition: OwnPaperAddition;
}

/**
 * The check sends names to NCBI or arXiv, so consent is stored per device. Undefined until the user has
 * chosen, which means off.
 */
export const newPaperCheckEnabledStore = defineLocal<boolean | undefined>(
  'ownPapers:checksForNew',
  undefined,
);

/** The last successful check of each addition, by addition ID. */
export const newPaperChecksStore = defineLocal<Record<string, NewPaperCheck | undefined>>(
  'ownPapers:newPaperChecks',
  {},
);

/** The error message of the last check, or an empty string. */
export const newPaperErrorStore = defineLocal('ownPapers:newPaperError', '');

/**
 * Returns the new papers that the user has not answered on any device, oldest first. One person may
 * have several additions, so an answer applies to all additions with the same authorship.
 */
export async function listProposals(): Promise<NewPaperProposal[]> {
  const checks = await newPaperChecksStore.get();
  if (!Object.values(checks).some((check) => check?.papers.length)) return [];
  const [additions, decisions] = await Promise.all([listAdditions(), listDecisions()]);
  const toKey = ({ isByOthers = false }: OwnPaperAddition, alias: string): string =>
    `${isByOthers} ${alias}`;
  const answeredKeys = new Set(
    additions.flatMap((addition) =>
      [...addition.papers, ...decisions.filter(({ additionId }) => additionId === addition.id)].map(
        ({ alias }) => toKey(addition, alias),
      ),
    ),
  );
  const getKey = ({ addition, record }: NewPaperProposal): string =>
    toKey(addition, getPrimaryAliases(record)[0]);
  const proposals = additions.flatMap((addition) =>
    (checks[addition.id]?.papers ?? []).map((paper) => ({ ...paper, addition })),
  );
  return uniqBy(proposals, getKey).filter((proposal) => !answeredKeys.has(getKey(proposal)));
}
