import { useEffect } from 'react';
import { reportRejection } from '@/lib/ui/kit/toast';
import { useAsyncResult } from '@/lib/ui/kit/use-async-result';
import { sendRequest } from '@/lib/worker/messaging';
import type { IssueRequest, TableOfContents } from '../contents';
import { recordOpenedIssue } from '../opened-issues';
import { buildIssueHash } from './journal-route';
import { useJournalQuery } from './use-journal-query';

/** The state of the request that completes the displayed issue. */
export interface FetchStatus {
  isPending: boolean;
  error?: string;
  retry: () => void;
}

/**
 * Loads the stored part of an issue, fetches the rest, and records that the issue was opened.
 * `isWaiting` is true while so little is stored that the rows should not be shown.
 */
export function useTableOfContents({ journalId, issueKey }: IssueRequest): {
  contents?: TableOfContents | null;
  isWaiting: boolean;
  fetchStatus: FetchStatus;
} {
  const request = { journalId, issueKey };
  const {
    value: resolvedId,
    error,
    retry,
  } = useAsyncResult(issueKey ?? null, () => sendRequest('fetchIssue', request));
  const isSettled = (resolvedId ?? error) !== undefined;
  const loaded = useJournalQuery(
    async (topicId) => ({
      contents: await sendRequest('getTableOfContents', { ...request, topicId }),
      isSettled,
      isLatest: !issueKey,
    }),
    [issueKey, isSettled],
  );
  const contents = loaded?.contents;
  const isWaiting = Boolean(contents?.isFragment && !loaded?.isSettled);
  const displayedKey = isWaiting ? undefined : contents?.issue?.key;

  const latestKey = !issueKey && loaded?.isLatest && displayedKey;

  // Puts the latest issue in the route, so that a newer one does not replace it during reading.
  useEffect(() => {
    if (resolvedId && resolvedId !== journalId) location.replace(buildIssueHash(resolvedId));
    else if (latestKey) location.replace(buildIssueHash(journalId, latestKey));
  }, [journalId, resolvedId, latestKey]);

  const [followedId, openedKey] = [contents?.journal.id, contents?.openedKey];
  useEffect(() => {
    if (followedId && displayedKey && openedKey)
      reportRejection(recordOpenedIssue(followedId, displayedKey, openedKey));
  }, [followedId, displayedKey, openedKey]);

  return {
    contents,
    isWaiting,
    fetchStatus: { isPending: !isSettled || !loaded?.isSettled, error, retry },
  };
}
