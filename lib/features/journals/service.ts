import { registerIndexUpdater } from '@/lib/worker/indexing';
import { defineJob } from '@/lib/worker/job';
import type { Service } from '@/lib/worker/service';
import { getTableOfContents } from './contents';
import { fetchIssue, findIssueByDate, findPreviousIssue } from './fetch-issues';
import { journalIndex } from './journal-index';
import { fetchLatestIssues } from './latest-issues';
import { getShelf } from './shelf';

const latestIssuesJob = defineJob('latest-issues', fetchLatestIssues);

export const journalsService = {
  commands: {
    getShelf,
    getTableOfContents,
    fetchIssue,
    fetchLatestIssues: latestIssuesJob.run,
    findPreviousIssue,
    findIssueByDate,
  },
  start(): void {
    registerIndexUpdater('journals', journalIndex.update);
  },
} satisfies Service;
