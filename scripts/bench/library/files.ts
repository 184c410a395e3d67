import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { range } from 'es-toolkit';
import { BACKUP_FORMAT } from '@/lib/features/backup/format';
import { writeBibtex } from '@/lib/formats/write/bibtex';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import { generateRecord } from './generate-records';
import { createRowVersion, toArticle, type LibrarySpec } from './generate-rows';
import { SOURCE_DIRECTORY, toLibraryName } from './cache';

/**
 * Returns the path of a backup in format 2, in which every article has a library entry and every
 * tenth has a mark.
 */
export function ensureBackupFile(spec: LibrarySpec): string {
  return ensureFile(`${toLibraryName(spec)}.jsonl.gz`, () => {
    const now = Date.now();
    const lines = range(spec.articleCount).flatMap((index) => {
      const userData = { article: index, ...createRowVersion(now) };
      const verdict = index % 30 === 0 ? 'interesting' : 'boring';
      const mark = { topicId: DEFAULT_TOPIC.id, verdict, markedAt: now, how: 'single' };
      return [
        { table: 'articles', row: toArticle(generateRecord(spec.seed, index), [], now) },
        { table: 'libraryEntries', row: { ...userData, fields: {}, groups: [] } },
        ...(index % 10 === 0 ? [{ table: 'marks', row: { ...userData, ...mark } }] : []),
      ];
    });
    const header = { format: BACKUP_FORMAT, version: 2, createdAt: now };
    const fileLines = [header, ...lines, { end: lines.length }];
    return gzipSync(
      Buffer.concat(fileLines.map((line) => Buffer.from(`${JSON.stringify(line)}\n`))),
    );
  });
}

/** Returns the path of a BibTeX library with abstracts and DOIs. */
export function ensureBibtexFile(spec: LibrarySpec): string {
  return ensureFile(`${toLibraryName(spec)}.bib`, () =>
    writeBibtex(
      range(spec.articleCount).map((index) => {
        const record = generateRecord(spec.seed, index);
        const ids = { doi: record.ids.doi };
        return { record: { ...record, ids }, key: `key${index}`, fields: {}, groups: [] };
      }),
    ),
  );
}

function ensureFile(name: string, generateContent: () => string | Buffer): string {
  const path = join(SOURCE_DIRECTORY, name);
  if (existsSync(path)) return path;
  console.error(`Generating ${path}`);
  mkdirSync(SOURCE_DIRECTORY, { recursive: true });
  const partialPath = `${path}-partial-${process.pid}`;
  writeFileSync(partialPath, generateContent());
  renameSync(partialPath, path);
  return path;
}
