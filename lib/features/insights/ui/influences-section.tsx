import { dot, ruleX, ruleY } from '@observablehq/plot';
import { lowerFirst, range } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Section } from '@/lib/ui/kit/layout';
import { Loading, RetryBanner } from '@/lib/ui/kit/states';
import { useAsyncResult } from '@/lib/ui/kit/use-async-result';
import { MIN_INFLUENCE_MARKS, type FactorOddsRatios } from '../influences';
import { mapInterval } from '../confidence-interval';
import { ACCENT_COLOR, Chart } from './chart';
import { SummaryText, CollapsibleTable } from './data-table';
import { runInWebWorker } from './run-in-web-worker';

type OddsRatio = FactorOddsRatios['oddsRatios'][number];

const TITLE = 'What sways you, apart from subject';
/** Maximum extent of the axis, in log2 odds ratio. Wider intervals are clipped. */
const MAX_LOG2_ODDS_RATIO = 4;

const isSignificant = ({ low, high }: OddsRatio): boolean => low > 1 || high < 1;

export function InfluencesSection({ topicId }: { topicId: string }): ReactNode {
  const { value, error, retry } = useAsyncResult(topicId, () =>
    runInWebWorker((api) => api.getInfluences(topicId)),
  );
  if (error)
    return (
      <RetryBanner onRetry={retry}>What sways you could not be worked out. {error}</RetryBanner>
    );
  return value ? <Influences {...value} /> : <Loading />;
}

function Influences({ classCounts, oddsRatios, excludedFactors }: FactorOddsRatios): ReactNode {
  if (oddsRatios.length === 0) {
    return (
      <Section title={TITLE}>
        <SummaryText>
          Too few marks to say. This needs {MIN_INFLUENCE_MARKS} Interesting and{' '}
          {MIN_INFLUENCE_MARKS} Boring, given while the list showed percentages; you have{' '}
          {classCounts.positiveCount} and {classCounts.negativeCount}.
        </SummaryText>
      </Section>
    );
  }
  const significantRatios = oddsRatios.filter(isSignificant);
  return (
    <Section
      title={TITLE}
      intro="Odds of Interesting, among articles that were predicted to be equally interesting."
    >
      <SummaryText>
        {significantRatios.length === 0 &&
          'None of these clearly sways you: every interval includes 1.'}
        {significantRatios.map(({ factor, value }) => (
          <span key={factor}>
            <strong>{factor}</strong> goes with {value > 1 ? 'higher' : 'lower'} odds (×&nbsp;
            {value.toFixed(2)}).{' '}
          </span>
        ))}
      </SummaryText>
      <OddsChart oddsRatios={oddsRatios} />
      <small>
        Lines are 95% intervals, and filled dots mark those that exclude 1. Among{' '}
        {oddsRatios.length} factors one may do so by chance, and none need be a cause.{' '}
        {excludedFactors.length > 0 &&
          `Left out for lack of variety in your marks: ${excludedFactors.map(lowerFirst).join('; ')}.`}
      </small>
      <CollapsibleTable
        title="Odds ratios"
        columns={['Factor', 'Odds ratio', '95% interval']}
        rows={oddsRatios.map(({ factor, value, low, high }) => [
          factor,
          value.toFixed(2),
          `${low.toFixed(2)} to ${high.toFixed(2)}`,
        ])}
      />
    </Section>
  );
}

function OddsChart({ oddsRatios }: Pick<FactorOddsRatios, 'oddsRatios'>): ReactNode {
  const points = oddsRatios.map((ratio) => ({
    ...mapInterval(ratio, Math.log2),
    factor: ratio.factor,
    fill: isSignificant(ratio) ? ACCENT_COLOR : 'var(--background)',
  }));
  const maxAbsoluteBound = Math.max(...points.flatMap(({ low, high }) => [-low, high]));
  const axisLimit = Math.min(MAX_LOG2_ODDS_RATIO, Math.ceil(maxAbsoluteBound));
  return (
    <Chart
      label="Odds ratios with their 95% intervals"
      options={{
        height: 40 + 30 * oddsRatios.length,
        marginLeft: 200,
        x: {
          label: null,
          domain: [-axisLimit, axisLimit],
          clamp: true,
          ticks: range(-axisLimit, axisLimit + 1),
          tickFormat: (tick: number) => (tick < 0 ? `÷ ${2 ** -tick}` : `× ${2 ** tick}`),
        },
        y: { label: null, tickSize: 0, grid: true, domain: oddsRatios.map(({ factor }) => factor) },
        marks: [
          ruleX([0]),
          ruleY(points, {
            y: 'factor',
            x1: 'low',
            x2: 'high',
            stroke: ACCENT_COLOR,
            strokeWidth: 2,
          }),
          dot(points, {
            y: 'factor',
            x: 'value',
            r: 4,
            stroke: ACCENT_COLOR,
            fill: 'fill',
          }),
        ],
      }}
    />
  );
}
