import type { Transaction } from 'dexie';
import { mapValues } from 'es-toolkit';
import { createClock } from '@/lib/model/row-version';
import { upgradeFlags } from './flags';
import { setPendingUpgrade } from './pending-upgrade';
import { LEGACY_CLOCK_KEY } from './primary-keys';
import { applyUpgradeSteps, type LegacyTables, type RowUpgradeStep } from './steps';
import { upgradeTopic } from './topics';

/**
 * Deleting these keys causes one extra poll of each feed and a refetch of the retracted works'
 * identifiers.
 */
export const OBSOLETE_LOCAL_KEYS = [
  'syncRound',
  'syncProgress:',
  'lastExchangeAt',
  'flaggedIdentities',
];

const ROW_STEPS: RowUpgradeStep[] = [
  upgradeFlags,
  ({ topics }) => ({ topics: topics.map(upgradeTopic) }),
];

/** Converts version 1 user data rows to version 2, for both databases and backups. */
export function upgradeRowsToVersion2(oldTables: LegacyTables): LegacyTables {
  return mapValues(applyUpgradeSteps(ROW_STEPS, oldTables), (rows) =>
    rows.map((row) => ({ ...row, changedBy: '' })),
  );
}

/** Version 1's `changedAt` increased with every change, so it serves as the sequence number. */
export function upgradeStoredRowsToVersion2(oldTables: LegacyTables): LegacyTables {
  return mapValues(upgradeRowsToVersion2(oldTables), (rows) =>
    rows.map((row) => ({ sequence: row.changedAt, ...row })),
  );
}

/** Runs in the schema change, and leaves the user data rows to `completeUpgrade`. */
export async function startUpgradeFromVersion1(transaction: Transaction): Promise<void> {
  await setPendingUpgrade(transaction, { fromVersion: 1 });
  const localTable = transaction.table('local');
  await localTable.where('key').startsWithAnyOf(OBSOLETE_LOCAL_KEYS).delete();
  const clockTable = transaction.table('clock');
  await clockTable.put(
    createClock((await clockTable.get(LEGACY_CLOCK_KEY)) as number | undefined),
    LEGACY_CLOCK_KEY,
  );
}
