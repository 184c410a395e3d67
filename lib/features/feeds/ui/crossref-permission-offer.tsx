import type { ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { isPopup } from '@/lib/ui/kit/routes';
import { Banner } from '@/lib/ui/kit/states';
import { reportRejection } from '@/lib/ui/kit/toast';
import { hasSourcePermission, requireSourcePermission } from '@/lib/ui/require-host-permission';
import { usePermissionQuery } from '@/lib/ui/use-permission-query';

/** Offers Crossref's permission if it is missing. Render it last, because it loads late. */
export function CrossrefPermissionOffer(): ReactNode {
  const isAllowed = usePermissionQuery(() => hasSourcePermission('crossref'));
  if (isAllowed !== false || isPopup()) return null;
  const requestPermission = (): void => reportRejection(requireSourcePermission('crossref'));
  return (
    <Banner action={<Button onClick={requestPermission}>Allow Crossref</Button>}>
      Crossref can add volumes and pages, and articles that a feed has missed.
    </Banner>
  );
}
