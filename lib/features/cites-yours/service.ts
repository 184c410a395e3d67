import { debounce } from 'es-toolkit';
import { browser } from 'wxt/browser';
import { listTopics } from '@/lib/db/topics';
import { fetchGapProviders } from '@/lib/features/fetching/fetch-gaps';
import { RANKING_INPUT_TABLES } from '@/lib/features/ranking/input-tables';
import { linkFeatureProviders, recommendationProviders } from '@/lib/worker/contributions';
import { emitChange, emitEvent, onChange, onEvent } from '@/lib/worker/events';
import { defineJob } from '@/lib/worker/job';
import type { Service } from '@/lib/worker/service';
import { getCitingRecommendations, updateCitingArticles } from './citing-articles';
import {
  lookUpMissingIdentifiers,
  requestDoiLookup,
  requestIdentifierLookup,
} from './identifier-lookup';
import { getCitationFeatures } from './link-features';
import { updateLikedIndex } from './update-liked-index';
import { lookUpCitationsIfDue } from './weekly-lookup';
import { describeCitationLookupGap } from './weekly-state';

/**
 * Delay after a mark, in milliseconds, so that reranking, which the user is waiting for, runs
 * first.
 */
const MATCHING_DEBOUNCE_MS = 1000;

const matchingJob = defineJob('cites-yours', async () => {
  await updateCitingArticles(() => emitEvent('recommendations'));
  for (const { id } of await listTopics()) await updateLikedIndex(id);
});

const lookupJob = defineJob('who-cites', async () => {
  if (await lookUpMissingIdentifiers()) emitChange('articles');
  if (await lookUpCitationsIfDue()) emitChange('articles');
});

async function lookUpIdentifiers(articleIds: number[]): Promise<void> {
  await requestIdentifierLookup(articleIds);
  lookupJob.request();
}

async function lookUpDois(articleIds: number[]): Promise<void> {
  await requestDoiLookup(articleIds);
  lookupJob.request();
}

export const citesYoursService = {
  commands: {
    matchCitations: matchingJob.run,
    lookUpCitations: lookupJob.run,
    lookUpIdentifiers,
    lookUpDois,
  },
  start(): void {
    recommendationProviders.add(getCitingRecommendations);
    linkFeatureProviders.add(getCitationFeatures);
    fetchGapProviders.add(describeCitationLookupGap);
    onChange(['articles'], matchingJob.request);
    onChange(RANKING_INPUT_TABLES, debounce(matchingJob.request, MATCHING_DEBOUNCE_MS));
    onEvent('poll', ({ source }) => source === 'pubmed' && lookupJob.request());
    browser.runtime.onInstalled.addListener(matchingJob.request);
  },
} satisfies Service;
