import { Newspaper } from 'lucide-react';
import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { FeedWithState } from '@/lib/db/list-feeds';
import { FeedError } from '@/lib/features/feeds/ui/feed-fields';
import { formatCount, formatQuantity } from '@/lib/ui/kit/format';
import { noticeContainer } from '@/lib/ui/kit/notice-slot';
import { NoticeStack } from '@/lib/ui/kit/notice-stack';
import { EmptyState, RetryBanner } from '@/lib/ui/kit/states';
import { useAsyncResult } from '@/lib/ui/kit/use-async-result';
import { sendRequest } from '@/lib/worker/messaging';
import { listFollowedJournals, type JournalWithFeeds } from '../followed-journals';
import type { JournalSummary } from '../shelf';
import { refreshFeeds } from './feed-status';
import { formatIssue } from './format-issue';
import { buildIssueHash } from './journal-route';
import styles from './journal-shelf.module.css';
import { useJournalQuery } from './use-journal-query';

export function JournalShelf({ feeds }: { feeds: FeedWithState[] }): ReactNode {
  const journals = listFollowedJournals(feeds);
  const summaries = useJournalQuery((topicId) => sendRequest('getShelf', topicId));
  const fetchedIds = feeds.flatMap(({ feed, state }) => (state.lastSuccessAt ? feed.id : []));
  const { error, retry } = useAsyncResult(String(fetchedIds), () =>
    sendRequest('fetchLatestIssues'),
  );
  if (journals.length === 0)
    return (
      <EmptyState icon={Newspaper} title="No journals yet">
        Add one above, or take a starter set below.
      </EmptyState>
    );
  const sharedError = findSharedError(journals);
  return (
    <>
      <ul className={styles.shelf} aria-label="Followed journals">
        {journals.map((journal) => (
          <JournalCard
            key={journal.id}
            {...{ journal, sharedError }}
            summary={summaries?.[journal.id]}
          />
        ))}
      </ul>
      {(sharedError ?? error) &&
        createPortal(
          <NoticeStack>
            {sharedError ? (
              <RetryBanner onRetry={refreshFeeds}>{sharedError}</RetryBanner>
            ) : (
              <RetryBanner onRetry={retry}>
                The latest issues may be incomplete. {error}
              </RetryBanner>
            )}
          </NoticeStack>,
          noticeContainer,
        )}
    </>
  );
}

/** Returns a fetch error that several journals have, unless each card needs its Allow button. */
function findSharedError(journals: JournalWithFeeds[]): string | undefined {
  const messages = journals.flatMap(({ feeds: [{ state }] }) =>
    state.problem && state.problem.cause !== 'permission' ? state.problem.message : [],
  );
  return messages.find((message, index) => messages.includes(message, index + 1));
}

interface JournalCardProps {
  journal: JournalWithFeeds;
  summary?: JournalSummary;
  /** The error message that the shelf shows once for all cards. */
  sharedError?: string;
}

/** Has the same height with and without `summary` and `sharedError`. */
function JournalCard({ journal, summary, sharedError }: JournalCardProps): ReactNode {
  const { latestIssue, hasNewIssue, newCount = 0, pickCount = 0 } = summary ?? {};
  const isFetched = journal.feeds.every(({ state }) => state.lastSuccessAt);
  const hasError = journal.feeds.some(({ state }) => state.problem);
  const isShared = ({ state }: FeedWithState): boolean =>
    sharedError !== undefined && state.problem?.message === sharedError;
  const hasSharedError = journal.feeds.some(isShared);
  return (
    <li className={styles.card} data-new={hasNewIssue} aria-busy={!summary}>
      <a href={buildIssueHash(journal.id)} title={journal.title}>
        {journal.title}
      </a>
      <p>
        {latestIssue ? formatIssue(latestIssue) : summary && isFetched && 'No issue yet'}
        {hasNewIssue && (
          <b className={styles.flag}>{latestIssue?.type === 'week' ? 'New' : 'New issue'}</b>
        )}
      </p>
      <p className={styles.counts}>
        {hasSharedError && <span className={styles.stale}>Not up to date</span>}
        {newCount > 0 && <span>{formatCount(newCount)} new</span>}
        {summary && newCount === 0 && !hasError && (
          <span>{isFetched ? 'Nothing new' : 'Fetching…'}</span>
        )}
        {pickCount > 0 && !hasSharedError && <b>{formatQuantity(pickCount, 'likely pick')}</b>}
      </p>
      {/* The subjects of a preprint server report their errors in their own table. */}
      {journal.feeds
        .filter((value) => value.feed.kind !== 'preprints' && !isShared(value))
        .map((value) => (
          <FeedError key={value.feed.id} {...value} />
        ))}
    </li>
  );
}
