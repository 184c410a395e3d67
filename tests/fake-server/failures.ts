import { createSeededRandom } from '@/lib/text/seeded-random';
import { createApiErrorResponse } from './arxiv/api';
import { buildOaiError, wrapOaiContent } from './arxiv/oai';
import type { LoggedRequest } from './logged-request';
import { createRateLimitResponse } from './rate-limit';
import {
  createHtmlResponse,
  createJsonResponse,
  createResponse,
  createXmlResponse,
} from './responses';

type FailureHandler = (
  request: LoggedRequest,
  respond: () => Response,
  signal: AbortSignal,
) => Response | Promise<Response>;

const FAILURE_HANDLERS = {
  'server-error': () => createHtmlResponse('Server Error', 'The server could not answer.', 500),
  'bad-request': () => createResponse('Bad Request', 'text/plain', 400),
  'backend-timeout': () =>
    createResponse(
      '<eFetchResult><ERROR>Cannot read the reply. Status: Timeout</ERROR></eFetchResult>',
      'text/xml',
      400,
    ),
  'rate-limit': (request) => createRateLimitResponse(request, 3),
  'html-page': () =>
    createHtmlResponse('Access Denied', 'Your access has been blocked for the time being.'),
  'empty-body': () => createResponse('', 'application/json'),
  'error-in-200': createErrorIn200Response,
  /** Reports an error at the end of a long XML response, inside `LinkSet` for ELink. */
  async 'late-error'(request, respond) {
    const text = await respond().text();
    const errorIndex = text.search(
      /<\/LinkSet>|<\/(eSummaryResult|pmc-articleset|PubmedArticleSet)>/,
    );
    if (errorIndex < 0) return createErrorIn200Response(request);
    const content = text.slice(0, errorIndex).replace(/<LinkSetDb>.*/s, '');
    const error = `${' '.repeat(2000)}<ERROR>Cannot reach the backend.</ERROR>`;
    return createResponse(content + error + text.slice(errorIndex), 'text/xml');
  },
  async 'cut-off'(_, respond) {
    const fullResponse = respond();
    const text = await fullResponse.text();
    return new Response(text.slice(0, text.length / 2), fullResponse);
  },
  offline: () => Promise.reject(new TypeError('Failed to fetch')),
  hang: (_request, _respond, signal) =>
    new Promise((_, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason as Error));
    }),
} satisfies Record<string, FailureHandler>;

export type FailureType = keyof typeof FAILURE_HANDLERS;

/** A service name or a predicate on the request. */
type RequestSelector = string | ((request: LoggedRequest) => boolean);

interface FailureSchedule {
  on?: RequestSelector;
  /** The number of matching requests that succeed before the first failure. */
  after?: number;
  times?: number;
}

const NON_BLOCKING_FAILURES = Object.keys(FAILURE_HANDLERS).filter(
  (kind) => kind !== 'hang',
) as FailureType[];

/**
 * Injects failures into responses. Each method that adds a rule returns a function that removes it.
 */
export class FailureInjector {
  private readonly rules = new Set<(request: LoggedRequest) => FailureType | undefined>();

  failNext(failure: FailureType, { on, after = 0, times = 1 }: FailureSchedule = {}): () => void {
    let matchCount = 0;
    return this.addRule((request) =>
      matchesSelector(on, request) && ++matchCount > after && matchCount <= after + times
        ? failure
        : undefined,
    );
  }

  failAlways(failure: FailureType, selector?: RequestSelector): () => void {
    return this.failNext(failure, { on: selector, times: Infinity });
  }

  failRandomly(seed: number, rate: number, kinds = NON_BLOCKING_FAILURES): () => void {
    const random = createSeededRandom(seed);
    return this.addRule(() =>
      random() < rate ? kinds[Math.floor(random() * kinds.length)] : undefined,
    );
  }

  clear(): void {
    this.rules.clear();
  }

  apply(
    request: LoggedRequest,
    respond: () => Response,
    signal: AbortSignal,
  ): Response | Promise<Response> {
    for (const rule of this.rules) {
      const failure = rule(request);
      if (failure) return (FAILURE_HANDLERS[failure] as FailureHandler)(request, respond, signal);
    }
    return respond();
  }

  private addRule(rule: (request: LoggedRequest) => FailureType | undefined): () => void {
    this.rules.add(rule);
    return () => this.rules.delete(rule);
  }
}

function matchesSelector(selector: RequestSelector | undefined, request: LoggedRequest): boolean {
  return typeof selector === 'function'
    ? selector(request)
    : selector === undefined || selector === request.service;
}

function createErrorIn200Response({ service, params, receivedAt }: LoggedRequest): Response {
  const message = 'Search Backend failed: Search is temporarily unavailable.';
  if (service === 'arxiv')
    return params.has('verb')
      ? wrapOaiContent(buildOaiError('badArgument'), receivedAt)
      : createApiErrorResponse(message, 200);
  if (service === 'biorxiv')
    return createJsonResponse({ messages: [{ status: message }], collection: [] });
  if (service === 'crossref')
    return createJsonResponse({ status: 'failed', message: [{ message }] });
  if (service === 'europepmc') return createJsonResponse({ errCode: 500, errMsg: message });
  if (params.get('retmode') === 'json' && service !== 'efetch') {
    return createJsonResponse({
      header: { type: service },
      [`${service}result`]: { ERROR: message },
    });
  }
  const rootElement = `e${service[1].toUpperCase()}${service.slice(2)}Result`;
  return createXmlResponse(`<${rootElement}><ERROR>${message}</ERROR></${rootElement}>`);
}
