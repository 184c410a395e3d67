import { USER_DATA_TABLES, type UserDataTableName } from '@/lib/db/database';
import type { PortableArticle } from '@/lib/model/merge-articles';

export const BACKUP_FORMAT = 'tocsin-backup';
export const BACKUP_VERSION = 3;

export type { PortableArticle };

/** Returns `article` without its largest fields, none of which identifies it. */
export function abridgeArticle<Fields extends object>(article: Fields): Fields {
  return { ...article, abstract: [], keywords: [], mesh: [], references: [] };
}

/** A user data row in a file. `article` is the zero-based index of its article in that file. */
export interface PortableRow {
  article?: number;
  changedAt: number;
  changedBy: string;
  removed?: true;
  [field: string]: unknown;
}

/** One line of the file, between the header and the trailing line count. */
export type BackupLine =
  { table: 'articles'; row: PortableArticle } | { table: UserDataTableName; row: PortableRow };

export interface Backup {
  createdAt: number;
  articles: PortableArticle[];
  rows: Record<UserDataTableName, PortableRow[]>;
  /** The number of invalid rows that were omitted, and of articles that lost an invalid field. */
  damagedRowCount: number;
}

export function mapUserDataTables<Value>(
  createValue: (table: UserDataTableName) => Value,
): Record<UserDataTableName, Value> {
  return Object.fromEntries(USER_DATA_TABLES.map((table) => [table, createValue(table)])) as Record<
    UserDataTableName,
    Value
  >;
}
