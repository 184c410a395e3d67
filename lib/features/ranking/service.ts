import { emitEvent, onChange, onEvent } from '@/lib/worker/events';
import { defineJob } from '@/lib/worker/job';
import { onExtensionLoad } from '@/lib/worker/lifecycle';
import type { Service } from '@/lib/worker/service';
import { explainArticle } from './explain-article';
import { RANKING_INPUT_TABLES } from './input-tables';
import { rescoreArticles } from './rescore-articles';
import { updateRankings } from './update-rankings';

const rankingJob = defineJob('rankings', () => updateRankings(() => emitEvent('ranking')), {
  isForeground: true,
});

export const rankingService = {
  commands: { updateRankings: rankingJob.run, explainArticle, rescoreArticles },
  start(): void {
    onChange([...RANKING_INPUT_TABLES, 'articles'], rankingJob.request);
    onEvent('recommendations', rankingJob.request);
    onExtensionLoad(rankingJob.request);
  },
} satisfies Service;
