import type { ReactNode } from 'react';
import styles from '@/lib/features/feeds/ui/proposed-journals.module.css';
import { Choice } from '@/lib/ui/kit/fields';
import { formatQuantity } from '@/lib/ui/kit/format';
import type { OwnPapersDraft } from './use-own-papers-draft';

export function ProposedCategories({ draft }: { draft: OwnPapersDraft }): ReactNode {
  const { proposal, selectedCategories, toggleCategory } = draft;
  if (!proposal.value?.categories.length) return null;
  return (
    <fieldset className={styles.proposal}>
      <legend>arXiv categories to follow</legend>
      <div>
        {proposal.value.categories.map(({ category, paperCount }) => (
          <Choice
            key={category.code}
            label={category.name}
            hint={`${category.code} · ${formatQuantity(paperCount, 'paper')}`}
            checked={selectedCategories.includes(category)}
            onChange={() => toggleCategory(category)}
          />
        ))}
      </div>
    </fieldset>
  );
}
