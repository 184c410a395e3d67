import { delay } from 'es-toolkit';
import { useEffect, useRef } from 'react';
import type { CatalogJournal } from '@/lib/model/journal';
import { useAsyncResult, type AsyncResult } from '@/lib/ui/kit/use-async-result';
import { sendRequest } from '@/lib/worker/messaging';
import { hasArxivPrefix } from '../arxiv-feeds';

/** Input debounce, in milliseconds. Each search consumes one second of the rate limit. */
const DEBOUNCE_MS = 450;

/** Returns the NLM Catalog matches for `name`, debounced by `DEBOUNCE_MS`. */
export function useJournalMatches(name: string | undefined): AsyncResult<CatalogJournal[]> {
  const latestNameRef = useRef(name);
  useEffect(() => {
    latestNameRef.current = name;
  }, [name]);
  return useAsyncResult(name, async () => {
    if (!name || hasArxivPrefix(name)) return [];
    await delay(DEBOUNCE_MS);
    return latestNameRef.current === name ? sendRequest('searchJournals', name) : [];
  });
}
