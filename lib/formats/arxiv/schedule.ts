import { addDays, HOUR_MS, toIsoDate } from '@/lib/model/time/days';

/** The daily deadline, 14:00 in New York, precedes midnight UTC by five hours, or six in summer. */
const DEADLINE_OFFSET_MS = 5 * HOUR_MS;
/** The days from a deadline to its listing, by weekday from Sunday. A weekend has no deadline. */
const LISTING_DELAY_DAYS = [2, 1, 1, 1, 1, 3, 3];

/** Returns the date on which arXiv's schedule lists a paper submitted at the timestamp `submittedAt`. */
export function estimateListingDate(submittedAt: number): string {
  const deadline = new Date(submittedAt + DEADLINE_OFFSET_MS);
  return addDays(toIsoDate(deadline.getTime()), LISTING_DELAY_DAYS[deadline.getUTCDay()]);
}
