import type { Collection } from 'dexie';
import { uniq, uniqBy } from 'es-toolkit';
import type { Note, Tag } from '@/lib/model/annotations';
import type { UserData } from '@/lib/model/user-data';
import { db } from './database';
import { getRowsByIndex } from './get-rows-by-index';
import {
  withUserDataTransaction,
  isLive,
  putUserDataRows,
  removeUserDataRows,
  toTombstoneFields,
} from './user-data-rows';

export { getFlaggedIds, setFlag } from './flags';

/**
 * Tag names are case-insensitive, because two devices may have created the same tag in different
 * case.
 */
export function setTag(name: string, ids: number[], isEnabled = true): Promise<void> {
  return withUserDataTransaction([db.tags], async () => {
    if (isEnabled) {
      const existingName = await resolveTagName(name);
      return putUserDataRows(
        db.tags,
        ids.map((articleId) => ({ name: existingName, articleId })),
      );
    }
    const tags = (await getRowsByIndex(db.tags, 'articleId', ids)).filter(isLive);
    await removeUserDataRows(
      db.tags,
      tags.filter((tag) => tag.name.toLowerCase() === name.toLowerCase()),
    );
  });
}

export async function getArticleTags(articleId: number): Promise<string[]> {
  const tags = (await db.tags.where({ articleId }).toArray()).filter(isLive);
  return uniq(await Promise.all(tags.map(({ name }) => resolveTagName(name))));
}

export async function getTaggedIds(name: string): Promise<number[]> {
  return uniq((await queryTagsByName(name).toArray()).map(({ articleId }) => articleId));
}

export async function listTags(): Promise<string[]> {
  const names = (await db.tags.orderBy('name').uniqueKeys()) as string[];
  const liveTags = await Promise.all(
    names.map((name) => db.tags.where({ name }).filter(isLive).first()),
  );
  return uniqBy(
    names.filter((_, index) => liveTags[index]),
    (name) => name.toLowerCase(),
  ).sort((a, b) => a.localeCompare(b));
}

function queryTagsByName(name: string): Collection<UserData<Tag>> {
  return db.tags.where('name').equalsIgnoreCase(name).filter(isLive);
}

async function resolveTagName(name: string): Promise<string> {
  return (await queryTagsByName(name).first())?.name ?? name;
}

/**
 * Returns the article's notes, oldest first. There is more than one only after concurrent edits
 * were merged.
 */
export async function getArticleNotes(articleId: number): Promise<UserData<Note>[]> {
  return (await db.notes.where({ articleId }).sortBy('changedAt')).filter(isLive);
}

/**
 * Saves `note` and deletes the notes in `replacedIds`. Their tombstones retain their row versions,
 * so edits to them on other devices survive a merge.
 */
export function saveNote(note: Note, replacedIds: string[]): Promise<void> {
  return withUserDataTransaction([db.notes], async () => {
    const replacedNotes = (await db.notes.bulkGet(replacedIds)).filter(isLive);
    await putUserDataRows(
      db.notes,
      replacedNotes.map(({ ancestors, bases, ...replacedNote }) => ({
        ...replacedNote,
        text: '',
        ...toTombstoneFields(false),
      })),
      { retainsChangedAt: true },
    );
    await putUserDataRows(db.notes, [{ ...note, ...toTombstoneFields(note.text.trim() !== '') }]);
  });
}
