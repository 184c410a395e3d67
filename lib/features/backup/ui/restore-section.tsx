import { useState, type ComponentType, type ReactNode } from 'react';
import { detectTocsinFormat } from '@/lib/formats/read/starter-signature';
import { openFileOnScreen, useFileHandoff } from '@/lib/ui/file-handoff';
import { Button } from '@/lib/ui/kit/button';
import { Choice, TextField } from '@/lib/ui/kit/fields';
import { scrollIntoViewOnMount } from '@/lib/ui/kit/focus';
import { formatDate, formatQuantity } from '@/lib/ui/kit/format';
import { Card, Row, Section } from '@/lib/ui/kit/layout';
import { Banner, Progress } from '@/lib/ui/kit/states';
import type { FetchPreview } from '../feed-backfill';
import { BACKUP_DIRECTORY } from '../state';
import { listChanges, KeyConflictBanner, RestoreChanges } from './restore-changes';
import { useBackupAction } from './use-backup-action';

/** A backfill of more days than this is not preselected. */
const MAX_DEFAULT_BACKFILL_DAYS = 31;

interface RestoreSectionProps {
  /** Lists the consents that are off on this device. */
  Consents: ComponentType<Pick<FetchPreview, 'feeds'>>;
}

export function RestoreSection({ Consents }: RestoreSectionProps): ReactNode {
  const [backfillChoice, setBackfillChoice] = useState<boolean>();
  const [stage, setStage] = useState<'choose' | 'preview' | 'restore'>('choose');
  const previewAction = useBackupAction(async (worker, onProgress, file: File) => {
    if ((await detectTocsinFormat(file)) !== 'starter') return worker.preview(file, onProgress);
    openFileOnScreen('starter', file);
  });
  function selectFile(file?: File): void {
    setStage(file ? 'preview' : 'choose');
    setBackfillChoice(undefined);
    if (file) previewAction.run(file);
  }
  useFileHandoff('backup', selectFile);
  const { backfillDayCount = 0, feeds = [] } = previewAction.result ?? {};
  const shouldBackfill = backfillChoice ?? backfillDayCount <= MAX_DEFAULT_BACKFILL_DAYS;
  const restoreAction = useBackupAction((worker, onProgress) =>
    worker.restore(shouldBackfill, onProgress),
  );
  const previewSummary = stage === 'preview' ? previewAction.result : undefined;
  const restoreSummary = stage === 'restore' ? restoreAction.result : undefined;
  const error = { choose: undefined, preview: previewAction.error, restore: restoreAction.error }[
    stage
  ];

  return (
    <Section
      title="Restore or merge"
      intro="A backup is merged with what is here, removals too. You see what would change first."
    >
      <TextField
        label="Backup file"
        hint={`Weekly backups are in your downloads folder, under “${BACKUP_DIRECTORY}”.`}
        type="file"
        disabled={previewAction.isPending || restoreAction.isPending}
        // Clears the input, so that selecting the same file again fires a change event.
        onClick={({ currentTarget }) => (currentTarget.value = '')}
        onChange={({ target }) => selectFile(target.files?.[0])}
      />
      {previewAction.isPending && (
        <Progress label="Reading the backup…" done={previewAction.progress} />
      )}
      {restoreAction.isPending && <Progress label="Restoring…" done={restoreAction.progress} />}
      {error && <Banner tone="error">{error} Nothing was changed.</Banner>}
      {previewSummary && (
        <Card ref={scrollIntoViewOnMount}>
          <h3>Backup of {formatDate(previewSummary.createdAt)}</h3>
          <RestoreChanges summary={previewSummary} />
          {previewSummary.damagedRowCount > 0 && (
            <Banner tone="warn">
              This backup has {formatQuantity(previewSummary.damagedRowCount, 'damaged item')}.
              Everything else can be restored.
            </Banner>
          )}
          <KeyConflictBanner keys={previewSummary.keyConflicts} />
          {backfillDayCount > 0 && (
            <Choice
              label={`Also fetch ${formatQuantity(backfillDayCount, 'earlier day')} of what you follow`}
              hint={`Catches up on what was published since this backup, at most a year back. It runs in the background.${feeds.some(({ kind }) => kind === 'publisher') ? ' A publisher’s feed reaches back only through Crossref.' : ''}`}
              checked={shouldBackfill}
              onChange={({ target }) => setBackfillChoice(target.checked)}
            />
          )}
          <Row>
            <Button
              variant={listChanges(previewSummary).length > 0 ? 'primary' : 'plain'}
              onClick={() => {
                setStage('restore');
                restoreAction.run();
              }}
            >
              Restore
            </Button>
            <Button onClick={() => setStage('choose')}>Cancel</Button>
          </Row>
          <Consents feeds={feeds} />
        </Card>
      )}
      {restoreSummary && (
        <>
          <Banner tone="good">
            The backup of {formatDate(restoreSummary.createdAt)} is restored.
          </Banner>
          <KeyConflictBanner keys={restoreSummary.keyConflicts} />
          <Consents feeds={feeds} />
        </>
      )}
    </Section>
  );
}
