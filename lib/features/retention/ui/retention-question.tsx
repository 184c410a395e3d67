import type { ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { formatQuantity } from '@/lib/ui/kit/format';
import { Row } from '@/lib/ui/kit/layout';
import { Banner } from '@/lib/ui/kit/states';
import { reportRejection, showToast } from '@/lib/ui/kit/toast';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { useStableCondition } from '@/lib/ui/use-stable-condition';
import {
  DEFAULT_RETENTION_DAYS,
  expiredCountStore,
  retentionPeriodStore,
  setRetentionPeriod,
} from '../state';
import { confirmRetentionPeriod } from './confirm-period';

async function getPendingCount(): Promise<number> {
  return (await retentionPeriodStore.get()) === 'ask' ? expiredCountStore.get() : 0;
}

async function removeArticles(): Promise<void> {
  const removedCount = await confirmRetentionPeriod(DEFAULT_RETENTION_DAYS);
  showToast(`Removed ${formatQuantity(removedCount, 'article')}`);
}

/** Asks a user with an existing library whether to remove old articles, once there are any. */
export function RetentionQuestion(): ReactNode {
  const count = useLiveQuery(getPendingCount);
  const isDue = useStableCondition(async () => (await getPendingCount()) > 0);
  if (!isDue || !count) return null;
  const actions = (
    <Row>
      <Button onClick={() => reportRejection(removeArticles())}>Remove for good</Button>
      <Button onClick={() => reportRejection(setRetentionPeriod('never'))}>Keep all</Button>
    </Row>
  );
  return (
    <Banner action={actions}>
      Tocsin can remove articles that you never marked once they are 12 months old, starting with{' '}
      {formatQuantity(count, 'article')} now.
    </Banner>
  );
}
