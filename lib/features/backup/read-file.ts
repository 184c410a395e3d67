import { isPlainObject } from 'es-toolkit';
import * as v from 'valibot';
import { USER_DATA_TABLES } from '@/lib/db/table-names';
import { repairRowVersion } from '@/lib/db/upgrade/repair';
import type { ProgressCallback } from '@/lib/model/progress';
import { toPortableArticle } from '@/lib/model/merge-articles';
import {
  abridgeArticle,
  BACKUP_FORMAT,
  BACKUP_VERSION,
  mapUserDataTables,
  type Backup,
  type PortableArticle,
  type PortableRow,
} from './format';
import { BackupError, readLineBatches, NewerFormatError } from './lines';
import { isValidRow, repairArticle, timestampSchema } from './schemas';
import { getVersion1Aliases, upgradeBackup } from './upgrade';

const HEADER_SCHEMA = v.object({ format: v.literal(BACKUP_FORMAT), version: v.number() });
const HEADER_TIMES_SCHEMA = v.object({ createdAt: timestampSchema });
const LINE_SCHEMA = v.object({
  table: v.picklist(['articles', ...USER_DATA_TABLES]),
  row: v.unknown(),
});
const TRAILER_SCHEMA = v.object({ end: v.number() });

const NOT_A_BACKUP_MESSAGE =
  'This is not a Tocsin backup, or its start is damaged. To bring in a reference file, use Import.';

const createCorruptionError = (detail: string): BackupError =>
  new BackupError(`This backup is damaged: ${detail}.`);

/** A file's rows as they were read. An unusable article is undefined, to preserve the indexes. */
interface ParsedFile extends Omit<Backup, 'articles'> {
  version: number;
  articles: (PortableArticle | undefined)[];
}

export interface ReadOptions {
  onProgress?: ProgressCallback;
  /** Applies `abridgeArticle`, which saves time and memory if the articles are only matched. */
  isAbridged?: boolean;
}

/**
 * Reads and validates the whole file, so that nothing is restored from a truncated or garbled
 * backup. An invalid row in an intact file is omitted and counted.
 */
export async function readBackupFile(
  file: Blob,
  { onProgress, isAbridged = false }: ReadOptions = {},
): Promise<Backup> {
  let backup: ParsedFile | undefined;
  let bytesRead = 0;
  let lineCount = 0;
  let expectedLineCount: number | undefined;
  try {
    for await (const lines of readLineBatches(file, (byteCount) =>
      onProgress?.((bytesRead += byteCount) / file.size),
    )) {
      for (const line of lines.filter((text) => text.trim() !== '')) {
        const value: unknown = JSON.parse(line);
        if (!backup) backup = parseHeader(value);
        else if (v.is(TRAILER_SCHEMA, value)) expectedLineCount = value.end;
        else addLine(backup, value, ++lineCount + 1, isAbridged);
      }
    }
  } catch (error) {
    if (error instanceof BackupError) throw error;
    throw backup
      ? createCorruptionError('it is cut short or garbled')
      : new BackupError(NOT_A_BACKUP_MESSAGE);
  }
  if (!backup) throw new BackupError('This file is empty.');
  if (expectedLineCount !== lineCount)
    throw createCorruptionError('it is cut short, or lines are missing');
  return upgradeBackup(resolveArticleReferences(backup), backup.version);
}

function parseHeader(header: unknown): ParsedFile {
  if (!v.is(HEADER_SCHEMA, header)) throw new BackupError(NOT_A_BACKUP_MESSAGE);
  if (header.version > BACKUP_VERSION) {
    throw new NewerFormatError(
      'This backup was made by a newer Tocsin. Update Tocsin, then try again.',
    );
  }
  const times = v.parse(HEADER_TIMES_SCHEMA, header);
  const rows = mapUserDataTables(() => []);
  return { version: header.version, ...times, articles: [], rows, damagedRowCount: 0 };
}

function addLine(backup: ParsedFile, line: unknown, lineNumber: number, isAbridged: boolean): void {
  if (!v.is(LINE_SCHEMA, line))
    throw createCorruptionError(`line ${lineNumber} is not part of a backup`);
  const row = isPlainObject(line.row) ? line.row : {};
  if (line.table === 'articles') {
    const fields = isAbridged ? abridgeArticle(row) : row;
    const article = repairArticle(fields);
    backup.articles.push(article && toPortableArticle(article));
    if (article !== fields) backup.damagedRowCount++;
    return;
  }
  const repairedRow = (
    backup.version < 3 ? repairRowVersion(row as PortableRow, backup.createdAt) : row
  ) as PortableRow;
  if (isValidRow(line.table, repairedRow)) backup.rows[line.table].push(repairedRow);
  else backup.damagedRowCount++;
}

/** Omits the unusable articles and the rows whose article is missing, and renumbers the rest. */
function resolveArticleReferences({ version, articles, rows, ...backup }: ParsedFile): Backup {
  const usableArticles: PortableArticle[] = [];
  const indexByReference = new Map<unknown, number>();
  for (const [fileIndex, article] of articles.entries()) {
    if (!article) continue;
    const index = usableArticles.push(article) - 1;
    for (const reference of [fileIndex, ...(version === 1 ? getVersion1Aliases(article) : [])])
      indexByReference.set(reference, index);
  }
  function resolveReference(row: PortableRow): PortableRow[] {
    if (row.article === undefined) return [row];
    row.article = indexByReference.get(row.article);
    if (row.article !== undefined) return [row];
    backup.damagedRowCount++;
    return [];
  }
  const resolvedRows = mapUserDataTables((table) => rows[table].flatMap(resolveReference));
  return { ...backup, articles: usableArticles, rows: resolvedRows };
}
