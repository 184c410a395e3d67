import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parsePublisherFeed } from '@/lib/formats/feed/publisher-feed';
import { getAbstractText } from '@/lib/model/article';
import { toPlainText } from '@/lib/model/rich-text';
import { createItem, createRss, parseItem } from './feed-xml';

const PROSE = 'Moss grows faster in wet fens than in dry ones.';
const formatAuthors = ({ authors }) =>
  authors
    .map(({ group, family, given, initials }) => group ?? `${family}/${given ?? initials ?? ''}`)
    .join('; ');
const TWO_AUTHORS = 'Tarwick/Ona; Brell/Jo';

describe('authors', () => {
  test.each([
    ['Ona Tarwick, Jo Brell', TWO_AUTHORS],
    ['Ona Tarwick and Jo Brell', TWO_AUTHORS],
    ['Ona Tarwick;Jo Brell;', TWO_AUTHORS],
    ['Tarwick, Ona; Brell, Jo', TWO_AUTHORS],
    ['Tarwick, Ona, Brell, Jo', TWO_AUTHORS],
    [['Tarwick, Ona', 'Jo Brell'], TWO_AUTHORS],
    [['García Fen, Ana María', 'Brell, Jo'], 'García Fen/Ana María; Brell/Jo'],
    ['van Fen, Ari Jan', 'van Fen/Ari Jan'],
    ['Tarwick, O. J., Brell, J.', 'Tarwick/O. J.; Brell/J.'],
    ['Tarwick O, Brell JM, et al. ', 'Tarwick/O; Brell/JM; et al.'],
    ['Ona Tarwick, Jo Brell, Jr., and Ari van Fen', `${TWO_AUTHORS}; van Fen/Ari`],
    ['Ona Tarwick,\nSula,\nMerin', 'Tarwick/Ona; Sula/; Merin/'],
    ['Ona TARWICK;Jo FEN', 'TARWICK/Ona; FEN/Jo'],
    ['The Fen and Bog Study Group', 'The Fen and Bog Study Group'],
    ['Ona Tarwick (Fen University, Bogton), Jo Brell*', TWO_AUTHORS],
    ['Ona Tarwick<sup>1,2</sup>, Jo Brell<sup>2</sup>', TWO_AUTHORS],
    ['Ona Tarwick, Jo Brell1Department of Moss, Bogton2Fen College', TWO_AUTHORS],
    ['Ona TarwickJo BrellaDepartment of Moss, Bogton 20154bFen College', TWO_AUTHORS],
    ['Ona McTarwickUrban Planning, 5116University of Bogton, UK', 'McTarwick/Ona'],
    ['Ona Tarwick, Jo Brell4211Fen State University, USA', TWO_AUTHORS],
    ['Ona Tarwick, Department of Moss, Bogton', 'Tarwick/Ona'],
    ['Ona Tarwick Jo Brell\na\nFen Agency, Bogton\nb\nMoss Trust', TWO_AUTHORS],
    ['Ona Tarwick Jo Brell a Fen Agency, Bogton b Moss Trust', TWO_AUTHORS],
    ['Ona Tarwick Jo Brell\nDepartment of Moss, Bogton', TWO_AUTHORS],
    ['Ona Tarwick Jo Brell Department of Moss, Fen University, Bogton', TWO_AUTHORS],
    ['Ona Tarwick Jo M. Brell Ari de Fen', 'Tarwick/Ona; Brell/Jo M.; de Fen/Ari'],
    ['Ona Tarwick Ari Sula Fen Jo Brell', ''],
    ['Ona Tarwick Ari Sula Fen Jo Merin Brell', 'Tarwick/Ona; et al.'],
    ['Ana María Fen Jo Merin Brell Ona Tarwick', 'Fen/Ana María; et al.'],
    ['Ona Zhu Ari Ou Jo Wang Sula Merin Fen', 'Zhu/Ona; Ou/Ari; Wang/Jo; Fen/Sula Merin'],
    ['Ona Zhu Ari Sula Fen Jo Brell', 'Zhu/Ona; et al.'],
    ['Ona Zhu LinLin Ma Jo Wang\na\nFen Agency, Bogton', 'Zhu/Ona; Ma/LinLin; Wang/Jo'],
    ['Ona Tarwick Jo Brell Moss Ecology Group, Fen University, Bogton', 'Tarwick/Ona; et al.'],
    ['Ona TarwickJo Brell', TWO_AUTHORS],
    ['Ona DuJo M. McBrellAri DuFen', 'Du/Ona; McBrell/Jo M.; DuFen/Ari'],
    ['Ona TarwickJo BrellaDepartment of Moss, Bogton 20154bFRC', TWO_AUTHORS],
    [['TARWICK Ona', 'FEN Jo', 'LI Ari', 'JM Brell'], 'TARWICK/Ona; FEN/Jo; LI/Ari; Brell/J M'],
    ['Ona Tarwick, M.D., Ph.D., and Jo Brell, M.P.H.', TWO_AUTHORS],
    ['MOSS Collaboration', 'MOSS Collaboration'],
    ['Tarwick, M.D., Brell, R.N.', 'Tarwick/M. D.; Brell/R. N.'],
    ['Ana María García Fen', 'Fen/Ana María García'],
    ['Ona Tarwick, LinLin BrellKU Bogton, Belgium', 'Tarwick/Ona; Brell/LinLin'],
    ['LinLin Fen, Ona Tarwick, Sula', 'Fen/LinLin; Tarwick/Ona; Sula/'],
    ['Ona Tarwick Jo Brell College of Moss and Peat, Bogton, UK', TWO_AUTHORS],
    ['Ona Tarwick Jo Brell State Key Laboratory of Moss, Bogton, China', TWO_AUTHORS],
    ['Ona Tarwick Fen University, UKONA TARWICK is a Lecturer.', 'Tarwick/Ona'],
    ['Ona M. Tarwick Jo Brell Moss and Peat Centre, Bogton', 'Tarwick/Ona M.; et al.'],
    ['editor@moss.example', ''],
  ])('parses %j', (creator, expected) => {
    expect(formatAuthors(parseItem({ 'dc:creator': creator }))).toBe(expected);
  });

  test.each([
    { authors: 'Ona Tarwick;Jo Brell;' },
    { author: ['ona@moss.example (Ona Tarwick)', 'jo@moss.example (Jo Brell)'] },
    { author: 'Ona Tarwick, Jo Brell' },
    { description: '<p>Author(s): Ona Tarwick, Jo Brell</p>' },
    { description: `<p>by Ona Tarwick, Jo Brell</p>${PROSE}` },
    { description: `Ona Tarwick and Jo Brell<br>${PROSE}` },
    { description: '[ Title ] Peat moss in fens<br>[ Author ] Ona Tarwick, Jo Brell' },
    { title: 'Peat moss -- by Ona Tarwick, Jo Brell' },
  ])('finds them in %j', (fields) => {
    expect(formatAuthors(parseItem(fields))).toBe(TWO_AUTHORS);
  });

  test('reads a truncated byline as authors, not as an abstract', () => {
    const record = parseItem({ description: 'O. Tarwick et al.' });
    expect([formatAuthors(record), record.abstract]).toEqual(['Tarwick/O.; et al.', []]);
  });
});

