import { registerIndexUpdater } from '@/lib/worker/indexing';
import type { Service } from '@/lib/worker/service';
import { updateArticleIndex } from './article-index';

export const insightsService = {
  commands: {},
  start: () => registerIndexUpdater('insights', updateArticleIndex),
} satisfies Service;
