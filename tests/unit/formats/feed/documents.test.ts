import { expect, test } from 'vitest';
import { decodeFeed } from '@/lib/formats/feed/decode';
import { MAX_FEED_BYTES, MAX_ITEM_COUNT } from '@/lib/formats/feed/limits';
import { parsePublisherFeed } from '@/lib/formats/feed/publisher-feed';
import { parseSavedFeed } from '@/lib/formats/feed/saved-feed';
import { toArxivDoi } from '@/lib/model/arxiv';
import { readReferences } from '@/lib/formats/read/references';
import { createItem, createRss } from './feed-xml';

const FEED = createRss(createItem({}));

const createAuthoredItem = (count) => createItem({ author: 'Jo Fen;'.repeat(count) });

test('reads RSS 1.0, including an item that its index omits', () => {
  const feed = parsePublisherFeed(`<rdf:RDF xmlns="http://purl.org/rss/1.0/"
    xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns:p="http://prismstandard.org/namespaces/basic/2.0/">
    <channel><title>Moss Press: Moss Letters: Table of Contents</title><p:issn>12345679</p:issn>
      <items><rdf:Seq><rdf:li rdf:resource="urn:a"/></rdf:Seq></items></channel>
    <item rdf:about="urn:a"><title>Fens</title></item>
    <item rdf:about="urn:b"><title>Bogs</title></item></rdf:RDF>`);
  expect(feed).toMatchObject({
    title: 'Moss Letters',
    issns: ['1234-5679'],
    itemKeys: ['urn:a', 'urn:b'],
    records: [{ source: 'publisher', journal: { title: 'Moss Letters' } }, { title: ['Bogs'] }],
  });
});

test.each([
  ['Latest Results', ''],
  ['Most Recent Articles: Moss Letters', 'Moss Letters'],
  ['Moss Letters | New and Recent Articles', 'Moss Letters'],
])('reads the journal name in the channel title %j', (channelTitle, expected) => {
  const { title, records } = parsePublisherFeed(createRss(createItem({}), channelTitle));
  expect([title, records[0].journal?.title ?? '']).toEqual([expected, expected]);
});

test('reads a saved Atom listing of arXiv', () => {
  const { records } = parseSavedFeed(`<feed xmlns:arxiv="http://arxiv.org/schemas/atom"
    xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns="http://www.w3.org/2005/Atom">
    <id>http://rss.arxiv.org/atom/q-bio</id><entry><id>oai:arXiv.org:2601.00001v2</id>
    <title>Bogs</title><link href="https://arxiv.org/abs/2601.00001" rel="alternate"/>
    <summary>arXiv:2601.00001v2 Announce Type: replace\nAbstract: Moss grows.</summary>
    <category term="q-bio.PE"/><dc:creator>Ona Tarwick, Jo Brell</dc:creator></entry></feed>`);
  expect(records).toMatchObject([
    {
      ids: { doi: toArxivDoi('2601.00001') },
      abstract: [{ text: ['Moss grows.'] }],
      authors: [{ family: 'Tarwick' }, { family: 'Brell' }],
      arxivCategories: ['q-bio.PE'],
    },
  ]);
});

test('reads Atom', () => {
  const { records } = parsePublisherFeed(`<feed xmlns="http://www.w3.org/2005/Atom"><entry>
    <id>10.5555/m.1</id><title type="text">List&lt;T&gt;</title><published>2026-05-04T10:00:00Z</published>
    <link rel="related" href="https://moss.example/a.pdf"/><link href="https://moss.example/a"/>
    <author><name>Ona Tarwick</name></author>
    <summary type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>It <i>grows</i></p></div></summary>
    </entry></feed>`);
  expect(records).toMatchObject([
    {
      ids: { doi: '10.5555/m.1' },
      title: ['List<T>'],
      url: 'https://moss.example/a',
      createdOn: '2026-05-04',
      authors: [{ family: 'Tarwick', given: 'Ona' }],
      abstract: [{ text: ['It ', { style: 'italic', children: ['grows'] }] }],
    },
  ]);
});

test.each([
  ['no title', '<item><link>https://moss.example/a</link></item>'],
  ['an overlong title', createItem({ title: 'moss '.repeat(500) })],
  ['an unclosed field', '<item><title>Bad</item>'],
  ['no end tag', '<item><title>Bad</title>'],
  ['an unclosed CDATA section', '<item><title><![CDATA[Bad</title></item>'],
  ['an unclosed attribute', '<item><title>Bad</title><guid a="b>c</guid></item>'],
])('omits and counts only an item with %s', (_, item) => {
  const { records, invalidItemCount } = parsePublisherFeed(
    createRss(createItem({ title: 'Fens' }) + item + createItem({ title: 'Bogs' })),
  );
  expect(records.map(({ title }) => title[0])).toEqual(['Fens', 'Bogs']);
  expect(invalidItemCount).toBe(1);
});

