import { expect, test } from 'vitest';
import { findAdvertisedFeeds } from '@/lib/formats/feed/advertised-feeds';
import { MAX_OPML_FEED_COUNT } from '@/lib/formats/feed/limits';
import { parseOpml } from '@/lib/formats/feed/opml';

const createOpml = (outlines) => `<opml version="1.0"><head/><body>${outlines}</body></opml>`;

test('lists the advertised feeds, best first', () => {
  const html = `<html><head><base href="/moss/">
    <link rel="alternate" type="application/rss+xml" title="Most read" href="popular">
    <link rel="alternate" type="application/rss+xml" title="Moss » Comments Feed" href="a">
    <link rel="alternate" type="application/rss+xml" href="comments/feed/">
    <LINK HREF=atom?a=1&amp;copy=2 TYPE=application/atom+xml REL=alternate>
    <link title='Current issue' rel='alternate' type='application/rss+xml' href='//feeds.example/m'/>
    <link rel="alternate" type="application/rss+xml" href="https://feeds.example/m">
    <link rel="alternate" type="application/rss+xml" href="javascript:alert(1)">
    <link rel="alternate" type="text/xml+oembed" href="feed-embed">
    <link rel="alternate" hreflang="de" href="/de">
    <!-- <link rel="alternate" type="application/rss+xml" href="old"> -->
    <script>'<link rel="alternate" type="application/rss+xml" href="script">'</script>`;
  expect(findAdvertisedFeeds(html, 'https://moss.example/home')).toEqual([
    { url: 'https://feeds.example/m', title: 'Current issue' },
    { url: 'https://moss.example/moss/atom?a=1&copy=2', title: '' },
    { url: 'https://moss.example/moss/popular', title: 'Most read' },
  ]);
});

test('reads the distinct web feeds in nested OPML folders', () => {
  const opml = createOpml(`<outline text="Botany"><outline title="Mosses">
      <outline type="rss" text="Moss &amp; Fen" xmlUrl="http://moss.example/rss?a=1&amp;b=2"/>
    </outline></outline>
    <outline text="Again" xmlUrl="https://moss.example/rss?a=1&b=2"/>
    <outline title="Bogs" text="" version="RSS" fz:quickMode="false" xmlurl="feed://bog.example/a"/>
    <outline xmlUrl=" https://fen.example/a "></outline>
    <outline type="rss" text="Local" xmlUrl="file:///feed.xml"/>
    <outline type="rss" text="No URL"/><outline text="Empty folder"/>`);
  expect(parseOpml(opml)).toEqual({
    feeds: [
      { url: 'https://moss.example/rss?a=1&b=2', title: 'Moss & Fen' },
      { url: 'https://bog.example/a', title: 'Bogs' },
      { url: 'https://fen.example/a', title: 'fen.example' },
    ],
    skippedCount: 2,
  });
  expect(parseOpml(createOpml(''))).toEqual({ feeds: [], skippedCount: 0 });
});

test('reads OPML with markup characters in attributes', () => {
  const opml = createOpml('<outline text="A > B" xmlUrl="https://moss.example/a"/>'.repeat(150));
  expect(parseOpml(opml).feeds).toEqual([{ url: 'https://moss.example/a', title: 'A > B' }]);
});

test('rejects OPML that is over the limit, truncated or another format', () => {
  const outlines = Array.from(
    { length: MAX_OPML_FEED_COUNT + 1 },
    (_, index) => `<outline xmlUrl="https://moss.example/${index}"/>`,
  );
  expect(() => parseOpml(createOpml(outlines.join('')))).toThrow('more than 2,000 feeds');
  expect(() => parseOpml(createOpml(outlines[0]).slice(0, -9))).toThrow('cut off');
  expect(() => parseOpml('<rss></rss>')).toThrow('This is not an OPML file.');
});