describe('abstract', () => {
  test.each([
    `<h2>ABSTRACT</h2><p>${PROSE}</p>`,
    `Abstract: ${PROSE}`,
    `<b>Preprint under review for ML</b> (discussion: open, 0 comments)<br>${PROSE}`,
    `Abstract${PROSE}`,
    `<div>&nbsp This article is licensed under a licence.</div>${PROSE}`,
    `Moss Letters, Vol. ahead-of-print, No. ahead-of-print, pp.-<br/>${PROSE}`,
    `<b>Abstract.</b> ${PROSE}`,
    `A teaser for a picture.\n\nABSTRACT\n${PROSE}`,
    `Moss Letters, Volume 3, Issue 2, Page 7-9, May 2026. <br/>${PROSE}`,
    `Moss Letters, Ahead of Print. <br/>${PROSE}`,
    `<p>Moss, Published online: 2 May 2026; <a href=https://moss.example/a>doi:10.5555/m.1</a></p>${PROSE}`,
    `Moss, Published online: 2 May 2026; doi:10.5555/m.1 ${PROSE}`,
    `Moss Letters, Volume 3, Issue 2, Page 7-9, May 2026. ${PROSE}`,
    `<p>${PROSE}</p><br/>[Moss Lett. 3, 7] Published Mon May 04, 2026`,
    `<b>Peat moss in fens</b><br>Ona Tarwick<br>Moss Lett., 3, 7–9, 2026<br>${PROSE}`,
    `<p>${PROSE}</p><p><a href="/a">HTML</a></p><p>© 2026 Moss Press</p>`,
    `<div><b>Moss Lett.</b>, 2026, Advance Article<br/><b>DOI</b>: 10.5555/M1, Paper</div><div>Open Access</div>
      <div>Ona Tarwick, Jo Brell<br/>${PROSE}<br/>To cite this article, use the DOI.</div>`,
    `<script>alert("<p>x</p>")</script><style>p{}</style><img src=x onerror=alert(1)>${PROSE}<svg onload=a()>`,
  ])('is the prose of %j', (description) => {
    expect(parseItem({ description }).abstract).toEqual([{ text: [PROSE] }]);
  });

  test.each([
    'Volume 60, Issue 1, December 2027<br/>. <br/>',
    'Moss Letters, EarlyView.',
    'Moss Letters, January 2026. <br/>',
    '[ Title ] Peat moss in fens<br>[ Advance Pub Date ] 2026-05-04',
    '<p><img src="a.gif"/></p><div><cite>Moss Reviews</cite></div><div>DOI: 10.5555/m.1</div>',
    'No abstract available',
    'null',
  ])('is empty for %j', (description) => {
    expect(parseItem({ description }).abstract).toEqual([]);
  });

  test.each([
    'Abstract algebra describes moss.',
    'Abstract Meaning Representation describes moss.',
    'Moss dies if a<b and c>d, at p < 0.05.',
    'We reanalyse the fens published in Volume 3 (2020).',
    'Source: sink ratios limit the growth of moss in fens.',
    'Moss Grows Fast.',
    '湿地中的苔藓在2020年(2020)比干燥地区生长得更快,我们测量了它们的生长速度。',
  ])('retains %j', (description) => {
    expect(getAbstractText(parseItem({ description }))).toBe(description);
  });

  test.each([
    'Background <p>Moss grew.</p> Methods <p>We counted.</p>',
    '<sec><st>Background</st><p>Moss grew.</p></sec><sec><st>Methods</st><p>We counted.</p></sec>',
    '<p><b>Background:</b> Moss grew.</p><p><b>Methods</b>: We counted.</p>',
    'BackgroundMoss grew.MethodsWe counted.',
  ])('has the sections of %j', (description) => {
    expect(parseItem({ description }).abstract).toEqual([
      { label: 'Background', text: ['Moss grew.'] },
      { label: 'Methods', text: ['We counted.'] },
    ]);
  });

  test('prefers a complete text, and ends a truncated one with an ellipsis', () => {
    const description = 'Moss grows faster in wet fens than in [...]';
    expect(getAbstractText(parseItem({ description }))).toMatch(/than in…$/);
    expect(getAbstractText(parseItem({ description, 'dc:description': PROSE }))).toBe(PROSE);
    const fullText = PROSE.repeat(300);
    const record = parseItem({ description: PROSE, 'content:encoded': fullText });
    expect(getAbstractText(record)).toBe(PROSE);
    expect(getAbstractText(parseItem({ description: fullText }))).toMatch(/^.{9998,9999}…$/);
  });

  test('retains formatting and formulas', () => {
    const [{ text }] = parseItem({
      description: `<span class='italic'>Sphagnum</span> grows as $x^2$.`,
    }).abstract;
    expect(text).toMatchObject([
      { style: 'italic', children: ['Sphagnum'] },
      ' grows as ',
      { tex: 'x^2' },
      '.',
    ]);
  });
});

