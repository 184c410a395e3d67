import {
  Atom,
  Binary,
  Brain,
  Bug,
  ChartLine,
  Check,
  Cpu,
  Dna,
  HeartPulse,
  Microscope,
  Orbit,
  Ribbon,
  Sigma,
  Sprout,
  Stethoscope,
  Telescope,
  Users,
  Zap,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { findMatchingFeed, type NewFeed } from '@/lib/db/feeds';
import type { Feed } from '@/lib/model/feed';
import { toJournalFeed } from '@/lib/model/journal';
import { getArxivCategory } from '@/lib/sources/arxiv/categories';
import { isPopup } from '@/lib/ui/kit/routes';
import { reportRejection } from '@/lib/ui/kit/toast';
import { toCategoryFeed } from '../arxiv-feeds';
import { toCategoryEntry, type FeedEntry } from '../feed-entries';
import { ARXIV_STARTER_SETS, STARTER_SETS, type StarterSet } from '../starter-sets';
import { addFeeds } from './follow';
import { openFullPageIfNeeded, requireEntryPermissions } from './entry-permissions';
import styles from './starter-sets.module.css';

const FIELD_ICONS: Record<string, LucideIcon> = {
  'General science': Telescope,
  'General medicine': Stethoscope,
  'Cell biology': Microscope,
  'Genetics and genomics': Dna,
  Neuroscience: Zap,
  'Neurology and psychiatry': Brain,
  Cancer: Ribbon,
  'Immunology and infection': Bug,
  'Heart and circulation': HeartPulse,
  'Public health': Users,
  'Ecology and evolution': Sprout,
  'Methods and computing': Binary,
  Physics: Atom,
  Astronomy: Orbit,
  'Computer science': Cpu,
  Mathematics: Sigma,
  Economics: ChartLine,
};

/** Maximum length of the journal names on a card's second line, in characters. */
const MAX_SAMPLE_LENGTH = 20;

interface StarterCard {
  field: string;
  sample: string;
  newFeeds: NewFeed[];
  /** The categories, which need the permission for arXiv. */
  entries: FeedEntry[];
}

const STARTER_CARDS: StarterCard[] = [
  ...STARTER_SETS.map(({ field, journals }) => ({
    field,
    sample: formatJournalSample(journals),
    newFeeds: journals.map(toJournalFeed),
    entries: [],
  })),
  ...ARXIV_STARTER_SETS.map(({ field, codes }) => {
    const categories = codes.flatMap((code) => getArxivCategory(code) ?? []);
    return {
      field,
      sample: `arXiv: ${codes[0]} + ${codes.length - 1} more`,
      newFeeds: categories.map(toCategoryFeed),
      entries: categories.map(toCategoryEntry),
    };
  }),
];

async function followCard({ newFeeds, entries }: StarterCard): Promise<void> {
  if (isPopup()) {
    if (await openFullPageIfNeeded(entries)) return;
  } else await requireEntryPermissions(entries);
  await addFeeds(newFeeds);
}

interface StarterSetsProps {
  feeds: Feed[];
  onUnfollow: (feeds: Feed[]) => void;
}

/** Renders one toggle button per field, which follows or unfollows all of its feeds. */
export function StarterSets({ feeds, onUnfollow }: StarterSetsProps): ReactNode {
  function renderCard(card: StarterCard): ReactNode {
    const { field, sample, newFeeds } = card;
    const existingFeeds = newFeeds.flatMap((newFeed) => findMatchingFeed(feeds, newFeed) ?? []);
    const isFollowed = existingFeeds.length === newFeeds.length;
    const Icon = isFollowed ? Check : FIELD_ICONS[field];
    return (
      <button
        key={field}
        type="button"
        aria-pressed={isFollowed}
        title={newFeeds.map(({ title }) => title).join('\n')}
        onClick={() => (isFollowed ? onUnfollow(existingFeeds) : reportRejection(followCard(card)))}
      >
        <Icon aria-hidden />
        <strong>{field}</strong>
        <small>{sample}</small>
      </button>
    );
  }
  return (
    <div className={styles.sets} role="group" aria-label="Starter sets">
      {STARTER_CARDS.map(renderCard)}
    </div>
  );
}

function formatJournalSample(journals: StarterSet['journals']): string {
  const names = journals.slice(0, 2).map(({ title, abbreviation }) => abbreviation ?? title);
  const sample = names.join(', ').length > MAX_SAMPLE_LENGTH ? names.slice(0, 1) : names;
  return `${sample.join(', ')} + ${journals.length - sample.length} more`;
}
