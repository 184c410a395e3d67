import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCitedWork } from '@/lib/formats/jats/cited-work';
import { formatIdentifier, parsePaperIdentifier } from '@/lib/formats/read/paper-identifier';
import { parsePastedText } from '@/lib/formats/read/pasted';
import { CrossrefWork, toArticleRecord } from '@/lib/sources/crossref/record';
import * as v from 'valibot';

const toIds = (arxivId) => ({ doi: `10.48550/arXiv.${arxivId}` });
const getPastedIds = (text) => parsePastedText(text).flatMap(({ papers }) => papers);

test.each([
  ['arXiv:2401.01234v2', '2401.01234'],
  ['ARXIV: 2401.01234', '2401.01234'],
  ['arXiv:2401.01234v2 [cs.LG]', '2401.01234'],
  ['2401.01234', '2401.01234'],
  ['0704.0001v1', '0704.0001'],
  ['hep-th/9901001', 'hep-th/9901001'],
  ['math.GT/0309136', 'math/0309136'],
  ['arXiv:cond-mat.mes-hall/0601001v3', 'cond-mat/0601001'],
  ['https://arxiv.org/abs/2401.01234?context=cs', '2401.01234'],
  ['arxiv.org/pdf/2401.01234v2.pdf', '2401.01234'],
  ['https://www.arxiv.org/pdf/hep-th/9901001', 'hep-th/9901001'],
  ['https://arxiv.org/html/2401.01234v1/#S2', '2401.01234'],
  ['http://export.arxiv.org/abs/2401.01234', '2401.01234'],
  ['https://arxiv-org.proxy.example.edu/abs/2401.01234', '2401.01234'],
  ['10.48550/ARXIV.2401.01234', '2401.01234'],
  ['doi:10.48550/arxiv.2401.01234v2', '2401.01234'],
  ['https://doi.org/10.48550/ARXIV.HEP-TH/9901001', 'hep-th/9901001'],
  ['https://doi.org/10.48550%2FarXiv.2401.01234', '2401.01234'],
])('%s is the arXiv paper %s', (text, arxivId) => {
  expect(parsePaperIdentifier(text)).toEqual(toIds(arxivId));
  expect(getPastedIds(text)).toEqual([toIds(arxivId)]);
  expect(formatIdentifier(toIds(arxivId))).toBe(`arXiv:${arxivId}`);
});

test.each([
  [
    '2401.01234,2402.00007; hep-th/9901001',
    ['2401.01234', '2402.00007', 'hep-th/9901001'].map(toIds),
  ],
  ['Tarwick O. Drift. arXiv preprint arXiv:2401.01234, 2024.', [toIds('2401.01234')]],
  ['Tarwick, O.: Drift. CoRR abs/2401.01234 (2024)', [toIds('2401.01234')]],
  ['[3] O. Tarwick, Drift, [hep-th/9901001].', [toIds('hep-th/9901001')]],
  ['Tarwick O. Drift. doi:10.5555/a, arXiv:2401.01234.', [{ doi: '10.5555/a' }]],
  ['10.5555/a 2401.01234', [{ doi: '10.5555/a' }, toIds('2401.01234')]],
  ['10.5555/moss.2401.01234', [{ doi: '10.5555/moss.2401.01234' }]],
  ['https://press.example.org/doi/abs/10.5555/2401.01234', [{ doi: '10.5555/2401.01234' }]],
  ['Tarwick O. Drift. J Moss 2401.01234', []],
  ['2413.01234', []],
  ['Funded by grant eu-erc/2020123 and cs/9934567.', []],
  ['2012.3456', []],
  ['2401.012345', []],
  ['https://arxiv.org/list/math.DG/2401', []],
])('extracts the papers of %s', (text, expected) => {
  expect(getPastedIds(text)).toEqual(expected);
});

test('every notation of an ID names one paper', async () => {
  const arxivIds = fc
    .tuple(
      ...[
        [15, 40],
        [1, 12],
        [1, 99_999],
      ].map(([min, max]) => fc.integer({ min, max })),
    )
    .map(([year, month, n]) => `${year * 100 + month}.${String(n).padStart(5, '0')}`);
  const prefixes = fc.constantFrom('', 'arXiv:', 'https://arxiv.org/abs/', '10.48550/arXiv.');
  await fc.assert(
    fc.property(
      arxivIds,
      fc.mixedCase(prefixes),
      fc.constantFrom('', 'v12'),
      (id, prefix, version) => {
        expect(getPastedIds(prefix + id + version)).toEqual([toIds(id)]);
      },
    ),
    { seed: 1 },
  );
});

test('a reference list cites an arXiv paper by its ID, unless it gives the journal version', () => {
  const unstructured = 'Tarwick O. Drift. arXiv preprint arXiv:2401.01234v2 (2024).';
  const work = {
    DOI: '10.5555/a',
    reference: [{ unstructured }, { DOI: '10.5555/b', unstructured }],
  };
  expect(toArticleRecord(v.parse(CrossrefWork, work)).references).toEqual([
    'doi:10.48550/arxiv.2401.01234',
    'doi:10.5555/b',
  ]);
  const getJatsIds = (markup) => parseCitedWork(`<mixed-citation>${markup}</mixed-citation>`).ids;
  expect(getJatsIds(unstructured)).toEqual(toIds('2401.01234'));
  expect(
    getJatsIds('<article-title>Drift</article-title><source>J Moss</source> arXiv:2401.01234'),
  ).toEqual({});
});
