import type { ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { formatQuantity } from '@/lib/ui/kit/format';
import { Banner } from '@/lib/ui/kit/states';
import type { FollowOutcome } from '../follow-outcome';
import { CrossrefOffer } from './crossref-offer';
import { CrossrefPermissionOffer } from './crossref-permission-offer';
import { FeedOutcomeBanner, type RetryHandler } from './feed-outcome-banner';

interface FollowOutcomesProps {
  outcomes: FollowOutcome[];
  /** Entry currently in the input field. It needs no edit button. */
  inputText?: string;
  onEditEntry: (text: string) => void;
  onRetry: RetryHandler;
}

/** Renders a summary of the successful `outcomes`, then one banner per failure. */
export function FollowOutcomes({
  outcomes,
  inputText,
  onEditEntry,
  onRetry,
}: FollowOutcomesProps): ReactNode {
  const formatTitles = (status: FollowOutcome['status']): string =>
    formatJournalList(outcomes.filter((outcome) => outcome.status === status));
  const [newTitles, existingTitles] = [formatTitles('followed'), formatTitles('already')];
  const hasNewPublisherFeed = outcomes.some(
    (outcome) => outcome.status === 'followed' && outcome.feed?.kind === 'publisher',
  );
  return (
    <>
      {newTitles && <Banner tone="good">Now following {newTitles}.</Banner>}
      {existingTitles && <Banner>You already follow {existingTitles}.</Banner>}
      {outcomes.map((outcome) =>
        outcome.status === 'feedError' || outcome.status === 'feedChoice' ? (
          <FeedOutcomeBanner key={outcome.text} {...{ outcome, onRetry }} />
        ) : (
          <FollowErrorBanner
            key={outcome.text}
            outcome={outcome}
            onEditEntry={outcome.text === inputText ? undefined : onEditEntry}
          />
        ),
      )}
      {hasNewPublisherFeed && <CrossrefPermissionOffer />}
    </>
  );
}

export function formatJournalList(outcomes: FollowOutcome[]): string {
  const texts = outcomes.map(({ text }) => text);
  // Feeds are all named, because a feed's title may differ from what the user entered.
  const isCounted = texts.length > 3 && outcomes.every((outcome) => !('feed' in outcome));
  return isCounted ? formatQuantity(texts.length, 'journal') : texts.join('; ');
}

function FollowErrorBanner({
  outcome,
  onEditEntry,
}: {
  outcome: Exclude<FollowOutcome, { status: 'feedError' | 'feedChoice' }>;
  onEditEntry?: (text: string) => void;
}): ReactNode {
  const { text } = outcome;
  const renderEditButton = (label: string): ReactNode =>
    onEditEntry && <Button onClick={() => onEditEntry(text)}>{label}</Button>;
  switch (outcome.status) {
    case 'followed':
    case 'already':
      return null;
    case 'wrongCheckDigit':
      return (
        <Banner tone="error" action={renderEditButton('Correct it')}>
          {text} is not a valid ISSN: its check digit does not fit. Look for a typing slip.
        </Banner>
      );
    case 'wrongLength':
      return (
        <Banner tone="error" action={renderEditButton('Correct it')}>
          {text} is not an ISSN, which has eight characters, as in 0028-0836. Spreadsheets drop
          leading zeros.
        </Banner>
      );
    case 'unknownName':
      return (
        <Banner tone="error" action={renderEditButton('Correct it')}>
          The NLM Catalog has no journal called “{text}”. For a journal outside PubMed, try its ISSN
          or its home page.
        </Banner>
      );
    case 'doubtfulName':
      return (
        <Banner tone="warn" action={renderEditButton('Show matches')}>
          “{text}” is not the exact name of one journal. Pick the one you mean.
        </Banner>
      );
    case 'ceased':
      return (
        <Banner tone="warn">
          {text} ended in {outcome.endYear}. It may go on under another name.
        </Banner>
      );
    case 'unknownIssn':
      return (
        <CrossrefOffer issns={[text]}>PubMed knows no journal with the ISSN {text}.</CrossrefOffer>
      );
    case 'notCarried':
      return (
        <CrossrefOffer
          issns={outcome.journal.issns}
          pubmedJournal={outcome.lastYearCount > 0 ? outcome.journal : undefined}
        >
          {outcome.lastYearCount > 0
            ? `PubMed added only ${formatQuantity(outcome.lastYearCount, 'article')} of ${text} in the last year, and may not carry all of it.`
            : `PubMed does not carry ${text}.`}
        </CrossrefOffer>
      );
  }
}
