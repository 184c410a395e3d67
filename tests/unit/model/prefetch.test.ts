import { setImmediate } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { prefetch } from '@/lib/model/prefetch';

it('loads one item ahead, and continues after a rejection', async () => {
  const load = vi.fn(async (item) => (item === 2 ? Promise.reject(new Error('Failed')) : -item));
  const steps = [];
  for (const [item, result] of prefetch([1, 2, 3, 4], load)) {
    await setImmediate();
    steps.push([item, await result.catch(({ message }) => message), load.mock.calls.length]);
  }
  expect(steps).toEqual([
    [1, -1, 2],
    [2, 'Failed', 3],
    [3, -3, 4],
    [4, -4, 4],
  ]);
});
