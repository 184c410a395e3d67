import { parsePubmedRecord, parsePubmedXml } from '@/lib/formats/pubmed/parse-xml';
import type { ArticleRecord } from '@/lib/model/article';
import { FakeServer } from '@/tests/fake-server';
import { hasSharedData, readCorpusXml } from '@/tests/support/shared-data';

const SAMPLE_SIZE = 5000;

/** Returns unaltered records, with their markup: real ones if they are available. */
export function loadSampleRecords(): ArticleRecord[] {
  if (hasSharedData)
    return [...readCorpusXml()].flatMap((xml) => parsePubmedXml(xml)).slice(-SAMPLE_SIZE);
  const { pubmed } = new FakeServer();
  pubmed.addMany(SAMPLE_SIZE);
  return pubmed.listRecords().map(({ xml }) => parsePubmedRecord(xml));
}