test.each([
  ['a byte-order mark and a blank line', `\ufeff\n${FEED}`],
  [
    'a public DOCTYPE',
    FEED.replace('<rss', '<!DOCTYPE rss PUBLIC "-//RSS" "rss.dtd"><!-- a --><rss'),
  ],
  ['trailing text', `${FEED}<script>count()</script>`],
  [
    'unescaped HTML',
    createRss('<item><title>A & B</title><description>a<br>p < 1<p>b</description></item>'),
  ],
  ['an item tag in CDATA', createRss(createItem({ description: '<item>a</item>' }))],
])('reads a feed with %s', (_, text) => {
  expect(parsePublisherFeed(text)).toMatchObject({ records: [{}], invalidItemCount: 0 });
});

test('reads all authors of a large collaboration', () => {
  const { records } = parsePublisherFeed(createRss(createAuthoredItem(6000)));
  expect(records[0].authors).toHaveLength(6000);
});

test('a feed without items is valid', () => {
  expect(parsePublisherFeed(createRss(''))).toMatchObject({ records: [], invalidItemCount: 0 });
});

test.each(
  [
    ['empty', 'empty', ' \n'],
    ['web-page', 'web page', '<!DOCTYPE html><html><script src="recaptcha.js"></script><rss>'],
    ['challenge', 'robots', '<!DOCTYPE html><html><title>Just a moment...</title></html>'],
    ['error-reply', 'No such key', '<Error><Message>No such key.</Message></Error>'],
    ['not-a-feed', 'OPML', '<opml><body/></opml>'],
    ['not-a-feed', 'not a feed', '{"items": []}'],
    [
      'malformed',
      'not valid RSS',
      '<rdf:RDF><bib:Article><dc:title>A</dc:title></bib:Article></rdf:RDF>',
    ],
    ['truncated', 'cut off', FEED.slice(0, -3)],
    ['truncated', 'cut off', FEED.slice(0, FEED.indexOf('in fens'))],
    ['over-limit', '20 MB', FEED.padEnd(MAX_FEED_BYTES + 1)],
    ['over-limit', '10,000 items', createRss('<item></item>'.repeat(MAX_ITEM_COUNT + 1))],
    ['over-limit', '20,000 authors in one item', createRss(createAuthoredItem(20_001))],
    ['over-limit', '300,000 authors', createRss(createAuthoredItem(15_001).repeat(20))],
    ...['$a$ ', '\\a', 'a^b', '<p>a', '&lt;p>a'].map((markup) => [
      'over-limit',
      '1,000,000 tags and TeX symbols',
      createRss(createItem({ description: markup.repeat(1000) }).repeat(1001)),
    ]),
    ['over-limit', 'nested', createRss('<a>'.repeat(101))],
    ['over-limit', 'entities', FEED.replace('<rss', '<!DOCTYPE rss [<!ENTITY a "b">]><rss')],
  ].map(([reason, message, text]) => ({ reason, message, text })),
)('rejects with $reason: $message', ({ reason, message, text }) => {
  expect(() => parsePublisherFeed(text)).toThrow(
    expect.objectContaining({
      name: 'FeedFormatError',
      reason,
      message: expect.stringContaining(message),
    }),
  );
});

test.each([
  [
    Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?>é', 'latin1'),
    'text/xml; charset=utf-8',
    'é',
  ],
  [Buffer.from('<?xml version="1.0" encoding="ISO-8859-2"?>\xb3', 'latin1'), null, 'ł'],
  [Buffer.from('>\xb3', 'latin1'), 'text/xml; charset="iso-8859-2"', 'ł'],
  [Buffer.from('>é'), 'text/xml; charset=ISO-8859-1', 'é'],
  [Buffer.from('>é'), 'text/xml; charset=unknown', 'é'],
  [Buffer.from('\ufeff>é', 'utf16le'), 'text/xml; charset=utf-8', 'é'],
])('decodes sample %#', (bytes, contentType, expected) => {
  expect(decodeFeed(bytes, contentType).split('>')[1]).toBe(expected);
});

test('the reference file reader identifies a saved feed, whatever its items quote', () => {
  const text = createRss(createItem({ description: '\n@article{a, title = {Fens}}\n' }));
  expect(() => readReferences(text)).toThrow('This is a saved feed');
});
