import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseArxivAtom } from '@/lib/formats/arxiv/atom';
import { parseAuthorLine, parseAuthorName } from '@/lib/formats/arxiv/authors';
import { parseArxivOai } from '@/lib/formats/arxiv/oai';
import { parseArxivRss } from '@/lib/formats/arxiv/rss';
import { getAbstractText } from '@/lib/model/article';
import { toPlainText } from '@/lib/model/rich-text';
import { createApiErrorResponse, createApiResponse } from '@/tests/fake-server/arxiv/api';
import { buildOaiError, createOaiResponse, wrapOaiContent } from '@/tests/fake-server/arxiv/oai';
import { getSharedPath } from '@/tests/support/shared-data';

const PAPER = {
  id: '2512.00042',
  version: 3,
  title: 'Spores with $a<b$ &\n  \\emph{Isoetes}',
  abstract: 'We bound $x<y$ and $y>z$.',
  authors: [{ family: 'van der Fen', given: 'Ona J.' }, { family: 'Moss Collaboration' }],
  categories: ['math.PR', 'q-bio.PE'],
  journalDoi: '10.5555/Final.1 10.5555/erratum.2',
  submittedOn: '2025-12-01',
  updatedOn: '2026-03-02',
  modifiedOn: '2026-03-02',
};
const OAI_PARAMS = new URLSearchParams('verb=ListRecords&metadataPrefix=arXiv&set=math');

const buildAtom = (changes = {}) => createApiResponse([{ ...PAPER, ...changes }], 1).text();
const buildOai = () =>
  createOaiResponse([PAPER], OAI_PARAMS, { now: Date.parse('2026-06-01'), pageSize: 9 }).text();
const parsePaper = async (changes) => parseArxivAtom(await buildAtom(changes)).records[0];

it('reads the same record from the API and OAI-PMH, dated by its first version', async () => {
  const record = await parsePaper();
  expect(record).toMatchObject({
    ids: { doi: '10.48550/arXiv.2512.00042' },
    authors: [{ family: 'van der Fen', given: 'Ona J.' }, { group: 'Moss Collaboration' }],
    arxivCategories: ['math.PR', 'q-bio.PE'],
    otherVersions: ['doi:10.5555/final.1'],
    journal: { title: 'arXiv' },
    year: 2025,
    month: 12,
    createdOn: '2026-03-02',
    announcedOn: '2025-12-02',
  });
  expect(toPlainText(record.title)).toMatch(/^Spores with a ?< ?b & Isoetes$/);
  expect(getAbstractText(record)).toMatch(/x ?< ?y and y ?> ?z/);
  // OAI-PMH has no reliable date of the first version.
  expect(parseArxivOai(await buildOai()).records).toEqual([
    { ...record, announcedOn: PAPER.modifiedOn },
  ]);
});

it('reads an ID from before 2007, and omits MSC and ACM classes', async () => {
  const categories = ['hep-th', '60J10', 'I.2.7', 'F.2.2; G.3'];
  expect(await parsePaper({ id: 'hep-th/9711999', categories })).toMatchObject({
    ids: { doi: '10.48550/arXiv.hep-th/9711999' },
    arxivCategories: ['hep-th'],
    year: 1997,
    month: 11,
  });
});

it.each([
  [{ comment: 'This paper has been withdrawn by the author due to an error' }, true],
  [{ comment: 'arXiv admin note: This submission has been withdrawn from arXiv' }, true],
  [{ comment: 'Withdrawn: Lemma 2 is false' }, true],
  [{ abstract: 'This paper has been withdrawn.' }, true],
  [{ comment: 'Supersedes the withdrawn arXiv:2401.00001' }, false],
  [{ comment: 'This paper was withdrawn from a conference' }, false],
  [{ abstract: 'Withdrawn drugs are rarely studied.' }, false],
])('detects a withdrawal in %j: %s', async (changes, isWithdrawn) => {
  expect((await parsePaper(changes)).notices).toEqual(
    isWithdrawn ? [{ type: 'retraction', citation: 'Withdrawn from arXiv' }] : undefined,
  );
});

it('rejects reported errors and truncated documents', async () => {
  const apiError = await createApiErrorResponse('incorrect id format for x').text();
  const oaiError = await wrapOaiContent(buildOaiError('badResumptionToken'), 1e12).text();
  const [atom, oai] = [await buildAtom(), await buildOai()];
  expect(() => parseArxivAtom(apiError)).toThrow('incorrect id format for x');
  expect(() => parseArxivOai(oaiError)).toThrow('badResumptionToken');
  expect(() => parseArxivAtom(atom.split('</entry>')[0])).toThrow('not a complete');
  expect(() => parseArxivOai(oai.split('</ListRecords>')[0])).toThrow('not a complete');
});

it('parses an author line with accents, affiliations, suffixes and collaborations', () => {
  expect(
    parseAuthorLine(
      String.raw`Moss Collaboration: In\'es Mu\~noz-Fen (Fen Lab (FL), Oslo), Jo de Brell, Jr., K. -W. Oke, Fran\c{c}ois Bank and Ona Tarwick III, for the FERN Team`,
    ),
  ).toEqual([
    { group: 'Moss Collaboration' },
    { family: 'Muñoz-Fen', given: 'Inés' },
    { family: 'de Brell', given: 'Jo', suffix: 'Jr.' },
    { family: 'Oke', given: 'K.-W.' },
    { family: 'Bank', given: 'François' },
    { family: 'Tarwick', given: 'Ona', suffix: 'III' },
    { group: 'FERN Team' },
  ]);
  expect(parseAuthorName(' :')).toEqual([]);
});

describe.runIf(existsSync(getSharedPath('feeds')))('recorded responses', () => {
  const readFile = (name) => readFileSync(getSharedPath('feeds', name), 'utf8');

  it.each([
    ['api-empty', parseArxivAtom],
    ['api-idlist', parseArxivAtom],
    ['api-page1', parseArxivAtom],
    ['api-page2', parseArxivAtom],
    ['oai', parseArxivOai],
    ['rss', parseArxivRss],
    ['rss-weekend', parseArxivRss],
  ])('reads arxiv-%s.xml', (name, parse) => {
    const { items, first } = JSON.parse(readFile('expected.json'))[`arxiv-${name}.xml`];
    const { records, invalidDates } = parse(readFile(`files/arxiv-${name}.xml`));
    expect([records.length, invalidDates]).toEqual([items, []]);
    const summaries = records.map((record) => ({
      title: toPlainText(record.title),
      doi: record.otherVersions?.[0].slice('doi:'.length),
      firstAuthorFamily: record.authors[0].family,
      hasAbstract: record.abstract.length > 0,
    }));
    expect(summaries[0] ?? null).toEqual(first && { ...first, doi: first.doi?.toLowerCase() });
    expect(records.filter((record) => getAbstractText(record).includes('Announce'))).toEqual([]);
    const authors = records.flatMap((record) => record.authors);
    expect(authors.filter(({ family }) => !family || /[\\(){}]/.test(family))).toEqual([]);
  });

  it('rejects arxiv-api-error.xml', () => {
    expect(() => parseArxivAtom(readFile('files/arxiv-api-error.xml'))).toThrow('incorrect id');
  });
});
