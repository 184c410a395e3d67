import { delay } from 'es-toolkit';
import PQueue from 'p-queue';
import pRetry, { type RetryContext } from 'p-retry';
import { toIsoDate } from '@/lib/model/time/days';
import { SourceError, type FailureKind } from './source-error';

/**
 * Timeout for the response headers. The browser terminates a service worker whose request has no
 * response for 30 seconds.
 */
const RESPONSE_TIMEOUT_MS = 25_000;
/** Timeout for the whole request, including the response body. */
const DOWNLOAD_TIMEOUT_MS = 120_000;
/**
 * Exponential backoff of 1, 3 and 8 seconds. Longer delays use alarms, which survive service worker
 * termination.
 */
const BACKOFF = { retries: 3, minTimeout: 1000, factor: 3, maxTimeout: 8000 };
/** A request fails instead of retrying if `Retry-After` exceeds this value. */
const MAX_RETRY_DELAY_MS = 20_000;

/** `high` is for interactive requests, `normal` for feeds, and `low` for background requests. */
export type RequestPriority = 'high' | 'normal' | 'low';
const QUEUE_PRIORITIES: Record<RequestPriority, number> = { high: 2, normal: 1, low: 0 };

interface HttpResponse {
  text: string;
  /**
   * The UTC date from the response's `Date` header, or from the local clock if the header is
   * absent.
   */
  today: string;
  /** The timestamp from which `today` is derived. */
  time: number;
}

export interface RequestOptions<Result> {
  /**
   * Converts the response to a result. An exception other than `SourceError` is treated as a
   * transient failure.
   */
  parse: (response: HttpResponse) => Result;
  /** Returns the error that the body of an error response reports, if it is recognized. */
  parseError?: (text: string, status: number) => SourceError | undefined;
  /** Awaited before each attempt, including retries. A rejection cancels the request. */
  beforeAttempt?: () => Promise<void>;
  /** Form body, sent by POST. */
  form?: URLSearchParams;
  /** JSON body, sent by POST instead of `form`. */
  json?: unknown;
  headers?: Record<string, string>;
  /** Called with every response, including error responses, to give access to the headers. */
  onResponse?: (response: Response) => void;
  priority?: RequestPriority;
  /** Lowers the number of retries, except after HTTP 429. */
  maxRetries?: number;
}

/**
 * Rate-limited HTTP client for an external service. Create one per host. A request occupies one of
 * `concurrency` slots until `cooldownMs` after its response, so the server receives at most
 * `concurrency` requests per `cooldownMs` regardless of network latency.
 */
export class HttpClient {
  private readonly queue: PQueue;
  private readonly lowPriorityQueue = new PQueue({ concurrency: 1 });
  private readonly cooldownMs: number;

  constructor(
    private readonly serviceName: string,
    { concurrency, cooldownMs }: { concurrency: number; cooldownMs: number },
  ) {
    this.queue = new PQueue({ concurrency });
    this.cooldownMs = cooldownMs;
  }

  setConcurrency(concurrency: number): void {
    this.queue.concurrency = concurrency;
  }

  /**
   * Sends a request with retries. Rejects with a `SourceError` on a permanent failure or when
   * retries are exhausted.
   */
  request<Result>(url: string, options: RequestOptions<Result>): Promise<Result> {
    const { priority = 'normal', maxRetries = BACKOFF.retries } = options;
    const enqueueAttempt = async (): Promise<Result> => {
      await options.beforeAttempt?.();
      return this.enqueueRequest(priority, () => this.attemptRequest(url, options));
    };
    return pRetry(
      () => (priority === 'low' ? this.lowPriorityQueue.add(enqueueAttempt) : enqueueAttempt()),
      { ...BACKOFF, shouldRetry: (context) => waitIfRetryable(context, maxRetries) },
    );
  }

  private enqueueRequest<Value>(
    priority: RequestPriority,
    sendRequest: () => Promise<Value>,
  ): Promise<Value> {
    return new Promise((resolve, reject) => {
      const sendWithCooldown = async (): Promise<void> => {
        await sendRequest().then(resolve, reject);
        await delay(this.cooldownMs);
      };
      void this.queue.add(sendWithCooldown, { priority: QUEUE_PRIORITIES[priority] });
    });
  }

