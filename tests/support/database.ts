import { db } from '@/lib/db/database';

export async function resetDatabase() {
  await db.delete({ disableAutoOpen: false });
}

/** Deletes the derived values whose keys start with `prefix`, by default all of them. */
export async function clearDerived(prefix = '') {
  await db.derived.where('key').startsWith(prefix).delete();
}
