import { chunk, difference } from 'es-toolkit';
import { loadArticleRedirects } from '@/lib/db/article-redirects';
import { getArticles } from '@/lib/db/articles';
import { db, USER_DATA_TABLES, type UserDataTableName } from '@/lib/db/database';
import { deleteArticles } from '@/lib/db/delete-articles';
import { mergeDuplicateTopics, resetTopicCopies } from '@/lib/db/duplicate-topics';
import { getMarksChangedSince } from '@/lib/db/marks';
import { mergeRows } from '@/lib/db/merge-rows';
import { getPrimaryKey, rewriteRows } from '@/lib/db/user-data-rows';
import { BATCH_SIZE, getUserDataTable } from '@/lib/db/user-data-tables';
import { logArticleChanges } from '@/lib/db/indexes/change-log';
import { mapUserDataTables } from '@/lib/features/backup/format';
import { filterUnreferencedIds } from '@/lib/features/retention/references';
import { restoreArticles } from '@/lib/features/backup/restore-articles';
import { loadCitedRowFilter, type CitedRowFilter } from '@/lib/features/citation-keys/cited-claims';
import { resetCitationLookup } from '@/lib/features/cites-yours/weekly-lookup';
import { getExistingFeedIds, isFromAnyFeed } from '@/lib/features/fetching/reusable-articles';
import { applyLibraryEntries } from '@/lib/features/import/apply-entries';
import { listAdditions } from '@/lib/features/own-papers/additions';
import { updateFlags } from '@/lib/features/own-papers/flags';
import type { AdditionsSnapshot } from '@/lib/features/own-papers/snapshot';
import { OWN_PAPER_FLAGS, type Flag } from '@/lib/model/annotations';
import { getImports, type LibraryEntry } from '@/lib/model/library';
import { listVersions } from '@/lib/model/row-history';
import { DEFAULT_TOPIC } from '@/lib/model/topic';
import type { TopicRow } from '@/lib/model/topic-versions';
import type { UserData } from '@/lib/model/user-data';
import { createRowRecord, visitJournal, type JournalEntry } from './journal';
import { revertDecisions } from './revert-decisions';
import { revertRow, stripTopic, type RevertedRow, type RowRecord } from './revert-row';
import type { Join } from './state';

/**
 * Removes the merges of a join from the database, and retains all other changes. Leaves no
 * tombstones, which would delete the other side's rows on a later merge. Requires a transaction over
 * all tables.
 */
export class MergeReverter {
  private readonly articleIds = new Set<number>();
  private readonly deletedTopics: TopicRow[] = [];
  /** The articles whose own-paper flags were reverted or deleted. */
  private readonly ownPaperIds = new Set<number>();
  private readonly revertedKeys = new Set<string>();

  private constructor(
    private readonly startedAt: number,
    private readonly isCitedRow: CitedRowFilter,
    private readonly initialFeedIds: Set<string>,
  ) {}

  /** `startedAt` is the time of the first merge to revert. */
  static async create(startedAt: number): Promise<MergeReverter> {
    return new MergeReverter(startedAt, await loadCitedRowFilter(), await getExistingFeedIds());
  }

  revertJournal(join: Join): Promise<void> {
    return visitJournal(join.deviceId, async (entry) => {
      await this.revertEntry(entry);
      if (entry.undoneAdditions) await this.restoreAdditions(entry.undoneAdditions, join);
    });
  }

  /**
   * Removes the versions and imports that `deviceId` wrote from the rows received after
   * `afterSequence`. No journal covers those that arrived in a third device's files.
   */
  async revertAuthor(deviceId: string, afterSequence = 0): Promise<void> {
    for (const name of difference(USER_DATA_TABLES, ['topics'] as const)) {
      const records: RowRecord[] = [];
      await getUserDataTable(name)
        .where('sequence')
        .above(afterSequence)
        .each((row) => {
          const record = createRowRecord(name, row);
          const contributions = record.contributions.filter((id) => id.startsWith(deviceId));
          if (row.synced && contributions.length > 0) records.push({ ...record, contributions });
        });
      const addedArticleIds = records.flatMap(({ identity }) => identity.articleId ?? []);
      await this.revertEntry({ rows: [[name, records]], addedArticleIds, mergedWorks: [] });
    }
  }

  /** Deletes what only the reverted rows needed, and the undo steps that would restore them. */
  async finish(): Promise<void> {
    await this.restoreUsedTopics();
    await resetTopicCopies();
    await mergeDuplicateTopics();
    if (this.ownPaperIds.size > 0) {
      await updateFlags([...this.ownPaperIds]);
      await resetCitationLookup();
    }
    await this.deleteUnusedArticles();
    const isReverted = ({ table, key }: { table: string; key: unknown }): boolean =>
      this.revertedKeys.has(JSON.stringify([table, key]));
    await db.undoSteps
      .filter(({ at, rows }) => at >= this.startedAt && rows.some(isReverted))
      .delete();
  }

