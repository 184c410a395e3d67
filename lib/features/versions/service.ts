import { emitEvent } from '@/lib/worker/events';
import { registerIndexUpdater } from '@/lib/worker/indexing';
import type { Service } from '@/lib/worker/service';
import { completeProbableVersions, updateProbableVersions } from './update-probable-versions';

async function completeLinks(): Promise<void> {
  const linkCount = (await updateProbableVersions()).size;
  if ((await completeProbableVersions()).size !== linkCount) emitEvent('recommendations');
}

export const versionsService = {
  commands: {},
  start: () => registerIndexUpdater('versions', completeLinks),
} satisfies Service;
