import type { CatalogJournal } from '@/lib/model/journal';
import { previewArxivSearch, type ArxivPreview } from '@/lib/sources/arxiv/lookup';
import { findJournalsByName } from '@/lib/sources/pubmed/catalog';
import { linkFeatureProviders } from '@/lib/worker/contributions';
import { requireDataConsent } from '@/lib/worker/data-consent';
import { withKeepalive } from '@/lib/worker/job';
import type { Service } from '@/lib/worker/service';
import {
  followCatalogJournal,
  followCrossrefJournal,
  followJournalEntries,
} from './follow-journals';
import type { JournalEntry } from './journal-entries';
import { getFollowedAuthorFeatures } from './link-features';
import { proposeJournals } from './propose-journals';

/** Maximum number of journals that `searchJournals` returns. */
const MAX_MATCH_COUNT = 20;

export const feedsService = {
  commands: {
    searchJournals: async (name: string): Promise<CatalogJournal[]> =>
      (await findJournalsByName(name)).slice(0, MAX_MATCH_COUNT),
    async previewArxivSearch(
      search: Parameters<typeof previewArxivSearch>[0],
    ): Promise<ArxivPreview> {
      if (search.scope === 'author') await requireDataConsent('names');
      return withKeepalive(() => previewArxivSearch(search));
    },
    proposeJournals,
    followCatalogJournal,
    followCrossrefJournal,
    followJournalEntries: (request: { entries: JournalEntry[]; burstKey?: string }) =>
      followJournalEntries(request.entries, request.burstKey),
  },
  start(): void {
    linkFeatureProviders.add(getFollowedAuthorFeatures);
  },
} satisfies Service;
