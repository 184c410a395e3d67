import { FileSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatIdentifier, getLookupServiceName } from '@/lib/formats/read/paper-identifier';
import { isArxivDoi } from '@/lib/model/arxiv';
import type { LinkIdentifiers } from '@/lib/model/identifier-candidates';
import { Button } from '@/lib/ui/kit/button';
import { Row } from '@/lib/ui/kit/layout';
import { isPopup, openPage, buildRouteHash } from '@/lib/ui/kit/routes';
import { EmptyState } from '@/lib/ui/kit/states';
import { showToast } from '@/lib/ui/kit/toast';
import { useAction } from '@/lib/ui/kit/use-action';
import { requireSourcePermission } from '@/lib/ui/require-host-permission';
import { useTopic } from '@/lib/ui/topic-context';
import { sendRequest } from '@/lib/worker/messaging';

/**
 * Prompts to add a paper that is not stored, identified by a DOI, PMID, arXiv ID or URL. Sends no request
 * until the user confirms.
 */
export function LookUpOffer({ ids }: { ids: LinkIdentifiers }): ReactNode {
  const topicId = useTopic().id;
  const { run, isPending, error } = useAction(async (permissionRequest?: Promise<void>) => {
    await permissionRequest;
    const id = await sendRequest('markPaper', { paper: { ids }, topicId });
    showToast('Added to Interesting.');
    location.replace(buildRouteHash('article', { id: String(id) }));
  });
  const { doi, url } = ids;
  // A permission prompt would close the popup, so the popup opens the search page instead.
  const lookUpWithPermission = (service: 'arxiv' | 'crossref'): void =>
    isPopup() ? openPage('search', { q: url ?? doi ?? '' }) : run(requireSourcePermission(service));
  const isArxiv = isArxivDoi(doi);
  // The popup first tries with the permissions that are already granted.
  const offersPermission = error !== undefined || !isPopup();
  const handleLookup = (): void =>
    isArxiv && offersPermission ? lookUpWithPermission('arxiv') : run();
  return (
    <EmptyState
      icon={FileSearch}
      title={error ? 'It could not be added' : 'Add this paper?'}
      action={
        <Row>
          <Button variant="primary" disabled={isPending} onClick={handleLookup}>
            {isPending ? 'Looking it up…' : 'Look it up and add it'}
          </Button>
          {doi && !isArxiv && offersPermission && (
            <Button disabled={isPending} onClick={() => lookUpWithPermission('crossref')}>
              Try Crossref too…
            </Button>
          )}
        </Row>
      }
    >
      <span role="status">
        {error ??
          `Tocsin can ask ${getLookupServiceName(ids)} for ${formatIdentifier(ids)}, and add it to Interesting.`}
      </span>
    </EmptyState>
  );
}