  private async attemptRequest<Result>(
    url: string,
    { parse, parseError, onResponse, ...requestOptions }: RequestOptions<Result>,
  ): Promise<Result> {
    const response = await fetchWithTimeout(url, requestOptions).catch(() => undefined);
    if (!response)
      throw new SourceError(`${this.serviceName} could not be reached.`, 'unreachable');
    onResponse?.(response);
    if (!response.ok) {
      const reportedError = parseError?.(await response.text().catch(() => ''), response.status);
      if (reportedError) throw reportedError;
      const [description, kind] = classifyStatus(response.status);
      throw new SourceError(`${this.serviceName} ${description}.`, kind, response.status, {
        retryAfterMs: getRetryAfterMs(response),
      });
    }
    try {
      const time = getResponseTime(response);
      return parse({ text: await response.text(), today: toIsoDate(time), time });
    } catch (cause) {
      if (cause instanceof SourceError) throw cause;
      const message = `${this.serviceName} sent an incomplete or unreadable reply.`;
      throw new SourceError(message, 'passing', undefined, { cause });
    }
  }
}

/** Returns the UTC date of the `Date` header, or of the local clock if the header is absent. */
export function getResponseDate(response: Response): string {
  return toIsoDate(getResponseTime(response));
}

function getResponseTime({ headers }: Response): number {
  return Date.parse(headers.get('Date') ?? '') || Date.now();
}

export function getRetryAfterMs({ headers }: Response): number {
  // The header is a number of seconds, or a date by the server's clock.
  const value = headers.get('Retry-After') ?? '';
  const now = Date.parse(headers.get('Date') ?? '') || Date.now();
  return Math.max(
    (/^[\d.]*$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now) || 0,
    0,
  );
}

export function classifyStatus(status: number): [description: string, kind: FailureKind] {
  if (status === 429) return ['is getting too many requests from your network', 'passing'];
  if (status >= 500 || status === 408) return [`is out of order (error ${status})`, 'passing'];
  return [`refused the request (error ${status})`, 'refused'];
}

/**
 * Returns whether to retry after `error`. Before returning true, waits for the part of
 * `Retry-After` that exceeds `retryDelay`, the backoff that p-retry applies next.
 */
async function waitIfRetryable(
  { error, retriesConsumed, retryDelay }: RetryContext,
  maxRetries: number,
): Promise<boolean> {
  if (!(error instanceof SourceError)) return false;
  const { kind, status, retryAfterMs } = error;
  const isPermanentFailure = kind === 'refused' || (kind === 'unreachable' && retriesConsumed > 0);
  const isRetryLimitReached = retriesConsumed >= maxRetries && status !== 429;
  if (isPermanentFailure || isRetryLimitReached || retryAfterMs > MAX_RETRY_DELAY_MS) return false;
  if (retryAfterMs > retryDelay) await delay(retryAfterMs - retryDelay);
  return true;
}

/** Sends one request without cookies, bypassing the browser's cache. */
export async function fetchWithTimeout(
  url: string,
  {
    form,
    json,
    headers,
    redirect,
  }: Omit<RequestOptions<unknown>, 'parse'> & Pick<RequestInit, 'redirect'>,
): Promise<Response> {
  const responseController = new AbortController();
  const responseTimeoutSignal = AbortSignal.timeout(RESPONSE_TIMEOUT_MS);
  responseTimeoutSignal.onabort = () => responseController.abort();
  try {
    return await fetch(url, {
      method: form || json ? 'POST' : 'GET',
      body: json ? JSON.stringify(json) : form,
      headers: json ? { 'Content-Type': 'application/json', ...headers } : headers,
      redirect,
      credentials: 'omit',
      cache: 'no-store',
      signal: AbortSignal.any([
        responseController.signal,
        AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS),
      ]),
    });
  } finally {
    responseTimeoutSignal.onabort = null;
  }
}
