import { compact, noop, uniq } from 'es-toolkit';
import { useState, type ReactNode } from 'react';
import { findMatchingFeed } from '@/lib/db/feeds';
import { focusElementOnMount } from '@/lib/features/import/ui/focus-on-mount';
import type { Feed } from '@/lib/model/feed';
import { formatFeedCounts } from '@/lib/model/format-feeds';
import type { Topic } from '@/lib/model/topic';
import { getSourceName, SERVICE_IDS } from '@/lib/sources/origins';
import { Button } from '@/lib/ui/kit/button';
import { Card, Row } from '@/lib/ui/kit/layout';
import { Banner } from '@/lib/ui/kit/states';
import { useAction } from '@/lib/ui/kit/use-action';
import { requirePublisherPermission } from '@/lib/ui/require-host-permission';
import { useTopic } from '@/lib/ui/topic-context';
import { acceptStarterFile } from '../accept';
import type { StarterFeed, StarterFile } from '../format';
import { FileContents } from './file-contents';
import styles from './starter-file.module.css';
import { TopicSelect } from './topic-select';

interface PreviewCardProps {
  content: StarterFile;
  fileName: string;
  topics: Topic[];
  /** The feeds that the user already follows. */
  feeds: Feed[];
  onCancel: () => void;
}

export function PreviewCard(props: PreviewCardProps): ReactNode {
  const { content, fileName, topics, feeds, onCancel } = props;
  const [topicId, setTopicId] = useState(useTopic().id);
  const newFeeds = content.feeds.filter((feed) => !findMatchingFeed(feeds, feed));
  const hosts = uniq(listPublisherUrls(newFeeds).map((url) => new URL(url).host));
  const { run, isPending, error } = useAction(async () => {
    await requestPermissions(newFeeds);
    await acceptStarterFile({ content, fileName, topicId });
  });
  return (
    <Card ref={focusElementOnMount} tabIndex={-1} className={styles.preview}>
      <h2>{fileName}</h2>
      <FileContents content={content} />
      <p>{describeEffects(content, newFeeds, feeds.length > 0)}</p>
      {hosts.length > 0 && (
        <p>
          Using it lets Tocsin contact <b>{hosts.join(', ')}</b> for feeds.
        </p>
      )}
      <TopicSelect label="Use it for the topic" {...{ topics, topicId }} onChange={setTopicId} />
      <Row>
        <Button variant="primary" disabled={isPending} onClick={() => run()}>
          Use this file
        </Button>
        <Button disabled={isPending} onClick={onCancel}>
          Cancel
        </Button>
      </Row>
      {error && <Banner tone="error">{error} Nothing was changed.</Banner>}
    </Card>
  );
}

function describeEffects(
  { interests, liked, boring }: StarterFile,
  newFeeds: StarterFeed[],
  hasFeeds: boolean,
): string {
  return compact([
    newFeeds.length > 0 &&
      `You will ${hasFeeds ? 'also ' : ''}follow ${formatFeedCounts(newFeeds)}.`,
    interests.length > 0 && 'The interests become yours, until you remove them under Interests.',
    liked.length + boring.length > 0 &&
      'The marks order your list until your own take over, and stay out of your Library.',
    'You can undo this at any time.',
  ]).join(' ');
}

/** Ignores a refusal: the feed is followed, and its status then offers the permission again. */
async function requestPermissions(feeds: StarterFeed[]): Promise<void> {
  const urls = listPublisherUrls(feeds);
  const sourceNames = feeds.map(getSourceName);
  const services = SERVICE_IDS.filter((id) => id !== 'pubmed' && sourceNames.includes(id));
  if (urls.length + services.length > 0)
    await requirePublisherPermission(urls, services).catch(noop);
}

function listPublisherUrls(feeds: StarterFeed[]): string[] {
  return feeds.flatMap((feed) => (feed.kind === 'publisher' ? feed.url : []));
}
