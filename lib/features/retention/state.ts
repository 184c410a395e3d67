import { runCommand } from '@/lib/db/commands';
import { defineLocal, type StoredValue } from '@/lib/db/values';

/**
 * The number of days after which an untouched article is removed. With `ask`, nothing is removed
 * until the user has chosen.
 */
export type RetentionPeriod = number | 'never' | 'ask';

export const DEFAULT_RETENTION_DAYS = 365;

const PERIOD_KEY = 'retention';

/**
 * Device-local, so that a choice on one device never removes another's articles. The upgrade of a
 * database stores `ask`.
 */
const chosenPeriodStore = defineLocal<RetentionPeriod | undefined>(PERIOD_KEY, undefined);

/** Applies without a choice. It is a separate value, so that the undo of a choice does not reset it. */
const defaultPeriodStore = defineLocal<RetentionPeriod>(
  'retention:default',
  DEFAULT_RETENTION_DAYS,
);

export const retentionPeriodStore: StoredValue<RetentionPeriod> = {
  get: async () => (await chosenPeriodStore.get()) ?? defaultPeriodStore.get(),
  set: chosenPeriodStore.set,
};

/** While the period is `ask`: the number of articles that the default period would remove. */
export const expiredCountStore = defineLocal('retention:expiredCount', 0);

export function setRetentionPeriod(period: number | 'never'): Promise<void> {
  const label = `Old articles will be ${period === 'never' ? 'kept' : 'removed'}`;
  return runCommand({ label, tables: [], localKeys: [PERIOD_KEY], isSilent: true }, () =>
    retentionPeriodStore.set(period),
  );
}

/** Replaces the default period with `ask`. Call when this device receives an existing library. */
export async function requireRetentionConsent(): Promise<void> {
  if (!(await defaultPeriodStore.exists())) await defaultPeriodStore.set('ask');
}
