import { sumBy, uniq } from 'es-toolkit';
import { getNextReadingDayStart, getReadingDayStart } from '@/lib/model/time/days';
import { toLocalDate } from '@/lib/model/time/local-date';

/** Maximum number of most recent weeks in a plot. The summary text counts all weeks. */
const MAX_PLOTTED_WEEKS = 52;

/** The number of events of one `kind` in one week. */
export interface WeeklyCount<Kind extends string = string> {
  /** The Monday of the week, as YYYY-MM-DD. */
  week: string;
  kind: Kind;
  count: number;
}

/** Counts `items` by week and kind. Omits an item for which `getKind` returns undefined. */
export function countByWeek<Item, Kind extends string>(
  items: Item[],
  getTime: (item: Item) => number,
  getKind: (item: Item) => Kind | undefined,
): WeeklyCount<Kind>[] {
  const getWeekStart = createWeekLookup();
  const countsByWeek = new Map<string, Map<Kind, number>>();
  for (const item of items) {
    const kind = getKind(item);
    if (!kind) continue;
    const week = getWeekStart(getTime(item));
    let counts = countsByWeek.get(week);
    if (!counts) countsByWeek.set(week, (counts = new Map<Kind, number>()));
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return [...countsByWeek]
    .flatMap(([week, counts]) => Array.from(counts, ([kind, count]) => ({ week, kind, count })))
    .sort((a, b) => a.week.localeCompare(b.week) || a.kind.localeCompare(b.kind));
}

export function sumWeeklyCounts<Kind extends string>(
  weeks: WeeklyCount<Kind>[],
  kind: NoInfer<Kind>,
): number {
  return sumBy(weeks, (entry) => (entry.kind === kind ? entry.count : 0));
}

/** Returns the entries of the last `MAX_PLOTTED_WEEKS` of the sorted `weeks`. */
export function selectPlottedWeeks<Kind extends string>(
  weeks: WeeklyCount<Kind>[],
): WeeklyCount<Kind>[] {
  const [firstWeek] = uniq(weeks.map(({ week }) => week)).slice(-MAX_PLOTTED_WEEKS);
  return weeks.filter(({ week }) => week >= firstWeek);
}

/**
 * Returns a function from a timestamp to its week. It caches the last day, because local date
 * conversion is slow and consecutive events usually share a day.
 */
function createWeekLookup(): (time: number) => string {
  let [dayStart, dayEnd, week] = [0, 0, ''];
  return (time) => {
    if (time >= dayStart && time < dayEnd) return week;
    [dayStart, dayEnd] = [getReadingDayStart(time), getNextReadingDayStart(time)];
    const day = new Date(dayStart);
    return (week = toLocalDate(day.setDate(day.getDate() - ((day.getDay() + 6) % 7))));
  };
}
