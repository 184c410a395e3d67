import { getArticles } from '@/lib/db/get-articles';
import { SUPERSEDED_ID, type Segment } from '@/lib/db/indexes/segment';
import { definePartialIndex, type PartialIndex } from '@/lib/db/indexes/partial-index';
import type { Article } from '@/lib/model/article';
import type { RuleMatches } from '@/lib/model/ranking';
import type { Topic } from '@/lib/model/topic';
import { createPhraseMatcher, buildMatchText } from './keyword-rules';

interface MatchSegment extends Segment {
  /** 1 for each row that matches the list. */
  always: Uint8Array;
  never: Uint8Array;
}

const indexesByTopicId = new Map<string, { inputKey: string; index: PartialIndex<MatchSegment> }>();

/**
 * Returns those of `ids` that match the `always` and `never` lists. While the lists are unchanged,
 * reads only the articles that are new among `ids` or have changed.
 */
export async function getRuleMatches(topic: Topic, ids: number[]): Promise<RuleMatches> {
  const hasRules = topic.always.length + topic.never.length > 0;
  const segments = hasRules ? await getMatchIndex(topic).load(new Set(ids)) : [];
  const listMatches = (list: 'always' | 'never'): Int32Array =>
    Int32Array.from(
      segments.flatMap((segment) => [
        ...segment.ids.filter((id, row) => id !== SUPERSEDED_ID && segment[list][row]),
      ]),
    ).sort();
  return { promotedIds: listMatches('always'), demotedIds: listMatches('never') };
}

/** Returns those of a few `ids` that only the `never` list matches, even outside the working set. */
export async function findDemotedIds(topic: Topic, ids: number[]): Promise<number[]> {
  if (topic.never.length === 0) return [];
  const matches = matchRules(topic, await getArticles(ids));
  return [...matches.ids.filter((_, row) => matches.never[row] && !matches.always[row])];
}

function getMatchIndex(topic: Topic): PartialIndex<MatchSegment> {
  const inputKey = JSON.stringify([topic.always, topic.never]);
  const cacheEntry = indexesByTopicId.get(topic.id);
  if (cacheEntry?.inputKey === inputKey) return cacheEntry.index;
  const build = (articles: Article[]): MatchSegment => matchRules(topic, articles);
  const index = definePartialIndex(`rule-matches:${topic.id}`, { version: 1, inputKey, build });
  indexesByTopicId.set(topic.id, { inputKey, index });
  return index;
}

function matchRules(topic: Topic, articles: Article[]): MatchSegment {
  const texts = articles.map(buildMatchText);
  const [always, never] = [topic.always, topic.never]
    .map(createPhraseMatcher)
    .map((matchesText) => Uint8Array.from(texts, (text) => Number(matchesText(text))));
  return { ids: Int32Array.from(articles, ({ id }) => id), always, never };
}
