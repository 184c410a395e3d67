import { chunk } from 'es-toolkit';
import { pushUndoStep } from '@/lib/db/commands';
import { db } from '@/lib/db/database';
import { getDeviceId, getLatestSequence } from '@/lib/db/user-data-rows';
import { getArticleMergeTables } from '@/lib/db/write-drafts';
import type { ArticleRecord } from '@/lib/model/article';
import { computeFingerprint } from '@/lib/model/fingerprint';
import { withEprint } from '@/lib/model/imported-record';
import { IMPORT_STEP_KIND, saveImportToHistory, type PastImport } from './history';
import type { PlannedPaper } from './import-preview';
import { computeBatchSize, LibraryWriter, MIN_BATCH_SIZE } from './library-writer';
import type { RecordFinder } from './look-up';
import type { TrainingSelection } from './training-selection';

export interface ImportChoices {
  name: string;
  topicId: string;
  trainingSelection: TrainingSelection;
  /**
   * IDs of the articles whose primary citation key becomes the file's key instead of the existing
   * one.
   */
  prefersFileKey: number[];
}

export interface ImportOutcome extends PastImport {
  /** False if the import wrote no user data. */
  canUndo: boolean;
  completedCount: number;
  /** Number of existing library entries that the import changed. */
  correctedCount: number;
  /** Message of the error that stopped the completion from PubMed. The import itself continued. */
  completionError?: string;
}

/**
 * Imports `papers` in batches. Each batch commits together with its undo data, so the import can be
 * interrupted at any point.
 */
export async function importPapers(
  papers: PlannedPaper[],
  choices: ImportChoices,
  options: { complete?: RecordFinder; onProgress?: (done: number, total: number) => void } = {},
): Promise<ImportOutcome> {
  const { name, topicId } = choices;
  const id = `${await getDeviceId()}-${crypto.randomUUID().slice(0, 8)}`;
  const writer = await LibraryWriter.create(papers, { ...choices, importId: id });
  let pastImport = {
    id,
    name,
    topicId,
    importedAt: Date.now(),
    added: 0,
    taught: 0,
    isFinished: false,
    startSequence: await getLatestSequence(),
  };
  let [completedCount, correctedCount, canUndo] = [0, 0, false];
  let completionError: string | undefined;
  const batchSize = options.complete ? MIN_BATCH_SIZE : computeBatchSize(papers.length);
  for (const [index, batch] of chunk(papers, batchSize).entries()) {
    options.onProgress?.(index * batchSize, papers.length);
    let completions = new Map<PlannedPaper, ArticleRecord>();
    try {
      if (options.complete && !completionError)
        completions = await findCompletions(batch, options.complete);
    } catch (error) {
      completionError = (error as Error).message;
    }
    completedCount += completions.size;
    await db.transaction('rw', [...getArticleMergeTables(), db.undoSteps], async () => {
      const writeResult = await writer.write(batch, completions);
      if (writeResult.entryCount === 0) return;
      pastImport = {
        ...pastImport,
        added: pastImport.added + writeResult.addedCount,
        taught: pastImport.taught + writeResult.labeledCount,
      };
      correctedCount += writeResult.correctedCount;
      await saveImportToHistory(pastImport);
      const inverse = { kind: IMPORT_STEP_KIND, payload: pastImport };
      if (!canUndo) await pushUndoStep({ label: `${name} imported`, topicId, inverse });
      canUndo = true;
    });
  }
  pastImport = { ...pastImport, isFinished: true };
  if (canUndo) await saveImportToHistory(pastImport);
  return { ...pastImport, canUndo, completedCount, correctedCount, completionError };
}

/**
 * Returns whether neither the file nor the stored article has a fetched record, so PubMed may have
 * more metadata.
 */
export function isIncomplete({ reference, storedArticle }: PlannedPaper): boolean {
  return reference.record.source === 'import' && (storedArticle?.source ?? 'import') === 'import';
}

async function findCompletions(
  papers: PlannedPaper[],
  findRecords: RecordFinder,
): Promise<Map<PlannedPaper, ArticleRecord>> {
  const incompletePapers = papers.filter(isIncomplete);
  const records =
    incompletePapers.length > 0
      ? await findRecords(
          incompletePapers.map(({ reference }) =>
            computeFingerprint(withEprint(reference.record, reference)),
          ),
        )
      : [];
  return new Map(
    records.flatMap((record, index) =>
      record ? [[incompletePapers[index], record] as const] : [],
    ),
  );
}
