import { useState, type ReactNode } from 'react';
import { listFeeds } from '@/lib/db/list-feeds';
import { formatFeedCounts } from '@/lib/model/format-feeds';
import { Button } from '@/lib/ui/kit/button';
import { Dialog } from '@/lib/ui/kit/dialog';
import { Choice } from '@/lib/ui/kit/fields';
import { formatQuantity } from '@/lib/ui/kit/format';
import { Banner } from '@/lib/ui/kit/states';
import { useAsyncResult } from '@/lib/ui/kit/use-async-result';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { sendRequest } from '@/lib/worker/messaging';
import type { OwnPaperAddition } from '../additions';
import type { AdditionUndoPreview } from '../undo';

interface UndoDialogProps {
  addition: OwnPaperAddition;
  onConfirm: (shouldUnfollow: boolean) => void;
  onClose: () => void;
}

export function UndoDialog({ addition, onConfirm, onClose }: UndoDialogProps): ReactNode {
  const feeds = useLiveQuery(listFeeds, [], []).filter(({ id }) => addition.feedIds.includes(id));
  const [shouldUnfollow, setShouldUnfollow] = useState(true);
  const preview = useAsyncResult(shouldUnfollow, () =>
    sendRequest('previewAdditionUndo', { additionId: addition.id, shouldUnfollow }),
  );
  return (
    <Dialog title={`Remove ${formatQuantity(addition.papers.length, 'paper')}?`} onClose={onClose}>
      <p>
        The papers of {addition.name} leave your Library, and the ranking forgets them and what they
        cite.
      </p>
      {addition.interests && (
        <p>The interests that came with them go too: {addition.interests.names.join('; ')}.</p>
      )}
      {feeds.length > 0 && (
        <Choice
          label={`Also stop following the ${formatFeedCounts(feeds)} that came with them`}
          hint={feeds.map(({ title }) => title).join('; ')}
          checked={shouldUnfollow}
          onChange={() => setShouldUnfollow(!shouldUnfollow)}
        />
      )}
      {preview.error ? (
        <Banner tone="error">{preview.error}</Banner>
      ) : (
        <p role="status">{preview.value ? formatPreview(preview.value) : 'Counting…'}</p>
      )}
      <Button variant="primary" disabled={!preview.value} onClick={() => onConfirm(shouldUnfollow)}>
        Remove
      </Button>
    </Dialog>
  );
}

function formatPreview({ deletedCount, retainedCount, keyedCount }: AdditionUndoPreview): string {
  const deletedText = `${formatQuantity(deletedCount, 'article')} will go.`;
  if (retainedCount === 0) return deletedText;
  const retainedText = `${formatQuantity(retainedCount, 'article')} that you have marked, tagged, noted or exported will stay.`;
  const keyText = `${formatQuantity(keyedCount, 'citation key')} will keep working, also in tocsin.bib.`;
  return [deletedText, retainedText, ...(keyedCount > 0 ? [keyText] : [])].join(' ');
}
