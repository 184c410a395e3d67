import type { ReactNode } from 'react';
import { getFlaggedIds } from '@/lib/db/annotations';
import { changeSetting } from '@/lib/db/change-setting';
import { DeferredJobNotice } from '@/lib/features/fetching/ui/deferred-job-notice';
import { Button } from '@/lib/ui/kit/button';
import { Choice } from '@/lib/ui/kit/fields';
import { formatQuantity, formatTimeAgo } from '@/lib/ui/kit/format';
import { Section } from '@/lib/ui/kit/layout';
import { Progress, RetryBanner } from '@/lib/ui/kit/states';
import { reportRejection } from '@/lib/ui/kit/toast';
import { useAction } from '@/lib/ui/kit/use-action';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { ArticleLinks } from '@/lib/ui/reader/article-links';
import { sendRequest } from '@/lib/worker/messaging';
import { citationAlertsSetting } from '../alerts-setting';
import { getWatchedArticles, listMissingPubmedWorks } from '../watch-list';
import {
  citationLookupEnabledStore,
  citationLookupStatusStore,
  identifierLookupsStore,
} from '../weekly-state';
import { setWatched } from '../set-watched';

export function WatchSettings(): ReactNode {
  const ids = useLiveQuery(() => getFlaggedIds('watched'), [], []);
  const hasAlerts = useLiveQuery(citationAlertsSetting.get, [], true);
  return (
    <Section
      title="Who cites them"
      intro="To watch a paper that is not yours, choose “Watch for citations” among its actions; if it is not from PubMed, its DOI is looked up there."
    >
      <Choice
        label="Citation alerts"
        hint="Citing articles below the line are shown in a group after today’s list."
        checked={hasAlerts}
        onChange={() =>
          reportRejection(
            changeSetting(citationAlertsSetting, !hasAlerts, {
              label: `Citation alerts turned ${hasAlerts ? 'off' : 'on'}`,
            }),
          )
        }
      />
      {ids.length > 0 && (
        <details>
          <summary>Also watching {formatQuantity(ids.length, 'paper')}</summary>
          <ArticleLinks
            ids={ids}
            renderDetail={({ id }) => (
              <Button onClick={() => reportRejection(setWatched([id], false))}>
                Stop watching
              </Button>
            )}
          />
        </details>
      )}
      <IdentifierLookupOffer />
      {hasAlerts && <WeeklyLookupSettings />}
    </Section>
  );
}

/** Offers the lookup for papers without a DOI, or watched on another device or in release 2.0. */
function IdentifierLookupOffer(): ReactNode {
  const ids = useLiveQuery(listUnrequestedIds, [], []);
  if (ids.length === 0) return null;
  return (
    <p>
      Without a PMID, most citations of {formatQuantity(ids.length, 'watched paper')} are missed.{' '}
      <Button variant="link" onClick={() => reportRejection(sendRequest('lookUpIdentifiers', ids))}>
        Look up in PubMed
      </Button>
    </p>
  );
}

async function listUnrequestedIds(): Promise<number[]> {
  const lookups = await identifierLookupsStore.get();
  return (await getWatchedArticles()).flatMap(({ article, isOwn }) =>
    !isOwn &&
    !article.ids.pmid &&
    !lookups[article.id] &&
    listMissingPubmedWorks(article).length > 0
      ? article.id
      : [],
  );
}

function WeeklyLookupSettings(): ReactNode {
  const isEnabled = useLiveQuery(citationLookupEnabledStore.get, [], false);
  const {
    answeredAt: completedAt,
    found: newArticleCount = 0,
    problem: lastError,
  } = useLiveQuery(citationLookupStatusStore.get) ?? {};
  const {
    run,
    isPending,
    error = lastError,
  } = useAction(async (shouldEnable: boolean) => {
    await citationLookupEnabledStore.set(shouldEnable);
    await sendRequest('lookUpCitations');
  });
  return (
    <>
      <Choice
        label="Ask NCBI once a week who cites them"
        hint="Finds citations in journals that you do not follow, too. It tells NCBI which papers you watch."
        checked={isEnabled}
        onChange={() => run(!isEnabled)}
      />
      {isEnabled && <DeferredJobNotice job="citation-lookup" subject="The rest of this check" />}
      {isEnabled && isPending && <Progress label="Asking NCBI…" />}
      {isEnabled && !isPending && error && (
        <RetryBanner onRetry={() => run(true)}>{error}</RetryBanner>
      )}
      {isEnabled && !isPending && !error && completedAt && (
        <p role="status">
          Asked {formatTimeAgo(completedAt)}:{' '}
          {formatQuantity(newArticleCount, 'new citing article')}.
        </p>
      )}
    </>
  );
}
