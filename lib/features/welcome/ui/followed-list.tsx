import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { unfollowFeeds } from '@/lib/db/feeds';
import { findCompanionFeed } from '@/lib/model/companion-feeds';
import type { Feed } from '@/lib/model/feed';
import { formatFeedCounts } from '@/lib/model/format-feeds';
import { reportRejection } from '@/lib/ui/kit/toast';
import styles from './followed-list.module.css';

export function FollowedList({ feeds }: { feeds: Feed[] }): ReactNode {
  if (feeds.length === 0) return null;
  const listedFeeds = feeds.filter(
    (feed) => feed.kind !== 'publisher' || !findCompanionFeed(feeds, feed),
  );
  return (
    <section className={styles.followed}>
      <h2 aria-live="polite">Following {formatFeedCounts(listedFeeds)}</h2>
      <ul>
        {listedFeeds.map((feed) => (
          <li key={feed.id}>
            <button
              type="button"
              aria-label={`Remove ${feed.title}`}
              onClick={() => reportRejection(unfollowFeeds([feed]))}
            >
              <span>{feed.title}</span>
              <X aria-hidden />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
