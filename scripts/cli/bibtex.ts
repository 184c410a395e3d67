import 'fake-indexeddb/auto';
import { parseArgs } from 'node:util';
import { exportArticles } from '@/lib/features/export/export-articles';
import { exportPreferencesSetting } from '@/lib/features/export/preferences';
import { importReferences } from '@/lib/features/import/import-references';
import { findRootElement, isFeedText } from '@/lib/formats/feed/root-element';
import { withCitationKeys } from '@/lib/formats/keys/unique';
import { readFileText } from '@/lib/formats/read/file-text';
import { isTableFormat } from '@/lib/formats/read/formats';
import { readReferences } from '@/lib/formats/read/references';
import { BIBTEX_FORMAT } from '@/lib/formats/write/bibtex';
import type { Reference } from '@/lib/model/reference';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import { openFile } from './open-file';

const USAGE = 'Usage: npm run -s cli -- bibtex [--include-private] FILE...';

interface InputEntry {
  reference: Reference;
  fileIndex: number;
  articleId: number;
}

/**
 * Imports the files into an in-memory library and prints its BibTeX export. Sets the exit code to 1
 * if a file cannot be read or yields only errors.
 */
export async function runCommand(args: string[]): Promise<void> {
  const { values, positionals: paths } = parseArgs({
    args,
    options: { 'include-private': { type: 'boolean' } },
    allowPositionals: true,
  });
  if (paths.length === 0) throw new Error(USAGE);
  const entries = await importFiles(paths);
  const printedEntries = omitEntriesOfEarlierFiles(entries);
  const omittedCount = entries.length - printedEntries.length;
  if (omittedCount > 0)
    console.error(`Entries left out because an earlier file has them: ${omittedCount}.`);
  if (printedEntries.length === 0) return;

  const keys = assignOutputKeys(printedEntries);
  const options = await exportPreferencesSetting.get();
  const { text } = await exportArticles(
    [...keys.keys()],
    BIBTEX_FORMAT,
    { ...options, annotations: values['include-private'] ?? options.annotations },
    { keys, keepsPreprints: true },
  );
  // Unlike `process.stdout.write`, `console.log` ignores EPIPE when the pipe's consumer exits
  // early.
  console.log(text.trimEnd());
}

async function importFiles(paths: string[]): Promise<InputEntry[]> {
  const entries: Omit<InputEntry, 'articleId'>[] = [];
  for (const [fileIndex, path] of paths.entries()) {
    try {
      for (const reference of await readReferenceFile(path)) entries.push({ reference, fileIndex });
    } catch (error) {
      console.error(`${path}: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
  const articleIds = await importReferences(
    entries.map(({ reference }) => reference),
    { origin: 'cli', topicId: DEFAULT_TOPIC.id },
  );
  return entries.map((entry, index) => ({ ...entry, articleId: articleIds[index] }));
}

async function readReferenceFile(path: string): Promise<Reference[]> {
  const text = await readFileText(await openFile(path));
  // An XML error reply is read as a feed, whose parser reports the server's message.
  if (isFeedText(text) || findRootElement(text)?.name === 'error') return readSavedFeed(path, text);
  const { format, references, errors, warnings, unusedFields } = readReferences(text);
  if (unusedFields.length > 0)
    console.error(
      `${path}: ${isTableFormat(format) ? 'Columns' : 'Tags'} not used: ${unusedFields.join(', ')}.`,
    );
  for (const { location, excerpt, reason } of [...errors, ...warnings]) {
    console.error(`${path}, ${location}: ${reason}${excerpt && ` (${excerpt})`}`);
  }
  if (errors.length > 0) {
    const summary = `${errors.length} of ${errors.length + references.length} entries could not be read.`;
    if (references.length === 0) throw new Error(summary);
    console.error(`${path}: ${summary}`);
  }
  return references;
}

async function readSavedFeed(path: string, text: string): Promise<Reference[]> {
  const { parseSavedFeed } = await import('@/lib/formats/feed/saved-feed');
  const { records, invalidItemCount } = parseSavedFeed(text);
  const itemCount = records.length + invalidItemCount;
  if (itemCount === 0) console.error(`${path}: The feed has no items.`);
  if (invalidItemCount > 0) {
    const summary = `${invalidItemCount} of ${itemCount} items could not be read.`;
    if (records.length === 0) throw new Error(summary);
    console.error(`${path}: ${summary}`);
  }
  return records.map((record) => ({ record, fields: {}, groups: [] }));
}

/**
 * Omits each entry whose article occurs in an earlier file, unless the entry has a new citation
 * key, which a manuscript may cite.
 */
function omitEntriesOfEarlierFiles(entries: InputEntry[]): InputEntry[] {
  const firstFileIndexes = new Map<number, number>();
  const printedKeys = new Set<string>();
  return entries.filter(({ reference: { key }, fileIndex, articleId }) => {
    const hasNewKey = key !== undefined && !printedKeys.has(`${articleId} ${key}`);
    if (hasNewKey) printedKeys.add(`${articleId} ${key}`);
    return firstFileIndexes.getOrInsert(articleId, fileIndex) === fileIndex || hasNewKey;
  });
}

/**
 * Returns one citation key per entry, grouped by article ID, and reports each replaced key. The
 * library is discarded, so the keys must be reproducible from the input.
 */
function assignOutputKeys(entries: InputEntry[]): Map<number, string[]> {
  const keyedReferences = withCitationKeys(entries.map(({ reference }) => reference));
  const keysByArticleId = new Map<number, string[]>();
  for (const [index, { reference, articleId }] of entries.entries()) {
    const { key } = keyedReferences[index];
    if (reference.key && reference.key !== key)
      console.error(`The key “${reference.key}” is taken or not fit for TeX; wrote “${key}”.`);
    keysByArticleId.getOrInsert(articleId, []).push(key);
  }
  return keysByArticleId;
}
