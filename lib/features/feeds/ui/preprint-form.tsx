import { useState, type ReactNode } from 'react';
import type { NewFeed } from '@/lib/db/feeds';
import { ARXIV_CATEGORIES } from '@/lib/sources/arxiv/categories';
import {
  PREPRINT_SERVERS,
  PREPRINT_SUBJECTS,
  type PreprintServer,
} from '@/lib/sources/biorxiv/subjects';
import { Button } from '@/lib/ui/kit/button';
import { Select } from '@/lib/ui/kit/fields';
import { Banner } from '@/lib/ui/kit/states';
import { useAction } from '@/lib/ui/kit/use-action';
import { requireSourcePermission } from '@/lib/ui/require-host-permission';
import { toCategoryFeed } from '../arxiv-feeds';
import { addFeeds } from './follow';
import styles from './forms.module.css';

const SERVERS = Object.keys(PREPRINT_SERVERS) as PreprintServer[];

const SUBJECT_OPTIONS: { group: string; value: string; label: string; feed: NewFeed }[] = [
  ...SERVERS.flatMap((server) =>
    PREPRINT_SUBJECTS[server].map((subject) => ({
      group: PREPRINT_SERVERS[server],
      value: `${server}:${subject}`,
      label: subject,
      feed: {
        kind: 'preprints' as const,
        server,
        subject: subject.toLowerCase(),
        title: `${PREPRINT_SERVERS[server]}: ${subject}`,
      },
    })),
  ),
  ...ARXIV_CATEGORIES.map((category) => ({
    group:
      category.oaiSet === `physics:${category.code}` && !category.isArchive
        ? 'arXiv: Other physics'
        : `arXiv: ${category.archiveName}`,
    value: `arxiv:${category.code}`,
    label: `${category.name} (${category.isArchive ? 'all of ' : ''}${category.code})`,
    feed: toCategoryFeed(category),
  })),
];
const OPTIONS_BY_GROUP = Map.groupBy(SUBJECT_OPTIONS, ({ group }) => group);

export function PreprintForm(): ReactNode {
  const [selectedOption, setSelectedOption] = useState('');
  const selectedFeed = SUBJECT_OPTIONS.find(({ value }) => value === selectedOption)?.feed;
  const { run, isPending, result, error } = useAction(async (feed: NewFeed) => {
    await requireSourcePermission(feed.kind === 'arxiv' ? 'arxiv' : 'preprints');
    return `${(await addFeeds([feed])) ? 'Now following' : 'You already follow'} ${feed.title}.`;
  });
  return (
    <>
      <div className={styles.inline}>
        <Select
          label="Add a subject"
          value={selectedOption}
          onChange={({ target }) => setSelectedOption(target.value)}
        >
          <option value="">Choose…</option>
          {[...OPTIONS_BY_GROUP].map(([group, options]) => (
            <optgroup key={group} label={group}>
              {options.map(({ value, label }) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </optgroup>
          ))}
        </Select>
        <Button
          disabled={!selectedFeed || isPending}
          onClick={() => selectedFeed && run(selectedFeed)}
        >
          Follow subject
        </Button>
      </div>
      {result && <Banner tone="good">{result}</Banner>}
      {error && <Banner tone="error">{error}</Banner>}
    </>
  );
}
