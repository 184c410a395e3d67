import { chunk, uniq } from 'es-toolkit';
import type { ChangeSet } from '@/lib/db/change-sets';
import { getDecisionRows } from '@/lib/db/identity-decisions';
import type { UserDataRow } from '@/lib/db/user-data-tables';
import { writeChanges } from '@/lib/features/backup/backup';
import { abridgeArticle, type PortableArticle } from '@/lib/features/backup/format';
import type { Mark } from '@/lib/model/mark';
import { isBulkDismissal } from '@/lib/model/bulk-dismissal';
import { formatFileName } from './batches';
import type { LocalBatch, LocalLog } from './cursor';
import type { Transport } from './transport';

/**
 * Limits a file to about 2 MB, which any server accepts and a slow connection transfers before the
 * browser times out.
 */
const MAX_ARTICLES_PER_FILE = 1500;

export const flattenRows = ({ rows }: ChangeSet): (UserDataRow & Partial<Mark>)[] =>
  rows.flatMap(([, tableRows]) => tableRows);

function filterChanges(changes: ChangeSet, predicate: (row: UserDataRow) => boolean): ChangeSet {
  return { ...changes, rows: changes.rows.map(([table, rows]) => [table, rows.filter(predicate)]) };
}

/** Files arrive in any order, so each one has the decisions that its articles are matched by. */
async function withDecisions(changes: ChangeSet): Promise<ChangeSet> {
  if (flattenRows(changes).every(({ articleId }) => articleId === undefined)) return changes;
  return { ...changes, rows: [...changes.rows, ['settings', await getDecisionRows()]] };
}

/**
 * Returns the `partStartIds` for `changes`. Parts are ranges of article IDs, so a part that is
 * generated later still complements the parts that are already uploaded.
 */
export function planParts(changes: ChangeSet): number[] {
  const articleIds = uniq(flattenRows(changes).flatMap(({ articleId }) => articleId ?? []));
  return chunk(
    articleIds.sort((a, b) => a - b),
    MAX_ARTICLES_PER_FILE,
  )
    .slice(1)
    .map(([firstId]) => firstId);
}

/**
 * Writes the parts of `batch` other than `uploadedParts` as backup files, each with all the rows of
 * its articles. The first part also has the rows without an article. Each device fetches the
 * missing fields of an abridged article itself.
 */
export async function writeBatch(
  transport: Transport,
  { computer, log }: LocalLog,
  batch: LocalBatch,
  changes: ChangeSet,
  uploadedParts: number[] = [],
): Promise<void> {
  const unabridgedIds = new Set(
    flattenRows(changes)
      .filter(({ verdict }) => !isBulkDismissal(verdict))
      .map((row) => row.articleId),
  );
  const trimArticle = (article: PortableArticle, articleId: number): PortableArticle =>
    batch.isAbridged && !unabridgedIds.has(articleId) ? abridgeArticle(article) : article;
  const bounds = [0, ...batch.partStartIds, Infinity];
  const header = { ...batch, computer, log, partCount: bounds.length - 1 };
  for (let part = 1; part <= header.partCount; part++) {
    if (uploadedParts.includes(part)) continue;
    const partChanges = filterChanges(
      changes,
      ({ articleId = 0 }) => bounds[part - 1] <= articleId && articleId < bounds[part],
    );
    const file = await writeChanges(await withDecisions(partChanges), { trimArticle });
    await transport.write(formatFileName(header, part, file.size), file);
  }
}
