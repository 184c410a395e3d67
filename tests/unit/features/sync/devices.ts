import { db } from '@/lib/db/database';
import { createRecord } from '@/tests/support/records';
import {
  createProfile,
  dumpAllTables,
  loadAllTables,
  markArticle,
  storeRecord,
} from '../backup/profiles';

export const createUniqueRecord = () =>
  createRecord({ title: crypto.randomUUID(), abstract: crypto.randomUUID() });

export const markNewArticle = async (verdict = 'interesting') =>
  markArticle(await storeRecord(createUniqueRecord()), verdict);

export const countMarks = (device) => device(() => db.marks.count());

/** Returns a device with a copy of the whole database of `device`, including its device ID. */
export async function cloneProfile(device) {
  const tables = await device(dumpAllTables);
  const clone = createProfile();
  await clone(() => loadAllTables(tables));
  return clone;
}
