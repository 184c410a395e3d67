import { exportArticleChanges } from '@/lib/db/change-sets';
import { incrementClock } from '@/lib/db/user-data-rows';
import { DAY_MS } from '@/lib/model/time/days';
import { listFileNames, type SyncBatch } from './batches';
import { isPastGracePeriod, selectCompactionRun } from './compaction';
import { updateSyncCursor, type LocalBatch, type LocalLog } from './cursor';
import { getCorruptFileSetting } from './devices';
import { allocateBatchId } from './local-log';
import { containsRange } from '@/lib/model/sequence-ranges';
import { deleteFiles, type Transport } from './transport';
import { flattenRows, planParts, writeBatch } from './write-batch';

/**
 * Without changes, an empty batch is written after this interval to show that the device is active.
 */
const HEARTBEAT_INTERVAL_MS = DAY_MS;
/**
 * An empty batch is also written if more rows than this were skipped, as after a large merge, so
 * that later exchanges do not scan them again.
 */
const MAX_SKIPPED_ROW_COUNT = 200;

/**
 * Uploads the local log. A batch is stored in the cursor before its upload starts, so an interrupted
 * upload and a lost file are the same case: the missing parts of a stored batch are uploaded.
 */
export class LogWriter {
  /** `listedBatches` are the batches on the remote that this profile wrote, in any of its logs. */
  constructor(
    private readonly transport: Transport,
    private localLog: LocalLog,
    private readonly listedBatches: SyncBatch[],
  ) {}

  /**
   * Deletes the log's truncated, duplicate, corrupt and compacted files. Call before uploading,
   * because they may be what fills the disk.
   */
  async deleteObsoleteFiles(): Promise<void> {
    await this.renameCorruptBatch();
    const { log: logId, batches, compaction } = this.localLog;
    const requiredNames = new Set(
      [...batches, ...(compaction ? [compaction] : [])]
        .flatMap((batch) => this.findListed(batch)?.files ?? [])
        .map(({ name }) => name),
    );
    const logNames = listFileNames(this.listedBatches.filter(({ log }) => log === logId));
    await deleteFiles(
      this.transport,
      logNames.filter((name) => !requiredNames.has(name)),
    );
  }

  listIncompleteBatches(): LocalBatch[] {
    return this.localLog.batches.filter((batch) => !this.findListed(batch)?.isComplete);
  }

  /**
   * Uploads the missing files and the new changes. Returns the sequence number up to which all
   * changes are uploaded.
   */
  async uploadChanges(): Promise<number> {
    for (const batch of this.listIncompleteBatches()) await this.uploadMissingParts(batch);
    const lastBatch = this.localLog.batches.at(-1);
    const isHeartbeatDue =
      !lastBatch || Math.abs(Date.now() - lastBatch.time) > HEARTBEAT_INTERVAL_MS;
    if (isHeartbeatDue) await incrementClock();
    const after = lastBatch?.through ?? 0;
    const changes = await exportArticleChanges(
      { after, through: Infinity },
      this.localLog.copiesThrough,
    );
    const isIdle =
      flattenRows(changes).length === 0 && changes.skippedCount <= MAX_SKIPPED_ROW_COUNT;
    if (isIdle && !isHeartbeatDue) return changes.throughSequence;
    const batch = {
      id: await allocateBatchId(this.localLog, this.listedBatches),
      after,
      through: changes.throughSequence,
      time: Date.now(),
      partStartIds: planParts(changes),
      isCompacted: false,
      isAbridged: after > 0,
    };
    await this.updateLog({ batches: [...this.localLog.batches, batch] });
    await writeBatch(this.transport, this.localLog, batch, changes);
    return batch.through;
  }

  /**
   * Replaces a run of batches with one batch. That batch is built from the database, so it omits
   * overwritten and pruned rows.
   */
  async compactLog(): Promise<void> {
    const compaction = this.localLog.compaction ?? (await this.planCompaction());
    if (!compaction) return;
    await this.updateLog({ compaction });
    await this.uploadMissingParts(compaction);
    const run = this.localLog.batches.filter((batch) => containsRange(compaction, batch));
    const startIndex = this.localLog.batches.indexOf(run[0]);
    await this.updateLog({
      batches: this.localLog.batches.toSpliced(startIndex, run.length, compaction),
      compaction: undefined,
    });
    await deleteFiles(
      this.transport,
      run.flatMap((batch) => this.findListed(batch)?.files ?? []).map(({ name }) => name),
    );
  }

  private async planCompaction(): Promise<LocalBatch | undefined> {
    const listedBatches = this.localLog.batches.flatMap((batch) => this.findListed(batch) ?? []);
    const run = selectCompactionRun(listedBatches, Date.now());
    if (!run) return undefined;
    const [{ after }, lastBatch] = [run[0], run[run.length - 1]];
    const { through, time } = lastBatch;
    return {
      id: await allocateBatchId(this.localLog, this.listedBatches),
      after,
      through,
      time,
      partStartIds: planParts(
        await exportArticleChanges({ after, through }, this.localLog.copiesThrough),
      ),
      isCompacted: true,
      isAbridged: after > 0 && !isPastGracePeriod(lastBatch, Date.now()),
    };
  }

  /** Changes the time, and so the file names, of the batch that another device cannot parse. */
  private async renameCorruptBatch(): Promise<void> {
    const corruptName = await getCorruptFileSetting(this.localLog.computer).get();
    const isCorrupt = (batch: LocalBatch): boolean =>
      this.findListed(batch)?.files.some(({ name }) => name === corruptName) ?? false;
    if (!this.localLog.batches.some(isCorrupt)) return;
    await this.updateLog({
      batches: this.localLog.batches.map((batch) =>
        isCorrupt(batch) ? { ...batch, time: batch.time + 1 } : batch,
      ),
    });
  }

  private async uploadMissingParts(batch: LocalBatch): Promise<void> {
    const uploadedParts = this.findListed(batch)?.files.map(({ part }) => part);
    const changes = await exportArticleChanges(batch, this.localLog.copiesThrough);
    await writeBatch(this.transport, this.localLog, batch, changes, uploadedParts);
  }

  private findListed({ id, time }: LocalBatch): SyncBatch | undefined {
    return this.listedBatches.find((batch) => batch.id === id && batch.time === time);
  }

  async updateLog(changes: Partial<LocalLog>): Promise<void> {
    this.localLog = { ...this.localLog, ...changes };
    await updateSyncCursor({ localLog: this.localLog });
  }
}
