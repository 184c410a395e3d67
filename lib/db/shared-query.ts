import { liveQuery, type Subscription } from 'dexie';

/**
 * How long a query without subscribers stays active, so that the next component to mount can reuse
 * it.
 */
export const IDLE_TIMEOUT_MS = 1000;

/**
 * A live query shared by all its subscribers. It caches a value only while it observes the
 * database, so a new subscriber can use that value without querying again.
 */
export class SharedQuery<Value> {
  private result?: { value: Value } | { error: unknown };
  private subscription?: Subscription;
  private stopTimer?: ReturnType<typeof setTimeout>;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly query: () => Promise<Value>,
    private readonly onStopped?: () => void,
  ) {}

  /** Returns the cached value, or undefined before the first result. Throws if the query failed. */
  readonly getSnapshot = (): Value | undefined => {
    if (this.result && 'error' in this.result) throw this.result.error;
    return this.result?.value;
  };

  readonly subscribe = (listener: () => void): (() => void) => {
    clearTimeout(this.stopTimer);
    this.listeners.add(listener);
    // The querier must be `async`; see `useLiveQuery`.
    this.subscription ??= liveQuery(async () => this.runQuery()).subscribe(
      (result) => this.publish(result),
      (error: unknown) => this.publish({ error }),
    );
    return () => {
      if (!this.listeners.delete(listener) || this.listeners.size > 0) return;
      this.stopTimer = setTimeout(() => this.stop(), IDLE_TIMEOUT_MS);
    };
  };

  /** Loads and returns the value for a component that is about to subscribe. */
  async prefetch(): Promise<Value> {
    let unsubscribe = (): void => {};
    await new Promise<void>((resolve) => {
      unsubscribe = this.subscribe(resolve);
      if (this.result) resolve();
    });
    unsubscribe();
    return this.getSnapshot() as Value;
  }

  /** A change stops a query that has no subscribers, instead of rerunning it. */
  private async runQuery(): Promise<typeof this.result> {
    if (this.result && this.listeners.size === 0) return void this.stop();
    return { value: await this.query() };
  }

  private publish(result: typeof this.result): void {
    this.result = result;
    for (const listener of this.listeners) listener();
  }

  private stop(): void {
    clearTimeout(this.stopTimer);
    this.subscription?.unsubscribe();
    this.subscription = this.result = undefined;
    this.onStopped?.();
  }
}