describe('DOI', () => {
  test.each([
    { 'prism:doi': '10.5555/m.1', link: 'https://doi.org/10.5555/other.2' },
    { 'dc:identifier': ['hwp:moss;3/2/7', 'info:doi/10.5555/m.1'] },
    { 'dc:identifier': 'doi: 10.5555/m.1' },
    { guid: 'http://dx.doi.org/10.5555%2Fm.1' },
    { link: 'https://moss.example/articles/10.5555/m.1/full?rss=1' },
    { description: `<p>DOI: 10.5555/m.1</p><p>${PROSE}</p>` },
    { description: `Moss Lett., 3, 7–9, https://doi.org/10.5555/m.1, 2026<br>${PROSE}` },
    { title: 'Correction: Peat moss', description: '<p>DOI: 10.5555/m.1</p>' },
  ])('is found in %j', (fields) => {
    expect(parseItem(fields).ids).toEqual({ doi: '10.5555/m.1' });
  });

  test.each([
    { description: 'We extend the model of doi:10.5555/m.1 to wet fens.' },
    { description: 'Data: https://doi.org/10.5555/m.1' },
    { description: 'Comment on Tarwick et al. (2020), doi:10.5555/m.1' },
    { description: `<p>${PROSE}</p><p>Moss Lett. 3, 7 (2020), doi:10.5555/m.1</p>` },
    { description: `<p>${PROSE}</p><p>Original article:</p><p>DOI: 10.5555/m.1</p>` },
    { description: '<p>DOI: 10.5555/m.1</p><p>DOI: 10.5555/m.2</p>' },
    { title: 'Erratum: Peat moss', description: 'Moss Lett. 3, 7 (2020), doi:10.5555/m.1' },
    { 'dc:relation': 'doi:10.5555/m.1' },
  ])('is not taken from %j', (fields) => {
    expect(parseItem(fields).ids).toEqual({});
  });

  test('is dropped if articles with different titles share it', () => {
    const items = ['Fens', 'Bogs'].map((title) => createItem({ title, guid: '10.5555/issue.3' }));
    const { records, itemKeys } = parsePublisherFeed(createRss(items.join('')));
    expect(records.map(({ ids }) => ids)).toEqual([{}, {}]);
    expect(new Set(itemKeys).size).toBe(2);
  });
});

