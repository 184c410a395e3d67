import { Check, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { findMatchingFeed } from '@/lib/db/feeds';
import { listFeeds } from '@/lib/db/list-feeds';
import type { FeedRequest } from '@/lib/model/feed';
import { toJournalFeed, type CatalogJournal } from '@/lib/model/journal';
import { findArxivCategories } from '@/lib/sources/arxiv/categories';
import { Banner, Chip } from '@/lib/ui/kit/states';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { hasArxivPrefix, toCategoryFeed } from '../arxiv-feeds';
import { toCategoryEntry } from '../feed-entries';
import styles from './journal-matches.module.css';
import type { FollowRequest } from './use-follow-journals';
import { useJournalMatches } from './use-journal-matches';

/** Maximum number of arXiv categories that precede the journals. */
const MAX_CATEGORY_COUNT = 4;

interface JournalMatchesProps {
  name: string;
  onSelect: (request: FollowRequest) => void;
}

/** Lists arXiv's categories first, because the journals arrive later and must not move them. */
export function JournalMatches({ name, onSelect }: JournalMatchesProps): ReactNode {
  const { value: journals, error } = useJournalMatches(name);
  const categories = findArxivCategories(name).slice(
    0,
    hasArxivPrefix(name) ? undefined : MAX_CATEGORY_COUNT,
  );
  const matchCount = categories.length + (journals?.length ?? 0);
  const feeds = useLiveQuery(listFeeds) ?? [];
  const renderIcon = (request: FeedRequest): ReactNode =>
    findMatchingFeed(feeds, request) ? (
      <Check aria-label="Followed" role="img" />
    ) : (
      <Plus aria-hidden />
    );
  return (
    <div className={styles.matches}>
      <small role="status">{getStatusMessage(!journals && !error, matchCount, error)}</small>
      {matchCount > 0 && (
        <ul aria-label="Matching journals">
          {categories.map((category) => (
            <li key={category.code}>
              <button
                type="button"
                onClick={() => onSelect({ feedEntries: [toCategoryEntry(category)] })}
              >
                {renderIcon(toCategoryFeed(category))}
                <span>
                  {category.name}
                  <small>
                    arXiv · {category.isArchive && 'all of '}
                    {category.code}
                  </small>
                </span>
              </button>
            </li>
          ))}
          {journals?.map((journal) => (
            <li key={journal.nlmId}>
              <button type="button" onClick={() => onSelect({ catalogJournal: journal })}>
                {renderIcon(toJournalFeed(journal))}
                <span>
                  {journal.title}{' '}
                  {journal.endYear && <Chip tone="warn">Ended {journal.endYear}</Chip>}
                  <small>{formatJournalDetails(journal)}</small>
                </span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {error && <Banner tone="error">{error}</Banner>}
    </div>
  );
}

function getStatusMessage(isSearching: boolean, matchCount: number, error?: string): string {
  if (isSearching) return 'Searching the NLM Catalog…';
  if (matchCount > 0) return 'Pick one of the matches:';
  return error
    ? 'No arXiv category matches.'
    : 'No journal matches. Try whole words of its name, its ISSN or its home page.';
}

function formatJournalDetails({ abbreviation, issns, startYear, endYear }: CatalogJournal): string {
  const startYearLabel = startYear && !endYear && `since ${startYear}`;
  return [abbreviation, issns.join(', '), startYearLabel].filter(Boolean).join(' · ');
}
