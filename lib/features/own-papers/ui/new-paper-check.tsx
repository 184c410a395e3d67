import type { ReactNode } from 'react';
import { requestDataConsent } from '@/lib/ui/data-consent';
import { Button } from '@/lib/ui/kit/button';
import { Choice } from '@/lib/ui/kit/fields';
import { formatTimeAgo } from '@/lib/ui/kit/format';
import { openPage } from '@/lib/ui/kit/routes';
import { useAction } from '@/lib/ui/kit/use-action';
import { useLiveQuery } from '@/lib/ui/kit/use-live-query';
import { sendRequest } from '@/lib/worker/messaging';
import {
  newPaperCheckEnabledStore,
  newPaperChecksStore,
  newPaperErrorStore,
} from '../new-paper-state';
import {
  formatRecipients,
  formatSources,
  requestArxivAccess,
  useNameSources,
} from './name-sources';

interface NewPaperCheckState {
  /** False if no addition has an author's name to search for. */
  isAvailable: boolean;
  sourceNames: string;
  isEnabled: boolean;
  statusText: string;
  isPending: boolean;
  /** Turning it on also runs a check. */
  setEnabled: (isEnabled: boolean) => void;
}

function useNewPaperCheck(): NewPaperCheckState {
  const sources = useNameSources();
  const sourceNames = formatSources(sources);
  const stored = useLiveQuery(async () => {
    const checks = Object.values(await newPaperChecksStore.get());
    return {
      isEnabled: await newPaperCheckEnabledStore.get(),
      errorMessage: await newPaperErrorStore.get(),
      checkedAt: Math.max(0, ...checks.map((check) => check?.checkedAt ?? 0)),
    };
  });
  const { isEnabled = false, checkedAt } = stored ?? {};
  const { run, isPending, error } = useAction(async (shouldEnable: boolean) => {
    if (shouldEnable && sources.includes('arxiv')) {
      if (!(await requestArxivAccess(true))) return openPage('settings', { show: 'papers' });
    } else if (shouldEnable) await requestDataConsent('names');
    await newPaperCheckEnabledStore.set(shouldEnable);
    await sendRequest('checkForNewPapers');
  });

  function formatStatus(): string {
    const errorMessage = error ?? (isEnabled && stored?.errorMessage);
    if (isEnabled && isPending) return `Looking in ${sourceNames}…`;
    if (errorMessage) return `The check failed. ${errorMessage}`;
    if (!isEnabled) return `Sends the name to ${formatRecipients(sources)} daily.`;
    return checkedAt
      ? `${sourceNames} checked ${formatTimeAgo(checkedAt)}.`
      : `Checks ${sourceNames} daily.`;
  }
  return {
    isAvailable: sources.length > 0,
    sourceNames,
    isEnabled,
    isPending,
    statusText: formatStatus(),
    setEnabled: run,
  };
}

/** One line for a list header: the state of the check, and a button that runs it or turns it on. */
export function NewPaperCheckLine(): ReactNode {
  const { isAvailable, isEnabled, isPending, statusText, setEnabled } = useNewPaperCheck();
  if (!isAvailable) return null;
  return (
    <span>
      <Button variant="link" onClick={() => isPending || setEnabled(true)}>
        {isEnabled ? 'Check now' : 'Propose new papers'}
      </Button>
      {' · '}
      <output>{statusText}</output>
    </span>
  );
}

export function NewPaperCheckChoice(): ReactNode {
  const { isAvailable, sourceNames, isEnabled, statusText, setEnabled } = useNewPaperCheck();
  if (!isAvailable) return null;
  return (
    <Choice
      label={`Propose new papers as they appear in ${sourceNames}`}
      hint={statusText}
      checked={isEnabled}
      onChange={() => setEnabled(!isEnabled)}
    />
  );
}
