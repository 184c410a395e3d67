import { onEvent } from '@/lib/worker/events';
import { registerIndexUpdater } from '@/lib/worker/indexing';
import type { Service } from '@/lib/worker/service';
import { updateTombstoneIndex } from './update-tombstone-index';

export const foldersService = {
  commands: {},
  start(): void {
    // An import changes articles. The poll covers the entries that change alone.
    onEvent('poll', registerIndexUpdater('library', updateTombstoneIndex).request);
  },
} satisfies Service;
