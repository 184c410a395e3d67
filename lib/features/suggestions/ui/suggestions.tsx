import { useState, type ReactNode } from 'react';
import { findMatchingFeed, runFollowCommand, type NewFeed } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import { SearchPreview, type SearchRequest } from '@/lib/features/feeds/ui/search-preview';
import type { Feed } from '@/lib/model/feed';
import { Button } from '@/lib/ui/kit/button';
import { formatQuantity, formatCount, formatDate } from '@/lib/ui/kit/format';
import { Section } from '@/lib/ui/kit/layout';
import { Banner } from '@/lib/ui/kit/states';
import { reportRejection } from '@/lib/ui/kit/toast';
import { useAsyncResult } from '@/lib/ui/kit/use-async-result';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { ArticleLinks } from '@/lib/ui/reader/article-links';
import { declineSuggestion, listDeclinedIds, type FollowSuggestion } from '../suggestion';
import { loadSuggestions } from './load-suggestions';
import styles from './suggestions.module.css';

/** Maximum number of supporting articles listed per suggestion. */
const MAX_PAPER_COUNT = 10;

const KIND_NAMES: Partial<Record<string, string>> = {
  journal: 'the journal',
  author: 'the author',
  search: 'a search for',
};

/**
 * Requests the suggestions once per mount, so that the list can only shrink while the user
 * interacts with it.
 */
export function Suggestions({ onUnfollow }: { onUnfollow: (feeds: Feed[]) => void }): ReactNode {
  const { value, error } = useAsyncResult('once', loadSuggestions);
  const feeds = useLiveQuery(listFeeds, [], []);
  const declinedIds = useLiveQuery(listDeclinedIds) ?? [];
  const isUndeclined = ({ id }: { id: string }): boolean => !declinedIds.includes(id);
  const visibleFollowSuggestions =
    value?.followSuggestions.filter(
      (suggestion) => isUndeclined(suggestion) && !findMatchingFeed(feeds, suggestion.request),
    ) ?? [];
  const visibleUnfollowSuggestions =
    value?.unfollowSuggestions.filter(
      (suggestion) => isUndeclined(suggestion) && findMatchingFeed(feeds, suggestion.feed),
    ) ?? [];
  if (!error && visibleFollowSuggestions.length + visibleUnfollowSuggestions.length === 0)
    return null;

  const renderDeclineButton = (id: string, label: string): ReactNode => (
    <Button variant="quiet" onClick={() => reportRejection(declineSuggestion(id))}>
      {label}
    </Button>
  );
  return (
    <Section title="Suggestions" intro="Worked out on this computer, from what you have marked.">
      {error && <Banner tone="error">{error}</Banner>}
      <ul className={styles.suggestions}>
        {visibleFollowSuggestions.map((suggestion) => (
          <FollowSuggestionItem key={suggestion.id} {...suggestion}>
            {renderDeclineButton(suggestion.id, 'No thanks')}
          </FollowSuggestionItem>
        ))}
        {visibleUnfollowSuggestions.map(({ id, feed, articleCount, firstArrivalTime }) => (
          <li key={id}>
            <span>
              Drop <strong>{feed.title}</strong>
            </span>
            <Button onClick={() => onUnfollow([feed])}>Drop</Button>
            {renderDeclineButton(id, 'Keep it')}
            <small>
              You liked none of its {formatQuantity(articleCount, 'article')} since{' '}
              {formatDate(firstArrivalTime)}.
            </small>
          </li>
        ))}
      </ul>
    </Section>
  );
}

const isSearchRequest = (request: NewFeed): request is NewFeed & SearchRequest =>
  'query' in request || request.kind === 'arxiv';

function FollowSuggestionItem(props: FollowSuggestion & { children: ReactNode }): ReactNode {
  const { request, likedIds, recommendedIds, children } = props;
  const [isPreviewOpen, setIsPreviewOpen] = useState(false);
  const isArxiv = request.kind === 'arxiv';
  const reasons = [
    likedIds.length > 0 && `You liked ${formatQuantity(likedIds.length, 'paper')}`,
    recommendedIds.length > 0 &&
      `${formatCount(recommendedIds.length)} offered from outside your journals`,
  ];
  const handleFollow = (): void =>
    reportRejection(runFollowCommand([request], { isSilent: false }));
  return (
    <li>
      <span>
        Follow {KIND_NAMES[isArxiv ? request.scope : request.kind]} <strong>{request.title}</strong>
        {isArxiv && ' on arXiv'}
      </span>
      {isSearchRequest(request) ? (
        <Button aria-expanded={isPreviewOpen} onClick={() => setIsPreviewOpen(!isPreviewOpen)}>
          Preview
        </Button>
      ) : (
        <Button onClick={handleFollow}>Follow</Button>
      )}
      {children}
      <details>
        <summary>{reasons.filter(Boolean).join(' · ')}</summary>
        <ArticleLinks ids={[...likedIds, ...recommendedIds].slice(0, MAX_PAPER_COUNT)} />
      </details>
      {isPreviewOpen && isSearchRequest(request) && (
        <SearchPreview request={request} onFollowed={() => setIsPreviewOpen(false)} />
      )}
    </li>
  );
}
