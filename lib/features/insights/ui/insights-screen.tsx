import { ChartColumn } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '@/lib/ui/kit/button';
import { formatDate, formatQuantity } from '@/lib/ui/kit/format';
import { Page } from '@/lib/ui/kit/layout';
import { openPage } from '@/lib/ui/kit/routes';
import { EmptyState, Loading, RetryBanner } from '@/lib/ui/kit/states';
import { useAsyncResult } from '@/lib/ui/kit/use-async-result';
import { useTopic } from '@/lib/ui/topic-context';
import { readHistory } from '../history';
import { computeOverview, type OverviewStats } from '../overview';
import { ComparisonSections } from './comparison-sections';
import { CoverageSection } from './coverage-section';
import { FeedsSection } from './feeds-section';
import { InfluencesSection } from './influences-section';
import styles from './insights.module.css';
import { ExplorationSection } from './exploration-section';
import { OutcomesSection } from './outcomes-section';
import { ReadingSection } from './reading-section';

export function InsightsScreen(): ReactNode {
  const { id, name } = useTopic();
  const { value, error, retry } = useAsyncResult(id, async () =>
    computeOverview(await readHistory(id)),
  );
  const topicSuffix = value?.coverage ? ` in “${name}”` : '';
  return (
    <Page
      title="Insights"
      intro={`What your marks${topicSuffix} say about the ranking, and about you.`}
    >
      {error && (
        <RetryBanner onRetry={retry}>Insights could not be worked out. {error}</RetryBanner>
      )}
      {value ? <InsightsSections key={id} topicId={id} {...value} /> : !error && <Loading />}
    </Page>
  );
}

function InsightsSections({
  topicId,
  ...overview
}: OverviewStats & { topicId: string }): ReactNode {
  const { classCounts, readingStats, explorationStats, outcomes, feeds, coverage } = overview;
  const { labelChecksum, prunedBefore, restoredCount } = overview;
  // Stays true after closing, because unmounting would cancel a running comparison.
  const [hasOpenedScorers, setHasOpenedScorers] = useState(false);
  if (
    classCounts.positiveCount +
      classCounts.negativeCount +
      readingStats.seenCount +
      readingStats.unreadCount ===
    0
  ) {
    return (
      <EmptyState
        icon={ChartColumn}
        title="Nothing to measure yet"
        action={<Button onClick={() => openPage('inbox')}>Go to the Inbox</Button>}
      >
        Mark articles Interesting or Boring for a few mornings. This page will then show how much
        reading you were spared, and what it cost.
      </EmptyState>
    );
  }
  return (
    <>
      {prunedBefore > 0 && (
        <small>
          Shares of articles count those since {formatDate(prunedBefore)}. Older ones that you never
          touched were removed.
        </small>
      )}
      {restoredCount > 0 && (
        <small>
          Shares leave out {formatQuantity(restoredCount, 'article')} from backups or sync, which
          carry only those that you touched.
        </small>
      )}
      <ReadingSection {...readingStats} />
      <ExplorationSection {...explorationStats} />
      <OutcomesSection {...outcomes} />
      <FeedsSection feeds={feeds} likedCount={overview.likedArrivalCount} />
      {coverage && <CoverageSection {...coverage} />}
      <details className={styles.details} onToggle={() => setHasOpenedScorers(true)}>
        <summary>Scorers, and what sways you</summary>
        {hasOpenedScorers && (
          <div>
            <ComparisonSections {...{ topicId, classCounts, labelChecksum }} />
            <InfluencesSection topicId={topicId} />
          </div>
        )}
      </details>
    </>
  );
}
