import { isLiked } from '@/lib/model/mark';
import type { Arrival } from './article-metadata';
import type { CompactMark } from './compact-marks';
import { countByWeek, selectPlottedWeeks, type WeeklyCount } from './weeks';

export interface TopicMarks {
  id: string;
  name: string;
  marks: CompactMark[];
}

/** The number of stream articles that the topics cover, in total and individually. */
export interface TopicCoverage {
  articleCount: number;
  coveredCount: number;
  multiTopicCount: number;
  topics: { id: string; name: string; coveredCount: number }[];
  weeks: WeeklyCount<'taken' | 'left'>[];
}

export function computeTopicCoverage(arrivals: Arrival[], topics: TopicMarks[]): TopicCoverage {
  const coveredIdSets = topics.map(
    ({ marks }) => new Set(marks.filter(isCoveringMark).map((mark) => mark.articleId)),
  );
  const coveredIds = coveredIdSets.reduce((allIds, ids) => allIds.union(ids), new Set());
  const coveredArrivals = arrivals.filter(({ id }) => coveredIds.has(id));
  const countTopics = (id: number): number => coveredIdSets.filter((ids) => ids.has(id)).length;
  const weeks = countByWeek(
    arrivals,
    ({ arrivedAt }) => arrivedAt,
    ({ id }) => (coveredIds.has(id) ? 'taken' : 'left'),
  );
  return {
    articleCount: arrivals.length,
    coveredCount: coveredArrivals.length,
    multiTopicCount: coveredArrivals.filter(({ id }) => countTopics(id) > 1).length,
    topics: topics.map(({ id, name }, i) => ({
      id,
      name,
      coveredCount: coveredArrivals.filter((article) => coveredIdSets[i].has(article.id)).length,
    })),
    weeks: selectPlottedWeeks(weeks),
  };
}

/** Returns true if the article was liked, or was displayed above the threshold and not rejected. */
function isCoveringMark({ verdict, shown }: CompactMark): boolean {
  const isRejected = verdict === 'boring' || verdict === 'dismissed';
  return isLiked(verdict) || (shown?.aboveLine === true && !isRejected);
}
