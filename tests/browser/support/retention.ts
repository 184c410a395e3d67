import type * as Database from '@/lib/db/database';
import type { Tocsin } from './tocsin';

/** Records that a feed delivered an article today. The retention period ends at that date. */
export async function recordSourceDate(app: Tocsin): Promise<void> {
  await app.runInExtension(
    '@/lib/db/database',
    ({ db }: typeof Database, today) => db.feedStates.limit(1).modify({ counts: { [today]: 1 } }),
    app.fakeServer.clock.getToday(),
  );
}
