import type { LoggedRequest } from './logged-request';
import type { ServerClock } from './clock';
import type { PaperGenerator } from './synthetic/paper-generator';
import { JOURNAL_OUTSIDE_PUBMED } from './synthetic/journals';
import { toJats } from './pubmed/jats';
import { getIssns, type FakeJournal, type Paper } from './pubmed/paper';
import { RateWindow } from './rate-limit';
import { buildElement, createJsonResponse, createResponse } from './responses';

const MAX_REQUESTS_PER_SECOND = 5;
const FILTER_PATTERN =
  /^(?:(from|until)-(created|index)-date:([\d-]+)|type:journal-article|is-update:true)$/;

/** Fake of the Crossref journals and works endpoints. */
export class FakeCrossref {
  readonly journals = new Set<FakeJournal>([JOURNAL_OUTSIDE_PUBMED]);
  /** The works, keyed by DOI. */
  readonly works = new Map<string | undefined, Paper>();
  /** Transforms each listed work before it is sent, for fault injection. */
  transformRecord = (item: Record<string, unknown>): unknown => item;
  private readonly rateWindow = new RateWindow();

  constructor(
    private readonly clock: ServerClock,
    private readonly generator: PaperGenerator,
    private readonly isRateLimited: boolean,
  ) {}

  /**
   * Adds a work created today, or replaces the one with the same DOI. `overrides` can be a PubMed
   * paper.
   */
  add(overrides: Partial<Paper> = {}): Paper {
    const defaults = { createdOn: this.clock.getToday(), journal: JOURNAL_OUTSIDE_PUBMED };
    const paper = this.generator.generatePaper({ ...defaults, ...overrides });
    this.journals.add(paper.journal);
    this.works.set(paper.doi, paper);
    return paper;
  }

  handleRequest(request: LoggedRequest): Response {
    const isOverLimit =
      this.rateWindow.recordRequest(request.receivedAt) > MAX_REQUESTS_PER_SECOND &&
      this.isRateLimited;
    const response = isOverLimit
      ? createResponse('', 'text/plain', 429)
      : this.routeRequest(request);
    response.headers.set('x-rate-limit-limit', String(MAX_REQUESTS_PER_SECOND));
    response.headers.set('x-rate-limit-interval', '1s');
    response.headers.set('x-concurrency-limit', '1');
    return response;
  }

  /** Several `doi` filters select the union of their works. */
  private listWorksByDoi(params: URLSearchParams): Response {
    const filters = params.get('filter')?.toLowerCase().split(',') ?? [];
    if (!filters.every((filter) => /^doi:10\.\d+\/./.test(filter)))
      return createValidationErrorResponse('doi-not-valid');
    const papers = [...this.works.values()].filter(
      ({ doi, createdOn }) =>
        filters.includes(`doi:${doi?.toLowerCase()}`) && createdOn <= this.clock.getToday(),
    );
    const pageParams = new URLSearchParams([...params].filter(([name]) => name !== 'filter'));
    return createWorkListResponse(papers, pageParams, this.transformRecord);
  }

  private routeRequest({ url, params }: LoggedRequest): Response {
    if (url.pathname === '/works') return this.listWorksByDoi(params);
    if (url.pathname.startsWith('/works/')) {
      const doi = decodeURIComponent(url.pathname.slice('/works/'.length)).toLowerCase();
      const paper = [...this.works.values()].find(
        (candidate) => candidate.doi?.toLowerCase() === doi,
      );
      return paper ? createOkResponse('work', toCrossrefWork(paper)) : createNotFoundResponse();
    }
    const [, issn = '', worksSuffix] = /^\/journals\/([^/]+)(\/works)?$/.exec(url.pathname) ?? [];
    const journal = [...this.journals].find((candidate) => getIssns(candidate).includes(issn));
    if (!journal) return createNotFoundResponse();
    const papers = [...this.works.values()].filter(
      (paper) => getIssns(paper.journal).includes(issn) && paper.createdOn <= this.clock.getToday(),
    );
    if (worksSuffix) return createWorkListResponse(papers, params, this.transformRecord);
    const counts = { 'total-dois': papers.length };
    return createOkResponse('journal', {
      title: journal.title,
      publisher: 'Synthetic Press',
      counts,
      ...toIssnFields(journal),
    });
  }
}

