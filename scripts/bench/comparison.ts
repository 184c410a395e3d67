import { mapValues, median, once } from 'es-toolkit';
import { CURRENT_BUILD, getCommitBuild, type Build } from './builds';
import { checkMinimum, reportValue, type Measurement } from './measurement';
import { OPTIONS } from './options';

type Samples<Name extends string> = Record<Name, number>;

export interface Comparison<Name extends string> {
  current: Samples<Name>;
  /** Undefined without `--baseline`. */
  baseline?: Samples<Name>;
}

const getBaselineBuild = once(() =>
  OPTIONS.baseline === undefined ? undefined : getCommitBuild(OPTIONS.baseline),
);

/**
 * Calls `measure` with each of `subjects` in turn, `roundCount` times, and returns each subject's
 * medians. Reverses the order in every round, because a machine's speed drifts over minutes.
 */
export async function alternateRounds<Subject, Name extends string>(
  subjects: Subject[],
  roundCount: number,
  measure: (subject: Subject, round: number) => Promise<Samples<Name>>,
): Promise<Samples<Name>[]> {
  const runs = subjects.map((subject) => ({ subject, rounds: [] as Samples<Name>[] }));
  for (let round = 0; round < roundCount; round++) {
    for (const { subject, rounds } of round % 2 ? runs.toReversed() : runs)
      rounds.push(await measure(subject, round));
  }
  return runs.map(({ rounds }) =>
    mapValues(rounds[0], (_, name) => median(rounds.map((samples) => samples[name]))),
  );
}

/** Alternates `measure` between this checkout's build and the baseline, if there is one. */
export async function compareBuilds<Name extends string>(
  measure: (build: Build) => Promise<Samples<Name>>,
  roundCount = OPTIONS.roundCount,
): Promise<Comparison<Name>> {
  const baselineBuild = await getBaselineBuild();
  const builds = baselineBuild ? [CURRENT_BUILD, baselineBuild] : [CURRENT_BUILD];
  const [current, baseline] = await alternateRounds(builds, roundCount, measure);
  return { current, baseline };
}

/** Returns the rows for the duration `name`. The last row is the speed-up over the baseline. */
export function reportSpeedup<Name extends string>(
  label: string,
  { current, baseline }: Comparison<Name>,
  name: NoInfer<Name>,
  minSpeedup?: number,
): Measurement[] {
  const currentRow = reportValue(`${label} (ms)`, current[name]);
  if (!baseline) return [currentRow];
  const [speedupLabel, speedup] = [`${label}: speed-up (×)`, baseline[name] / current[name]];
  return [
    currentRow,
    reportValue(`${label}: ${OPTIONS.baseline} (ms)`, baseline[name]),
    minSpeedup === undefined
      ? reportValue(speedupLabel, speedup)
      : checkMinimum(speedupLabel, speedup, minSpeedup),
  ];
}