test.each([
  [{ description: 'Moss, Volume 3, Issue 2, Page 7-9, May 2026.' }, '3,2,7-9,2026,5,'],
  [
    { description: '<p>Publication date: May 2099</p><p>Source: Moss, Volume 3</p>' },
    '3,,,2099,5,',
  ],
  [
    { description: 'Moss 1072: 7-9', pubDate: 'MON, 4 MAY 2026 23:00:00 -0400' },
    '1072,,7-9,2026,5,2026-05-04',
  ],
  [{ volume: '3', issue: 'null', startPage: '7', endPage: '7', pubYear: '2026' }, '3,,7,2026,,'],
  [{ volume: 'PP', issue: '99', startPage: '1', 'dc:date': '2026-05-04' }, ',,,2026,5,2026-05-04'],
  [
    { 'prism:volume': '3', 'prism:coverDate': '2099-12-31', 'dc:date': '2026-05-04T01:00Z' },
    '3,,,2099,12,2026-05-04',
  ],
  [{ description: 'Journal Name: Moss<br>Volume: 3<br>Issue: 2<br>Pages: 7-9' }, '3,2,7-9,,,'],
  [{ description: '2026, 3(2): 7-9.' }, '3,2,7-9,2026,,'],
  [{ startPage: '1', endPage: '19' }, ',,,,,'],
  [{ 'dc:date': '2099-05-04' }, ',,,2099,5,'],
  [{ 'dc:date': '2026-02-31' }, ',,,2026,2,'],
  [{ pubDate: 'Thu, 01 Jan 1970 00:00:00 GMT' }, ',,,,,'],
  [{ pubDate: 'soon' }, ',,,,,'],
])('reads the locator and dates of %j', (fields, expected) => {
  const { volume, issue, pages, year, month, createdOn } = parseItem(fields);
  expect([volume, issue, pages, year, month, createdOn].join()).toBe(expected);
});

test.each([
  [{ title: '[ASAP] Peat moss' }, 'Peat moss', 'research'],
  [{ title: '[Correspondence] Peat moss' }, 'Peat moss', 'comment'],
  [{ title: '[18F]FDG in moss' }, '[18F]FDG in moss', 'research'],
  [{ title: 'Moss, Vol. 9, Pages 120: Peat moss', category: 'Review' }, 'Peat moss', 'review'],
  [{ title: 'Peat moss [Research]', 'dc:title': 'Peat moss' }, 'Peat moss', 'research'],
  [{ title: 'Peat moss', 'dc:type': 'Errata' }, 'Peat moss', 'correction'],
  [{ title: 'Corrigendum to “Peat”' }, 'Corrigendum to “Peat”', 'correction'],
  [{ title: 'Correction of moss counts' }, 'Correction of moss counts', 'research'],
  [{ title: 'Peat moss', 'prism:section': 'Letter' }, 'Peat moss', 'research'],
  [{ title: 'Peat moss', guid: '10.1038/d41586-000-0' }, 'Peat moss', 'news'],
])('reads the title and kind of %j', (fields, title, kind) => {
  const record = parseItem(fields);
  expect([toPlainText(record.title), record.kind]).toEqual([title, kind]);
});

test.each([
  ['/a?id=1%2F2&utm_source=x&rss=1#fromrss', 'https://moss.example/a?id=1%2F2'],
  ['https://moss.example/a?ai=2b&mi=user&af=R', 'https://moss.example/a'],
  ['https://moss.example/a?v=2', 'https://moss.example/a?v=2'],
  ['javascript:alert(1)', undefined],
  ['data:text/html,moss', undefined],
])('normalizes the link %j', (link, expected) => {
  expect(parseItem({ link }).url).toBe(expected);
});

test('any mix of markup fragments yields a record without tags or scripts', async () => {
  const fragments = [
    '<p>',
    '</p>',
    '<b>',
    '</i>',
    '<br/>',
    '<img src=x>',
    '<a href="x">',
    '\n',
    ', ',
    'Moss',
    'Abstract',
    '$',
    '(',
    '&amp;',
    'doi:',
    '<script>evil()</script>',
  ];
  const markup = fc
    .array(fc.constantFrom(...fragments), { maxLength: 20 })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(markup, markup, async (text, creator) => {
      const record = parseItem({ title: `Peat ${text}`, description: text, 'dc:creator': creator });
      expect(JSON.stringify(record)).not.toMatch(/<|evil|src=|href=/);
    }),
  );
});
