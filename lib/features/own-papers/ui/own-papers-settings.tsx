import { useState, type ReactNode } from 'react';
import { formatFeedCounts } from '@/lib/model/format-feeds';
import { toJournalFeed } from '@/lib/model/journal';
import { toCategoryFeed } from '@/lib/features/feeds/arxiv-feeds';
import { Button } from '@/lib/ui/kit/button';
import { formatQuantity } from '@/lib/ui/kit/format';
import { Section } from '@/lib/ui/kit/layout';
import { Banner } from '@/lib/ui/kit/states';
import { useAction } from '@/lib/ui/kit/use-action';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { listAdditions, type OwnPaperAddition } from '../additions';
import { AdditionCard } from './addition-card';
import { JournalSuggestions } from './journal-suggestions';
import { NewPaperCheckChoice } from './new-paper-check';
import { PeopleFinder } from './people-finder';
import { ProposedInterests } from './proposed-interests';
import { useOwnPapersDraft } from './use-own-papers-draft';

export function OwnPapersSettings(): ReactNode {
  const additions = useLiveQuery(listAdditions, [], []);
  const [formKey, setFormKey] = useState(0);
  return (
    <Section
      title={getSectionTitle(additions)}
      intro="They are in your Library. They and the works that they cite teach the ranking."
    >
      {additions.map((addition) => (
        <AdditionCard key={addition.id} addition={addition} />
      ))}
      <NewPaperCheckChoice />
      <AddPapersForm key={formKey} onAdded={() => setFormKey(formKey + 1)} />
    </Section>
  );
}

function getSectionTitle(additions: OwnPaperAddition[]): string {
  if (!additions.some(({ isByOthers }) => isByOthers)) return 'Your papers';
  return additions.every(({ isByOthers }) => isByOthers)
    ? 'Your supervisor’s papers'
    : 'Your and your supervisor’s papers';
}

function AddPapersForm({ onAdded }: { onAdded: () => void }): ReactNode {
  const draft = useOwnPapersDraft();
  const { run, isPending, error } = useAction(() => draft.save().then(onAdded));
  const { paperCount, selectedJournals, selectedCategories, isProposing } = draft;
  const feedCounts = formatFeedCounts([
    ...selectedJournals.map(toJournalFeed),
    ...selectedCategories.map(toCategoryFeed),
  ]);
  return (
    <>
      <PeopleFinder draft={draft} />
      <ProposedInterests draft={draft} />
      <JournalSuggestions draft={draft} />
      {error && <Banner tone="error">{error}</Banner>}
      {paperCount > 0 && (
        <Button variant="primary" disabled={isProposing || isPending} onClick={() => run()}>
          Add {formatQuantity(paperCount, 'paper')}
          {feedCounts && ` and follow ${feedCounts}`}
        </Button>
      )}
    </>
  );
}
