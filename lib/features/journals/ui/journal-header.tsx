import { CalendarSearch, ChevronLeft, ChevronRight, Plus, Settings2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { followJournals } from '@/lib/features/feeds/ui/follow';
import { Button, IconButton } from '@/lib/ui/kit/button';
import { formatCount, formatQuantity } from '@/lib/ui/kit/format';
import { reportRejection } from '@/lib/ui/kit/toast';
import { useKeyboardShortcuts } from '@/lib/ui/kit/use-keyboard-shortcuts';
import { ListHeader } from '@/lib/ui/reader/list-header';
import type { TableOfContents } from '../contents';
import { AHEAD_OF_PRINT_KEY } from '../issue';
import { CrossrefButton } from './crossref-button';
import { describeScope, findFeedError, isLimitedToFeed, refreshFeeds } from './feed-status';
import { formatIssue } from './format-issue';
import { IssueDateDialog } from './issue-date-dialog';
import styles from './journal-header.module.css';
import { JournalOptionsDialog } from './journal-options-dialog';
import { useIssueNavigation, type IssueNavigation } from './use-issue-navigation';
import type { FetchStatus } from './use-table-of-contents';

interface JournalHeaderProps {
  journalId: string;
  contents: TableOfContents;
  articleCount: number;
  fetchStatus: FetchStatus;
}

export function JournalHeader(props: JournalHeaderProps): ReactNode {
  const { journal, issues, issue } = props.contents;
  const navigation = useIssueNavigation(props.journalId, props.contents);
  const { openIssue, openEarlier, openLater, openDate } = navigation;
  useKeyboardShortcuts({ '[': openEarlier, ']': openLater });
  const [dialog, setDialog] = useState<'options' | 'date'>();
  const closeDialog = (): void => setDialog(undefined);

  const { nlmId } = journal;
  const hasFailure =
    Boolean(props.fetchStatus.error ?? navigation.search?.error ?? findFeedError(props.contents)) ||
    (navigation.search?.isNotFound && isLimitedToFeed(journal));
  const isListed = issues.some(({ key }) => key === issue?.key);
  const aheadOfPrint = issues.find(({ key }) => key === AHEAD_OF_PRINT_KEY);
  const feedControl =
    journal.feeds.length > 0 ? (
      <IconButton icon={Settings2} label="Journal options" onClick={() => setDialog('options')} />
    ) : (
      nlmId && (
        <Button
          variant="quiet"
          icon={Plus}
          onClick={() => reportRejection(followJournals([{ ...journal, nlmId }]))}
        >
          Follow
        </Button>
      )
    );
  return (
    <>
      <ListHeader title={journal.title} controls={feedControl} />
      <div className={styles.issueBar}>
        <div role="group" aria-label="Issues">
          <IconButton
            icon={ChevronLeft}
            label="Earlier issue"
            aria-keyshortcuts="["
            disabled={!openEarlier}
            onClick={openEarlier}
          />
          <select
            aria-label="Issue"
            value={issue?.key ?? ''}
            onChange={({ target }) => openIssue(target.value)}
          >
            {!isListed && (
              <option value={issue?.key ?? ''}>{issue ? formatIssue(issue) : 'No issue'}</option>
            )}
            {issues.map((option) => (
              <option key={option.key} value={option.key}>
                {formatIssue(option)}
                {option.type === 'numbered' && option.isForthcoming && ' (in progress)'}
                {option.key !== issue?.key && formatNewCount(option.newCount)}
              </option>
            ))}
          </select>
          <IconButton
            icon={ChevronRight}
            label="Later issue"
            aria-keyshortcuts="]"
            disabled={!openLater}
            onClick={openLater}
          />
          <IconButton
            icon={CalendarSearch}
            label="Find an older issue"
            disabled={!openDate}
            onClick={() => setDialog('date')}
          />
        </div>
        <p>
          <span role="status">
            <IssueStatus {...props} search={navigation.search} />
          </span>
          {aheadOfPrint && issue?.type !== 'ahead' && !hasFailure && (
            <Button variant="link" onClick={() => openIssue(aheadOfPrint.key)}>
              Ahead of print{formatNewCount(aheadOfPrint.newCount)}
            </Button>
          )}
        </p>
      </div>
      {dialog === 'options' && <JournalOptionsDialog journal={journal} onClose={closeDialog} />}
      {dialog === 'date' && openDate && (
        <IssueDateDialog onSubmit={openDate} onClose={closeDialog} />
      )}
    </>
  );
}

function formatNewCount(newCount: number): string {
  return newCount > 0 ? ` (${formatCount(newCount)} new)` : '';
}

function IssueStatus(props: JournalHeaderProps & Pick<IssueNavigation, 'search'>): ReactNode {
  const { contents, articleCount, fetchStatus, search } = props;
  const { journal, picks } = contents;
  if (search?.isPending) return 'Looking for the issue…';
  if (search?.isNotFound && isLimitedToFeed(journal)) {
    const searchAgain = (): void => {
      fetchStatus.retry();
      search.retry();
    };
    return (
      <span className={styles.limit}>
        Its feed has no earlier issue.
        <CrossrefButton variant="link" journal={journal} onAllowed={searchAgain} />
      </span>
    );
  }
  if (search?.isNotFound) return 'No earlier issue was found.';
  if (search?.error) return <FetchFailure {...search} summary="The search failed." />;
  if (articleCount === 0) return null;
  if (fetchStatus.error) return <FetchFailure {...fetchStatus} summary="May be incomplete." />;
  const feedError = findFeedError(contents);
  if (feedError)
    return <FetchFailure summary="Not up to date." error={feedError} retry={refreshFeeds} />;
  return [
    formatQuantity(articleCount, 'article') + describeScope(journal),
    ...(picks.length > 0 ? [formatQuantity(picks.length, 'likely pick')] : []),
  ].join(' · ');
}

function FetchFailure({
  summary,
  error,
  retry,
}: Omit<FetchStatus, 'isPending'> & { summary: string }): ReactNode {
  return (
    <span className={styles.failure}>
      <span title={error}>
        {summary} {error}
      </span>
      <Button variant="link" onClick={retry}>
        Try again
      </Button>
    </span>
  );
}
