import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { unfollowFeeds } from '@/lib/db/feeds';
import type { FeedWithState } from '@/lib/db/list-feeds';
import type { JournalFeed } from '@/lib/model/companion-feeds';
import type { Feed } from '@/lib/model/feed';
import { Button } from '@/lib/ui/kit/button';
import { TextField } from '@/lib/ui/kit/fields';
import { Row, Stack } from '@/lib/ui/kit/layout';
import { Banner, Progress } from '@/lib/ui/kit/states';
import { reportRejection } from '@/lib/ui/kit/toast';
import { toUrlEntries } from '../feed-entries';
import { isFollowed } from '../follow-outcome';
import { describeContactedHosts } from './entry-permissions';
import { FeedError, formatFeedHost } from './feed-fields';
import { FollowOutcomes } from './follow-outcomes';
import styles from './forms.module.css';
import { useFollowJournals } from './use-follow-journals';

interface JournalFeedsProps {
  journal: JournalFeed;
  publisherFeeds: FeedWithState[];
}

/** Lists the publisher's feeds that were added to `journal`, or offers to add one. */
export function JournalFeeds({ journal, publisherFeeds }: JournalFeedsProps): ReactNode {
  if (publisherFeeds.length === 0)
    return journal.issns.length > 0 && <AddFeedForm journal={journal} />;
  // The feed often has the journal's title, which would suggest that the journal was unfollowed.
  const removeFeed = (feed: Feed): void =>
    reportRejection(unfollowFeeds([{ ...feed, title: `The feed of ${journal.title}` }]));
  return publisherFeeds.map(({ feed, state }) => (
    <Stack key={feed.id}>
      <Row>
        <span>Also from its feed on {formatFeedHost(feed)}</span>
        <Button icon={X} onClick={() => removeFeed(feed)}>
          Remove feed
        </Button>
      </Row>
      <FeedError {...{ feed, state }} />
    </Stack>
  ));
}

function AddFeedForm({ journal }: { journal: JournalFeed }): ReactNode {
  const [text, setText] = useState('');
  const feedEntries = text.trim() ? toUrlEntries(text) : [];
  const { run, progress, outcomes, error } = useFollowJournals((finalOutcomes) => {
    if (finalOutcomes.every(isFollowed)) setText('');
  }, journal);
  return (
    <Stack>
      <form
        className={styles.inline}
        onSubmit={(event) => {
          event.preventDefault();
          if (feedEntries.length > 0 && !progress) run({ feedEntries });
        }}
      >
        <TextField
          label="Its feed or home page"
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Button type="submit" disabled={feedEntries.length === 0}>
          Add feed
        </Button>
        <small>
          {describeContactedHosts(feedEntries) ?? 'A publisher’s feed is often days ahead.'}
        </small>
      </form>
      {progress && <Progress label="Looking it up…" />}
      {error && <Banner tone="error">{error}</Banner>}
      <FollowOutcomes outcomes={outcomes} onEditEntry={setText} onRetry={run} />
    </Stack>
  );
}
