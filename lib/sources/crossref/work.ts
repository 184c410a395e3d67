import * as v from 'valibot';
import { findWorkType } from '@/lib/formats/vocabulary';
import type { ArticleRecord } from '@/lib/model/article';
import { isArxivDoi } from '@/lib/model/arxiv';
import { omitUndefined } from '@/lib/model/omit-undefined';
import { requestCrossref, ignoreNotFound } from './client';
import { CrossrefWork, toArticleRecord } from './record';

const WorkResponse = v.object({
  message: v.object({ ...CrossrefWork.entries, publisher: v.optional(v.string()) }),
});

/**
 * Returns the Crossref record for `doi`, which can be an article, a book, a chapter or a preprint.
 */
export async function findCrossrefWork(doi: string): Promise<ArticleRecord | undefined> {
  if (isArxivDoi(doi)) return undefined;
  const work = await requestCrossref(`/works/${encodeURIComponent(doi)}`, {
    parse: ({ text }) => v.parse(WorkResponse, JSON.parse(text)).message,
  }).catch(ignoreNotFound);
  const record = work && toArticleRecord(work);
  const form = findWorkType('csl', work?.type ?? '')?.form ?? 'other';
  if (!record || form === 'article') return record;
  const { journal, aheadOfPrint, ...otherFields } = record;
  const bookTitle = (form === 'chapter' && journal?.title) || undefined;
  return omitUndefined({ ...otherFields, form, bookTitle, publisher: work.publisher });
}
