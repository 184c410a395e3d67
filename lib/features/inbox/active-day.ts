// Separate from expiry.ts, so that the popup records a day without bundling the ranking's indexes.

/**
 * A day on which the user opened the inbox. Age is measured in active days and arrival order by
 * monotonic article IDs, so nothing expires during inactivity and a wrong system clock adds only
 * one day.
 */
export interface ActiveDay {
  /** The 1-based sequence number of the day. */
  number: number;
  start: number;
  /** The highest article ID at the user's last visit on that day. */
  lastId: number;
  /** The timestamp of that visit. Release 2.0 did not store it. */
  visitedAt?: number;
}

/** Number of active days during which a held-back article can still be recommended. */
export const HELD_BACK_EXPIRY_DAYS = 30;
