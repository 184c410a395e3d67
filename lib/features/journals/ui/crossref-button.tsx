import type { ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { isPopup, openPage } from '@/lib/ui/kit/routes';
import { reportRejection } from '@/lib/ui/kit/toast';
import { requireSourcePermission } from '@/lib/ui/require-host-permission';
import type { JournalWithFeeds } from '../followed-journals';

interface CrossrefButtonProps {
  /** A journal that is limited to its publisher's feed. */
  journal: JournalWithFeeds;
  onAllowed: () => void;
  variant?: 'link';
}

/** Renders nothing without an ISSN, by which Crossref finds the journal. */
export function CrossrefButton({ journal, onAllowed, variant }: CrossrefButtonProps): ReactNode {
  if (journal.issns.length === 0) return null;
  const allowCrossref = (): void => {
    if (isPopup()) openPage('journal', { id: journal.id });
    else reportRejection(requireSourcePermission('crossref').then(onAllowed));
  };
  return (
    <Button variant={variant} onClick={allowCrossref}>
      Ask Crossref
    </Button>
  );
}
