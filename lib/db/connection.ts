import { db } from './database';

/** Rejects if the database cannot be opened or upgraded, which live queries do not report. */
export async function openDatabase(): Promise<void> {
  await db.open();
}

/** Resolves once queries can run. Unlike `openDatabase`, it does not compete with a retry. */
export async function waitForDatabase(): Promise<void> {
  await db.clock.count();
}

export const isDatabaseOpen = (): boolean => db.isOpen();

/** Makes every later query of this page or worker fail. */
export function closeDatabase(): void {
  db.close({ disableAutoOpen: true });
}
