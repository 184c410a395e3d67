import { CircleAlert, Newspaper } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { FeedError } from '@/lib/features/feeds/ui/feed-fields';
import { formatDay } from '@/lib/features/fetching/ui/format-day';
import { getInbox } from '@/lib/features/inbox/inboxes';
import type { Article } from '@/lib/model/article';
import { Button } from '@/lib/ui/kit/button';
import { formatCount } from '@/lib/ui/kit/format';
import { useRoute } from '@/lib/ui/kit/routes';
import { EmptyState, Loading } from '@/lib/ui/kit/states';
import { reportRejection } from '@/lib/ui/kit/toast';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { ArticleBrowser } from '@/lib/ui/reader/article-browser';
import { RowSourceContext } from '@/lib/ui/reader/journal-link';
import type { ListGroup } from '@/lib/ui/reader/use-list-view';
import { useTopic } from '@/lib/ui/topic-context';
import type { IssueRequest, TableOfContents } from '../contents';
import { canFetchIssues } from '../fetch-log';
import { getListedImpressions } from '../listed-impressions';
import { CrossrefButton } from './crossref-button';
import { findFeedError, isLimitedToFeed, refreshFeeds } from './feed-status';
import { formatIssue } from './format-issue';
import { JournalHeader } from './journal-header';
import { useTableOfContents, type FetchStatus } from './use-table-of-contents';

const FAILURE_TITLE = 'The table of contents could not be fetched';

export function JournalScreen(): ReactNode {
  const { params } = useRoute();
  const journalId = params.get('id') ?? '';
  return (
    <JournalLoader
      key={journalId}
      journalId={journalId}
      issueKey={params.get('issue') ?? undefined}
    />
  );
}

function JournalLoader(request: IssueRequest): ReactNode {
  const { contents, ...state } = useTableOfContents(request);
  if (contents === undefined) return <Loading />;
  if (contents === null)
    return (
      <EmptyState icon={Newspaper} title="No such journal">
        You do not follow it, and none of its articles is stored.
      </EmptyState>
    );
  return <Contents {...state} contents={contents} journalId={request.journalId} />;
}

interface ContentsProps {
  journalId: string;
  contents: TableOfContents;
  isWaiting: boolean;
  fetchStatus: FetchStatus;
}

function Contents(props: ContentsProps): ReactNode {
  const { contents, isWaiting } = props;
  const topicId = useTopic().id;
  const inbox = useLiveQuery(() => getInbox(topicId), [topicId]);
  const { ids, groups, getPrediction } = useMemo(() => {
    const rowIds: number[] = [];
    const sectionGroups = (isWaiting ? [] : contents.sections).map((section): ListGroup => {
      const startIndex = rowIds.length;
      rowIds.push(...section.ids);
      return {
        startIndex,
        heading: <b>{`${section.heading} (${formatCount(section.ids.length)})`}</b>,
      };
    });
    const probabilities = new Map(contents.picks);
    return {
      ids: rowIds,
      groups: sectionGroups,
      getPrediction: (id: number) =>
        probabilities.has(id) ? { probability: probabilities.get(id), aboveLine: true } : undefined,
    };
  }, [contents, isWaiting]);

  // The browser stays mounted between issues, so that the header keeps the keyboard focus.
  const listKey = ids.length > 0 ? contents.issue?.key : undefined;
  const [reset, setReset] = useState({ listKey, count: 0 });
  if (reset.listKey !== listKey) setReset({ listKey, count: reset.count + 1 });

  return (
    <RowSourceContext value={renderPages}>
      <ArticleBrowser
        name={[contents.journal.title, contents.issue && formatIssue(contents.issue)]
          .join(' ')
          .trim()}
        {...{ ids, groups, getPrediction }}
        initialId={ids[0]}
        resetKey={reset.count}
        getImpressions={(markedIds) => {
          const { impressions, recordFirstImpressions } = getListedImpressions(inbox, markedIds);
          reportRejection(recordFirstImpressions());
          return impressions;
        }}
        header={<JournalHeader {...props} articleCount={ids.length} />}
        emptyState={<EmptyIssue {...props} />}
      />
    </RowSourceContext>
  );
}

function renderPages(article: Article): ReactNode {
  const { pages, articleNumber, year, createdOn, announcedOn: day = createdOn } = article;
  return pages ?? articleNumber ?? (day ? formatDay(day) : year);
}

function EmptyIssue({ contents, fetchStatus }: ContentsProps): ReactNode {
  const { journal, issue, isFromFeeds } = contents;
  const { error, retry } = fetchStatus.error
    ? fetchStatus
    : { error: findFeedError(contents), retry: refreshFeeds };
  if (fetchStatus.isPending) return <Loading label="Fetching the table of contents…" />;
  const mainFeed = journal.feeds.at(0);
  if (error && mainFeed?.state.problem?.cause === 'permission')
    return (
      <EmptyState icon={CircleAlert} title={FAILURE_TITLE} action={<FeedError {...mainFeed} />} />
    );
  if (error)
    return (
      <EmptyState
        icon={CircleAlert}
        title={FAILURE_TITLE}
        action={<Button onClick={retry}>Try again</Button>}
      >
        {error}
      </EmptyState>
    );
  if (isLimitedToFeed(journal) && !isFromFeeds)
    return (
      <EmptyState
        icon={Newspaper}
        title={issue ? 'Its feed has no more' : 'Nothing from its feed yet'}
        action={issue && <CrossrefButton journal={journal} onAllowed={fetchStatus.retry} />}
      >
        A publisher’s feed lists only its latest articles.
      </EmptyState>
    );
  if (!issue || !(isFromFeeds || canFetchIssues(journal)))
    return <EmptyState icon={Newspaper} title="No such issue is stored" />;
  const title = issue.type === 'ahead' ? 'Nothing is ahead of print' : 'No articles in that week';
  return <EmptyState icon={Newspaper} title={title} />;
}
