import { difference } from 'es-toolkit';
import { updateIndex } from '@/lib/db/indexes/update-index';
import { getTombstoneIds, tombstoneIndex } from '@/lib/db/library';

export async function updateTombstoneIndex(): Promise<void> {
  await updateIndex(tombstoneIndex, {
    applyChanges(state, { articleIds, rows }) {
      state.ids = [...difference(state.ids, articleIds), ...getTombstoneIds(rows)];
    },
  });
}
