import type { Reference } from '@/lib/model/reference';
import type { KeyedReference } from '../write/entry';
import { DEFAULT_KEY_PATTERN, generateKey } from './pattern';

/** Returns whether an imported `key` is valid in BibTeX and in `\cite`. */
export function isValidKey(key: string): boolean {
  return key !== '' && !/[\s,{}\\%#~\p{C}]|\^\^/u.test(key);
}

/**
 * Returns a function that allocates keys distinct, case-insensitively, from `existingKeys` and from
 * each other: `key`, `keyb`, `keyc`, and so on. `existingKeys` must be in lowercase.
 */
export function createKeyAllocator(
  existingKeys: Pick<Set<string>, 'has'>,
): (requestedKey: string) => string {
  const allocatedKeys = new Set<string>();
  const isUsed = (key: string): boolean => existingKeys.has(key) || allocatedKeys.has(key);
  const attemptCounts = new Map<string, number>();
  return (requestedKey) => {
    let attempt = attemptCounts.get(requestedKey) ?? 1;
    let key = requestedKey;
    while (isUsed(key.toLowerCase())) key = requestedKey + toLetterSuffix(++attempt);
    attemptCounts.set(requestedKey, attempt);
    allocatedKeys.add(key.toLowerCase());
    return key;
  };
}

/**
 * Assigns keys to references without a key store, as in the CLI. Valid imported keys are preserved.
 * Generated keys end in the paper's identifier, so they do not depend on the file's other entries.
 */
export function withCitationKeys(references: Reference[]): KeyedReference[] {
  const importedKeys = references.map(({ key }) => (key && isValidKey(key) ? key : undefined));
  const allocateKey = createKeyAllocator(
    new Set(importedKeys.flatMap((key) => key?.toLowerCase() ?? [])),
  );
  const assignedKeys = new Set<string>();
  return references.map((reference, index) => {
    const importedKey = importedKeys[index];
    const key =
      importedKey && !assignedKeys.has(importedKey.toLowerCase())
        ? importedKey
        : allocateKey(importedKey ?? generateKey(reference.record, `${DEFAULT_KEY_PATTERN}-{id}`));
    assignedKeys.add(key.toLowerCase());
    return { ...reference, key };
  });
}

/** Converts `count` to bijective base 26: 1 is `a`, 26 is `z`, 27 is `aa`. */
function toLetterSuffix(count: number): string {
  if (count === 0) return '';
  return (
    toLetterSuffix(Math.floor((count - 1) / 26)) + String.fromCharCode(97 + ((count - 1) % 26))
  );
}
