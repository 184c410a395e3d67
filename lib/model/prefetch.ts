import { noop } from 'es-toolkit';

/**
 * Yields each of `items` with the promise that `load` returns for it. The next item starts loading
 * when that promise settles, so that it loads while the caller processes the current one.
 */
export function* prefetch<Item, Result>(
  items: Item[],
  load: (item: Item) => Promise<Result>,
): Generator<[Item, Promise<Result>]> {
  let result: Promise<Result> | undefined;
  for (const [index, item] of items.entries()) {
    result ??= load(item);
    const loadNext = (): Promise<Result> => load(items[index + 1]);
    const nextResult: typeof result | undefined =
      index + 1 < items.length ? result.then(loadNext, loadNext) : undefined;
    // The caller may await a rejected promise late, or never.
    for (const promise of [result, nextResult]) promise?.catch(noop);
    yield [item, result];
    result = nextResult;
  }
}
