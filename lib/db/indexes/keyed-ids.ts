/** A multimap from numeric keys to article IDs, as parallel typed arrays, which load quickly. */
export interface KeyedIds {
  keys: Float64Array;
  ids: Int32Array;
}

/** Removes the entries of `staleIds` from `index`, and appends `entries`. */
export function replaceEntries(
  index: KeyedIds,
  staleIds: number[],
  entries: (readonly [articleId: number, keys: number[]])[],
): void {
  const staleIdSet = new Set(staleIds);
  const capacity = entries.reduce((count, [, keys]) => count + keys.length, index.ids.length);
  const [keys, ids] = [new Float64Array(capacity), new Int32Array(capacity)];
  let length = 0;
  const appendEntry = (id: number, key: number): void => {
    keys[length] = key;
    ids[length++] = id;
  };
  index.ids.forEach((id, row) => staleIdSet.has(id) || appendEntry(id, index.keys[row]));
  for (const [id, entryKeys] of entries) for (const key of entryKeys) appendEntry(id, key);
  index.keys = keys.slice(0, length);
  index.ids = ids.slice(0, length);
}
