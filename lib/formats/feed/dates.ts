import { toIsoDate } from '@/lib/model/time/days';
import { MONTH_ABBREVIATIONS } from '@/lib/model/time/months';
import { readMonth } from '../read/dates';

export interface PartialDate {
  year: number;
  month?: number;
  day?: number;
}

const MONTH = `(?:${MONTH_ABBREVIATIONS.join('|')})[a-z]{0,6}`;
const YEAR = String.raw`(?<year>(?:1[89]|20)\d\d)(?!\d)`;
/** Matches a zero timestamp, which stands for a missing date. */
const UNIX_EPOCH = /1970-01-01|1 Jan 1970|1969-12-31|31 Dec 1969/;
/** In descending order of precision. */
const DATE_PATTERNS = [
  String.raw`^${YEAR}[-/](?<month>\d\d?)(?:[-/](?<day>\d\d?))?(?!\d)`,
  String.raw`(?<![\w-])(?<day>\d\d?)[ -](?<month>${MONTH})\.?[ -]${YEAR}`,
  String.raw`\b(?<month>${MONTH})\.?(?: (?<day>\d\d?))?,? ${YEAR}`,
  String.raw`\b${YEAR} (?<month>${MONTH})\b`,
  String.raw`(?:^|, |\()${YEAR}(?=$|[,)]|\.$)`,
].map((source) => new RegExp(source, 'i'));

/**
 * Finds an ISO 8601, RFC 822 or English date in `text`. Ignores the time zone, because a publisher
 * dates an article by its own calendar.
 */
export function findDate(text = ''): PartialDate | undefined {
  if (UNIX_EPOCH.test(text)) return undefined;
  for (const pattern of DATE_PATTERNS) {
    const groups = pattern.exec(text)?.groups;
    if (groups)
      return {
        year: Number(groups.year),
        month: readMonth(groups.month),
        day: Number(groups.day) || undefined,
      };
  }
  return undefined;
}

/** Returns `date` as YYYY-MM-DD, or undefined if it is incomplete or not in the calendar. */
export function formatFullDate({ year, month, day }: PartialDate): string | undefined {
  if (!month || !day) return undefined;
  const time = Date.UTC(year, month - 1, day);
  return new Date(time).getUTCDate() === day ? toIsoDate(time) : undefined;
}
