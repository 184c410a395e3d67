import type { ReactNode } from 'react';
import { FeedOptions } from '@/lib/features/feeds/ui/feed-options';
import { Dialog } from '@/lib/ui/kit/dialog';
import type { JournalWithFeeds } from '../followed-journals';

interface JournalOptionsDialogProps {
  journal: JournalWithFeeds;
  onClose: () => void;
}

export function JournalOptionsDialog({ journal, onClose }: JournalOptionsDialogProps): ReactNode {
  return (
    <Dialog title={journal.title} onClose={onClose}>
      <FeedOptions feeds={journal.feeds} onUnfollowed={onClose} />
    </Dialog>
  );
}
