import { useState, type ReactNode } from 'react';
import { formatFeedCounts } from '@/lib/model/format-feeds';
import type { PaperText } from '@/lib/model/labeled-paper';
import { formatQuantity } from '@/lib/ui/kit/format';
import type { StarterFeed, StarterFile } from '../format';
import styles from './starter-file.module.css';

interface ListItem {
  text: string;
  detail?: string;
}

/** Lists everything in `content`, under a collapsed heading for each part. */
export function FileContents({ content }: { content: StarterFile }): ReactNode {
  const { feeds, interests, liked, boring } = content;
  const toItems = (papers: PaperText[]): ListItem[] =>
    papers.map(({ title, journal }) => ({ text: title, detail: journal }));
  return (
    <div className={styles.contents}>
      <ContentList summary={formatFeedCounts(feeds)} items={feeds.map(toFeedItem)} />
      <ContentList
        summary={formatQuantity(interests.length, 'interest')}
        items={interests.map((text) => ({ text }))}
      />
      <ContentList summary={formatQuantity(liked.length, 'liked paper')} items={toItems(liked)} />
      <ContentList
        summary={`${formatQuantity(boring.length, 'paper')} marked Boring`}
        items={toItems(boring)}
      />
    </div>
  );
}

function toFeedItem(feed: StarterFeed): ListItem {
  const request =
    'query' in feed
      ? feed.query
      : 'terms' in feed
        ? feed.terms
        : 'url' in feed
          ? feed.url
          : undefined;
  return { text: feed.title, detail: request === feed.title ? undefined : request };
}

function ContentList({ summary, items }: { summary: string; items: ListItem[] }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  if (items.length === 0) return null;
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && (
        <ul tabIndex={0} aria-label={summary}>
          {items.map(({ text, detail }, index) => (
            <li key={index}>
              {text}
              {detail && <small>{detail}</small>}
            </li>
          ))}
        </ul>
      )}
    </details>
  );
}
