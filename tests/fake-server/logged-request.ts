/** An entry in the request log. */
export interface LoggedRequest {
  receivedAt: number;
  method: string;
  url: URL;
  /** An E-utility such as `esearch`, or `arxiv`, `biorxiv`, `crossref`, `europepmc`, `publisher` or `page`. */
  service: string;
  headers: Headers;
  /** The query string and form body parameters combined. */
  params: URLSearchParams;
  /** The HTTP status. Undefined while the request is pending or if the connection failed. */
  status?: number;
}

/** Returns the requested IDs from comma-separated or repeated `id` parameters. */
export function getRequestedIds({ params }: Pick<LoggedRequest, 'params'>): string[] {
  return params.getAll('id').flatMap((ids) => ids.match(/[^,\s]+/g) ?? []);
}
