import { uniq, uniqBy } from 'es-toolkit';
import { useState } from 'react';
import { toCategoryFeed } from '@/lib/features/feeds/arxiv-feeds';
import {
  useJournalSelection,
  type JournalSelection,
} from '@/lib/features/feeds/ui/use-journal-selection';
import type { ArxivCategory } from '@/lib/sources/arxiv/categories';
import { useAsyncResult, type AsyncResult } from '@/lib/ui/kit/use-async-result';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { useTopic } from '@/lib/ui/topic-context';
import { sendRequest } from '@/lib/worker/messaging';
import { PASTED_PAPERS_NAME } from '../additions';
import type { AuthorCandidate } from '../find-people';
import { newPaperCheckEnabledStore } from '../new-paper-state';
import type { OwnPapersProposal } from '../proposal';

interface InterestDraft {
  text: string;
  isSelected: boolean;
}

/**
 * The authors, journals, categories and interests that the user has selected. Nothing is stored
 * until `save` is called.
 */
export interface OwnPapersDraft extends JournalSelection {
  people: AuthorCandidate[];
  selectPeople: (people: AuthorCandidate[]) => void;
  paperCount: number;
  isByOthers: boolean;
  setIsByOthers: (isByOthers: boolean) => void;
  /** Whether saving turns on the daily check for new papers. */
  checksForNew: boolean;
  setChecksForNew: (checksForNew: boolean) => void;
  proposal: AsyncResult<OwnPapersProposal | undefined>;
  isProposing: boolean;
  selectedCategories: ArxivCategory[];
  toggleCategory: (category: ArxivCategory) => void;
  interests: InterestDraft[];
  editInterest: (index: number, changes: Partial<InterestDraft>) => void;
  save: () => Promise<void>;
}

export function useOwnPapersDraft(): OwnPapersDraft {
  const topic = useTopic();
  const [people, selectPeople] = useState<AuthorCandidate[]>([]);
  const [isByOthers, setIsByOthers] = useState(false);
  const wasCheckEnabled = useLiveQuery(newPaperCheckEnabledStore.get);
  const [checksForNew = wasCheckEnabled ?? true, setChecksForNew] = useState<boolean>();
  const papers = uniqBy(
    people.flatMap((person) => person.papers),
    ({ record }) => record.ids.pmid ?? record.ids.doi,
  );
  const proposal = useAsyncResult(people, async () =>
    papers.length > 0 ? sendRequest('buildProposal', papers) : undefined,
  );
  const journalSelection = useJournalSelection(proposal.value?.journals);
  const [categoryOverrides, setCategoryOverrides] = useState<Record<string, boolean>>({});
  const selectedCategories = (proposal.value?.categories ?? [])
    .filter(({ category, isPreselected }) => categoryOverrides[category.code] ?? isPreselected)
    .map(({ category }) => category);
  // Keyed by the proposed text, so that an edit outlasts a new proposal that repeats it.
  const [editsByText, setEditsByText] = useState(new Map<string, InterestDraft>());
  const proposedTexts = proposal.value?.interests ?? [];
  const interests = proposedTexts.map(
    (text) => editsByText.get(text) ?? { text, isSelected: true },
  );
  return {
    ...journalSelection,
    selectedCategories,
    toggleCategory: (category) =>
      setCategoryOverrides({
        ...categoryOverrides,
        [category.code]: !selectedCategories.includes(category),
      }),
    interests,
    editInterest: (index, changes) =>
      setEditsByText(
        new Map(editsByText).set(proposedTexts[index], { ...interests[index], ...changes }),
      ),
    people,
    selectPeople,
    paperCount: papers.length,
    isByOthers,
    setIsByOthers,
    checksForNew,
    setChecksForNew,
    proposal,
    isProposing: papers.length > 0 && !proposal.value && !proposal.error,
    async save() {
      if (papers.length === 0) return;
      const [{ name, institution, source }] = people;
      const isPasted = name === PASTED_PAPERS_NAME;
      const author = {
        names: uniq(people.map((person) => person.name)),
        orcid: people.find((person) => person.orcid)?.orcid,
        institution,
        source,
      };
      await sendRequest('addOwnPapers', {
        topicId: topic.id,
        name,
        author: isPasted ? undefined : author,
        isByOthers,
        papers,
        citedRecords: proposal.value?.citedRecords,
        interests: interests.filter(({ isSelected }) => isSelected).map(({ text }) => text),
        categoryFeeds: selectedCategories.map(toCategoryFeed),
        journals: journalSelection.selectedJournals.map(
          ({ paperCount, citedCount, weeklyArticleCount, ...journal }) => journal,
        ),
      });
      if (!isPasted) await newPaperCheckEnabledStore.set(checksForNew);
      selectPeople([]);
    },
  };
}
