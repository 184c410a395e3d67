// This module runs inside the extension and is called by `libraries.ts` and `commands.ts`.

import { range } from 'es-toolkit';
import { setTag } from '@/lib/db/annotations';
import { db } from '@/lib/db/database';
import { getArticles } from '@/lib/db/get-articles';
import { updateTopic } from '@/lib/db/topics';
import { putUserDataRows } from '@/lib/db/user-data-rows';
import { setDeleted } from '@/lib/db/user-actions';
import { citedForEnabledStore, saveCitingPapers } from '@/lib/features/cited-for/citing-papers';
import { addOwnPapers } from '@/lib/features/own-papers/store';
import { getAbstractText } from '@/lib/model/article';
import type { CitedWork } from '@/lib/model/citing-paper';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import { createSeededRandom, sampleItems } from '@/lib/text/seeded-random';

const { id: topicId } = DEFAULT_TOPIC;
const PAPERS_PER_AUTHOR = 100;
const TAGGED_COUNT = 500;
const DELETED_COUNT = 100;
const ARTICLES_PER_IMPORTED_ENTRY = 20;
const ARTICLES_PER_FULL_TEXT = 200;
const REFERENCES_PER_FULL_TEXT = 40;

/**
 * Adds what the screens other than the inbox show: own papers, interests, the tag `references`,
 * deleted articles, and imported entries and citing full texts in proportion to `articleCount`.
 */
export async function addUserData(articleCount: number): Promise<void> {
  const random = createSeededRandom(1);
  const ids = range(1, articleCount + 1);
  const sampleIds = (count: number): number[] => sampleItems(ids, Math.ceil(count), random);
  for (const isByOthers of [false, true]) await addPapers(sampleIds(PAPERS_PER_AUTHOR), isByOthers);
  await updateTopic(topicId, { interests: 'microglia\nsynaptic plasticity\ntau' });
  await setDeleted(topicId, ids.slice(0, DELETED_COUNT), true);
  await setTag('references', ids.slice(DELETED_COUNT, DELETED_COUNT + TAGGED_COUNT));
  await putUserDataRows(
    db.libraryEntries,
    sampleIds(articleCount / ARTICLES_PER_IMPORTED_ENTRY).map((articleId) => ({
      articleId,
      fields: {},
      groups: [],
    })),
  );

  const citedArticles = await getArticles(sampleIds(articleCount / ARTICLES_PER_IMPORTED_ENTRY));
  const citingPapers = range(Math.ceil(articleCount / ARTICLES_PER_FULL_TEXT)).map((index) => {
    const [work, ...references] = sampleItems(citedArticles, REFERENCES_PER_FULL_TEXT, random);
    return {
      id: `PMC${index + 1}`,
      work: toCitedWork(work),
      references: references.map(toCitedWork),
      sentences: references.map((reference, referenceIndex) => ({
        text: getAbstractText(reference).slice(-200),
        cites: [referenceIndex],
      })),
    };
  });
  await citedForEnabledStore.set(true);
  await saveCitingPapers([], citingPapers);
  // Otherwise the worker would start to fetch full texts during a measurement.
  await citedForEnabledStore.set(false);
}

export async function addPapers(ids: number[], isByOthers: boolean): Promise<void> {
  const papers = (await getArticles(ids)).map((record) => ({ record, isLead: true }));
  await addOwnPapers({ topicId, papers, isByOthers });
}

function toCitedWork({ form, ids, title, authors, journal, year }: CitedWork): CitedWork {
  return { form, ids, title, authors: authors.slice(0, 6), journal, year };
}
