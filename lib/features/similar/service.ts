import { registerIndexUpdater } from '@/lib/worker/indexing';
import type { Service } from '@/lib/worker/service';
import { fetchPubmedNeighbors } from './pubmed-neighbors';
import { getSimilarArticles } from './similar-articles';
import { similarityIndex } from './similarity-index';

export const similarService = {
  commands: { getSimilarArticles, fetchPubmedNeighbors },
  start: () => registerIndexUpdater('similar', similarityIndex.update),
} satisfies Service;
