import type { ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { Banner } from '@/lib/ui/kit/states';
import { toUrlEntries } from '../feed-entries';
import type { FollowOutcome } from '../follow-outcome';
import { getEntryHost } from './entry-permissions';
import styles from './feed-outcome-banner.module.css';
import type { FollowRequest } from './use-follow-journals';

/** Runs `request` in place of the entry whose outcome has `text`. */
export type RetryHandler = (request: FollowRequest, text: string) => void;

interface FeedOutcomeBannerProps {
  outcome: Extract<FollowOutcome, { status: 'feedError' | 'feedChoice' }>;
  onRetry: RetryHandler;
}

/** Shows why an entry was not followed. Each button that allows a host stands beside its name. */
export function FeedOutcomeBanner({ outcome, onRetry }: FeedOutcomeBannerProps): ReactNode {
  const { text } = outcome;
  if (outcome.status === 'feedChoice') {
    const isPage = outcome.choices.some(({ kind }) => kind !== 'category');
    return (
      <Banner>
        <span className={styles.subject}>
          {isPage ? `Choose a feed of ${text}` : `“${text}” is on arXiv. Choose a category:`}
        </span>
        <ul className={styles.choices}>
          {outcome.choices.map((entry) => (
            <li key={entry.text}>
              <Button
                variant="link"
                title={entry.text}
                onClick={() => onRetry({ feedEntries: [entry] }, text)}
              >
                {entry.title || entry.text}
              </Button>{' '}
              <small>{getEntryHost(entry)}</small>
            </li>
          ))}
        </ul>
      </Banner>
    );
  }
  const { entry, message, url } = outcome;
  const request = { feedEntries: [entry], allowedEntries: url ? toUrlEntries(url) : [entry] };
  const canAllow = url !== undefined || entry.kind === 'category';
  return (
    <Banner
      tone={canAllow ? 'warn' : 'error'}
      action={canAllow && <Button onClick={() => onRetry(request, text)}>Allow</Button>}
    >
      <strong className={styles.subject}>{entry.title || text}</strong> {message}
    </Banner>
  );
}
