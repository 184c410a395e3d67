import { STARTER_SETS } from '@/lib/features/feeds/starter-sets';
import { FakeArxiv } from './arxiv/arxiv';
import { FakeBiorxiv } from './biorxiv';
import type { LoggedRequest } from './logged-request';
import { ServerClock } from './clock';
import { FakeCrossref } from './crossref';
import { FakeEuropePmc } from './europe-pmc';
import { FailureInjector } from './failures';
import { PaperGenerator } from './synthetic/paper-generator';
import { JOURNAL_OUTSIDE_PUBMED, JOURNALS } from './synthetic/journals';
import { FakePublishers } from './publishers';
import { createEutilsHandler } from './pubmed/eutils';
import type { FakeJournal } from './pubmed/paper';
import { FakePubmed } from './pubmed/pubmed';
import { createHtmlResponse } from './responses';

const SERVICE_BY_HOST = new Map([
  ['eutils.ncbi.nlm.nih.gov', 'eutils'],
  ['api.biorxiv.org', 'biorxiv'],
  ['api.crossref.org', 'crossref'],
  ['www.ebi.ac.uk', 'europepmc'],
  ['export.arxiv.org', 'arxiv'],
  ['oaipmh.arxiv.org', 'arxiv'],
]);

/** Hosts that article links point to. They respond with a placeholder page. */
const ARTICLE_HOSTS = [
  'doi.org',
  'arxiv.org',
  'pubmed.ncbi.nlm.nih.gov',
  'pmc.ncbi.nlm.nih.gov',
  'europepmc.org',
  'www.biorxiv.org',
  'www.medrxiv.org',
];

export const HOSTS = [...SERVICE_BY_HOST.keys(), ...ARTICLE_HOSTS];

export const STARTER_JOURNALS: FakeJournal[] = STARTER_SETS.flatMap(({ journals }) => journals).map(
  ({ nlmId, title, abbreviation = title, issns }) => ({
    nlmId,
    title,
    abbreviation,
    printIssn: issns.at(-2),
    electronicIssn: issns.at(-1),
  }),
);

export interface FakeServerOptions {
  seed?: number;
  /** The time source of the fake server. Defaults to the system clock. */
  now?: () => number;
  isRateLimited?: boolean;
}

/** A local fake of every external service. Its initial state has journals but no articles. */
export class FakeServer {
  readonly clock: ServerClock;
  readonly pubmed: FakePubmed;
  readonly biorxiv: FakeBiorxiv;
  readonly arxiv: FakeArxiv;
  readonly crossref: FakeCrossref;
  readonly europePmc: FakeEuropePmc;
  readonly publishers: FakePublishers;
  readonly failures = new FailureInjector();
  readonly log: LoggedRequest[] = [];
  /** Awaited before each response, so that a test can act between specific requests. */
  onRequest?: (loggedRequest: LoggedRequest) => unknown;
  /**
   * Returns the time for a response's `Date` header. Override it to simulate a wrong proxy or
   * server clock.
   */
  getResponseTime: (loggedRequest: LoggedRequest) => number = () => this.clock.now();
  private readonly handleEutilsRequest: (loggedRequest: LoggedRequest) => Response;

  constructor({ seed = 1, now, isRateLimited = true }: FakeServerOptions = {}) {
    const generator = new PaperGenerator(seed);
    this.clock = new ServerClock(now);
    this.pubmed = new FakePubmed(this.clock, generator);
    this.biorxiv = new FakeBiorxiv(this.clock, generator);
    // A generator of its own keeps the other services' papers independent of arXiv's.
    this.arxiv = new FakeArxiv(this.clock, new PaperGenerator(seed + 1000), isRateLimited);
    this.crossref = new FakeCrossref(this.clock, generator, isRateLimited);
    this.europePmc = new FakeEuropePmc(this.pubmed);
    this.publishers = new FakePublishers(this.clock, generator);
    this.handleEutilsRequest = createEutilsHandler(this.pubmed, isRateLimited);
    for (const journal of [...JOURNALS, JOURNAL_OUTSIDE_PUBMED, ...STARTER_JOURNALS])
      this.pubmed.addJournal(journal);
  }

  /** A replacement for the global `fetch`. Rejects with a `TypeError` on a connection failure. */
  readonly fetch = async (input: Request | string | URL, init?: RequestInit): Promise<Response> => {
    const request = input instanceof Request && !init ? input : new Request(input, init);
    const loggedRequest = await this.toLoggedRequest(request);
    if (loggedRequest.service === 'page' && !HOSTS.includes(loggedRequest.url.host))
      throw new TypeError('Failed to fetch');
    this.log.push(loggedRequest);
    await this.onRequest?.(loggedRequest);
    request.signal.throwIfAborted();
    const response = await this.failures.apply(
      loggedRequest,
      () => this.routeRequest(loggedRequest),
      request.signal,
    );
    loggedRequest.status = response.status;
    response.headers.set('date', new Date(this.getResponseTime(loggedRequest)).toUTCString());
    // CORS headers are omitted where the real behaviour is unconfirmed: on error responses and for
    // bioRxiv and publishers. arXiv sends none.
    if (response.ok && !['biorxiv', 'arxiv', 'publisher'].includes(loggedRequest.service)) {
      response.headers.set('access-control-allow-origin', '*');
    }
    return response;
  };

  getRequests(service: string): LoggedRequest[] {
    return this.log.filter((loggedRequest) => loggedRequest.service === service);
  }

  private async toLoggedRequest(request: Request): Promise<LoggedRequest> {
    const receivedAt = this.clock.now();
    const url = new URL(request.url);
    const form = new URLSearchParams(await request.text());
    const params = new URLSearchParams([...url.searchParams, ...form]);
    const utility = /^\/entrez\/eutils\/(\w+)\.fcgi$/.exec(url.pathname)?.[1];
    const otherService = this.publishers.hasHost(url.hostname) ? 'publisher' : 'page';
    const service = utility ?? SERVICE_BY_HOST.get(url.host) ?? otherService;
    return { receivedAt, method: request.method, url, headers: request.headers, params, service };
  }

  private routeRequest(loggedRequest: LoggedRequest): Response {
    if (loggedRequest.service === 'biorxiv') return this.biorxiv.handleRequest(loggedRequest);
    if (loggedRequest.service === 'arxiv') return this.arxiv.handleRequest(loggedRequest);
    if (loggedRequest.service === 'crossref') return this.crossref.handleRequest(loggedRequest);
    if (loggedRequest.service === 'europepmc') return this.europePmc.handleRequest(loggedRequest);
    if (loggedRequest.service === 'publisher') return this.publishers.handleRequest(loggedRequest);
    if (loggedRequest.service !== 'page') return this.handleEutilsRequest(loggedRequest);
    return createHtmlResponse(
      'Offline fake server',
      `With a connection, this tab would show ${loggedRequest.url.href}`,
    );
  }
}