  private async revertEntry({ rows, addedArticleIds, mergedWorks }: JournalEntry): Promise<void> {
    for (const id of addedArticleIds) this.articleIds.add(id);
    const settings: RevertedRow[] = [];
    for (const [name, records] of rows.toReversed()) {
      for (const batch of chunk(records, BATCH_SIZE)) {
        const changes = await this.revertRows(name, batch);
        if (name === 'settings') settings.push(...changes);
      }
    }
    // Older entries refer to the articles as they were before these decisions.
    await revertDecisions(settings, mergedWorks);
  }

  private async revertRows(name: UserDataTableName, records: RowRecord[]): Promise<RevertedRow[]> {
    const table = getUserDataTable(name);
    const resolveId = await loadArticleRedirects(
      records.flatMap(({ identity }) => identity.articleId ?? []),
    );
    const keys = records.map(({ identity }) =>
      getPrimaryKey(table, { ...identity, articleId: resolveId(identity.articleId ?? 0) }),
    );
    const changes = (await table.bulkGet(keys)).flatMap((row, index) => {
      if (!row || this.isCitedRow(name, row)) return [];
      this.revertedKeys.add(JSON.stringify([name, keys[index]]));
      const result = revertRow(name, row, records[index]);
      const { articleId } = row;
      return [
        { key: keys[index], row, result: result && { ...result, ...(articleId && { articleId }) } },
      ];
    });
    const deletions = changes.filter(({ result }) => !result);
    await table.bulkDelete(deletions.map(({ key }) => key));
    await logArticleChanges(deletions.flatMap(({ row }) => row.articleId ?? []));
    await rewriteRows(
      table,
      changes.flatMap(({ result }) => result ?? []),
    );
    if (name === 'libraryEntries') await revertImportedFields(changes);
    const deletedRows = changes.filter(({ result }) => !result).map(({ row }) => row);
    if (name === 'topics') this.deletedTopics.push(...(deletedRows as TopicRow[]));
    for (const flag of name === 'flags' ? (deletedRows as UserData<Flag>[]) : [])
      if (OWN_PAPER_FLAGS.some((flagName) => flagName === flag.name))
        this.ownPaperIds.add(flag.articleId);
    return changes;
  }

  /** Restores the additions of own papers that this side of `join` made and the other side undid. */
  private async restoreAdditions({ rows, articles }: AdditionsSnapshot, join: Join): Promise<void> {
    const ownRows = rows.filter((row) =>
      listVersions(row).some(({ changedBy }) => (changedBy === join.deviceId) === join.isOwn),
    );
    if (ownRows.length === 0) return;
    await mergeRows(db.settings, ownRows);
    const { ids, addedIds } = await restoreArticles({
      articles,
      rows: mapUserDataTables(() => []),
    });
    for (const id of ids) this.ownPaperIds.add(id);
    for (const id of addedIds) this.articleIds.add(id);
  }

  /** Restores the name of each received topic that the user has used since. */
  private async restoreUsedTopics(): Promise<void> {
    const trainedIds = (await listAdditions()).map(({ topicId }) => topicId);
    for (const topic of this.deletedTopics.filter(({ id }) => id !== DEFAULT_TOPIC.id)) {
      // Includes tombstones, which apply to an own topic with the same name, but not undone marks.
      const marks = await getMarksChangedSince(topic.id, -1);
      if (trainedIds.includes(topic.id) || marks.some(({ changedAt }) => changedAt > 0))
        await rewriteRows(db.topics, [stripTopic(topic)]);
    }
  }

  /** Includes the articles that were fetched only for received feeds. */
  private async deleteUnusedArticles(): Promise<void> {
    const feedIds = await getExistingFeedIds();
    const deletedFeedIds = this.initialFeedIds.difference(feedIds);
    await db.feedStates.bulkDelete([...deletedFeedIds]);
    const fetchedIds =
      deletedFeedIds.size > 0
        ? await db.articles
            .filter((article) => isFromAnyFeed(deletedFeedIds, article))
            .primaryKeys()
        : [];
    for (const ids of chunk([...this.articleIds.union(new Set(fetchedIds))], BATCH_SIZE)) {
      const articles = (await getArticles(ids)).filter(
        (article) => !isFromAnyFeed(feedIds, article),
      );
      const candidateIds = articles.map(({ id }) => id);
      await deleteArticles(await filterUnreferencedIds(candidateIds, () => true));
    }
  }
}

/** Removes the reverted imports' metadata from their articles. */
function revertImportedFields(changes: RevertedRow[]): Promise<void> {
  const revertedImports = new Map(
    changes.map(({ row, result }) => {
      const retainedIds = result
        ? getImports(result as UserData<LibraryEntry>).map(({ importId }) => importId)
        : [];
      const imports = getImports(row as UserData<LibraryEntry>);
      return [
        row.articleId as number,
        imports.filter(({ importId }) => !retainedIds.includes(importId)),
      ];
    }),
  );
  return applyLibraryEntries([...revertedImports.keys()], revertedImports);
}
