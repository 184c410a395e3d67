import type { Transaction } from 'dexie';
import { upgradeAutomaticBackups } from './automatic-backups';
import { getPendingUpgrade, setPendingUpgrade } from './pending-upgrade';
import { writeRowsAfterKeyChange } from './primary-keys';
import { applyUpgradeSteps, type LegacyTables, type RowUpgradeStep } from './steps';
import { upgradeTopicVersions } from './topic-versions';

/** The changes to user data rows, applied in order to databases, backups and sync files. */
const ROW_STEPS: RowUpgradeStep[] = [
  // One step per line.
  upgradeTopicVersions,
];

/**
 * The changes to device-local tables, applied in order in the upgrade's last transaction. A step must
 * access the database through `transaction` and await nothing else.
 */
const DATABASE_STEPS: ((transaction: Transaction) => Promise<unknown>)[] = [
  // One step per line.
  upgradeAutomaticBackups,
  // No old article is removed before the user has been asked.
  (transaction) => transaction.table('local').put({ key: 'retention', value: 'ask' }),
  // Version 2's inboxes have no groups. The worker rebuilds them.
  (transaction) => transaction.table('inboxes').clear(),
  // Version 2's undo steps cannot be converted, because its rows name no command.
  (transaction) => transaction.table('undoSteps').clear(),
];

/** Converts version 2 user data rows to version 3. */
export function upgradeRowsToVersion3(tables: LegacyTables): LegacyTables {
  return applyUpgradeSteps(ROW_STEPS, tables);
}

/** Runs in the schema change, and leaves all other work to `completeUpgrade`. */
export async function startUpgradeFromVersion2(transaction: Transaction): Promise<void> {
  await writeRowsAfterKeyChange(transaction);
  if (!(await getPendingUpgrade(transaction)))
    await setPendingUpgrade(transaction, { fromVersion: 2 });
}

export async function upgradeDeviceStateToVersion3(transaction: Transaction): Promise<void> {
  for (const applyStep of DATABASE_STEPS) await applyStep(transaction);
}
