import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEntries } from '@/lib/features/feeds/feed-entries';

function parseToStrings(text) {
  const { journalEntries, feedEntries } = parseEntries(text);
  return [...journalEntries, ...feedEntries].map(({ kind, text }) => `${kind} ${text}`);
}

test.each([
  ['http://press.example/9990-005X/rss;a=1', ['url https://press.example/9990-005X/rss;a=1']],
  ['"Moss Letters","https://press.example/rss"', ['url https://press.example/rss']],
  ['1. Moss Letters (www.Press.example).', ['url https://www.press.example/']],
  ['Press.org; feed://a.example/x', ['url https://press.org/', 'url https://a.example/x']],
  ['https://ona:secret@press.example/', ['invalidUrl https://ona:secret@press.example/']],
  ['ftp://press.example/rss', ['invalidUrl ftp://press.example/rss']],
  ['arxiv.org/abs/2601.00001', ['invalidUrl arxiv.org/abs/2601.00001']],
  ['rss.arxiv.org/rss/cs.AI+hep-th', ['category arXiv:cs.AI', 'category arXiv:hep-th']],
  ['Machine Learning (cs.lg)\narXiv:math', ['category arXiv:cs.LG', 'category arXiv:math']],
  ['Phys.Rev.Lett.\nPhysics', ['name Phys.Rev.Lett', 'name Physics']],
  [
    'Moss, Fern; math.MP, press.example\n9990-005X',
    ['name Moss, Fern', 'issn 9990-005X', 'category arXiv:math-ph', 'url https://press.example/'],
  ],
])('parses %j', (text, expected) => expect(parseToStrings(text)).toEqual(expected));

test('no part of an address becomes a journal entry', async () => {
  const prefix = fc.constantFrom('', 'Moss ', 'Moss,', 'Moss; ', 'Moss\t', '- ', '<', '(');
  await fc.assert(
    fc.property(prefix, fc.webPath(), fc.webQueryParameters(), (text, path, query) => {
      const { journalEntries } = parseEntries(`${text}https://press.example${path}?${query}`);
      expect(journalEntries.filter((entry) => entry.text !== 'Moss')).toEqual([]);
    }),
    { seed: 25 },
  );
});
