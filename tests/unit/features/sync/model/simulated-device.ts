import { vi } from 'vitest';
import { db } from '@/lib/db/database';
import { dumpAllTables, loadAllTables } from '../../backup/profiles';

let activeFactory;
/** The number of writes that succeed before the disk is full. */
let remainingWriteCount = Infinity;

db.use({
  stack: 'dbcore',
  create: (core) => ({
    ...core,
    table(name) {
      const table = core.table(name);
      const mutate = (request) => {
        if (remainingWriteCount-- > 0) return table.mutate(request);
        throw new DOMException('Simulated full disk.', 'QuotaExceededError');
      };
      return { ...table, mutate };
    },
  }),
});

/** Runs `operation` on a disk that is full after `writeCount` writes. */
export async function withWriteLimit(writeCount, operation) {
  await db.open();
  remainingWriteCount = writeCount;
  try {
    return await operation();
  } finally {
    remainingWriteCount = Infinity;
  }
}

/** One browser profile, with its own IndexedDB and clock. */
export class SimulatedDevice {
  factory = new IDBFactory();
  clockSkewMs = 0;

  constructor(index) {
    this.index = index;
  }

  /** Connects `db` to this device's storage, and sets its clock from the true `time`. */
  activate(time) {
    let deviceTime = time + this.clockSkewMs;
    Date.now = () => deviceTime++;
    if (activeFactory === this.factory) return;
    db.close({ disableAutoOpen: false });
    activeFactory = this.factory;
    vi.spyOn(indexedDB, 'open').mockImplementation((...args) => this.factory.open(...args));
  }

  /** Replaces this device's storage with an empty one, and activates it. */
  erase(time) {
    this.factory = new IDBFactory();
    this.activate(time);
  }

  /** Replaces this device's storage with a copy of that of `source`, and activates it. */
  async copyFrom(source, time) {
    source.activate(time);
    const tables = await dumpAllTables();
    this.erase(time);
    await loadAllTables(tables);
  }
}
