import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { readReferences } from '@/lib/formats/read/references';
import { SAMPLE_TEXT_BY_FORMAT } from '../formats/read/samples';

const readFixture = (name) => readFileSync(`tests/fixtures/library-files/${name}`, 'utf8');

function runBibtexCommand(files, names = Object.keys(files), flags = []) {
  const tempDirectory = mkdtempSync(join(tmpdir(), 'tocsin-cli-'));
  onTestFinished(() => rmSync(tempDirectory, { recursive: true }));
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(tempDirectory, name), content);
  const paths = names.map((name) => join(tempDirectory, name));
  const args = ['--import', 'tsx', 'scripts/cli.ts', 'bibtex', ...flags, ...paths];
  return spawnSync(process.execPath, args, { encoding: 'utf8' });
}

test('prints every readable entry, and reports the others on standard error', () => {
  const xml = `<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article>
    <ArticleTitle>Fens</ArticleTitle></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>`;
  const { stdout, stderr, status } = runBibtexCommand({
    'a.xml.gz': gzipSync(xml),
    'misnamed.ris': `${SAMPLE_TEXT_BY_FORMAT.bibtex}@book{open, title = {Bogs`,
  });
  expect(stdout.match(/^@.*/gm)).toEqual([expect.stringMatching(/-7,$/), '@article{tarwick21,']);
  expect(stderr).toMatch(/misnamed.ris, line 10: A closing brace.*\n.*1 of 2 entries/);
  expect(status).toBe(0);
});

test('exits with code 1 for a file without parsable entries, and still prints the other files', () => {
  const { stdout, stderr, status } = runBibtexCommand({
    'a.txt': 'Dear Ona',
    'b.csv': SAMPLE_TEXT_BY_FORMAT.csv,
  });
  expect(stderr).toContain('a.txt: This is not BibTeX');
  expect([stdout.match(/^@/gm).length, status]).toEqual([1, 1]);
});

test('prints a paper that occurs in several files once per distinct citation key', () => {
  const files = {
    'a.bib': SAMPLE_TEXT_BY_FORMAT.bibtex,
    'b.ris': SAMPLE_TEXT_BY_FORMAT.ris,
    'c.bib': SAMPLE_TEXT_BY_FORMAT.bibtex.replace('tarwick21', 'other'),
    'd.txt': 'PMID- 7\nTI  - Fens.\nJT  - Fen letters\n',
  };
  const { stdout, stderr, status } = runBibtexCommand(files, [
    ...Object.keys(files),
    ...Object.keys(files),
  ]);
  expect(stdout.match(/(?<=^@article\{).*(?=,)/gm)).toEqual(['tarwick21', 'other', 'fens-7']);
  expect(stdout).toContain('title = {Fens},\n  journal = {Fen Letters}');
  expect([stderr, status]).toEqual(['Entries left out because an earlier file has them: 5.\n', 0]);
});

test('reports a path that is missing or is a directory', () => {
  const { stderr, status } = runBibtexCommand({}, ['lost.bib', '.']);
  expect(stderr).toMatch(/lost.bib: There is no such file.\n.*: This is a folder/);
  expect(status).toBe(1);
});

test('prints similar works separately, each under its own key', () => {
  const names = ['distinct-works.bib', 'reused-key-1.bib', 'reused-key-2.bib'];
  const files = Object.fromEntries(names.map((name) => [name, readFixture(name)]));
  const { stdout, stderr } = runBibtexCommand(files);
  const parseRawFields = (text) => readReferences(text).references.map(({ tex }) => tex);
  expect(parseRawFields(stdout)).toHaveLength(12);
  expect(parseRawFields(stdout)).toEqual(parseRawFields(Object.values(files).join('')));
  expect(stderr).toBe('The key “wang2020” is taken or not fit for TeX; wrote “wang2020b”.\n');
});

test('prints private notes only with --include-private', () => {
  const files = { 'a.ris': readFixture('private-note.ris') };
  const defaultOutput = runBibtexCommand(files).stdout;
  expect(defaultOutput).toContain('@article{mykey1,');
  expect(defaultOutput).not.toContain('rubbish');
  expect(runBibtexCommand(files, ['a.ris'], ['--include-private']).stdout).toMatch(
    /annote = .*rubbish/,
  );
});

test('prints a preprint separately from its journal version, and keeps repeats within a file', () => {
  const formatRecord = (pmid, publicationType) =>
    `<PubmedArticle><MedlineCitation><PMID>${pmid}</PMID><Article>
    <ArticleTitle>Spores drift across raised bogs in winter</ArticleTitle>
    <AuthorList><Author><LastName>Tarwick</LastName></Author></AuthorList>
    <PublicationTypeList><PublicationType>${publicationType}</PublicationType></PublicationTypeList>
    </Article></MedlineCitation></PubmedArticle>`;
  const records = formatRecord(7, 'Preprint') + formatRecord(8, 'Journal Article').repeat(2);
  const { stdout } = runBibtexCommand({
    'a.xml': `<PubmedArticleSet>${records}</PubmedArticleSet>`,
  });
  expect(stdout.match(/^@.*/gm)).toEqual([
    '@misc{tarwickspores-7,',
    '@article{tarwickspores-8,',
    '@article{tarwickspores-8b,',
  ]);
});

test('normalizes the text of a MEDLINE record whose missing fields a later file fills', () => {
  const { stdout } = runBibtexCommand({
    'a.txt': 'PMID- 7\nTI  - Fens.\nJT  - Fen letters\nAID - 10.5555/fen [doi]\n',
    'b.ris': 'TY  - JOUR\nTI  - Fens\nVL  - 3\nDO  - 10.5555/fen\nER  - \n',
  });
  expect(stdout).toContain('title = {Fens},\n  journal = {Fen Letters},\n  volume = {3}');
});

test('prints the items of saved feeds, and reports unreadable items and error replies', () => {
  const { stdout, stderr, status } = runBibtexCommand({
    'journal.xml': `<rss version="2.0"><channel><title>Moss Letters</title><item></item>
      <item><title>Fens</title><guid>10.5555/m.1</guid><author>Ona Tarwick, Jo Brell</author></item>
      </channel></rss>`,
    'arxiv.xml': `<rss xmlns:arxiv="http://arxiv.org/schemas/atom" version="2.0"><channel>
      <item><title>Bogs</title><link>https://arxiv.org/abs/2601.00001</link></item></channel></rss>`,
    'error.xml': '<Error><Message>No such key.</Message></Error>',
  });
  expect(stdout.match(/^@/gm)).toHaveLength(2);
  for (const text of ['Tarwick, Ona and Brell, Jo', 'Moss Letters', '10.5555/m.1', '2601.00001'])
    expect(stdout).toContain(text);
  expect(stderr).toMatch(
    /journal.xml: 1 of 2 items could not be read.\n.*error.xml: .*No such key/,
  );
  expect(status).toBe(1);
});
