import type { ReactNode } from 'react';
import { ProposedJournals } from '@/lib/features/feeds/ui/proposed-journals';
import { Progress, RetryBanner } from '@/lib/ui/kit/states';
import { ProposedCategories } from './proposed-categories';
import type { OwnPapersDraft } from './use-own-papers-draft';

export function JournalSuggestions({ draft }: { draft: OwnPapersDraft }): ReactNode {
  const { proposal, isProposing, selectedJournals, toggleJournal, people, selectPeople } = draft;
  if (isProposing) return <Progress label="Reading what these papers cite…" />;
  if (proposal.error) {
    return <RetryBanner onRetry={() => selectPeople([...people])}>{proposal.error}</RetryBanner>;
  }
  const hasJournalPapers = people.some(({ papers }) =>
    papers.some(({ record }) => record.source !== 'arxiv'),
  );
  return (
    <>
      <ProposedCategories draft={draft} />
      {proposal.value && hasJournalPapers && (
        <ProposedJournals proposal={proposal.value} {...{ selectedJournals, toggleJournal }} />
      )}
    </>
  );
}
