import { buildElement, createResponse, escapeXml } from '../responses';
import { formatAuthorName, type ArxivPaper } from './paper';
import { compileQuery } from './query';

const NAMESPACES =
  'xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/" xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns="http://www.w3.org/2005/Atom"';

/** Returns the papers that match a request to `/api/query`. Throws if the request is invalid. */
export function searchPapers(papers: ArxivPaper[], params: URLSearchParams): ArxivPaper[] {
  const ids = params.get('id_list')?.match(/[^,]+/g);
  const invalidId = ids?.find((id) => !/^(\d{4}\.\d{4,5}|[a-z-]+\/\d{7})$/.test(id));
  if (invalidId) throw new Error(`incorrect id format for ${invalidId}`);
  if (Number(params.get('max_results')) > 2000) throw new Error('max_results is too large');
  if (ids) return papers.filter(({ id }) => ids.includes(id));
  const matches = papers.filter(compileQuery(params.get('search_query') ?? ''));
  if (params.get('sortBy') !== 'submittedDate') return matches;
  matches.sort((a, b) => a.submittedOn.localeCompare(b.submittedOn));
  return params.get('sortOrder') === 'ascending' ? matches : matches.reverse();
}

export function createApiResponse(papers: ArxivPaper[], totalCount: number): Response {
  return createFeedResponse(papers.map(buildEntry), totalCount, 200);
}

export function createApiErrorResponse(message: string, status = 400): Response {
  const entry = `<entry><id>https://arxiv.org/api/errors#error</id><title>Error</title>
    <summary>${escapeXml(message)}</summary><author><name>arXiv api core</name></author></entry>`;
  return createFeedResponse([entry], 1, status);
}

function createFeedResponse(entries: string[], totalCount: number, status: number): Response {
  const xml = `<?xml version='1.0' encoding='UTF-8'?>
<feed ${NAMESPACES}>
  <id>https://arxiv.org/api/query</id><title>arXiv Query</title>
  <opensearch:totalResults>${totalCount}</opensearch:totalResults>
  ${entries.join('\n')}
</feed>
`;
  return createResponse(xml, 'application/atom+xml', status);
}

function buildEntry(paper: ArxivPaper): string {
  return buildElement('entry', [
    buildElement('id', `http://arxiv.org/abs/${paper.id}v${paper.version}`),
    buildElement('title', escapeXml(paper.title)),
    buildElement('updated', `${paper.updatedOn}T03:00:00Z`),
    buildElement('summary', escapeXml(paper.abstract)),
    ...paper.categories.map((code) => `<category term="${code}"/>`),
    buildElement('published', `${paper.submittedOn}T03:00:00Z`),
    buildElement('arxiv:comment', escapeXml(paper.comment ?? '')),
    `<arxiv:primary_category term="${paper.categories[0]}"/>`,
    ...paper.authors.map((author) =>
      buildElement('author', buildElement('name', escapeXml(formatAuthorName(author)))),
    ),
    buildElement('arxiv:doi', escapeXml(paper.journalDoi ?? '')),
  ]);
}
