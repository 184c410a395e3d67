import { parseArxivOai, type ArxivOaiPage } from '@/lib/formats/arxiv/oai';
import { HOUR_MS, toIsoDate } from '@/lib/model/time/days';
import { ARXIV_OAI_ORIGIN } from '../origins';
import { resolveServerDate } from '../server-date';
import type { DateRange } from '../source';
import { SourceError } from '../source-error';
import { requestArxiv } from './client';

interface OaiResponse extends ArxivOaiPage {
  /**
   * arXiv's date by the `Date` header. The body's `responseDate` is stale, because arXiv's CDN caches
   * a list for up to four days and `Identify` for a year.
   */
  today: string;
}

/** Returns the date in UTC-5. By its midnight, both services list the evening's announcement. */
export function toArxivDate(time: number): string {
  return toIsoDate(time - 5 * HOUR_MS);
}

export function fetchArxivDate(): Promise<string> {
  return resolveServerDate(async () => (await requestOai({ verb: 'Identify' })).today);
}

/** Yields the pages of the records in `oaiSet` whose last modification is in the date range. */
export async function* listModifiedRecords(
  oaiSet: string,
  { from, to }: Required<DateRange>,
): AsyncGenerator<OaiResponse> {
  const verb = 'ListRecords';
  const usedTokens = new Set<string>();
  let page = await requestOai({ verb, metadataPrefix: 'arXiv', set: oaiSet, from, until: to });
  yield page;
  while (page.resumptionToken) {
    if (usedTokens.has(page.resumptionToken))
      throw new SourceError('arXiv sent the same page twice.', 'passing');
    usedTokens.add(page.resumptionToken);
    page = await requestOai({ verb, resumptionToken: page.resumptionToken });
    yield page;
  }
}

function requestOai(params: Record<string, string>): Promise<OaiResponse> {
  return requestArxiv(`${ARXIV_OAI_ORIGIN}/oai`, params, {
    parse: ({ text, time }) => ({ ...parseArxivOai(text), today: toArxivDate(time) }),
  });
}
