import { uniq } from 'es-toolkit';
import { scanWords } from './scan-words';
import { isStopTerm } from './stop-words';
import { toTerm } from './words';

/** The number of slots in `spellingCache`. A power of 2. */
const CACHE_SLOT_COUNT = 2 ** 18;
/** A direct-mapped cache. Each slot holds a spelling's hash, and its term ID plus 1. */
const spellingCache = new Int32Array(2 * CACHE_SLOT_COUNT);

/**
 * Returns a 30-bit hash of `term` as its ID, so that no vocabulary is stored. The ID is odd for
 * stop words.
 */
export function hashTerm(term: string): number {
  let hash = 0;
  for (let i = 0; i < term.length; i++) hash = combineTermIds(hash, term.charCodeAt(i));
  return isStopTerm(term) ? hash | 1 : hash;
}

export function isStopTermId(id: number): boolean {
  return (id & 1) === 1;
}

/** Returns the ID of the n-gram that consists of `prefixId` followed by `nextId`. */
export function combineTermIds(prefixId: number, nextId: number): number {
  const hash = Math.imul(Math.imul(prefixId + 1, 0x9e3779b1) ^ nextId, 0x85ebca6b);
  return (Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35) >>> 3) << 1;
}

/**
 * Returns the term IDs of `text` in order. A cache makes it several times faster than
 * `tokenizeWords`.
 */
export function getTermIds(text: string): number[] {
  const ids: number[] = [];
  scanWords(text, (start, end, spellingHash) => {
    const offset = 2 * (spellingHash & (CACHE_SLOT_COUNT - 1));
    if (spellingCache[offset] !== spellingHash || spellingCache[offset + 1] === 0) {
      spellingCache[offset] = spellingHash;
      spellingCache[offset + 1] = hashTerm(toTerm(text.slice(start, end))) + 1;
    }
    ids.push(spellingCache[offset + 1] - 1);
  });
  return ids;
}

/** Returns the distinct term IDs of `text`, excluding stop words. */
export function getContentTermIds(text: string): number[] {
  return uniq(getTermIds(text)).filter((id) => !isStopTermId(id));
}
