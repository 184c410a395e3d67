import type { UserDataTableName } from '../table-names';

/** A user data row of an older format. It has `articleId` in a database, `article` in a backup. */
export interface LegacyRow {
  changedAt: number;
  removed?: true;
  [field: string]: unknown;
}

/** The user data rows, keyed by table name. */
export type LegacyTables = Record<UserDataTableName, LegacyRow[]>;

/**
 * Returns the tables that the step changes. A step must be deterministic across devices, must
 * return a new object for each row that it changes, and must accept the partial tables of a sync
 * file. A database passes it one batch of one table with all topics, and stores only that table.
 */
export type RowUpgradeStep = (tables: LegacyTables) => Partial<LegacyTables>;

export function applyUpgradeSteps(steps: RowUpgradeStep[], tables: LegacyTables): LegacyTables {
  return steps.reduce((current, applyStep) => ({ ...current, ...applyStep(current) }), tables);
}
