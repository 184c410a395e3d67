import { maxBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import type { ClassCounts } from '@/lib/features/ranking/learn/tie-groups';
import { Button } from '@/lib/ui/kit/button';
import { formatCount, formatDate, formatPercent } from '@/lib/ui/kit/format';
import { Row, Section } from '@/lib/ui/kit/layout';
import { Banner, Progress } from '@/lib/ui/kit/states';
import { MIN_CROSS_VALIDATION_MARKS } from '../cross-validation';
import type { ScorerResult } from '../scorer-comparison';
import { SummaryText } from './data-table';
import { PredictabilitySection } from './predictability-section';
import { RocFigure } from './roc-figure';
import { ScorerChoice } from './scorer-choice';
import { useComparison } from './use-comparison';

const TITLE = 'The scorers on your own marks';

export function ComparisonSections(props: {
  topicId: string;
  classCounts: ClassCounts;
  labelChecksum: number;
}): ReactNode {
  const { positiveCount, negativeCount } = props.classCounts;
  const { comparison, progress, error, startComparison, cancelComparison } = useComparison(
    props.topicId,
    props.labelChecksum,
  );
  if (Math.min(positiveCount, negativeCount) < MIN_CROSS_VALIDATION_MARKS) {
    return (
      <Section title={TITLE}>
        <SummaryText>
          Too few marks to compare scorers, or to say how predictable your taste is. That needs{' '}
          {MIN_CROSS_VALIDATION_MARKS} Interesting and {MIN_CROSS_VALIDATION_MARKS} Boring; you have{' '}
          {formatCount(positiveCount)} and {formatCount(negativeCount)}.
        </SummaryText>
        <ScorerChoice />
      </Section>
    );
  }
  const isRunning = progress !== undefined;
  return (
    <>
      <Section
        title={TITLE}
        intro="Each scorer learns from nine tenths of your marks and ranks the rest, 100 times over (10 × 10-fold cross-validation). Bands and ± are one standard deviation between those tests. It also measures how predictable your taste is, and can take a few minutes."
      >
        <Row>
          <Button
            variant={comparison || isRunning ? 'plain' : 'primary'}
            onClick={isRunning ? cancelComparison : startComparison}
          >
            {isRunning ? 'Cancel' : comparison ? 'Compare again' : 'Compare the scorers'}
          </Button>
          {comparison && !isRunning && (
            <small>
              {comparison.fields ? 'Compared' : 'Partly compared'} on{' '}
              {formatDate(comparison.createdAt)}, with{' '}
              {formatCount(comparison.classCounts.positiveCount)} Interesting and{' '}
              {formatCount(comparison.classCounts.negativeCount)} Boring.
              {comparison.labelChecksum !== props.labelChecksum &&
                ' Your marks have changed since.'}
            </small>
          )}
        </Row>
        {isRunning && (
          <Progress label={`Testing the scorers: ${formatPercent(progress)}`} done={progress} />
        )}
        {error && <Banner tone="error">{error}</Banner>}
        {comparison && (
          <>
            <SummaryText>{renderComparisonSummary(comparison.scorers)}</SummaryText>
            <RocFigure kind="Scorer" results={comparison.scorers} />
          </>
        )}
        <ScorerChoice />
      </Section>
      {comparison?.fields && <FieldsSection results={comparison.fields} />}
      {comparison && <PredictabilitySection {...comparison.predictability} />}
    </>
  );
}

/** Summarizes the scorer results. The first element must be the default scorer's. */
function renderComparisonSummary([defaultResult, ...otherResults]: ScorerResult[]): ReactNode {
  const bestAlternative = maxBy(otherResults, ({ auc }) => auc.mean);
  const aucDifference = (bestAlternative?.auc.mean ?? 0) - defaultResult.auc.mean;
  const caveat =
    aucDifference < defaultResult.auc.deviation ? ', but by less than the tests differ' : '';
  return (
    <>
      The default puts an interesting article before a boring one{' '}
      <strong>{formatPercent(defaultResult.auc.mean)} of the time</strong>; chance would manage 50%.{' '}
      {bestAlternative &&
        (aucDifference > 0
          ? `“${bestAlternative.name}” does better${caveat}.`
          : 'No other does better.')}
    </>
  );
}

function FieldsSection({ results }: { results: ScorerResult[] }): ReactNode {
  const sortedResults = results.toSorted((a, b) => b.auc.mean - a.auc.mean);
  const [bestResult] = sortedResults;
  return (
    <Section title="Which fields tell most" intro="Naive Bayes, on each combination of fields.">
      <SummaryText>
        Your marks are best foreseen from <strong>{bestResult.name}</strong>, which orders{' '}
        {formatPercent(bestResult.auc.mean)} of pairs rightly.
      </SummaryText>
      <RocFigure kind="Fields" results={sortedResults} />
    </Section>
  );
}
