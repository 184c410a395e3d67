import { readdirSync, readFileSync } from 'node:fs';
import { XMLParser } from 'fast-xml-parser';
import { parseFeed } from 'feedsmith';
import { parsePublisherFeed } from '@/lib/formats/feed/publisher-feed';
import { parsePubmedXml } from '@/lib/formats/pubmed/parse-xml';
import { FakeServer } from '@/tests/fake-server';
import { getSharedPath, readCorpusXml, hasSharedData } from '@/tests/support/shared-data';
import { checkMaximum, measureDurationMs, reportValue, type Measurement } from './measurement';

const FEED_REPETITION_COUNT = 10;

export async function runBenchmark(): Promise<Measurement[]> {
  return [...(await measurePubmedXml()), ...(await measurePublisherFeeds())];
}

/**
 * Measures parsing PubMed XML into article records, relative to fast-xml-parser's default parse
 * alone.
 */
async function measurePubmedXml(): Promise<Measurement[]> {
  const documents = hasSharedData ? [...readCorpusXml()] : [generatePubmedXml()];
  const corpusKind = hasSharedData ? 'real' : 'invented';
  let recordCount = 0;
  let tocsinMs = 0;
  let baselineMs = 0;
  // Alternates the two parsers, so that timing noise affects both equally.
  for (const xml of documents) {
    baselineMs += await measureDurationMs(() => new XMLParser().parse(xml) as unknown);
    tocsinMs += await measureDurationMs(() => (recordCount += parsePubmedXml(xml).length));
  }
  return [
    checkMaximum(
      `PubMed XML to articles ÷ default parse alone, ${corpusKind} records`,
      tocsinMs / baselineMs,
      1,
    ),
    reportValue(
      `PubMed XML to articles, ${corpusKind} records a second`,
      (1000 * recordCount) / tocsinMs,
    ),
  ];
}

/** Measures parsing publishers' feeds into article records, relative to feedsmith's parse alone. */
async function measurePublisherFeeds(): Promise<Measurement[]> {
  const feeds = hasSharedData ? readPublisherFeeds() : [generateFeedXml()];
  const corpusKind = hasSharedData ? 'real' : 'invented';
  let itemCount = 0;
  let tocsinMs = 0;
  let baselineMs = 0;
  for (let repetition = 0; repetition < FEED_REPETITION_COUNT; repetition++) {
    for (const xml of feeds) {
      baselineMs += await measureDurationMs(() => parseFeed(xml));
      tocsinMs += await measureDurationMs(
        () => (itemCount += parsePublisherFeed(xml).records.length),
      );
    }
  }
  return [
    reportValue(
      `Feed to articles ÷ feedsmith's parse alone, ${corpusKind} items`,
      tocsinMs / baselineMs,
    ),
    reportValue(`Feed to articles, ${corpusKind} items a second`, (1000 * itemCount) / tocsinMs),
  ];
}

function readPublisherFeeds(): string[] {
  return readdirSync(getSharedPath('feeds/files'))
    .filter((fileName) => !/^arxiv|not-a-feed/.test(fileName))
    .map((fileName) => readFileSync(getSharedPath('feeds/files', fileName), 'utf8'));
}

function generateFeedXml(): string {
  const items = Array.from(
    { length: 300 },
    (_, index) => `<item><title>Peat moss in fen ${index}</title>
      <link>https://moss.example/doi/10.5555/moss.${index}?rss=1</link>
      <description><![CDATA[<p>Moss, Volume 3, Issue 2</p><p>${'Moss grows in fens. '.repeat(60)}</p>]]></description>
      <author>Ona Tarwick, Jo M. Brell, and Ari Fen</author><pubDate>2 Mar 2026</pubDate></item>`,
  );
  return `<rss version="2.0"><channel><title>Moss</title>${items.join('')}</channel></rss>`;
}

function generatePubmedXml(): string {
  const { pubmed } = new FakeServer();
  pubmed.addMany(3000);
  const records = pubmed.listRecords().map(({ xml }) => xml);
  return `<PubmedArticleSet>${records.join('')}</PubmedArticleSet>`;
}
