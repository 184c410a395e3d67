import { expect, onTestFinished, test, vi } from 'vitest';
import { IDLE_TIMEOUT_MS, SharedQuery } from '@/lib/db/shared-query';
import { defineLocal } from '@/lib/db/values';

const colorStore = defineLocal('colour', 'red');

test('subscribers share one query execution', async () => {
  const readValue = vi.fn(async () => 'red');
  const query = new SharedQuery(readValue);
  expect(await Promise.all([query.prefetch(), query.prefetch()])).toEqual(['red', 'red']);
  expect(await query.prefetch()).toBe('red');
  expect(readValue).toHaveBeenCalledOnce();
});

test('a cached value is updated while the query is active and discarded after the idle timeout', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const onStopped = vi.fn();
  const query = new SharedQuery(colorStore.get, onStopped);
  /** Runs Dexie's zero-delay timers, without advancing the clock, until the snapshot changes. */
  async function waitForChangeFrom(snapshot) {
    for (let tick = 0; tick < 1000 && query.getSnapshot() === snapshot; tick++)
      await vi.advanceTimersByTimeAsync(0);
  }
  const unsubscribe = query.subscribe(() => {});
  await waitForChangeFrom(undefined);
  expect(query.getSnapshot()).toBe('red');
  await colorStore.set('green');
  await waitForChangeFrom('red');
  expect(query.getSnapshot()).toBe('green');

  unsubscribe();
  await vi.advanceTimersByTimeAsync(IDLE_TIMEOUT_MS - 1);
  expect([query.getSnapshot(), onStopped.mock.calls.length]).toEqual(['green', 0]);
  await vi.advanceTimersByTimeAsync(1);
  expect([query.getSnapshot(), onStopped.mock.calls.length]).toEqual([undefined, 1]);
  vi.useRealTimers();
  await colorStore.set('blue');
  expect(await query.prefetch()).toBe('blue');
});

test('a change stops a query without subscribers, instead of rerunning it', async () => {
  await colorStore.set('green');
  const readValue = vi.fn(colorStore.get);
  const query = new SharedQuery(readValue);
  await query.prefetch();
  await colorStore.set('blue');
  await vi.waitFor(() => expect(query.getSnapshot()).toBeUndefined());
  expect(readValue).toHaveBeenCalledOnce();
  expect(await query.prefetch()).toBe('blue');
});

test('a query error is rethrown to every caller', async () => {
  const query = new SharedQuery(() => Promise.reject(new Error('The disk is gone.')));
  await expect(query.prefetch()).rejects.toThrow('The disk is gone.');
  expect(query.getSnapshot).toThrow('The disk is gone.');
});
