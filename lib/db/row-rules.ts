import { isPlainObject, isString } from 'es-toolkit';
import { isBeliefCorrection } from '@/lib/model/belief';
import type { UserDataTableName } from './table-names';

// Plain predicates, because the popup's first script must not load a schema library. Backups use
// the same rules, and add checks of nested values.

type Predicate = (value: unknown) => boolean;
/** The rule for each checked field. Other fields pass through unchanged. */
export type RowRules = Record<string, Predicate>;

/** The largest accepted timestamp magnitude, which is within the range of `Date`. */
const MAX_TIMESTAMP_MS = 8e15;

const { isFinite, isInteger } = Number;
const isNonEmptyString: Predicate = (value) => isString(value) && value !== '';
const allowUndefined =
  (isValid: Predicate): Predicate =>
  (value) =>
    value === undefined || isValid(value);

export const isStringArray: Predicate = (value) => Array.isArray(value) && value.every(isString);
export const isTimestamp: Predicate = (value) =>
  isFinite(value) && Math.abs(value as number) <= MAX_TIMESTAMP_MS;
export const isChangedAt: Predicate = (value) =>
  isTimestamp(value) || (Number.isSafeInteger(value) && (value as number) > 0);

/** The rules for the row version fields that every user data row has, also in a backup. */
export const VERSION_RULES: RowRules = {
  changedAt: isChangedAt,
  changedBy: isString,
  commandId: allowUndefined(isString),
  undone: allowUndefined(isStringArray),
  superseded: allowUndefined((value) => Array.isArray(value) && value.every(isPlainObject)),
  removed: allowUndefined((value) => value === true),
};

/** The rules for the content of each user data table. */
export const CONTENT_RULES: Record<UserDataTableName, RowRules> = {
  feeds: { id: isNonEmptyString, title: isString, mode: isString, historyDays: isFinite },
  topics: {
    id: isNonEmptyString,
    name: isString,
    interests: isString,
    always: isStringArray,
    never: isStringArray,
    corrections: allowUndefined(
      (value) => isPlainObject(value) && Object.values(value).every(isBeliefCorrection),
    ),
    hiddenKinds: isStringArray,
    stamps: allowUndefined(
      (value) => isPlainObject(value) && Object.values(value).every(isChangedAt),
    ),
  },
  settings: { key: isNonEmptyString },
  marks: {
    topicId: isNonEmptyString,
    verdict: (value) =>
      ['starred', 'interesting', 'boring', 'skipped', 'dismissed', 'cleared'].includes(
        value as string,
      ),
    markedAt: isTimestamp,
    how: isString,
    starredAt: allowUndefined(isChangedAt),
    ratedAt: allowUndefined(isChangedAt),
    decidedAt: allowUndefined(isChangedAt),
    importedAt: allowUndefined(isChangedAt),
  },
  tags: { name: isString },
  notes: { id: isNonEmptyString, text: isString },
  flags: { name: isNonEmptyString, dueAt: allowUndefined(isTimestamp) },
  citationKeys: {
    id: isNonEmptyString,
    key: isNonEmptyString,
    lowerCaseKey: isNonEmptyString,
    claimedAt: isTimestamp,
  },
  libraryEntries: {},
};

export const referencesArticle = (table: UserDataTableName): boolean =>
  !['feeds', 'topics', 'settings'].includes(table);

/** Returns the rules for a row stored in `table`. Tables of disposable data have none. */
export function getStoredRowRules(table: string): RowRules {
  if (table === 'clock')
    return {
      computer: isNonEmptyString,
      sequence: isFinite,
      time: isFinite,
      shared: (value) => isPlainObject(value) && isFinite(value.sequence),
    };
  if (!(table in CONTENT_RULES)) return {};
  return {
    ...VERSION_RULES,
    ...CONTENT_RULES[table as UserDataTableName],
    ...(referencesArticle(table as UserDataTableName) && { articleId: isInteger }),
    sequence: isFinite,
  };
}

/** Returns the name of the first field of `row` that violates `rules`, or undefined. */
export function findInvalidField(rules: RowRules, row: unknown): string | undefined {
  for (const field in rules)
    if (!rules[field]((row as Record<string, unknown> | undefined)?.[field])) return field;
  return undefined;
}
