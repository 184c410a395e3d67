import { range } from 'es-toolkit';
import { parseIdentifierAlias } from '@/lib/model/aliases';
import { getAbstractText } from '@/lib/model/article';
import { toPlainText } from '@/lib/model/rich-text';
import type { FakeServer } from '@/tests/fake-server';
import { escapeXml } from '@/tests/fake-server/responses';
import { ARTICLES_PER_DAY, generateRecord } from './generate-records';

/** Adds the next day's worth of the records of `seed` to the fake PubMed, dated today. */
export function publishMorning({ pubmed }: FakeServer, seed: number): void {
  const publishedCount = pubmed.papers.size;
  for (const index of range(publishedCount, publishedCount + ARTICLES_PER_DAY)) {
    const record = generateRecord(seed, -1 - index);
    pubmed.add({
      ...record.ids,
      journal: pubmed.journals.get(record.journal?.nlmId ?? ''),
      title: escapeXml(toPlainText(record.title)),
      abstract: record.abstract.length > 0 ? [{ text: escapeXml(getAbstractText(record)) }] : [],
      authors: record.authors.map((author) =>
        'group' in author ? author : { family: author.family, given: author.given ?? '' },
      ),
      keywords: record.keywords,
      mesh: record.mesh,
      references: record.references.flatMap((alias) => parseIdentifierAlias(alias).pmid ?? []),
    });
  }
}
