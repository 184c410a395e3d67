import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { Select } from '@/lib/ui/kit/fields';
import { formatCount, formatQuantity } from '@/lib/ui/kit/format';
import { Row, Section } from '@/lib/ui/kit/layout';
import { useRoute } from '@/lib/ui/kit/routes';
import { Banner, Progress } from '@/lib/ui/kit/states';
import { reportRejection } from '@/lib/ui/kit/toast';
import { useAction } from '@/lib/ui/kit/use-action';
import { useAsyncResult } from '@/lib/ui/kit/use-async-result';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { sendRequest } from '@/lib/worker/messaging';
import { DEFAULT_RETENTION_DAYS, retentionPeriodStore, setRetentionPeriod } from '../state';
import { confirmRetentionPeriod } from './confirm-period';

const DAY_COUNTS = {
  'After 3 months': 91,
  'After 6 months': 183,
  'After 12 months': DEFAULT_RETENTION_DAYS,
  'After 2 years': 730,
};

/** Returns the browser's own figure, which needs no read of the database. */
async function getUsageText(): Promise<string> {
  const { usage = 0 } = await navigator.storage.estimate();
  return usage < 1e9
    ? `${formatCount(Math.max(1, usage / 1e6))} MB`
    : `${(usage / 1e9).toFixed(1)} GB`;
}

export function StorageSettings(): ReactNode {
  const isRequested = useRoute().params.get('show') === 'storage';
  const period = useLiveQuery(retentionPeriodStore.get);
  /** A period that is selected and not yet stored, because it may need a confirmation. */
  const [selectedDays, setSelectedDays] = useState<number>();
  const expiredCount = useAsyncResult(selectedDays, async () =>
    selectedDays ? sendRequest('countExpiredArticles', selectedDays) : undefined,
  );
  const clearSelection = (): void => setSelectedDays(undefined);
  const removal = useAction((dayCount: number) =>
    confirmRetentionPeriod(dayCount).finally(clearSelection),
  );
  const usage = useAsyncResult(removal.result, getUsageText);
  const error = expiredCount.error ?? removal.error;

  useEffect(() => {
    if (selectedDays && expiredCount.value === 0)
      reportRejection(setRetentionPeriod(selectedDays).finally(() => setSelectedDays(undefined)));
  }, [selectedDays, expiredCount.value]);

  function selectPeriod(value: string): void {
    if (value !== 'never') return setSelectedDays(Number(value));
    clearSelection();
    reportRejection(setRetentionPeriod('never'));
  }

  return (
    <Section title="Storage" intro={`Tocsin uses ${usage.value ?? '…'} on this computer.`}>
      <Select
        label="Remove articles that you never marked"
        hint="Whatever you marked, skipped, tagged, noted, imported or cited always stays. “Done for today” is not a mark."
        autoFocus={isRequested}
        value={selectedDays ?? period ?? DEFAULT_RETENTION_DAYS}
        onChange={({ target }) => selectPeriod(target.value)}
      >
        {period === 'ask' && (
          <option value="ask" disabled>
            Ask me first
          </option>
        )}
        {Object.entries(DAY_COUNTS).map(([name, dayCount]) => (
          <option key={name} value={dayCount}>
            {name}
          </option>
        ))}
        <option value="never">Never</option>
      </Select>
      {selectedDays && expiredCount.value === undefined && !error && <Progress label="Counting…" />}
      {removal.isPending && <Progress label="Removing…" />}
      {selectedDays && !!expiredCount.value && !removal.isPending && (
        <Banner
          tone="warn"
          action={
            <Row>
              <Button onClick={() => removal.run(selectedDays)}>Remove for good</Button>
              <Button variant="quiet" onClick={clearSelection}>
                Cancel
              </Button>
            </Row>
          }
        >
          {formatQuantity(expiredCount.value, 'article')} would leave your folders, searches and the
          map. This cannot be undone.
        </Banner>
      )}
      {!selectedDays && removal.result !== undefined && (
        <Banner tone="good">Removed {formatQuantity(removal.result, 'article')}.</Banner>
      )}
      {error && <Banner tone="error">{error}</Banner>}
    </Section>
  );
}