function createWorkListResponse(
  papers: Paper[],
  params: URLSearchParams,
  transformRecord: FakeCrossref['transformRecord'],
): Response {
  const rows = Number(params.get('rows') ?? 20);
  const offset = Number(params.get('offset') ?? 0);
  if (!(rows <= 1000 && offset <= 10_000))
    return createValidationErrorResponse('integer-not-valid');
  const filters = (params.get('filter')?.split(',') ?? []).map((filterText) =>
    FILTER_PATTERN.exec(filterText),
  );
  if (!filters.every((filter) => filter !== null))
    return createValidationErrorResponse('filter-not-available');
  const isUpdate = (paper: Paper): boolean =>
    'update-to' in Object(transformRecord(toCrossrefWork(paper)));
  const matchingPapers = papers.filter((paper) =>
    filters.every(([filter, bound, dateField, boundDate]) => {
      if (filter === 'is-update:true') return isUpdate(paper);
      const day = dateField === 'index' ? (paper.revisedOn ?? paper.createdOn) : paper.createdOn;
      return (
        !bound ||
        (bound === 'from' ? day >= boundDate : day.slice(0, boundDate.length) <= boundDate)
      );
    }),
  );
  // Like real cursors, these contain characters that require URL encoding.
  const cursor = params.get('cursor');
  const cursorMatch = cursor?.match(/^\*$|^A\+\/(\d+)==$/);
  if (cursor && !cursorMatch) return createValidationErrorResponse('cursor-invalid');
  const start = cursorMatch ? Number(cursorMatch[1] ?? 0) : offset;
  const items = matchingPapers
    .slice(start, start + rows)
    .map(toCrossrefWork)
    .map(transformRecord);
  return createOkResponse('work-list', {
    'total-results': matchingPapers.length,
    'items-per-page': rows,
    ...(cursor && { 'next-cursor': `A+/${start + items.length}==` }),
    items,
  });
}

function toCrossrefWork(paper: Paper): Record<string, unknown> {
  const sections = paper.abstract.map(
    ({ label, text }) =>
      buildElement('jats:title', label) +
      buildElement('jats:p', toJats(text).replace(/<(\/?)/g, '<$1jats:')),
  );
  return {
    DOI: paper.doi?.toLowerCase(),
    URL: `https://doi.org/${paper.doi}`,
    type: 'journal-article',
    title: [paper.title.replace(/\.$/, '')],
    ...(sections.length > 0 && { abstract: sections.join('') }),
    author: paper.authors.map((author) =>
      'group' in author ? { name: author.group } : { family: author.family, given: author.given },
    ),
    publisher: 'Synthetic Press',
    'container-title': [paper.journal.title],
    ...toIssnFields(paper.journal),
    ...(!paper.aheadOfPrint && { volume: paper.volume, issue: paper.issue, page: paper.pages }),
    created: toDateFields(paper.createdOn),
    indexed: toDateFields(paper.revisedOn ?? paper.createdOn),
    issued: toDateParts(paper.publishedOn),
    published: toDateParts(paper.publishedOn),
  };
}

const toDateParts = (day: string): object => ({ 'date-parts': [day.split('-').map(Number)] });

function toDateFields(day: string): object {
  const time = `${day}T05:00:00Z`;
  return { ...toDateParts(day), 'date-time': time, timestamp: Date.parse(time) };
}

function toIssnFields(journal: FakeJournal): object {
  const getIssnType = (issn: string): string =>
    issn === journal.printIssn ? 'print' : 'electronic';
  const ISSN = getIssns(journal);
  return { ISSN, 'issn-type': ISSN.map((value) => ({ type: getIssnType(value), value })) };
}

function createOkResponse(type: string, message: object): Response {
  return createJsonResponse({
    status: 'ok',
    'message-type': type,
    'message-version': '1.0.0',
    message,
  });
}

const createNotFoundResponse = (): Response =>
  createResponse('Resource not found.', 'application/json', 404);

function createValidationErrorResponse(type: string): Response {
  return createJsonResponse(
    { status: 'failed', 'message-type': 'validation-failure', message: [{ type }] },
    400,
  );
}
