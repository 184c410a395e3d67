/** The tasks that the user is waiting for, including those that are still queued. */
const foregroundTasks = new Set<Promise<unknown>>();

/** Counts `task` as foreground work until it settles. */
export async function runInForeground(task: Promise<void>): Promise<void> {
  foregroundTasks.add(task);
  await task.finally(() => foregroundTasks.delete(task));
}

/**
 * Resolves when no foreground work is left. The worker has one thread, so work that may read the
 * whole library calls this first. The caller must hold no lock that foreground work needs.
 */
export async function waitForForegroundTasks(): Promise<void> {
  while (foregroundTasks.size > 0) await Promise.allSettled(foregroundTasks);
}
