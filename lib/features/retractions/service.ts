import { debounce } from 'es-toolkit';
import { USER_DATA_TABLES } from '@/lib/db/database';
import { fetchGapProviders } from '@/lib/features/fetching/fetch-gaps';
import { fetchDependencies } from '@/lib/features/fetching/service';
import { onChange, onEvent } from '@/lib/worker/events';
import { waitForForegroundTasks } from '@/lib/worker/foreground';
import { defineJob } from '@/lib/worker/job';
import type { Service } from '@/lib/worker/service';
import { checkNotices, describeNoticeCheckGap } from './check-notices';
import { updateLibraryWarnings } from './notices';

/** Delay between the last user data change and the update of the library's warnings. */
const USER_DATA_DEBOUNCE_MS = 2000;

const noticeCheckJob = defineJob('notices', async () => {
  await waitForForegroundTasks();
  await checkNotices(fetchDependencies);
});
const libraryWarningsJob = defineJob('own-retractions', updateLibraryWarnings);

export const retractionsService = {
  commands: {},
  start(): void {
    fetchGapProviders.add(describeNoticeCheckGap);
    onChange(['articles'], noticeCheckJob.request);
    onEvent('poll', noticeCheckJob.request);
    onChange(USER_DATA_TABLES, debounce(libraryWarningsJob.request, USER_DATA_DEBOUNCE_MS));
  },
} satisfies Service;
