import { chunk, noop, partition, uniqBy } from 'es-toolkit';
import { useState } from 'react';
import { MAX_OPML_FEED_COUNT } from '@/lib/formats/feed/limits';
import type { JournalFeed } from '@/lib/model/companion-feeds';
import type { CatalogJournal } from '@/lib/model/journal';
import { isPopup } from '@/lib/ui/kit/routes';
import { useAction } from '@/lib/ui/kit/use-action';
import { hasSourcePermission } from '@/lib/ui/require-host-permission';
import { sendRequest } from '@/lib/worker/messaging';
import { findNamedCategories, hasArxivPrefix } from '../arxiv-feeds';
import { toCategoryEntry, type FeedEntry, type ParsedEntries } from '../feed-entries';
import { followFeedEntries } from '../follow-feed-entries';
import type { FollowOutcome } from '../follow-outcome';
import type { JournalEntry } from '../journal-entries';
import { openFullPageIfNeeded, requireEntryPermissions } from './entry-permissions';

/** Maximum number of names and ISSNs in one list. */
const MAX_ENTRY_COUNT = 1000;
/** Number of ISSNs per worker request. */
const ISSN_BATCH_SIZE = 50;

export interface FollowRequest extends Partial<ParsedEntries> {
  /** A match from the NLM Catalog. */
  catalogJournal?: CatalogJournal;
  /** The entries whose hosts the screen showed. Defaults to `feedEntries`. */
  allowedEntries?: FeedEntry[];
  /** The input that the popup passes to the full page. Defaults to the entries. */
  text?: string;
}

export interface FollowJournalsAction {
  /** Must be called during a user gesture. */
  run: (request: FollowRequest) => void;
  /** Defined only while the action is pending. */
  progress?: { done: number; total: number };
  outcomes: FollowOutcome[];
  error?: string;
}

type FollowTask = () => Promise<FollowOutcome[]>;

/**
 * Follows journals in batches, so that a long list reports progress and an error preserves earlier
 * results. If `journal` is set, publishers' feeds are added to it.
 */
export function useFollowJournals(
  onFinished: (outcomes: FollowOutcome[]) => void,
  journal?: JournalFeed,
): FollowJournalsAction {
  const [outcomes, setOutcomes] = useState<FollowOutcome[]>([]);
  const [progress, setProgress] = useState({ done: 0, total: 0 });
  const { run, isPending, error } = useAction(async (request: FollowRequest) => {
    const { feedEntries = [], allowedEntries = feedEntries, text } = request;
    const burstKey = crypto.randomUUID();
    setOutcomes([]);
    const tasks = createJournalTasks(request, burstKey);
    const urlCount = feedEntries.filter(({ kind }) => kind === 'url').length;
    setProgress({ done: 0, total: tasks.length + urlCount });
    // After a refusal, each entry that lacks its permission reports that as its outcome.
    if (!isPopup()) await requireEntryPermissions(allowedEntries).catch(noop);
    else if (await openFullPageIfNeeded(allowedEntries, text)) return;

    let mergedOutcomes: FollowOutcome[] = [];
    function addOutcomes(newOutcomes: FollowOutcome[]): void {
      // A list may contain both the print and the electronic ISSN of a journal.
      mergedOutcomes = uniqBy([...mergedOutcomes, ...newOutcomes], (outcome) => outcome.text);
      setOutcomes(mergedOutcomes);
    }
    const advanceProgress = (): void =>
      setProgress(({ done, total }) => ({ done: done + 1, total }));
    try {
      for (const runTask of tasks) addOutcomes(await runTask().finally(advanceProgress));
    } finally {
      // Feeds come last, so that they can join the list's journals, and also if PubMed has failed.
      if (feedEntries.length > 0) {
        addOutcomes(
          await followFeedEntries(feedEntries, {
            lookUpUrl: (inputUrl) =>
              sendRequest('lookUpFeedUrl', inputUrl).finally(advanceProgress),
            isArxivAllowed: await hasSourcePermission('arxiv'),
            journal,
            burstKey,
          }),
        );
      }
    }
    onFinished(mergedOutcomes);
  });
  return { run, outcomes, error, progress: isPending ? progress : undefined };
}

function createJournalTasks(
  { catalogJournal, journalEntries = [], feedEntries = [] }: FollowRequest,
  burstKey: string,
): FollowTask[] {
  if (catalogJournal)
    return [async () => [await sendRequest('followCatalogJournal', catalogJournal)]];
  if (journalEntries.length > MAX_ENTRY_COUNT || feedEntries.length > MAX_OPML_FEED_COUNT) {
    throw new Error(
      `A list can have at most ${MAX_ENTRY_COUNT} names and ISSNs, and ${MAX_OPML_FEED_COUNT} addresses. Paste it in parts.`,
    );
  }
  const [nameEntries, issnEntries] = partition(journalEntries, ({ kind }) => kind === 'name');
  return [
    ...chunk(issnEntries, ISSN_BATCH_SIZE).map(
      (entries) => () => sendRequest('followJournalEntries', { entries, burstKey }),
    ),
    ...nameEntries.map((entry) => () => followName(entry, burstKey)),
  ];
}

/** Offers the arXiv categories named `entry.text`, unless PubMed finds a journal of that name. */
async function followName(entry: JournalEntry, burstKey: string): Promise<FollowOutcome[]> {
  const followJournal: FollowTask = () =>
    sendRequest('followJournalEntries', { entries: [entry], burstKey });
  const choices = findNamedCategories(entry.text).map(toCategoryEntry);
  if (choices.length === 0) return followJournal();
  const outcomes = hasArxivPrefix(entry.text) ? [] : await followJournal().catch(() => []);
  return outcomes.some((outcome) => outcome.status !== 'unknownName')
    ? outcomes
    : [{ status: 'feedChoice', text: entry.text, choices }];
}
