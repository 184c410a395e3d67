/**
 * One row of the benchmark output. `name` includes the unit, and `holds` is whether `value` meets
 * `target`.
 */
export interface Measurement {
  name: string;
  value: number;
  target: string;
  holds: boolean;
}

/** Returns a measurement that meets its target if `value` is at most `limit`. */
export function checkMaximum(name: string, value: number, limit: number): Measurement {
  return { name, value, target: `≤ ${limit}`, holds: value <= limit };
}

/** Returns a measurement that meets its target if `value` is at least `limit`. */
export function checkMinimum(name: string, value: number, limit: number): Measurement {
  return { name, value, target: `≥ ${limit}`, holds: value >= limit };
}

/** Returns an informational measurement that has no target. */
export function reportValue(name: string, value: number): Measurement {
  return { name, value, target: 'none', holds: true };
}

/**
 * Checks that `largeMs / smallMs` is at most `limit`. Always passes if `largeMs` is under 100 ms,
 * where the ratio is insignificant.
 */
export function checkGrowthRatio(
  name: string,
  smallMs: number,
  largeMs: number,
  limit: number,
): Measurement {
  const measurement = checkMaximum(name, largeMs / smallMs, limit);
  return { ...measurement, holds: measurement.holds || largeMs < 100 };
}

export async function measureDurationMs(callback: () => unknown): Promise<number> {
  const startTime = performance.now();
  await callback();
  return performance.now() - startTime;
}

export const formatCount = (count: number): string => count.toLocaleString('en');
