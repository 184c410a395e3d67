/**
 * Sorts `items` by descending `getValue`, with the later item first on ties. Sorting packed numeric
 * keys is several times faster than using a comparator.
 */
export function sortDescending<Item>(items: Item[], getValue: (item: Item) => number): Item[] {
  const values = items.map(getValue);
  const minValue = values.reduce((min, value) => Math.min(min, value), Infinity);
  const maxValue = values.reduce((max, value) => Math.max(max, value), -Infinity);
  const scale = 2 ** 30 / (maxValue - minValue || 1);
  const sortedKeys = new Float64Array(
    values.map((value, index) => Math.round((value - minValue) * scale) * items.length + index),
  )
    .sort()
    .reverse();
  return items.map((_, rank) => items[sortedKeys[rank] % items.length]);
}
