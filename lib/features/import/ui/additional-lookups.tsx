import type { ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { formatQuantity } from '@/lib/ui/kit/format';
import { Banner } from '@/lib/ui/kit/states';
import { requireSourcePermission } from '@/lib/ui/require-host-permission';
import { createRecordFinder, findByCitation } from './finders';
import type { LookupService, PreviewData } from './preview';
import { useImportAction } from './use-import-action';
import { ActionStatus } from './action-status';

interface AdditionalLookupsProps {
  preview: PreviewData;
  pastedText: string;
  onPreview: (preview: PreviewData) => void;
}

/**
 * Renders buttons that look up the unresolved part of the pasted text. Each lookup sends data that
 * the user has not yet consented to send.
 */
export function AdditionalLookups({
  preview,
  pastedText,
  onPreview,
}: AdditionalLookupsProps): ReactNode {
  const {
    topicId,
    unknownDoiCount = 0,
    unknownArxivIdCount = 0,
    unmatchedCitationCount = 0,
    queriedServices = [],
    remainder,
  } = preview;
  const retryAction = useImportAction(async (worker, onStep, service: LookupService) => {
    if (service !== 'matcher') await requireSourcePermission(service);
    const approvedServices = [...queriedServices, service];
    const findRecords = createRecordFinder(approvedServices);
    const matchCitations = approvedServices.includes('matcher') ? findByCitation : undefined;
    onPreview({
      ...(await worker.previewPastedText(pastedText, topicId, findRecords, onStep, matchCitations)),
      queriedServices: approvedServices,
    });
  });
  const renderLookupButton = (service: LookupService, label: string): ReactNode => (
    <Button disabled={retryAction.isPending} onClick={() => retryAction.run(service)}>
      {label}
    </Button>
  );
  return (
    <>
      {remainder && (
        <Banner tone="warn">
          <strong>
            {formatQuantity(remainder.lines.length, 'paper is', 'papers are')} still to be looked
            up.
          </strong>{' '}
          {remainder.reason} Import what was found, and the rest will wait on this page.
        </Banner>
      )}
      {unmatchedCitationCount > 0 && (
        <Banner action={renderLookupButton('matcher', 'Match in PubMed')}>
          {formatQuantity(unmatchedCitationCount, 'reference has', 'references have')} no DOI or
          PMID. Matching sends NCBI the first author, year, volume, page and some title words of
          each.
        </Banner>
      )}
      {unknownDoiCount > 0 && !queriedServices.includes('crossref') && (
        <Banner action={renderLookupButton('crossref', 'Ask Crossref')}>
          PubMed does not have {formatQuantity(unknownDoiCount, 'DOI')}. Crossref knows most others.
        </Banner>
      )}
      {unknownArxivIdCount > 0 && !queriedServices.includes('arxiv') && (
        <Banner action={renderLookupButton('arxiv', 'Ask arXiv')}>
          {formatQuantity(unknownArxivIdCount, 'paper is', 'papers are')} on arXiv, which Tocsin
          needs your permission to contact.
        </Banner>
      )}
      <ActionStatus {...retryAction} />
    </>
  );
}
