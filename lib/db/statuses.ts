import { uniqBy } from 'es-toolkit';
import { toTopicFlagName } from '@/lib/model/annotations';
import type { Article } from '@/lib/model/article';
import { isJudged, type Mark } from '@/lib/model/mark';
import { getFlaggedIds } from './flags';
import { db } from './database';
import { getArticles } from './get-articles';
import { getMarks } from './marks';
import { loadProbableVersionIds } from './probable-versions';
import { isLive } from './user-data-rows';
import { getCurrentTopic } from './list-topics';

/** The user's mark, flags and import state for an article. */
export interface ArticleStatus {
  mark?: Mark;
  isRead: boolean;
  isDeleted: boolean;
  isImported: boolean;
  /** True if the user watches the article for citations, or added it as an own paper. */
  isWatched: boolean;
}

export async function getStatuses(
  topicId: string,
  ids: number[],
): Promise<Map<number, ArticleStatus>> {
  const [marks, flagLists, entries] = await db.transaction(
    'r',
    db.marks,
    db.flags,
    db.libraryEntries,
    () =>
      Promise.all([
        getMarks(topicId, ids),
        Promise.all(ids.map((id) => db.flags.where('articleId').equals(id).toArray())),
        db.libraryEntries.bulkGet(ids),
      ]),
  );
  return new Map(
    ids.map((id, i) => {
      const flagNames = new Set(flagLists[i].filter(isLive).map(({ name }) => name));
      const status = {
        mark: marks[i],
        isRead: flagNames.has(toTopicFlagName('read', topicId)),
        isDeleted: flagNames.has(toTopicFlagName('deleted', topicId)),
        isImported: isLive(entries[i]),
        isWatched: flagNames.has('watched') || flagNames.has('authored'),
      };
      return [id, status];
    }),
  );
}

export async function getDeletedIdsInCurrentTopic(): Promise<number[]> {
  return getFlaggedIds(toTopicFlagName('deleted', (await getCurrentTopic()).id));
}

export interface AnnotationSummary {
  tags: string[];
  hasNote: boolean;
}

/** Returns the annotations by article id. Articles without tags or notes are omitted. */
export async function getAnnotations(ids: number[]): Promise<Map<number, AnnotationSummary>> {
  const [tags, notes] = await Promise.all([
    db.tags.where('articleId').anyOf(ids).filter(isLive).toArray(),
    db.notes.where('articleId').anyOf(ids).filter(isLive).toArray(),
  ]);
  return new Map(
    [...tags, ...notes].map(({ articleId: id }) => {
      const names = tags.filter(({ articleId }) => articleId === id).map(({ name }) => name);
      const hasNote = notes.some(({ articleId }) => articleId === id);
      return [id, { tags: uniqBy(names, (name) => name.toLowerCase()), hasNote }];
    }),
  );
}

/** An article's preprint or a preprint's journal version, with its mark if the user rated it. */
export interface OtherVersion {
  version: Article;
  mark?: Mark;
  /** True if the link is inferred from similar authors and text. */
  isProbable: boolean;
}

/** Returns the other versions by article id. Articles without other versions are omitted. */
export async function getOtherVersions(
  topicId: string,
  ids: number[],
): Promise<Map<number, OtherVersion[]>> {
  const getProbableIds = await loadProbableVersionIds();
  return db.transaction('r', db.articles, db.marks, async () => {
    const articles = await getArticles(ids);
    const versionLists = await Promise.all(
      articles.map((article) => getVersionsWithMarks(topicId, article, getProbableIds(article.id))),
    );
    return new Map(
      articles.flatMap(({ id }, i) => (versionLists[i].length > 0 ? [[id, versionLists[i]]] : [])),
    );
  });
}

async function getVersionsWithMarks(
  topicId: string,
  { versionIds = [] }: Article,
  probableIds: number[],
): Promise<OtherVersion[]> {
  const versions = await getArticles([...new Set([...versionIds, ...probableIds])]);
  const marks = await getMarks(
    topicId,
    versions.map(({ id }) => id),
  );
  return versions.map((version, i) => {
    const mark = marks[i];
    const isProbable = !versionIds.includes(version.id);
    return { version, isProbable, mark: mark && isJudged(mark.verdict) ? mark : undefined };
  });
}
