// Runs inside the extension and uses IndexedDB directly, so that a dump is independent of the
// current schema.

const DATABASE_NAME = 'tocsin';

type KeyPath = string | string[];

interface DatabaseDump {
  version: number;
  stores: {
    name: string;
    keyPath: KeyPath | null;
    autoIncrement: boolean;
    indexes: { name: string; keyPath: KeyPath; unique: boolean; multiEntry: boolean }[];
    keys: IDBValidKey[];
    rows: unknown[];
  }[];
}

export async function dumpDatabase(): Promise<string> {
  const database = await promisifyRequest(indexedDB.open(DATABASE_NAME));
  const transaction = database.transaction([...database.objectStoreNames]);
  const stores = [...database.objectStoreNames].map(async (name) => {
    const store = transaction.objectStore(name);
    const indexes = [...store.indexNames].map((name) => {
      const { keyPath, unique, multiEntry } = store.index(name);
      return { name, keyPath, unique, multiEntry };
    });
    const [keys, rows] = await Promise.all([
      promisifyRequest(store.getAllKeys()),
      promisifyRequest(store.getAll()),
    ]);
    return {
      name,
      keyPath: store.keyPath,
      autoIncrement: store.autoIncrement,
      indexes,
      keys,
      rows,
    };
  });
  const dump: DatabaseDump = { version: database.version, stores: await Promise.all(stores) };
  database.close();
  return JSON.stringify(dump, encodeValue);
}

export async function replaceDatabase(json: string): Promise<void> {
  const { version, stores } = JSON.parse(json, decodeValue) as DatabaseDump;
  // Queues the delete and open requests together, so that the worker cannot create a new database
  // between them.
  indexedDB.deleteDatabase(DATABASE_NAME);
  const openRequest = indexedDB.open(DATABASE_NAME, version);
  openRequest.onupgradeneeded = () => {
    for (const { name, indexes, keys, rows, ...options } of stores) {
      const store = openRequest.result.createObjectStore(name, options);
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      rows.forEach((row, i) => store.put(row, options.keyPath ? undefined : keys[i]));
    }
  };
  (await promisifyRequest(openRequest)).close();
}

/**
 * JSON replacer that encodes typed arrays, maps, sets and non-finite numbers as `{ $type, $value
 * }`.
 */
function encodeValue(_key: string, value: unknown): unknown {
  if (typeof value === 'number' && !Number.isFinite(value))
    return { $type: 'Number', $value: String(value) };
  const isCollection = ArrayBuffer.isView(value) || value instanceof Map || value instanceof Set;
  return isCollection
    ? { $type: value.constructor.name, $value: [...(value as Iterable<unknown>)] }
    : value;
}

function decodeValue(_key: string, value: { $type?: string; $value?: unknown } | null): unknown {
  if (!value?.$type) return value;
  if (value.$type === 'Number') return Number(value.$value);
  return new (Reflect.get(globalThis, value.$type) as new (items: unknown) => unknown)(
    value.$value,
  );
}

export function promisifyRequest<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error as Error);
  });
}
