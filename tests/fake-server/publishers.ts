import { hash } from 'node:crypto';
import type { ServerClock } from './clock';
import type { LoggedRequest } from './logged-request';
import { buildFeedXml, type FeedStyle } from './publisher-xml';
import type { FakeJournal, Paper } from './pubmed/paper';
import { createHtmlResponse, createResponse, createXmlResponse, escapeXml } from './responses';
import { JOURNAL_OUTSIDE_PUBMED } from './synthetic/journals';
import type { PaperGenerator } from './synthetic/paper-generator';

/** Every host in these reserved domains resolves, so that any request to one is logged. */
export const PUBLISHER_DOMAINS = ['example', 'test'];

type RouteHandler = (request: LoggedRequest) => Response;

interface FeedOptions {
  style?: FeedStyle;
  journal?: FakeJournal;
  /** The number of newest items that the feed lists. */
  capacity?: number;
  /** The validator that the server sends and honours, if any. */
  validator?: 'etag' | 'last-modified' | 'none';
}

export interface FakeFeed {
  url: string;
  journal: FakeJournal;
  /** Every paper that was added, oldest first. */
  papers: Paper[];
  /** Lists a paper created today. `overrides` can be a PubMed or Crossref paper. */
  add: (overrides?: Partial<Paper>) => Paper;
}

/** Fake publishers' sites. They send no CORS header, and an unknown path gives 404. */
export class FakePublishers {
  private readonly handlersByUrl = new Map<string, RouteHandler>();

  constructor(
    private readonly clock: ServerClock,
    private readonly generator: PaperGenerator,
  ) {}

  hasHost(hostname: string): boolean {
    return (
      PUBLISHER_DOMAINS.some((domain) => hostname.endsWith(`.${domain}`)) ||
      this.handlersByUrl.keys().some((url) => new URL(url).hostname === hostname)
    );
  }

  addFeed(url: string, options: FeedOptions = {}): FakeFeed {
    const { style = 'nature', journal = JOURNAL_OUTSIDE_PUBMED } = options;
    const { capacity = 75, validator = 'etag' } = options;
    const papers: Paper[] = [];
    let modifiedAt = this.clock.now();
    this.setRoute(url, ({ headers }) => {
      const xml = buildFeedXml(
        style,
        new URL(url).origin,
        journal,
        papers.slice(-capacity).reverse(),
      );
      if (validator === 'none') return createXmlResponse(xml);
      const [name, condition, value] =
        validator === 'etag'
          ? ['ETag', 'If-None-Match', `W/"${hash('sha1', xml)}"`]
          : ['Last-Modified', 'If-Modified-Since', new Date(modifiedAt).toUTCString()];
      if (headers.get(condition) === value) return new Response(null, { status: 304 });
      const response = createXmlResponse(xml);
      response.headers.set(name, value);
      return response;
    });
    const add = (overrides: Partial<Paper> = {}): Paper => {
      const defaults = { createdOn: this.clock.getToday(), journal };
      const paper = this.generator.generatePaper({ ...defaults, ...overrides });
      papers.push(paper);
      modifiedAt = Math.max(this.clock.now(), modifiedAt + 1000);
      return paper;
    };
    return { url, journal, papers, add };
  }

  /** Serves a home page whose `<link>` elements advertise `feedUrls`. */
  addHomePage(url: string, feedUrls: string[]): void {
    const links = feedUrls.map(
      (href, index) =>
        `<link rel="alternate" type="application/rss+xml" title="Feed ${index + 1}" href="${escapeXml(href)}">`,
    );
    const page = `<!doctype html><html lang="en"><head><title>Journal home</title>${links.join('')}</head><body><h1>Journal home</h1></body></html>`;
    this.setRoute(url, () => createResponse(page, 'text/html'));
  }

  addRedirect(url: string, location: string, status = 301): void {
    this.setRoute(url, () => new Response(null, { status, headers: { location } }));
  }

  addChallenge(url: string, status = 403): void {
    const text = 'Enable JavaScript and cookies to continue';
    this.setRoute(url, () => createHtmlResponse('Just a moment...', text, status));
  }

  /** Serves the error document of an object store, with status 200. */
  addErrorXml(url: string): void {
    const xml = '<Error><Code>NoSuchKey</Code><Message>No such object.</Message></Error>';
    this.setRoute(url, () => createXmlResponse(xml));
  }

  setRoute(url: string, handler: RouteHandler): void {
    this.handlersByUrl.set(new URL(url).href, handler);
  }

  handleRequest(request: LoggedRequest): Response {
    const handler = this.handlersByUrl.get(request.url.href);
    return handler?.(request) ?? createHtmlResponse('Not Found', 'There is no such page.', 404);
  }
}
