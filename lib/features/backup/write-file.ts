import { toLocalDate } from '@/lib/model/time/local-date';
import { BACKUP_FORMAT, BACKUP_VERSION, type BackupLine } from './format';
import { MAX_BACKUP_BYTES } from './lines';

type LineBatches = AsyncIterable<BackupLine[]> | Iterable<BackupLine[]>;

/**
 * Writes gzipped JSON Lines. The gzip checksum detects corruption, and both writing and reading can
 * stream.
 */
export async function writeBackupFile(
  batches: LineBatches,
  createdAt: number,
  version = BACKUP_VERSION,
): Promise<Blob> {
  const chunks = serializeBatches(batches, { version, createdAt });
  const textStream = new ReadableStream<string>({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  const gzipStream = textStream
    .pipeThrough(new TextEncoderStream())
    .pipeThrough(new CompressionStream('gzip'));
  return new Response(gzipStream, { headers: { 'content-type': 'application/gzip' } }).blob();
}

export function getBackupFileName(time: number): string {
  return `tocsin-backup-${toLocalDate(time)}.jsonl.gz`;
}

async function* serializeBatches(
  batches: LineBatches,
  header: { version: number; createdAt: number },
): AsyncGenerator<string, void> {
  const toJsonLine = (value: unknown): string => `${JSON.stringify(value)}\n`;
  let lineCount = 0;
  let textLength = 0;
  yield toJsonLine({ format: BACKUP_FORMAT, ...header });
  for await (const batch of batches) {
    lineCount += batch.length;
    const text = batch.map(toJsonLine).join('');
    if ((textLength += text.length) > MAX_BACKUP_BYTES) {
      throw new Error(
        'It would hold over 1 GB, more than Tocsin can restore. Remove old articles in Settings first.',
      );
    }
    if (text) yield text;
  }
  yield toJsonLine({ end: lineCount });
}
