import type { ReactNode } from 'react';
import { unfollowFeeds } from '@/lib/db/feeds';
import { listFeedsWithStates, type FeedWithState } from '@/lib/db/list-feeds';
import { DeferredFeedsNotice } from '@/lib/features/fetching/ui/deferred-feeds-notice';
import { NcbiDisclaimer } from '@/lib/features/fetching/ui/ncbi-disclaimer';
import { PendingRetryList } from '@/lib/features/fetching/ui/pending-retry-list';
import type { Feed } from '@/lib/model/feed';
import { findIssns } from '@/lib/model/issn';
import { Page, Section } from '@/lib/ui/kit/layout';
import { useRoute } from '@/lib/ui/kit/routes';
import { Loading } from '@/lib/ui/kit/states';
import { reportRejection } from '@/lib/ui/kit/toast';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { AddJournal } from './add-journal';
import { CrossrefOffer } from './crossref-offer';
import { FeedTable } from './feed-table';
import { PreprintForm } from './preprint-form';
import { SearchForm } from './search-form';
import { StarterSets } from './starter-sets';

const isSubjectFeed = (feed: Feed): boolean =>
  feed.kind === 'arxiv' ? feed.scope === 'category' : feed.kind === 'preprints';
const isQueryFeed = (feed: Feed): boolean =>
  feed.kind === 'arxiv' ? feed.scope !== 'category' : 'query' in feed;

export function FeedsScreen({
  renderJournals,
  renderSuggestions,
  extraSection,
}: {
  renderJournals: (feeds: FeedWithState[]) => ReactNode;
  /** Section for articles that are recommended from outside the followed feeds. */
  extraSection?: ReactNode;
  renderSuggestions?: (onUnfollow: (feeds: Feed[]) => void) => ReactNode;
}): ReactNode {
  const rows = useLiveQuery(listFeedsWithStates);
  // The popup cannot request permissions, so it opens this page with the ISSNs in `crossref`.
  const crossrefIssns = findIssns(useRoute().params.get('crossref') ?? '');
  if (!rows) return <Loading />;

  const handleUnfollow = (feeds: Feed[]): void => reportRejection(unfollowFeeds(feeds));
  const renderFeedTable = (
    firstColumnHeading: string,
    isListed: (feed: Feed) => boolean,
  ): ReactNode => (
    <FeedTable
      firstColumnHeading={firstColumnHeading}
      rows={rows.filter(({ feed }) => isListed(feed))}
      onUnfollow={handleUnfollow}
    />
  );
  return (
    <Page
      title="Journals"
      intro="Open one for its table of contents. All that you follow also arrives in the inbox."
    >
      <AddJournal />
      <DeferredFeedsNotice />
      <PendingRetryList />
      {crossrefIssns.length > 0 && (
        <CrossrefOffer issns={crossrefIssns}>
          To follow the journal with ISSN {crossrefIssns[0]}, Tocsin needs your permission to
          contact Crossref.
        </CrossrefOffer>
      )}
      {renderJournals(rows)}
      <NcbiDisclaimer />
      <Section
        title="Searches and authors"
        intro="Follow any PubMed or arXiv search, or press “Follow an author” under an abstract."
      >
        <SearchForm />
        {renderFeedTable('Search or author', isQueryFeed)}
      </Section>
      <Section
        title="Preprints"
        intro="From arXiv, bioRxiv and medRxiv. The first time, your browser asks whether Tocsin may contact them."
      >
        <PreprintForm />
        {renderFeedTable('Subject', isSubjectFeed)}
      </Section>
      {extraSection}
      <Section
        title="Starter sets"
        intro="A few leading journals or arXiv categories of each field, in one click."
      >
        <StarterSets feeds={rows.map(({ feed }) => feed)} onUnfollow={handleUnfollow} />
      </Section>
      {/* Last, because it loads late and would move the sections below it. */}
      {renderSuggestions?.(handleUnfollow)}
    </Page>
  );
}
